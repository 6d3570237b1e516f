"""Each job's copies of robots.txt, read as RFC 9309 says."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from protego import Protego

from deepweb_spiders.crawl.errors import (
    FetchFailed,
    ForbiddenByRobots,
    JobStopped,
    Refused,
)
from deepweb_spiders.crawl.gate import status_text
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.trip import Trip
from deepweb_spiders.page.request import HttpRequest

_FRESH_SECONDS = 24 * 3600
_UNREADABLE_SECONDS = 60
_MAX_ORIGINS = 256


@dataclass
class _Copy:
    rules: Protego | None = None
    problem: str = ""
    expires: float = 0.0
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


class Robots:
    def __init__(self, agent: str) -> None:
        self._agent = agent
        self._copies: WeakKeyDictionary[Job, dict[str, _Copy]] = WeakKeyDictionary()

    async def check(self, trip: Trip, url: str) -> float:
        """Raise unless the address may be fetched, and return the host's least delay."""
        copies = self._copies.setdefault(trip.job, {})
        if not (copy := copies.get(trip.origin)):
            if len(copies) >= _MAX_ORIGINS:
                del copies[next(iter(copies))]
            copy = copies[trip.origin] = _Copy()
        if copy.expires < time.monotonic():
            async with copy.reading:
                if copy.expires < time.monotonic():
                    await _read(copy, trip)
        if copy.problem:
            # Failing task after task would use up the queue while the site is unwell.
            if trip.origin in trip.job.run.origins:
                raise JobStopped(copy.problem)
            raise FetchFailed(copy.problem, url)
        if copy.rules is None:
            return 0.0
        if not copy.rules.can_fetch(url, self._agent):
            raise ForbiddenByRobots("robots.txt forbids it", url)
        rate = copy.rules.request_rate(self._agent)
        by_rate = rate.seconds / rate.requests if rate and rate.requests else 0.0
        return max(copy.rules.crawl_delay(self._agent) or 0.0, by_rate)


async def _read(copy: _Copy, trip: Trip) -> None:
    gate, request = trip.job.runner.worker.spider.gate, HttpRequest(f"{trip.origin}/robots.txt")
    rules, problem = None, ""
    try:
        response = await gate.follow(trip.job, request, trip.session, None, "robots")
    except FetchFailed as error:
        # A redirect that leads off the site, or nowhere, counts as a missing file.
        if not error.by_redirect:
            if isinstance(error, Refused):
                error.url = trip.address.geturl()
                raise
            problem = str(error)
    else:
        if response.status >= 500 or response.status == 429:
            problem = f"robots.txt cannot be read ({status_text(response.status)})"
        elif response.status < 300:
            rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
    copy.rules, copy.problem = rules, problem
    copy.expires = time.monotonic() + (_UNREADABLE_SECONDS if problem else _FRESH_SECONDS)
