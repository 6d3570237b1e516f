"""One interface on its way from found to harvested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, Literal
from urllib.parse import urlsplit

from deepweb_spiders.crawl.browsing import NoBrowser
from deepweb_spiders.crawl.errors import FetchFailed, ForbiddenByRobots, Refused
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.forms.model import Interface
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.harvest.exchange import Answer, Step
from deepweb_spiders.harvest.ledger import Ledger, Result
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.harvest.verdicts import Verdict
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.urls import without_session
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.browser_querier import BrowserQuerier
from deepweb_spiders.spiders.sources.result_pages import ResultPages
from deepweb_spiders.spiders.sources.scripted_results import ScriptedResults
from deepweb_spiders.store.base import Write

Stage = Literal["probing", "probed", "harvesting", "rechecking", "done"]

_MOST_TRIES = 4
_MOST_CURVE_POINTS = 200
# All that a further page changes in its query's document.
_COUNTERS = ("requests", "pages", "hits", "new", "dry_pages", "bookmark")


class Source:
    def __init__(
        self,
        spider: JobSpider,
        job: Job,
        source_id: str,
        interface: Interface,
        wrappers: Mapping[str, dict[str, Any]],
    ) -> None:
        self.id, self.interface = source_id, interface
        self.stage: Stage = "probing"
        self.verdict: Verdict | None = None
        self.planner = Planner(interface, Ledger())
        # Tells this run's queries from those of a run whose probes were lost in a crash.
        self.run = digest(spider.name, job.now().isoformat())
        self.was_chosen = False  # to be harvested
        self.public_address = without_session(interface.form.action)
        self._wrappers = wrappers
        self.probe_records: dict[str, Record] = {}
        self.curve: list[list[int]] = []
        self.last_error = ""
        self.probe_words: list[str] = []
        self._spider, self._job = spider, job
        self.querier = BrowserQuerier(spider, job, source_id, interface)
        self._tried: Step | None = None
        self._tries = 0
        self._pages: dict[str, ResultPages] = {}
        self._stored_revisions: dict[str, int] = {}

    def pages(self, listing: str = "") -> ResultPages:
        """A browse list has a layout of its own, so it has its own wrapper."""
        wrapper_id = f"{self.id}/list" if listing else self.id
        if wrapper_id not in self._pages:
            kind = ResultPages if listing else ScriptedResults
            self._pages[wrapper_id] = kind(self.querier, self._wrappers.get(wrapper_id))
        return self._pages[wrapper_id]

    def probe_in_browser(self) -> None:
        """Begin again in the browser, if plain probes have met only pages that scripts may fill."""
        pages = self.pages()
        if isinstance(pages, ScriptedResults) and pages.may_hide_results:
            self.querier.mode, self.run = "typed", digest(self.run, "typed")
            self._pages.clear()
            self._stored_revisions.clear()
            self.planner = Planner(self.interface, Ledger())
            self.planner.probe(self.probe_words)

    async def visit(self, task: Task, step: Step) -> Visit:
        pages = self.pages(step.listing)
        visit = Visit(task, context=self, read_records=partial(pages.read, step))
        # A page that cannot be read would otherwise be asked for without end.
        self._tries = self._tries + 1 if step is self._tried else 1
        self._tried = step
        if self._tries > _MOST_TRIES:
            visit.failure = f"page {step.page} of a query could not be read"
            return visit
        try:
            visit.page = await pages.fetch(step)
        except NoBrowser as lack:
            self.last_error = str(lack)
            if self.stage == "probing":
                self.verdict = Verdict("no_answer", self.last_error)
            else:
                visit.failure = self.last_error
        except Refused as refusal:
            self.last_error = str(refusal)
            if self.stage == "probing":
                self.verdict = _verdict_on(refusal)
        except FetchFailed as error:
            self.last_error = str(error)
            # Many sites answer a query without results, or a page past the last, with a 404.
            if error.status == 404 and error.page is not None:
                visit.page = error.page
            else:
                visit.failure = None if step.is_probe else str(error)
        return visit

    def take(self, visit: Visit, step: Step) -> list[Record]:
        """Tell the planner what a visit brought. Return the records that are new to the pass."""
        pages, page = self.pages(step.listing), None if visit.failure else visit.page
        if self._tries <= _MOST_TRIES and pages.doubts(step, page, visit.records):
            visit.failure = None
            return []
        answer = Answer(failed=True) if page is None else pages.answer(step, page, visit.records)
        result, new = self.planner.answer(answer)
        visit.writes += [self._query_write(result, step), *self._wrapper_writes()]
        if self.stage == "probing":
            held = (*self.probe_records.values(), *new)
            self.probe_records = {
                r.identity: r for r in held if self.planner.ledger.knows(r.identity)
            }
        if new:
            self._extend_curve()
        return new

    def progress_write(self, **more: object) -> Write:
        progress = {
            "pass": self._job.started_at,
            "stage": self.stage,
            "run": self.run,
            "chosen": self.was_chosen,
            "browser": self.querier.mode,
        }
        fields: dict[str, Any] = {f"progress.{self._spider.name}": progress, **more}
        if self.verdict:
            fields.update(verdict=self.verdict.name, reason=self.verdict.reason)
        return Write("interfaces", self.id, fields)

    def harvest_write(self, stop_reason: str | None = None) -> Write:
        ledger, estimate = self.planner.ledger, self.planner.estimate()
        return self.progress_write(
            requests=ledger.requests,
            records=ledger.known,
            estimate=estimate and estimate._asdict(),
            coverage=estimate and ledger.known / max(estimate.size, 1),
            curve=list(self.curve),
            engine=self.planner.traits(),
            stop_reason=stop_reason or self.planner.stop_reason or None,
        )

    def _query_write(self, result: Result, step: Step) -> Write:
        key = digest(self.id, self.run, result.key)
        if step.page > 2 and not result.ended and result.hits > len(result.sample):
            return Write("queries", key, {name: getattr(result, name) for name in _COUNTERS})
        place = {"site": self._job.site, "source": self.id, "run": self.run}
        return Write("queries", key, {**result.to_data(), **place, "sent": self._job.now()})

    def _wrapper_writes(self) -> Iterator[Write]:
        for wrapper_id, pages in self._pages.items():
            if self._stored_revisions.get(wrapper_id, 0) != pages.reader.revision:
                self._stored_revisions[wrapper_id] = pages.reader.revision
                place = {"site": self._job.site, "source": self.id}
                yield Write("wrappers", wrapper_id, {**place, "wrapper": pages.reader.to_data()})

    def _extend_curve(self) -> None:
        ledger = self.planner.ledger
        gap = ledger.requests // _MOST_CURVE_POINTS
        if len(self.curve) > 1 and self.curve[-1][0] - self.curve[-2][0] <= gap:
            self.curve.pop()
        self.curve.append([ledger.requests, ledger.known])
        if len(self.curve) > 2 * _MOST_CURVE_POINTS:
            del self.curve[1:-1:2]


def _verdict_on(refusal: Refused) -> Verdict:
    if isinstance(refusal, ForbiddenByRobots):
        return Verdict("forbidden", f"robots.txt forbids {urlsplit(refusal.url).path}")
    return Verdict("search_elsewhere", str(refusal))
