"""Ask sources for the probe words of users' own subjects."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.forms.serialize import interface_from_data
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.integrate.search.plan import WordPlanner
from deepweb_spiders.spiders.asking import AskingSpider
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.subjects import probe_write

_PATIENCE_SECONDS = 15


class WordProber(AskingSpider):
    def __init__(self, known: Store, unasked: Mapping[str, Sequence[str]]) -> None:
        self._known, self._unasked = known, unasked
        found = known.find("interfaces", {"_id": {"$in": list(unasked)}})
        super().__init__(known, {d["_id"]: d for d in found}, _PATIENCE_SECONDS)

    async def visit(self, job: Job, task: Task) -> Visit:
        planner = WordPlanner(interface_from_data(self.documents[task.key]["interface"]))
        planner.ask_for(self._unasked[task.key])
        await self.follow(job, task, planner, lambda step, records: None)
        writes = [probe_write(task.key, word, is_found) for word, is_found in planner.found.items()]
        await self.read_store(lambda: self._known.write(writes))
        return Visit(task)
