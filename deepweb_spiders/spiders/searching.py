"""Ask the chosen sources of a search, all at once and through the gate."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from deepweb_spiders.crawl.errors import BudgetSpent
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.harvest.exchange import Step
from deepweb_spiders.harvest.terms import probe_words
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.search.choice import Holding
from deepweb_spiders.integrate.search.plan import SearchPlanner
from deepweb_spiders.integrate.search.wishes import meets
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.asking import AskingSpider
from deepweb_spiders.spiders.sources.rows import RecordRows
from deepweb_spiders.store.searching import Search
from deepweb_spiders.store.views import column_names, with_names

_TITLES_FOR_WORDS = 20
_SILENT = "it gave no records where some were expected; if the site has changed, harvest it again"


class SearchSpider(AskingSpider):
    def __init__(self, search: Search, holdings: Sequence[Holding], patience: float) -> None:
        self._search, self._names = search, column_names(search.store)
        self._holdings = {holding.source.id: holding for holding in holdings}
        super().__init__(
            search.store, {key: search.documents[key] for key in self._holdings}, patience
        )

    async def visit(self, job: Job, task: Task) -> Visit:
        search, key, before = self._search, task.key, job.requests
        planner = self._planner(self._holdings[key])

        def take(step: Step, records: list[Record]) -> None:
            rows = (self._row(job, key, record) for record in records)
            search.take(key, rows, () if step.is_probe else planner.vouched)

        try:
            problem = await self.follow(job, task, planner, take)
        except BudgetSpent:
            problem = "it needs more requests than --max-requests allows"
        search.reports[key].requests = job.requests - before
        if planner.is_complete:
            search.finish(key, "asked")
        elif planner.ledger.known:
            search.finish(key, "partial", problem or "it would not show all of its results")
        else:
            search.finish(key, "failed", problem or _SILENT)
        return Visit(task)

    def advance(self, job: Job, visit: Visit) -> None:
        if visit.failure:
            self._search.finish(visit.task.key, "failed", visit.failure)

    def _planner(self, holding: Holding) -> SearchPlanner:
        source, search = holding.source, self._search
        cap = (self.documents[source.id].get("engine") or {}).get("cap")
        # A harvest that reached its end would have met any cap.
        planner = SearchPlanner(
            source.interface,
            cap,
            is_uncapped=holding.is_whole and not cap,
            is_scripted=self.browser_mode(source.id) == "typed",
        )
        titles = [row.title for row in source.rows[:_TITLES_FOR_WORDS]]
        planner.search(
            partial(search.translate, holding),
            list(probe_words([source.text, *titles])),
            expects_records=any(meets(row, search.wishes) for row in source.rows),
        )
        return planner

    def _row(self, job: Job, source: str, record: Record) -> Row:
        names = self._names.get(source, {})
        fields, values = with_names(record.fields, names), with_names(record.values, names)
        key = RecordRows(job.site).key(record.identity)
        return Row(source, key, fields, values, record.title, record.url)
