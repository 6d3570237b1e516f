"""The one interface of both frontiers.

A frontier holds the jobs of one spider: for each site a record, a queue of tasks and the keys seen.
A worker joins, claims whole jobs, and keeps them for as long as it renews its lease. Only a job's
owner changes it; anyone else leaves an order, which the next owner reads.

Each claim and commit must follow the worker's last. So a worker whose lease was taken, and one
whose frontier has forgotten its latest steps, both get `LeaseLost` and change nothing.
"""

from __future__ import annotations

import os
import secrets
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class LeaseLost(Exception):
    """This worker's jobs are no longer its own. It may join again."""


class Queued(NamedTuple):
    position: str  # POSITION_LENGTH characters; tasks run in this order
    body: bytes


POSITION_LENGTH = 18


class Claim(NamedTuple):
    site: str
    record: bytes  # empty for a new job
    orders: bytes  # a line each, oldest first


class Survey(NamedTuple):
    waiting: int  # jobs that this worker could claim
    unfinished: int  # jobs that it should wait for, whoever holds them
    holdings: Mapping[str, int]  # how many jobs each worker that shares the work holds
    pushed: Sequence[bytes] = ()  # some of the seeds that were pushed from outside


class Overview(NamedTuple):
    waiting: int
    reports: dict[str, dict[str, Any]]  # of each worker with a lease


@dataclass
class Change:
    """What has happened to one job since the last commit. It is applied in this order."""

    record: bytes = b""
    orders_read: bytes = b""
    wipe: bool = False  # forget the queue and the seen keys
    seen: bytearray = field(default_factory=bytearray)
    done: list[Queued] = field(default_factory=list)
    queued: dict[str, bytes] = field(default_factory=dict)
    release: bool = False
    close: bool = False  # once released, nobody is to claim it until there is a new order

    def acknowledge(self, task: Queued) -> None:
        # A task that is queued and done between two commits never needs to be written.
        if self.queued.pop(task.position, None) is None:
            self.done.append(task)


class Frontier(ABC):
    """Not safe to share between threads. An outage raises `StoreUnavailable`."""

    job_name: str
    worker = ""
    _step = 0

    def join(self, lease_seconds: float) -> None:
        """Start as a new worker that holds nothing, giving up whatever this one held before."""
        if self.worker:
            self.leave()
        self.worker = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
        self._step, self._lease_seconds = 0, lease_seconds
        self._join()

    def now(self) -> float:
        """The time by a clock that all workers share."""
        return time.time()

    @abstractmethod
    def submit(self, orders: Mapping[str, bytes], pushed: Sequence[bytes] = ()) -> None:
        """Leave an order for each site's job, and open the job to be claimed.

        Orders made of `pushed` seeds replace them, unless another worker has done that first.
        """

    @abstractmethod
    def beat(self, report: Mapping[str, Any]) -> Survey:
        """Renew this worker's lease, and free the jobs of workers whose lease has run out."""

    @abstractmethod
    def claim(self, count: int) -> list[Claim]: ...

    @abstractmethod
    def commit(self, changes: Mapping[str, Change]) -> None:
        """Apply all of the changes or none."""

    @abstractmethod
    def leave(self) -> None: ...

    @abstractmethod
    def tasks(self, site: str) -> Iterator[Queued]:
        """A job's unacknowledged tasks by position, read a few at a time."""

    @abstractmethod
    def orders(self, sites: Sequence[str]) -> dict[str, bytes]:
        """The orders that no owner has read, for those of the sites that have any."""

    @abstractmethod
    def seen(self, site: str) -> Sequence[bytes]: ...

    @abstractmethod
    def overview(self) -> Overview: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _join(self) -> None: ...
