"""Counts a job's requests so that its budget holds even when its owner dies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from deepweb_spiders.crawl.errors import BudgetSpent
from deepweb_spiders.crawl.run import Run

if TYPE_CHECKING:
    from deepweb_spiders.crawl.runner import JobRunner

_LEAST_RESERVATION = 4


class Budget:
    """Each commit reserves some requests ahead, and the next owner counts those as sent."""

    def __init__(self, runner: JobRunner, run: Run) -> None:
        self._runner, self._run = runner, run
        self.reserved = self._last_saved = run.requests  # as far as the frontier knows

    def check(self) -> None:
        run = self._run
        if run.budget is not None and run.requests >= run.budget:
            raise BudgetSpent(f"its budget (--max-requests {run.max_requests}) is spent")

    async def spend(self) -> None:
        """Count a request that is about to be sent, once the job is surely ours and can pay."""
        run, worker = self._run, self._runner.worker
        while True:
            await worker.lease.confirm()
            self.check()
            if run.budget is None or run.requests < self.reserved:
                break
            await self._runner.save()
        run.requests += 1
        worker.tally.requests += 1

    def refund(self) -> None:
        self._run.requests -= 1
        self._runner.worker.tally.requests -= 1

    def next_reservation(self, is_last: bool) -> int:
        """Twice what was sent since the last commit, so that a steady crawl never waits."""
        run = self._run
        ahead = max(_LEAST_RESERVATION, 2 * (run.requests - self._last_saved))
        self._last_saved = run.requests
        if run.budget is None or is_last:
            return run.requests
        return min(run.budget, max(self.reserved, run.requests + ahead))
