"""The frontier in Redis, for any number of workers.

All of a spider's jobs share these keys, so a commit costs the same few commands however many
sites and pages it holds. With scrapy-redis's default names:

    <job>:requests          sorted set, by text: "<site> <position><task as JSON>"
    <job>:dupefilter        sorted set, by text: "<site> <eight bytes for each key seen>"
    <job>:requests:jobs     hash: site -> "+" (open) or "-" (closed), then its record as JSON
    <job>:requests:orders   hash: site -> the orders that its next owner will read, a line each
    <job>:requests:waiting  list of the open sites that have no owner
    <job>:requests:owners   hash: site -> worker
    <job>:requests:workers  hash: worker -> "<step> <lease's end> <sites held>", and "" -> the
                            epoch, a random text by which workers know that the data is still there
    <job>:requests:reports  hash: worker -> what `deepweb status` shows, as JSON
    <spider>:start_urls     seeds pushed from outside: a list, a set or a sorted set
    deepweb:frontiers       hash: job -> the names of its keys, for `deepweb status` and `retry`
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import orjson
from redis import exceptions

from deepweb_spiders.errors import StoreError, StoreUnavailable
from deepweb_spiders.frontier.base import (
    POSITION_LENGTH,
    Change,
    Claim,
    Frontier,
    LeaseLost,
    Overview,
    Queued,
    Survey,
)

_REGISTRY = "deepweb:frontiers"
_PARTS = ("jobs", "orders", "waiting", "owners", "workers", "reports")
_ORDERS_PER_CALL = 1000
_READ_BYTES = 1 << 20


class Keys(NamedTuple):
    requests: str
    seen: str
    pushed: str

    @classmethod
    def default(cls, job_name: str) -> Keys:
        return cls(f"{job_name}:requests", f"{job_name}:dupefilter", f"{job_name}:start_urls")

    def part(self, name: str) -> str:
        return f"{self.requests}:{name}"


class RedisFrontier(Frontier):
    def __init__(self, server: Any, job_name: str, keys: Keys) -> None:
        self._server, self.job_name, self._keys = server, job_name, keys
        self._all_keys = [keys.requests, keys.seen, *map(keys.part, _PARTS), keys.pushed]
        self._script = cache(lambda name: server.register_script(_source(name)))
        with redis_errors(server):
            seconds, microseconds = server.time()
        self._clock_offset: float = seconds + microseconds / 1e6 - time.time()

    @classmethod
    def all_in(cls, server: Any) -> list[RedisFrontier]:
        with redis_errors(server):
            known = sorted(server.hgetall(_REGISTRY).items())
        return [cls(server, name.decode(), Keys(*orjson.loads(keys))) for name, keys in known]

    def now(self) -> float:
        return time.time() + self._clock_offset

    def submit(self, orders: Mapping[str, bytes], pushed: Sequence[bytes] = ()) -> None:
        placed = [part for order in orders.items() for part in order]
        size = 2 * max(_ORDERS_PER_CALL, len(pushed))
        for start in range(0, len(placed) or 1, size):
            self._run("submit", placed[start : start + size], pushed)

    def beat(self, report: Mapping[str, Any]) -> Survey:
        waiting, held, pushed = self._run("beat", [self._lease_seconds, orjson.dumps(report)])
        holdings = {
            worker.decode(): count for worker, count in zip(held[::2], held[1::2], strict=True)
        }
        # LPUSH puts the oldest seed last.
        return Survey(waiting, waiting + sum(holdings.values()), holdings, pushed[::-1])

    def claim(self, count: int) -> list[Claim]:
        columns = self._run("claim", [count])
        self._step += 1
        return [
            Claim(site.decode(), (record or b"")[1:], orders or b"")
            for site, record, orders in zip(*columns, strict=True)
        ]

    def commit(self, changes: Mapping[str, Change]) -> None:
        sections: list[list[object]] = [[] for _ in range(8)]
        records, read, wiped, seen, done, queued, handed_on, closed = sections
        for site, change in changes.items():
            prefix, closes = f"{site} ".encode(), change.release and change.close
            records += site, (b"-" if closes else b"+") + change.record
            if change.orders_read:
                read += site, len(change.orders_read)
            if change.wipe:
                wiped.append(site)
            if change.seen:
                seen += 0, prefix + change.seen
            done += (prefix + position.encode() + body for position, body in change.done)
            for position, body in change.queued.items():
                queued += 0, prefix + position.encode() + body
            if change.release:
                (closed if closes else handed_on).append(site)
        self._run("commit", *sections)
        self._step += 1

    def leave(self) -> None:
        self._run("leave")

    def tasks(self, site: str) -> Iterator[Queued]:
        prefix = f"{site} ".encode()
        after, count = b"[" + prefix, 8
        while members := self._between(self._keys.requests, after, site, count):
            for member in members:
                end = len(prefix) + POSITION_LENGTH
                yield Queued(member[len(prefix) : end].decode(), member[end:])
            after = b"(" + members[-1]
            count = max(1, min(4 * count, 256, _READ_BYTES // max(map(len, members))))

    def orders(self, sites: Sequence[str]) -> dict[str, bytes]:
        with redis_errors(self._server):
            found = self._server.hmget(self._keys.part("orders"), sites)
        return {site: lines for site, lines in zip(sites, found, strict=True) if lines}

    def seen(self, site: str) -> Sequence[bytes]:
        prefix = f"{site} ".encode()
        return [m[len(prefix) :] for m in self._between(self._keys.seen, b"[" + prefix, site, -1)]

    def overview(self) -> Overview:
        with redis_errors(self._server), self._server.pipeline() as reading:
            reading.llen(self._keys.part("waiting"))
            reading.hgetall(self._keys.part("workers")).hgetall(self._keys.part("reports"))
            waiting, leases, reports = reading.execute()
        live = {}
        for worker, lease in leases.items():
            if worker:
                _, expires, held = lease.split()
                if float(expires) < self.now():
                    waiting += int(held)
                else:
                    live[worker.decode()] = orjson.loads(reports.get(worker, b"{}"))
        return Overview(waiting, live)

    def clear(self) -> None:
        """Forget every job. Pushed seeds stay."""
        with redis_errors(self._server):
            self._server.delete(*self._all_keys[:-1])

    def close(self) -> None:
        self._server.close()

    def _join(self) -> None:
        self._run("join", [self._lease_seconds])

    @cached_property
    def _epoch(self) -> bytes:
        workers = self._keys.part("workers")
        with self._server.pipeline() as marking:
            marking.hset(_REGISTRY, self.job_name, orjson.dumps(tuple(self._keys)))
            marking.hsetnx(workers, "", secrets.token_hex(8)).hget(workers, "")
            return bytes(marking.execute()[-1])

    def _run(self, script: str, *sections: Sequence[object]) -> Any:
        with redis_errors(self._server):
            arguments: list[object] = [self._epoch, self.worker, self._step]
            for section in sections:
                arguments += len(section), *section
            return self._script(script)(self._all_keys, arguments)

    def _between(self, key: str, start: bytes, site: str, count: int) -> list[bytes]:
        with redis_errors(self._server):
            return list(self._server.zrangebylex(key, start, f"({site}!", 0, count))


def _source(script: str) -> str:
    folder = files(__package__) / "lua"
    return (folder / "prelude.lua").read_text() + (folder / f"{script}.lua").read_text()


@contextmanager
def redis_errors(server: Any) -> Iterator[None]:
    try:
        yield
    except exceptions.RedisError as error:
        place = server.connection_pool.connection_kwargs
        name = f"Redis at {place.get('path') or place.get('host')}:{place.get('port', 6379)}"
        raise _translated(error, name) from None


def _translated(error: exceptions.RedisError, name: str) -> Exception:
    message = str(error)
    if "LEASELOST" in message:
        return LeaseLost()
    if "EMPTIED" in message:
        return StoreError(
            f"{name} came back empty, so the job is not finished: the stored rows are safe; "
            "run Redis with --appendonly yes and give the seeds again"
        )
    if isinstance(error, exceptions.AuthenticationError | exceptions.NoPermissionError):
        return StoreError(f"{name} refused this user name and password")
    if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
        return StoreUnavailable(f"{name} does not answer")
    if isinstance(error, exceptions.OutOfMemoryError) or "MISCONF" in message:
        return StoreUnavailable(f"{name} is out of memory or disk space")
    if isinstance(error, exceptions.ReadOnlyError) or message.startswith("BUSY"):
        return StoreUnavailable(f"{name} takes no writes just now")
    return StoreError(f"{name} failed: {message}".splitlines()[0])
