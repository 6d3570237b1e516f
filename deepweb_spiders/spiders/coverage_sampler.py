"""Fetches the pages that a coverage sampler asks for, one job for each site."""

from __future__ import annotations

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from deepweb_spiders.coverage.addresses import address_key
from deepweb_spiders.coverage.reading import sampled_page
from deepweb_spiders.coverage.sampled import SampledPage
from deepweb_spiders.coverage.sampling import Batches, Sampler
from deepweb_spiders.crawl.errors import FetchFailed, JobStopped
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.frontier.task import Task, link_task
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.coverage import SAMPLES

_LOOK_AGAIN_SECONDS = 0.5


class CoverageSampler(JobSpider):
    """Links cross between sites, so all jobs share one sampler and move on batch by batch.

    Each answer is stored. A resumed job reads those back, and the sampler does not ask again.
    """

    name = "coverage_sampler"
    output_collection = SAMPLES

    def __init__(self, sampler: Sampler | None = None, **arguments: Any) -> None:
        if not isinstance(sampler, Sampler):
            raise InputError(f"the spider {self.name} is run by `deepweb coverage`")
        design = sampler.design
        super().__init__(start_urls=[*design.seeds, *design.hosts], **arguments)
        self.sampler, self.web = sampler, sampler.web
        self._batches: Batches | None = None
        self._jobs: dict[str, Job] = {}
        self._busy = set(self.sites)  # sites that have yet to finish their part of the batch
        self._wanted: dict[str, list[str]] = {}
        self._is_done, self._looked_at = False, 0.0
        self._moved_on = asyncio.Event()

    @property
    def job_name(self) -> str:
        return sample_job_name(self.sampler)

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        return []

    async def open_job(self, job: Job) -> None:
        self._jobs[job.site] = job
        where = {"site": job.site, "job": self.job_name, "started_at": job.started_at}
        for row in await self.read_store(lambda: list(self.store.find(SAMPLES, where))):
            self.web.add(row["url"], SampledPage(**row["page"]))

    async def visit(self, job: Job, task: Task) -> Visit:
        # The visit carries no page: `pages` would count it, and the crawl would seem to hold it.
        try:
            page = await self.fetch(job, HttpRequest(task.url), retries=1)
            return Visit(task, context=sampled_page(page, self.sampler.design.topics))
        except (FetchFailed, LimitError) as error:
            return Visit(task, context=SampledPage(task.url, str(error)))

    def advance(self, job: Job, visit: Visit) -> None:
        url = visit.task.url
        page = visit.context or SampledPage(url, visit.failure or "it could not be read")
        self.web.add(url, page)
        fields = {"site": job.site, "job": self.job_name, "started_at": job.started_at}
        fields |= {"url": url, "page": asdict(page)}
        visit.writes.append(Write(SAMPLES, digest(self.job_name, url), fields))

    async def drained(self, job: Job) -> Visit | None:
        site = job.site
        while not (self._is_done or job.runner.ending):
            if urls := self._wanted.pop(site, None):
                tasks = [link_task(site, url) for url in urls]
                if any(job.is_new(task.key) for task in tasks):
                    return Visit(tasks[0], follow=tasks)
            self._busy.discard(site)
            self._close_ended_sites()
            if self._busy:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._moved_on.wait(), _LOOK_AGAIN_SECONDS)
            else:
                self._share_next_batch()
        if job.runner.ending:
            raise JobStopped(job.runner.ending[1])
        return None

    def progress(self, job: Job) -> str:
        return f"{len(self.web.asked):,} of {self.sampler.size:,} pages sampled"

    def _close_ended_sites(self) -> None:
        # Every waiting site asks, and there may be thousands.
        if time.monotonic() < self._looked_at + _LOOK_AGAIN_SECONDS:
            return
        self._looked_at = time.monotonic()
        for site in list(self._busy):
            job = self._jobs.get(site)
            if job and job.runner.ending:
                self._busy.discard(site)
                self._wanted.pop(site, None)
                self.web.closed.add(site)

    def _share_next_batch(self) -> None:
        self._batches = self._batches or self.sampler.batches(self._affordable())
        wanted = defaultdict(list)
        for url in next(self._batches, []):
            wanted[self.web.site(address_key(url))].append(url)
        self._wanted, self._busy, self._is_done = dict(wanted), set(wanted), not wanted
        self._moved_on.set()
        self._moved_on = asyncio.Event()

    def _affordable(self) -> float:
        # Each site's robots.txt takes one request.
        left = (
            job.budget - job.requests - 1 if job.budget else math.inf for job in self._jobs.values()
        )
        return len(self.web.asked) + sum(left)


def sample_job_name(sampler: Sampler) -> str:
    """Only the same question resumes an unfinished sample."""
    design, holdings = sampler.design, sampler.web.holdings
    question = digest(*design.seeds, *design.hosts, *design.topics, holdings.name)
    return f"coverage {question[:8]}"
