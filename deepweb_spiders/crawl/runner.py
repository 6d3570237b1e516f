"""Runs the tasks of one job, from its claim to its release."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from deepweb_spiders.crawl.budget import Budget
from deepweb_spiders.crawl.errors import FetchFailed, JobStopped, WorkerStopping
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.opening import Opening, open_claim
from deepweb_spiders.crawl.run import State, run_key
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import DeepwebError, StoreError, StoreUnavailable
from deepweb_spiders.frontier.backlog import Backlog, body_of, position_of, task_of
from deepweb_spiders.frontier.base import Change, Claim, LeaseLost, Queued
from deepweb_spiders.frontier.seen import SeenKeys
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.store.base import Write

if TYPE_CHECKING:
    from deepweb_spiders.crawl.worker import Worker

logger = logging.getLogger(__name__)

_SHOW_EVERY_SECONDS = 10  # how stale a running job's row in `runs` may be


class JobRunner:
    job: Job
    budget: Budget

    def __init__(self, worker: Worker, claim: Claim) -> None:
        self.worker, self._claim = worker, claim
        self._spider, self._commits = worker.spider, worker.commits
        self.ending: tuple[State, str] | None = None
        self.is_open = self._has_work = False
        self._backlog = Backlog()
        self._running: dict[asyncio.Task[None], Queued] = {}
        self._woken = asyncio.Event()
        self._crash: BaseException | None = None
        self._failures: dict[str, list[str]] = {}
        self._first_failure = ""
        self._shown: tuple[float, State | None] = (0.0, None)

    async def run(self) -> None:
        worker = self.worker
        name, now = worker.frontier.job_name, worker.frontier.now
        opening = await worker.storing.call(
            lambda: open_claim(self._claim, name, worker.store, now())
        )
        self.job = Job(self._claim.site, opening.run, now)
        self.job.runner = self
        self.budget = Budget(self, opening.run)
        self._has_work = opening.has_work
        if not opening.has_work:
            self._take_orders(opening)
            await self._release(opening.run.state, opening.run.reason)
            return
        try:
            await self._open(opening)
            await self._work()
        except JobStopped as stop:
            self._stop_for(stop)
        except StoreUnavailable:
            # The spider's state may be half changed, so let it be rebuilt as after a crash.
            self.is_open, self.ending = False, (State.WAITING, "")
        except Exception as error:
            if isinstance(error, StoreError | LeaseLost):
                raise
            self.is_open, self.ending = False, (State.STOPPED, self.explain(error))
            worker.broken[self.job.site] = self.ending[1]
        finally:
            self._cancel_visits()
        await asyncio.gather(*self._running, return_exceptions=True)
        await self._close()

    def end(self, state: State, reason: str = "") -> None:
        """Start no more tasks. Those under way may finish, unless the worker is being stopped."""
        self.ending = self.ending or (state, reason)
        if state is State.INTERRUPTED:
            self._cancel_visits()
        self._woken.set()

    async def save(self) -> None:
        self._commits.change(self)
        await self._commits.flush()

    def save_soon(self) -> None:
        self._commits.change(self)
        self._commits.hurry()

    def commit(self, visit: Visit) -> None:
        """Put a visit's rows, its acknowledgement and what follows it into the same batch."""
        entry = self._running[asyncio.current_task()]  # type: ignore[index]
        writes = self._keep(visit.writes, visit.follow, len(visit.page.html) if visit.page else 0)
        self._commits.batch.sources.append((visit.task, writes))
        self._commits.change(self).acknowledge(entry)
        self.job.run.tasks_done += 1
        if visit.failure:
            self._first_failure = self._first_failure or f"{visit.task.url}: {visit.failure}"
            self.worker.tally.failures += 1
        self._commits.batch.outdated += self._failures.pop(visit.task.key, ())

    def snapshot(self, change: Change, writes: list[Write]) -> int:
        """Put the job as it stands into a batch, and return how many requests that reserves."""
        run, name = self.job.run, self.worker.frontier.job_name
        run.reserved = self.budget.next_reservation(change.release)
        if self._has_work:
            run.saved_at = self.job.clock()
        change.record = run.to_bytes()
        shown_at, shown_state = self._shown
        if run.state is not shown_state or run.saved_at > shown_at + _SHOW_EVERY_SECONDS:
            self._shown = run.saved_at, run.state
            fields = {"site": self.job.site, "spider": self._spider.name, "job": name}
            writes.append(Write("runs", run_key(name, self.job.site), fields | run.to_fields()))
        return run.reserved

    def explain(self, error: Exception) -> str:
        """An error as the reason of a failure. Only our own errors are expected."""
        if isinstance(error, DeepwebError):
            return str(error)
        reason = f"{type(error).__name__}: {error}".splitlines()[0][:300]
        logger.error("%s: unexpected %s", self.job.site, type(error).__name__, exc_info=error)
        return reason

    async def _open(self, opening: Opening) -> None:
        job, run, worker = self.job, opening.run, self.worker
        self._failures = opening.failures
        if not opening.is_fresh:
            job.seen = await worker.queueing.call(lambda: SeenKeys(worker.frontier.seen(job.site)))
            await self._refill()
        # The last owner may have sent a request a moment ago.
        run.not_before = max(run.not_before, job.clock() + run.delay)
        run.state, run.reason = State.RUNNING, ""
        self._take_orders(opening)
        self._keep([], opening.retries, again=True)
        self._commits.hurry()
        await self._spider.open_job(job)
        self.is_open = True
        seeds = run.seeds[run.seeds_queued :]
        self._keep([], [task for seed in seeds for task in self._spider.seed_tasks(job, seed)])
        run.seeds_queued = len(run.seeds)

    def _take_orders(self, opening: Opening) -> None:
        change = self._commits.change(self)
        change.orders_read, change.wipe = self._claim.orders, opening.is_fresh

    async def _work(self) -> None:
        config = self.worker.config
        # A paced host gets one request at a time, so a second task would only jump the queue.
        width = 1 if config.delay else config.downloads_per_site
        while not self._crash:
            while len(self._running) < width and not (self.ending or self._commits.is_full):
                if not (entry := self._backlog.take()):
                    break
                visiting = asyncio.create_task(self._visit(entry))
                self._running[visiting] = entry
                visiting.add_done_callback(self._visited)
            if self._running:
                self._woken.clear()
                await self._woken.wait()
            elif self.ending:
                return
            elif self._commits.is_full:
                await self._commits.flush()
            else:
                await self._find_more()
        raise self._crash

    async def _find_more(self) -> None:
        await self.save()
        run = self.job.run
        if self._backlog.beyond:
            await self._refill()
        elif self._first_failure and not run.answers:
            self.ending = State.FAILED, self._first_failure
        else:
            if last := await self._spider.drained(self.job):
                self._keep(last.writes, last.follow)
            if run.tasks == run.tasks_done:
                self.ending = State.FINISHED, ""

    async def _refill(self) -> None:
        tasks = partial(self.worker.frontier.tasks, self.job.site)
        await self.worker.queueing.call(lambda: self._backlog.refill(tasks()))

    async def _visit(self, entry: Queued) -> None:
        task, context = task_of(self.job.site, entry), None
        try:
            visit = await self._spider.visit(self.job, task)
            visit.job, context = self.job, visit.context
            await self.worker.process(visit)
        except StoreError:
            raise
        except Exception as error:
            visit = Visit(task, failure=self.explain(error), context=context)
            visit.job, visit.status = (
                self.job,
                error.status if isinstance(error, FetchFailed) else None,
            )
            await self.worker.process(visit)

    def _visited(self, visiting: asyncio.Task[None]) -> None:
        self._backlog.finish(self._running.pop(visiting))
        error = None if visiting.cancelled() else visiting.exception()
        if isinstance(error, JobStopped):
            self._stop_for(error)
        elif error:
            self._crash = error
        elif visiting.cancelled():
            self.ending = self.ending or (State.INTERRUPTED, "")
        self._woken.set()

    def _stop_for(self, stop: JobStopped) -> None:
        self.end(
            State.INTERRUPTED if isinstance(stop, WorkerStopping) else State.STOPPED, str(stop)
        )

    def _cancel_visits(self) -> None:
        for visiting in self._running:
            visiting.cancel()

    def _keep(
        self, writes: list[Write], tasks: Iterable[Task], size: int = 0, *, again: bool = False
    ) -> list[Write]:
        """Add rows and new tasks to the batch, and return the rows as they will be stored."""
        job, run = self.job, self.job.run
        # Encoded first, so that a task that is not JSON fails its visit before anything is kept.
        fresh = [task for task in tasks if again or job.is_new(task.key)]
        bodies = [body_of(task) for task in fresh]
        change = self._commits.change(self)
        for task, body in zip(fresh, bodies, strict=True):
            mark = job.seen.add(task.key)
            if mark or again:
                entry = Queued(position_of(task, run.tasks), body)
                run.tasks += 1
                change.seen += mark
                change.queued[entry.position] = entry.body
                self._backlog.add(entry, task.lane)
                size += len(entry.body)
        writes = self.worker.credentials.scrubbed(job.site, writes)
        self._commits.add(writes, size)
        output = self._spider.output_collection
        self.worker.tally.rows += sum(write.collection == output for write in writes)
        return writes

    async def _close(self) -> None:
        assert self.ending
        state, reason = self.ending
        if self.is_open and state not in (State.FINISHED, State.FAILED):
            await self.save()
            try:
                self._keep(await self._spider.stopped(self.job), [])
            except (Exception, JobStopped) as error:
                logger.warning("%s: its last notes were not saved: %s", self.job.site, error)
        if state is State.FINISHED:
            # One piece costs the frontier far less than one for each commit.
            change = self._commits.change(self)
            change.wipe, change.seen = True, bytearray(self.job.seen.to_bytes())
        await self._release(state, reason)

    async def _release(self, state: State, reason: str) -> None:
        run = self.job.run
        run.state, run.reason = state, self.worker.credentials.scrubbed(self.job.site, reason)
        change = self._commits.change(self)
        change.release, change.close = True, state.is_closed
        await self._commits.flush()
