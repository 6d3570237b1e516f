"""The head of one job's queue, held by its owner so that a task can start without a round trip."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable

import orjson

from deepweb_spiders.frontier.base import Queued
from deepweb_spiders.frontier.task import Task

MAX_TASKS = 1000
MAX_BYTES = 1 << 20
_RANK_LENGTH = 8
_TOP_PRIORITY = 2**31 - 1


def position_of(task: Task, number: int) -> str:
    """Where a task stands in its queue. `number` counts the job's tasks."""
    rank = _TOP_PRIORITY - max(-_TOP_PRIORITY, min(int(task.priority), _TOP_PRIORITY))
    return f"{rank:0{_RANK_LENGTH}x}{number:010x}"


def body_of(task: Task) -> bytes:
    body = orjson.dumps([task.kind, task.url, task.key, task.data, task.priority, task.lane])
    # orjson's buffers have kilobytes to spare, which a long queue should not hold on to.
    return bytes(memoryview(body))


def task_of(site: str, entry: Queued) -> Task:
    return Task(site, *orjson.loads(entry.body))


class Backlog:
    """Holds every waiting task that comes before `beyond`; the frontier alone has the rest."""

    def __init__(self) -> None:
        self.beyond: str | None = None
        self._waiting: list[tuple[Queued, str]] = []
        self._running: dict[str, str] = {}  # position -> lane
        self._bytes = 0

    def refill(self, entries: Iterable[Queued]) -> None:
        """Start over from the frontier's queue. Nothing may be running or uncommitted."""
        self.beyond, self._waiting, self._bytes = None, [], 0
        for entry in entries:
            self.add(entry, orjson.loads(entry.body)[-1])
            if self.beyond:
                break

    def add(self, entry: Queued, lane: str) -> None:
        if self.beyond and entry.position > self.beyond:
            return
        waiting = self._waiting
        insort(waiting, (entry, lane))
        self._bytes += len(entry.body)
        while len(waiting) > MAX_TASKS or (self._bytes > MAX_BYTES and len(waiting) > 1):
            last, _ = waiting.pop()
            self.beyond = last.position
            self._bytes -= len(last.body)

    def take(self) -> Queued | None:
        """The next task that may start now.

        None starts beside one of a higher priority, which may yet queue more of its own kind.
        """
        if not self._waiting:
            return None
        rank = min([self._waiting[0][0].position, *self._running])[:_RANK_LENGTH]
        busy = self._running.values()
        for index, (entry, lane) in enumerate(self._waiting):
            if not entry.position.startswith(rank):
                break
            if not lane or lane not in busy:
                del self._waiting[index]
                self._bytes -= len(entry.body)
                self._running[entry.position] = lane
                return entry
        return None

    def finish(self, entry: Queued) -> None:
        del self._running[entry.position]
