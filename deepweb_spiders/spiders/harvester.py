"""`scrapy crawl harvester`: find each site's forms, then empty the databases behind them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.forms.buttons import says_search
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.harvest.listings import Listing
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import in_scope
from deepweb_spiders.records.mine import mine_records
from deepweb_spiders.records.paging import read_paging
from deepweb_spiders.spiders.arguments import flag_argument, number_argument
from deepweb_spiders.spiders.form_finder import EARLY_PRIORITY, LANE, FormFinder, query_task
from deepweb_spiders.spiders.sources.details import detail_tasks, take_detail
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.spiders.sources.stages import Stages
from deepweb_spiders.spiders.sources.survey import Survey
from deepweb_spiders.store.base import Where, Write

_HARVEST_PRIORITY = EARLY_PRIORITY - 100
_LIST_PRIORITY = 31  # after an index from A to Z, and before more pages of a known kind
_PAGES_AFTER_A_HARVEST = 8
_PAGES_BETWEEN_REPORTS = 25
_MOST_LISTINGS, _LEAST_LISTED = 5, 5


class Harvester(FormFinder):
    name = "harvester"
    output_collection = "records"

    def __init__(
        self,
        *args: Any,
        target_coverage: object = 1,
        details: object = False,
        new_only: object = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        target = number_argument("target_coverage", target_coverage, least=0.01, most=1)
        self._reads_details = flag_argument("details", details)
        only_new = flag_argument("new_only", new_only)
        self._stages = Stages(self, target if target < 1 else None, only_new, self._reads_details)

    async def open_job(self, job: Job) -> None:
        await super().open_job(job)
        await self._stages.restore(job)

    async def visit(self, job: Job, task: Task) -> Visit:
        if task.kind == "detail":
            return Visit(task, await self.fetch(job, HttpRequest(task.url)))
        if task.kind != "harvest":
            return await super().visit(job, task)
        source = await self._stages.move_on(job)
        if source is None or source.planner.step is None:
            return Visit(task)
        return await source.visit(task, source.planner.step)

    def wants_page(self, survey: Survey, task: Task) -> bool:
        """Once a database is harvested, only links that promise another are worth a request."""
        if not survey.has_database():
            return super().wants_page(survey, task)
        if task.kind != "link" or (task.data.get("depth") and task.data.get("promise", 0) < 1):
            return False
        survey.pages_since_harvest += 1
        return survey.pages_since_harvest <= _PAGES_AFTER_A_HARVEST

    def advance(self, job: Job, visit: Visit) -> None:
        if visit.task.kind == "harvest":
            self._take_harvest(job, job.state, visit)
        elif visit.task.kind == "detail":
            take_detail(job, visit)
        else:
            super().advance(job, visit)

    def take_page(self, job: Job, survey: Survey, visit: Visit, page: Page) -> None:
        super().take_page(job, survey, visit, page)
        has_room = len(survey.listings) < _MOST_LISTINGS and not survey.has_database()
        may_stand_in = not survey.has_answers() and _offers_search(job, visit)
        if not (has_room or may_stand_in) or not (paging := read_paging(page)).next:
            return
        if len(records := mine_records(page)) < _LEAST_LISTED:
            return
        if has_room:
            survey.listings.append(Listing(page.url, records))
        if may_stand_in:
            # Of one list's orders and pages, the first seen. Of several lists, the longest.
            key = digest("list", page.url.partition("?")[0])
            length = paging.total.count if paging.total else len(records)
            rank = _LIST_PRIORITY + min(length.bit_length() // 2, 8)
            visit.follow.append(Task(job.site, "list", page.url, key, {}, rank, LANE))

    def after_probing(self, job: Job, source: Source, visit: Visit) -> None:
        """Its records wait until it is chosen, since another form may lead to the same ones."""
        survey: Survey = job.state
        if not survey.harvest_is_queued:
            survey.harvest_is_queued = True
            visit.follow.append(query_task(visit.task, "harvest", None, _HARVEST_PRIORITY))

    async def drained(self, job: Job) -> Visit | None:
        visit = await super().drained(job)
        survey: Survey = job.state
        unfinished = survey.at_stage("probed", "harvesting", "rechecking")
        if visit is None and (unfinished or survey.awaiting_details):
            task = Task(job.site, "harvest", job.seeds[0], digest(job.now().isoformat()))
            return Visit(task, follow=[query_task(task, "harvest", None, _HARVEST_PRIORITY)])
        return visit

    async def stopped(self, job: Job) -> list[Write]:
        """Keep what probes found, even though the harvest itself has not begun."""
        survey: Survey = job.state
        spent = job.budget is not None and job.requests >= job.budget
        reason = "the request budget was spent" if spent else "it was interrupted"
        writes = [*survey.take_writes()]
        writes += [source.harvest_write(reason) for source in survey.at_stage("harvesting")]
        if not survey.harvested():
            for source in survey.at_stage("probed")[:1]:
                writes += survey.rows.samples(source.id, source.probe_records.values(), job.now())
        return writes

    def output_where(self, sites: Sequence[str]) -> Where:
        """Leaves out what probes took from forms that lead to a database already harvested."""
        here = {"site": {"$in": list(sites)}}
        sources = self.store.find("interfaces", {**here, "passed_over": None})
        return {**here, "source": {"$in": [source["_id"] for source in sources]}}

    def progress(self, job: Job) -> str:
        active = job.state.at_stage("harvesting") if job.state else []
        estimate = active[0].planner.estimate() if active else None
        if estimate is None:
            return "harvesting" if active else super().progress(job)
        share = active[0].planner.ledger.known / max(estimate.size, 1)
        return f"{share:.0%} of about {estimate.size:,}"

    def _take_harvest(self, job: Job, survey: Survey, visit: Visit) -> None:
        source, now, new = visit.context, job.now(), survey.take_awaiting_details()
        visit.writes += survey.take_writes()
        if isinstance(source, Source) and (step := source.planner.step):
            found = source.take(visit, step)
            volatile = source.pages(step.listing).reader.volatile_columns
            visit.writes += survey.rows.first_sightings(source.id, found, volatile, now)
            if step.words:
                visit.writes += survey.rows.fuller_sightings(source.id, visit.records, found, now)
            if source.planner.ledger.requests % _PAGES_BETWEEN_REPORTS == 0:
                visit.writes.append(source.harvest_write())
            new += [(source, record) for record in found]
        if self._reads_details:
            visit.follow += detail_tasks(job, new)
        active = survey.at_stage("harvesting", "rechecking")
        survey.harvest_is_queued = bool(active) and not (visit.failure and source is None)
        if survey.harvest_is_queued:
            visit.follow.append(query_task(visit.task, "harvest", active[0], _HARVEST_PRIORITY))


def _offers_search(job: Job, visit: Visit) -> bool:
    return visit.task.kind == "link" and any(
        interface.kind == "search" or any(map(says_search, interface.form.buttons))
        for interface in visit.interfaces
        if in_scope(interface.form.action, job.site)
    )
