"""The closing lines of a script's job: what it stored, and what its author should look at."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.run import State
from deepweb_spiders.scripts.model import Scope, Script
from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.object_writes import made_by
from deepweb_spiders.store.objects import CURRENT


def script_summary(store: Store, script: Script, job: Job, notes: Document) -> Iterator[str]:
    own = {**made_by(script.name, job.site), **CURRENT}
    counts: Counter[str] = Counter()
    problems: dict[str, list[str]] = {}
    for found in store.find("objects", own):
        counts[found["class"]] += 1
        for name, problem in found["problems"].items():
            problems.setdefault(f"{found['class']}.{name}", []).append(problem)
    relations = store.count("relations", {"site": job.site, "script": script.name, **CURRENT})
    listed = ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "no objects"
    yield f"{listed}; relations: {relations:,}"
    for field, failed in problems.items():
        yield f"{field}: {len(failed):,} failed validation and were kept; one {failed[0]}"
    for event in script.events:
        if reason := notes["refused"].get(event.path):
            yield f"{event.place}: the EVENT was not always done: {reason}"
    if job.run.state is State.FINISHED:
        for page in script.pages.values():
            yield from _unmatched(page, notes["matched"])
    for other in store.find("classes", {"script": {"$ne": script.name}}):
        if other["class"] in counts and tuple(other["key"]) != script.classes[other["class"]].key:
            yield f"{other['class']} does not merge with {other['script']}'s, whose key differs"


def _unmatched(scope: Scope, matched: Collection[str]) -> Iterator[str]:
    if scope.path not in matched:
        if scope.selector:
            yield f"{scope.place}: FOREACH {scope.name} found nothing on any page"
        return
    for variable in scope.variables:
        if f"{scope.path}/{variable.name}" not in matched:
            yield f"{variable.place}: VAR {variable.name} found nothing on any page"
    for event in scope.events:
        if event.path not in matched and not event.waits:
            yield f"{event.place}: the EVENT found nothing on any page"
    for inner in scope.scopes:
        yield from _unmatched(inner, matched)
