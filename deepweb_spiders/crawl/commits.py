"""Batches of finished work: the rows go to the store, and only then the frontier hears of it."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from deepweb_spiders.crawl.failures import failure_write
from deepweb_spiders.crawl.run import moment
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import LimitError
from deepweb_spiders.frontier.base import Change
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.schema import write_rank

if TYPE_CHECKING:
    from deepweb_spiders.crawl.runner import JobRunner
    from deepweb_spiders.crawl.worker import Worker

# A row counts as one, and so do two kilobytes of page or of queued task.
BATCH_WEIGHT = 3000
BYTES_PER_WEIGHT = 2048


@dataclass
class Batch:
    writes: list[Write] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # `failures` whose task has run again
    sources: list[tuple[Task, list[Write]]] = field(default_factory=list)  # whose writes they are
    changes: dict[JobRunner, Change] = field(default_factory=dict)
    weight: int = 0
    durable: asyncio.Event = field(default_factory=asyncio.Event)


class Commits:
    """One batch fills while the one before it is written."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.batch = Batch()
        self._due = asyncio.Event()

    @property
    def is_full(self) -> bool:
        return self.batch.weight >= 2 * BATCH_WEIGHT

    def change(self, runner: JobRunner) -> Change:
        changes = self.batch.changes
        return changes.get(runner) or changes.setdefault(runner, Change())

    def add(self, writes: list[Write], size: int) -> None:
        self.batch.writes += writes
        self.batch.weight += len(writes) + size // BYTES_PER_WEIGHT
        if self.batch.weight >= BATCH_WEIGHT:
            self.hurry()

    def hurry(self) -> None:
        self._due.set()

    async def flush(self) -> None:
        self.hurry()
        await self.batch.durable.wait()

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._worker.config.flush_seconds):
                    await self._due.wait()
            self._due.clear()
            await self._commit()

    async def _commit(self) -> None:
        batch, self.batch = self.batch, Batch()
        worker = self._worker
        reservations = {
            runner: runner.snapshot(change, batch.writes)
            for runner, change in batch.changes.items()
        }
        if batch.changes:
            await worker.lease.confirm()
            while not await worker.storing.call(partial(self._store, batch)):
                await worker.lease.confirm()
            changes = {runner.job.site: change for runner, change in batch.changes.items()}
            await worker.queueing.call(partial(worker.frontier.commit, changes))
        for runner, reserved in reservations.items():
            runner.budget.reserved = reserved
        batch.durable.set()

    def _store(self, batch: Batch) -> bool:
        # After a long outage the next owner may have written newer rows.
        if not self._worker.lease.is_sure:
            return False
        if batch.outdated:
            self._worker.store.delete("failures", {"_id": {"$in": batch.outdated}})
        self._write(batch, batch.writes)
        return True

    def _write(self, batch: Batch, writes: list[Write]) -> None:
        """A row that the store cannot hold fails its page, or it would stop the job for good."""
        store, frontier = self._worker.store, self._worker.frontier
        try:
            store.write(writes)
        except (LimitError, TypeError, ValueError) as error:
            if half := len(writes) // 2:
                writes = sorted(writes, key=lambda write: write_rank(write.collection))
                self._write(batch, writes[:half])
                self._write(batch, writes[half:])
                return
            tasks = [task for task, own in batch.sources if any(w is writes[0] for w in own)]
            if not tasks:
                raise
            visit = Visit(tasks[0], failure=f"a row could not be stored: {error}"[:300])
            store.write([failure_write(frontier.job_name, visit, moment(frontier.now()))])
