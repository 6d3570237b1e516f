"""What is remembered of a job between owners, and how orders start, resume or join it."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import orjson

from deepweb_spiders.page.digest import digest


class State(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"  # on its way to another worker
    INTERRUPTED = "interrupted"
    STOPPED = "stopped"  # by its budget, its site or its user; it resumes when ordered again
    FAILED = "failed"  # not one page could be read
    FINISHED = "finished"

    @property
    def is_closed(self) -> bool:
        return self in (State.STOPPED, State.FAILED, State.FINISHED)


class Order(NamedTuple):
    """A wish that a site be crawled or, with no seeds, that its failures be tried again."""

    placed_at: float
    seeds: list[str]
    max_requests: int | None = None
    stops: bool = False  # the opposite wish: that it be left alone until it is ordered again

    def to_bytes(self) -> bytes:
        return orjson.dumps(tuple(self))


def read_orders(lines: bytes) -> list[Order]:
    return [Order(*orjson.loads(line)) for line in lines.splitlines()]


def ask_to_stop(orders: list[Order]) -> bool:
    """The latest wish counts. A worker that joins again repeats its orders, with their old time."""
    return bool(orders) and max(orders, key=lambda order: order.placed_at).stops


def run_key(job_name: str, site: str) -> str:
    return digest(job_name, site)


@dataclass
class Run:
    """One pass of a job. Times are by the frontier's clock."""

    pass_number: int
    started_at: float
    seeds: list[str] = field(default_factory=list)
    state: State = State.WAITING
    reason: str = ""
    saved_at: float = 0.0
    max_requests: int | None = None
    budget: int | None = None  # what `requests` may reach
    requests: int = 0
    reserved: int = 0  # no more than this was sent, even if the owner died without saying
    answers: int = 0
    seeds_queued: int = 0
    tasks: int = 0
    tasks_done: int = 0
    delay: float = 0.0
    not_before: float = 0.0
    origins: list[str] = field(default_factory=list)  # the site's own, that have answered
    networks: list[str] | None = None  # the kinds of private address that its seeds have

    @classmethod
    def from_bytes(cls, record: bytes) -> Run:
        run = cls(**orjson.loads(record))
        run.state = State(run.state)
        run.requests = max(run.requests, run.reserved)
        return run

    def to_bytes(self) -> bytes:
        return orjson.dumps(self)

    def is_over_for(self, orders: list[Order]) -> bool:
        """Whether the orders call for a fresh pass. One placed during a pass only joins it."""
        later = [order for order in orders if order.placed_at > self.saved_at]
        if self.state is State.FAILED:
            return bool(later)
        return self.state is State.FINISHED and bool(later) and bool(later[0].seeds)

    def next_pass(self, now: float) -> Run:
        return Run(self.pass_number + 1, now, delay=self.delay, not_before=self.not_before)

    def follow(self, orders: list[Order]) -> bool:
        """Take in the orders, and say whether there is anything to do."""
        known = len(self.seeds)
        self.seeds = list(dict.fromkeys([*self.seeds, *(s for o in orders for s in o.seeds)]))
        renewing = [o for o in orders if o.placed_at > self.saved_at or not o.seeds]
        is_handed_over = self.state is State.WAITING and self.saved_at > 0
        if renewing and not is_handed_over:
            for order in renewing:
                self.max_requests = order.max_requests if order.seeds else self.max_requests
            self.budget = self.max_requests and self.requests + self.max_requests
        return bool(renewing) or len(self.seeds) > known or not self.state.is_closed

    def to_fields(self) -> dict[str, Any]:
        """What the `runs` collection shows."""
        return {
            "pass": self.pass_number,
            "state": self.state.value,
            "reason": self.reason,
            "seeds": self.seeds,
            "started_at": moment(self.started_at),
            "updated_at": moment(self.saved_at),
            "finished_at": moment(self.saved_at) if self.state is State.FINISHED else None,
            "requests": self.requests,
            "max_requests": self.max_requests,
            "queued": self.tasks - self.tasks_done,
        }

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Run:
        started_at, state = fields["started_at"].timestamp(), State(fields["state"])
        run = cls(fields["pass"], started_at, fields["seeds"], state, fields["reason"])
        run.requests, run.max_requests = fields["requests"], fields["max_requests"]
        return run


def moment(seconds: float) -> datetime:
    """A time cut to milliseconds, as the stores keep it, so that it equals its stored copy."""
    exact = datetime.fromtimestamp(seconds, UTC)
    return exact.replace(microsecond=exact.microsecond // 1000 * 1000)
