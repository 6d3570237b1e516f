"""The base of spiders that put a few queries to sources which the user's store already knows."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.serialize import interface_from_data
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.harvest.exchange import Step
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.browser_querier import Mode
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.store.base import Document, Store

# One page can take a fetch of robots.txt, of the form and of a redirect, each after its pause.
_PAUSES_PER_PAGE = 4


class AskingSpider(JobSpider):
    """Each source is one task, under its key. The spider's own store is for the job alone."""

    def __init__(self, known: Store, documents: Mapping[str, Document], patience: float) -> None:
        super().__init__("asking")
        self.documents, self._patience = documents, patience
        found = known.find("wrappers", {"_id": {"$in": list(documents)}})
        self._wrappers: dict[str, dict[str, Any]] = {d["_id"]: d["wrapper"] for d in found}
        seeds = {document["site"]: document["url"] for document in documents.values()}
        # The seeds that the user gave decide which addresses a site may reach.
        runs = known.find("runs", {"site": {"$in": list(seeds)}})
        seeds |= {run["site"]: run["seeds"][0] for run in runs if run.get("seeds")}
        self.start_urls = list(seeds.values())

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        return [
            Task(job.site, "ask", document["url"], key, lane="site")
            for key, document in self.documents.items()
            if document["site"] == job.site
        ]

    async def follow(
        self, job: Job, task: Task, planner: Planner, take: Callable[[Step, list[Record]], object]
    ) -> str:
        """Fetch a planner's pages, and return the last thing that went wrong."""
        source, problem = self._source(job, self.documents[task.key]), ""
        source.planner, source.stage = planner, "harvesting"
        while step := planner.step:
            pause = max(job.run.delay, self.config.delay)
            try:
                async with asyncio.timeout(self._patience + _PAUSES_PER_PAGE * pause):
                    visit = await source.visit(task, step)
            except TimeoutError:
                return f"no answer within {self._patience:g} seconds"
            if visit.page is not None and visit.read_records:
                visit.records = visit.read_records(visit.page)
            take(step, visit.records)
            source.take(visit, step)
            problem = visit.failure or source.last_error or problem
        return problem

    def browser_mode(self, source: str) -> Mode | None:
        """How much of the browser a source has been seen to need."""
        modes = (
            progress["browser"] for progress in self.documents[source].get("progress", {}).values()
        )
        return next((mode for mode in modes if mode != "plain"), None)

    def _source(self, job: Job, document: Document) -> Source:
        interface = interface_from_data(document["interface"])
        source = Source(self, job, document["_id"], interface, self._wrappers)
        if mode := self.browser_mode(document["_id"]):
            source.querier.mode = mode
        return source
