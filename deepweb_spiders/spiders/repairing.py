"""Checking a site's templates against its stored rows during a crawl, and saving the repairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.field_failures import field_failure_write
from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.template_folder import TemplateFile, TemplateFolder
from deepweb_spiders.frontier.task import Task, link_task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.store.base import Document, Store, Write
from deepweb_spiders.templates.model import PageKind
from deepweb_spiders.templates.repair import Finding, Row, repair_kind, witnesses
from deepweb_spiders.templates.rows import Described
from deepweb_spiders.templates.watch import YieldWatch, doubts

CHECK = "check"
_REPAIRS = "repairs"
_ROWS_CONSIDERED = 2000
_ROWS_JUDGED = 200


class Upkeep:
    """One job's watch over its templates. A check runs before the crawl, and when a field fails."""

    def __init__(self, spider: JobHooks, job: Job, folder: TemplateFolder) -> None:
        self._spider, self._job, self._folder = spider, job, folder
        self._watch = YieldWatch()
        self._check_is_queued = False
        self.fetched: dict[str, Page] = {}  # by the check, so the crawl need not ask again
        self.withheld: dict[str, set[str]] = defaultdict(set)  # fields, by their kind's pattern
        for repair in _repairs_of(spider.store, job):
            if repair["outcome"] == "withheld":
                self.withheld[repair["pages"]].add(repair["field"])

    def tasks_after(self, described: Described) -> list[Task]:
        if not self._watch.is_alarmed_by(described) or self._check_is_queued:
            return []
        self._check_is_queued = True
        return [link_task(self._job.site, described.url, CHECK, priority=1)]

    async def check(self, task: Task) -> Visit:
        self._check_is_queued = False
        await self._job.flush()
        visit, suspects = Visit(task), self._watch.suspects()
        for file in self._folder.covering(task.url):
            for number, kind in enumerate(file.template.pages):
                known = await self._known_pages(file, kind, set(suspects))
                mended, findings = repair_kind(kind, known)
                if mended != kind:
                    self._save(file, number, mended, visit)
                    again = f"after {task.key}"
                    visit.follow += [link_task(task.site, url, again) for url in suspects]
                for finding in findings:
                    self._record(file, kind, finding, visit)
                if task.key == CHECK:
                    self.fetched |= {row["url"]: page for page, row in known}
                    visit.follow += [link_task(task.site, row["url"]) for _, row in known]
        return visit

    async def _known_pages(
        self, file: TemplateFile, kind: PageKind, suspects: set[str]
    ) -> list[tuple[Page, Row]]:
        if not kind.fields:
            return []
        job = self._job
        own = (r for r in _rows_of(self._spider.store, job, file, kind) if r["url"] not in suspects)
        known = []
        for row in witnesses(kind, own):
            # A video that is gone, or that now leads elsewhere, says nothing about the template.
            with suppress(FetchFailed):
                page = await self._spider.fetch(job, HttpRequest(row["url"]))
                known += [(page, row)] if kind.fits(page.url) else []
        return known

    def _save(self, file: TemplateFile, number: int, mended: PageKind, visit: Visit) -> None:
        kinds = file.template.pages
        try:
            file.save_repaired([*kinds[:number], mended, *kinds[number + 1 :]])
        except InputError as error:
            visit.failure = f"the repair holds for this run only: {error}"

    def _record(self, file: TemplateFile, kind: PageKind, finding: Finding, visit: Visit) -> None:
        job = self._job
        name, outcome, detail = finding
        if outcome == "withheld":
            self.withheld[kind.url].add(name)
            detail += "; its new values are not stored (repair=false would store them)"
        else:
            self.withheld[kind.url].discard(name)
        if outcome != "repaired":
            visit.writes.append(field_failure_write(job, visit.task, name, detail))
        fields = {
            "site": job.site,
            "pass": job.pass_number,
            "pages": kind.url,
            "field": name,
            "outcome": outcome,
            "detail": detail,
            "file": str(file.repaired_path if outcome == "repaired" else file.path),
            "checked_at": job.now(),
        }
        key = digest(job.site, job.pass_number, kind.url, name)
        visit.writes.append(Write(_REPAIRS, key, fields))


def upkeep_lines(store: Store, job: Job, files: Sequence[TemplateFile]) -> list[str]:
    """What was repaired, and what looks wrong in the templates of a job's site."""
    line = "{field} {outcome} in {file}: it {detail}"
    lines = [line.format_map(repair) for repair in _repairs_of(store, job)]
    for file in files:
        for kind in (kind for kind in file.template.pages if not kind.is_list):
            if rows := list(islice(_rows_of(store, job, file, kind), _ROWS_JUDGED)):
                lines += [f"{file.path}: {doubt}" for doubt in doubts(kind, rows)]
            else:
                lines.append(f"{file.path}: no row came from a page that fits {kind.url}")
    return lines


def _rows_of(store: Store, job: Job, file: TemplateFile, kind: PageKind) -> Iterator[Row]:
    """The latest first."""
    where = {"site": job.site}
    rows = store.find(kind.rows_go_to, where, sort=["-last_seen"], limit=_ROWS_CONSIDERED)
    return (row for row in rows if file.template.kind_of(row["url"]) is kind)


def _repairs_of(store: Store, job: Job) -> list[Document]:
    return list(store.find(_REPAIRS, {"site": job.site, "pass": job.pass_number}))
