"""One process's part in a crawl: it claims jobs, runs them, and stays until all are closed."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from scrapy.crawler import Crawler

from deepweb_spiders.crawl.backends import Backend, Lease
from deepweb_spiders.crawl.commits import Commits
from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.run import Order, State, ask_to_stop, read_orders
from deepweb_spiders.crawl.runner import JobRunner
from deepweb_spiders.crawl.sharing import fair_share
from deepweb_spiders.crawl.tally import Tally
from deepweb_spiders.errors import InputError, StoreError
from deepweb_spiders.files.seeds import by_site, pushed_seed
from deepweb_spiders.frontier.base import Frontier, LeaseLost, Survey

logger = logging.getLogger(__name__)

NO_SEEDS = "no site to crawl: give an address or --seeds FILE (to Scrapy: -a start_urls=URL)"
_BUSY_BEAT_SECONDS = 2.0
_IDLE_BEAT_SECONDS = 0.5
_JOIN_SECONDS = 10.0  # workers are often started a moment before their seeds arrive


class Worker:
    def __init__(self, crawler: Crawler, spider: JobHooks, frontier: Frontier) -> None:
        self.spider, self.frontier = spider, frontier
        self.config, self.store, self.credentials = spider.config, spider.store, spider.credentials
        self.process = crawler.engine.scraper.itemproc.process_item_async
        self.storing = Backend(self.config.outage_seconds)
        self.queueing = Backend(self.config.outage_seconds)
        self.lease, self.commits = Lease(), Commits(self)
        self.tally = Tally()
        self.runners: dict[str, JobRunner] = {}
        self.sites = dict.fromkeys(spider.sites)  # those it was given, or else those it took on
        self.broken: dict[str, str] = {}  # site -> the error in the spider that stopped its job
        self.survey = Survey(0, 0, {})
        self.is_stopping = False
        self.error: BaseException | None = None  # what ended it early
        self._tasks: set[asyncio.Task[None]] = set()
        self._fault: BaseException | None = None
        self._woken = asyncio.Event()
        self._has_surplus = self._has_told = False
        self._has_seen_work = bool(spider.sites)
        self._began = time.monotonic()

    async def run(self) -> None:
        began = self.frontier.now()
        try:
            while not self.is_stopping:
                # Again after a lost lease, as Redis may have forgotten them. By their time, jobs
                # that have begun since know these orders for old ones.
                await self._order(self.spider.sites, began)
                try:
                    return await self._serve()
                except LeaseLost:
                    logger.warning("this worker's lease ran out, so its sites were handed on")
        finally:
            await self._leave()
            self.storing.close()
            self.queueing.close()

    def stop(self) -> None:
        """Save what is finished and give the jobs back, without waiting out any outage."""
        self.is_stopping = True
        self.storing.patience = self.queueing.patience = 0
        for runner in self.runners.values():
            runner.end(State.INTERRUPTED)
        self._woken.set()

    @property
    def note(self) -> str:
        """Why this worker is not fetching, if it is not."""
        if outage := self.storing.outage or self.queueing.outage:
            return f"paused: {outage}"
        if self.commits.is_full:
            return "slowed: the store is behind"
        if self.runners:
            return ""
        if self.survey.unfinished:
            return "idle: other workers hold every unfinished site, and a site has one worker"
        return "idle: waiting for seeds"

    async def _serve(self) -> None:
        """Work under one lease. If that is lost, so is all that was not committed under it."""
        await self.queueing.call(partial(self.frontier.join, self.config.lease_seconds))
        self.lease, self.commits, self._fault = Lease(), Commits(self), None
        self._spawn(self.commits.run())
        try:
            while await self._beat():
                pause = _BUSY_BEAT_SECONDS if self.runners else _IDLE_BEAT_SECONDS
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(pause, self.config.lease_seconds / 5)):
                        await self._woken.wait()
                self._woken.clear()
                if self._fault:
                    raise self._fault
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self.runners.clear()

    async def _leave(self) -> None:
        """Spare others the wait for this lease, if the frontier can be reached."""
        self.queueing.patience = 0
        with suppress(StoreError):
            await self.queueing.call(self.frontier.leave)

    async def _beat(self) -> bool:
        """Renew the lease and even out the jobs. False when there is nothing more to stay for."""
        report = self._report()
        asked_at, survey = await self.queueing.call(
            lambda: (time.time(), self.frontier.beat(report))
        )
        # With time to spare for a request that is already on its way.
        self.lease.renew(asked_at + 0.8 * self.config.lease_seconds)
        self.survey = survey
        if self.is_stopping:
            return bool(self.runners)
        if self.runners:
            await self._heed_stops()
        if survey.pushed:
            await self._order_pushed(survey.pushed)
            self._woken.set()
        else:
            await self._balance(survey)
        is_held_elsewhere = survey.unfinished - survey.waiting > sum(survey.holdings.values())
        if is_held_elsewhere and not (self.runners or self.config.uses_redis):
            self._tell_of_other_process()
        if survey.unfinished or survey.pushed or self.runners:
            self._has_seen_work = True
            return True
        if self.spider.waits or self._has_seen_work:
            return self.spider.waits
        if time.monotonic() < self._began + _JOIN_SECONDS:
            return True
        own = {"job": self.frontier.job_name}
        if not await self.storing.call(partial(self.store.count, "runs", own)):
            raise InputError(f"Redis has no job to join, and there is {NO_SEEDS}")
        logger.warning("Redis has no unfinished job to join")
        return False

    async def _heed_stops(self) -> None:
        """Give up the jobs that are to stop. Their next owner reads the order and closes them."""
        unread = await self.queueing.call(partial(self.frontier.orders, list(self.runners)))
        for site, lines in unread.items():
            if site in self.runners and ask_to_stop(read_orders(lines)):
                self.runners[site].end(State.INTERRUPTED)

    async def _balance(self, survey: Survey) -> None:
        share = min(fair_share(survey, self.frontier.worker), self.config.sites_per_worker)
        staying = [runner for runner in self.runners.values() if not runner.ending]
        # A surplus often passes by itself as jobs finish, and a hand-over has its cost.
        if self._has_surplus:
            for runner in staying[share:]:
                runner.end(State.WAITING)
        self._has_surplus = len(staying) > share
        if survey.waiting and share > len(self.runners):
            claims = await self.queueing.call(
                partial(self.frontier.claim, share - len(self.runners))
            )
            for claim in [] if self.is_stopping else claims:
                if not self.spider.sites:
                    self.sites[claim.site] = None
                self.runners[claim.site] = runner = JobRunner(self, claim)
                self._spawn(self._run_job(claim.site, runner))
                self._woken.set()  # to report it at once, or it would seem to have no worker

    async def _run_job(self, site: str, runner: JobRunner) -> None:
        await runner.run()
        if self.runners.get(site) is runner:
            del self.runners[site]
        self.tally.jobs_closed += bool(runner.ending and runner.ending[0].is_closed)
        self._woken.set()

    def _tell_of_other_process(self) -> None:
        if not self._has_told:
            logger.warning("another process is crawling the same site into this store: waiting")
        self._has_told = True

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._fault = self._fault or task.exception()
            self.lease.renew(0)
            self._woken.set()

    async def _order(
        self, sites: Mapping[str, list[str]], now: float, pushed: Sequence[bytes] = ()
    ) -> None:
        budget = self.config.max_requests
        orders = {site: Order(now, seeds, budget).to_bytes() for site, seeds in sites.items()}
        await self.queueing.call(partial(self.frontier.submit, orders, pushed))

    async def _order_pushed(self, pushed: Sequence[bytes]) -> None:
        seeds = []
        for entry in pushed:
            try:
                seeds.append(pushed_seed(entry))
            except InputError as error:
                logger.warning("a pushed seed is skipped: %s", error)
        await self._order(by_site(seeds), self.frontier.now(), pushed)

    def _report(self) -> dict[str, Any]:
        return {
            "requests": self.tally.requests,
            "failures": self.tally.failures,
            "rate": round(self.tally.rate(), 1),
            "note": self.note,
            "sites": {
                site: _progress(runner.job) if runner.is_open else {}
                for site, runner in self.runners.items()
            },
        }


def _progress(job: Job) -> dict[str, int]:
    return {
        "requests": job.requests,
        "queued": job.run.tasks - job.run.tasks_done,
        "waits": max(0, round(job.run.not_before - job.clock())),
    }
