"""Ask the chosen sources of a search, all at once and through the gate."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from deepweb_spiders.crawl.errors import BudgetSpent
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.harvest.terms import probe_words
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.search.choice import Holding
from deepweb_spiders.integrate.search.plan import SearchPlanner
from deepweb_spiders.integrate.search.wishes import meets
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.rows import RecordRows
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.store.searching import Search
from deepweb_spiders.store.views import column_names, with_names

# One page can take a fetch of robots.txt, of the form and of a redirect, each after its pause.
_PAUSES_PER_PAGE = 4


class SearchSpider(JobSpider):
    """It reads the user's store through `search`. Its own store is for the job alone."""

    def __init__(self, search: Search, holdings: Sequence[Holding], patience: float) -> None:
        super().__init__("search")
        self._search, self._patience = search, patience
        self._holdings = {holding.source.id: holding for holding in holdings}
        self._names = column_names(search.store)
        found = search.store.find("wrappers", {"_id": {"$in": list(self._holdings)}})
        self._wrappers = {document["_id"]: document["wrapper"] for document in found}
        seeds = {search.documents[key]["site"]: h.source.url for key, h in self._holdings.items()}
        # The seeds that the user gave decide which addresses a site may reach.
        runs = search.store.find("runs", {"site": {"$in": list(seeds)}})
        seeds |= {run["site"]: run["seeds"][0] for run in runs if run.get("seeds")}
        self.start_urls = list(seeds.values())

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        return [
            Task(job.site, "search", holding.source.url, key, lane="site")
            for key, holding in self._holdings.items()
            if self._search.documents[key]["site"] == job.site
        ]

    async def visit(self, job: Job, task: Task) -> Visit:
        search, before = self._search, job.requests
        source, planner = self._begin(job, self._holdings[task.key])
        is_over = True
        try:
            problem = await self._follow(job, task, source, planner)
        except TimeoutError:
            problem = f"no answer within {self._patience:g} seconds"
        except BudgetSpent:
            is_over, problem = False, "it has more than the limit of requests allows"
        search.reports[source.id].requests = job.requests - before
        if planner.is_complete:
            search.finish(source.id, "asked")
        elif planner.ledger.known or not is_over:
            search.finish(source.id, "partial", problem or "it would not show all of its results")
        else:
            search.finish(source.id, "failed", problem or "no query gave records")
        return Visit(task)

    def advance(self, job: Job, visit: Visit) -> None:
        if visit.failure:
            self._search.finish(visit.task.key, "failed", visit.failure)

    def _begin(self, job: Job, holding: Holding) -> tuple[Source, SearchPlanner]:
        search, key, interface = self._search, holding.source.id, holding.source.interface
        document = search.documents[key]
        cap = (document.get("engine") or {}).get("cap")
        planner = SearchPlanner(interface, cap, _has_listed_all(document) and not cap)
        source = Source(self, job, key, interface, self._wrappers)
        source.planner, source.stage = planner, "harvesting"
        modes = [progress["browser"] for progress in document.get("progress", {}).values()]
        source.querier.mode = next((mode for mode in modes if mode != "plain"), source.querier.mode)
        rows = holding.source.rows
        planner.search(
            partial(search.translate, holding),
            list(probe_words([holding.source.text, *(row.title for row in rows[:20])])),
            not holding.is_whole or any(meets(row, search.wishes) for row in rows),
        )
        return source, planner

    async def _follow(self, job: Job, task: Task, source: Source, planner: SearchPlanner) -> str:
        """Fetch the planner's pages, and return the last thing that went wrong."""
        problem = ""
        while step := planner.step:
            pause = max(job.run.delay, self.config.delay)
            async with asyncio.timeout(self._patience + _PAUSES_PER_PAGE * pause):
                visit = await source.visit(task, step)
            if visit.page is not None and visit.read_records:
                visit.records = visit.read_records(visit.page)
            rows = (self._row(job, source.id, record) for record in visit.records)
            self._search.take(source.id, rows, () if step.is_probe else planner.vouched)
            source.take(visit, step)
            problem = visit.failure or source.last_error or problem
        return problem

    def _row(self, job: Job, source: str, record: Record) -> Row:
        names = self._names.get(source, {})
        fields, values = with_names(record.fields, names), with_names(record.values, names)
        key = RecordRows(job.site).key(record.identity)
        return Row(source, key, fields, values, record.title, record.url)


def _has_listed_all(document: dict[str, Any]) -> bool:
    """A harvest that ended by itself would have met any cap."""
    return bool(
        document.get("engine")
        and document.get("stop_reason")
        and (document.get("coverage") or 0) >= 1
    )
