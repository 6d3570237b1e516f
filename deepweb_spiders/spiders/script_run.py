"""One script's pass over one site: each page is read once, however many steps lead to it."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import LimitError
from deepweb_spiders.forms.memo import Memo
from deepweb_spiders.frontier.seen import SeenKeys
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.scripts.facts import Fact, Reading, Sighting, Step, arrival, from_data, to_data
from deepweb_spiders.scripts.model import Function, Script
from deepweb_spiders.scripts.reading import read_page
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.script_walker import Walker
from deepweb_spiders.store.base import Document, Write
from deepweb_spiders.store.documents import path
from deepweb_spiders.store.object_writes import ObjectWriter

_FACTS_KEPT = 50_000  # of pages read lately; the others are read back from `script_pages`


class _Read(NamedTuple):
    """What later steps to a page still need of it."""

    object: str
    open: list[Fact]
    failure: FetchFailed | None = None


def step_task(site: str, step: Step) -> Task:
    # What follows from a form or a click runs one at a time and depth first, as a visitor would.
    depth = 2 * len(step.route) - (step.before is not None) if step.route else 0
    return Task(
        site, "step", step.url, step.key, to_data(step), min(depth, 100), "route" * bool(depth)
    )


def notes_key(job_name: str, site: str) -> str:
    """Of the document in `scripts` with what a pass has matched, refused and logged in to."""
    return digest(job_name, site)


class ScriptRun:
    def __init__(
        self, spider: JobSpider, job: Job, script: Script, functions: Mapping[str, Function]
    ) -> None:
        """This reads the store, so it is built outside the event loop."""
        self.writer = ObjectWriter(script, job.site, job.started_at)
        self._spider, self._job, self._script, self._functions = spider, job, script, functions
        self._own = {"site": job.site, "job": spider.job_name}
        self._notes_key = notes_key(spider.job_name, job.site)
        notes = spider.store.get("scripts", self._notes_key)
        if notes is None or notes["pass"] != job.started_at:
            spider.store.delete("script_pages", self._own)
            notes = {
                **self._own,
                "pass": job.started_at,
                "matched": {},
                "refused": {},
                "logins": {},
            }
            spider.store.write(
                [Write("scripts", self._notes_key, notes), *self.writer.class_writes()]
            )
        self._noted: set[str] = set()
        self._read = SeenKeys()  # targets, and the looks of pages reached through a cycle of clicks
        for page in spider.store.find("script_pages", self._own):
            self._read.add(page["target"])
        self._lately: Memo[str, _Read] = Memo(_FACTS_KEPT)
        self._under_way: dict[str, asyncio.Event] = {}
        self._sighted = SeenKeys()
        self._walker = Walker(
            spider, job, script, [_step(data) for data in notes["logins"].values()]
        )

    async def visit(self, task: Task) -> Visit:
        step, visit = _step(task.data), Visit(task)
        target = step.target
        while target in self._under_way:
            await self._under_way[target].wait()
        self._under_way[target] = done = asyncio.Event()
        try:
            read = self._lately.get(target) or await self._stored(target, task)
            facts: list[Fact] = []
            if read is None:
                read, facts = await self._read_page(step, target, visit)
            self._lately.put(target, read, 1 + len(read.open))
        finally:
            del self._under_way[target]
            done.set()
        if read.failure:
            visit.failure, visit.status = str(read.failure), read.failure.status
        for fact in facts + arrival(step, read.object, read.open):
            if isinstance(fact, Step):
                if self._job.is_new(fact.key):
                    visit.follow.append(step_task(task.site, fact))
            elif not isinstance(fact, Sighting) or self._is_news(fact):
                visit.writes += self.writer.writes(fact)
        return visit

    def forget_pages(self) -> None:
        self._spider.store.delete("script_pages", self._own)

    def _is_news(self, sighting: Sighting) -> bool:
        """An author's name is listed alike on each of their papers, and is written once."""
        return bool(self._sighted.add(digest(sighting.id, sighting.rule, sighting.fields)))

    async def _stored(self, target: str, task: Task) -> _Read | None:
        if target not in self._read:
            return None
        get = partial(self._spider.store.get, "script_pages", digest(self._own, target))
        page = await self._spider.read_store(get)
        if page is None:
            await self._job.flush()
            page = await self._spider.read_store(get)
        # If this very task read it, a crash came before the steps that follow were queued.
        if page is None or page["task"] == task.key:
            return None
        return _Read(page["object"], [from_data(data) for data in page["open"]])

    async def _read_page(self, step: Step, target: str, visit: Visit) -> tuple[_Read, list[Fact]]:
        try:
            page = await self._walker.page(step)
            reading = read_page(self._script, step, page, self._functions)
        except FetchFailed as failure:
            return _Read("", [], failure), []
        except LimitError as error:
            return _Read("", [], FetchFailed(str(error))), []
        visit.page = page
        # Clicks have no address by which to know a page again, so a cycle of them ends on its text.
        is_cycle = step.before is None and any(action.page == step.page for action in step.route)
        if (
            step.route
            and not self._read.add(digest(step.page, visible_text(page.root)))
            and is_cycle
        ):
            reading.settled = [fact for fact in reading.settled if not isinstance(fact, Step)]
        visit.writes += self._note_writes(step, reading)
        if not step.route and (self._script.needs[step.page] or self._is_awaited(step)):
            self._read.add(target)
            found = {"object": reading.object, "open": [to_data(fact) for fact in reading.open]}
            fields = {**self._own, "target": target, "task": visit.task.key, **found}
            visit.writes.append(Write("script_pages", digest(self._own, target), fields))
        return _Read(reading.object, reading.open), reading.settled

    def _is_awaited(self, step: Step) -> bool:
        scope = self._script.pages[step.page]
        return bool(scope.class_name) and self._script.reads_key(scope)

    def _note_writes(self, step: Step, reading: Reading) -> Iterator[Write]:
        notes: dict[str, object] = {path("matched", rule): True for rule in reading.matched}
        notes |= {path("refused", event): reason for event, reason in reading.refusals.items()}
        if self._walker.is_login(step):
            notes[path("logins", step.target)] = to_data(Step(step.page, step.url, step.route))
        if fresh := {name: note for name, note in notes.items() if name not in self._noted}:
            self._noted.update(fresh)
            yield Write("scripts", self._notes_key, fresh)


def _step(data: Document) -> Step:
    step = from_data(data)
    assert isinstance(step, Step)
    return step
