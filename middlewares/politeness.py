"""robots.txt, Retry-After, the pace of each host and the budget of each site."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from deepweb_spiders.crawl.errors import JobStopped, NotConnected, Refused
from deepweb_spiders.crawl.run import moment
from deepweb_spiders.crawl.trip import Trip, trip_of
from middlewares.robots import Robots

LONGEST_WAIT_SECONDS = 15 * 60  # past this the job stops, to be run again later
_LONGEST_RETRY_AFTER = 30 * 24 * 3600
_HOSTS_KEPT = 10_000


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    answered_at: float = 0.0
    not_before: float = 0.0


class Politeness:
    """A paced host gets one request at a time, and the delay counts from the end of its answer.

    Counting from the start would let a slow connection squeeze two requests together.
    """

    def __init__(self, delay: float, downloads: int, robots: Robots | None) -> None:
        self._delay, self._robots = delay, robots
        self._downloads = asyncio.Semaphore(downloads)
        self._hosts: dict[str, _Host] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        robots = Robots(agent) if settings.getbool("ROBOTSTXT_OBEY") else None
        return cls(
            settings.getfloat("DOWNLOAD_DELAY"), settings.getint("CONCURRENT_REQUESTS"), robots
        )

    async def process_request(self, request: Request) -> None:
        if not (trip := trip_of(request)):
            return
        job, delay = trip.job, self._delay
        if self._robots and trip.purpose != "robots":
            delay = max(delay, await self._robots.check(trip, request.url))
        job.runner.budget.check()
        if delay > job.run.delay:
            job.run.delay = delay
            job.runner.save_soon()
        host = self._host(trip)
        if delay:
            await host.turn.acquire()
            trip.when_over.append(host.turn.release)
        await self._wait(trip, host, delay)
        trip.when_over.append(self._downloads.release)
        await job.runner.budget.spend()
        trip.is_paid = True
        trip.when_over.append(partial(_note_answer, host, trip))

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status >= 400 and (trip := trip_of(request)):
            seconds = _retry_after(response)
            trip.asked_to_wait = seconds is not None or response.status == 429
            if seconds:
                job, host = trip.job, self._host(trip)
                until = job.clock() + min(seconds, _LONGEST_RETRY_AFTER)
                host.not_before = max(host.not_before, until)
                job.run.not_before = max(job.run.not_before, until)
                job.runner.save_soon()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        trip = trip_of(request)
        if trip and trip.is_paid and isinstance(exception, NotConnected | Refused):
            trip.job.runner.budget.refund()

    async def _wait(self, trip: Trip, host: _Host, delay: float) -> None:
        """Return holding a download slot, at a moment when the host may be asked."""
        job = trip.job
        while True:
            await self._downloads.acquire()
            due = max(host.answered_at + delay, host.not_before, job.run.not_before)
            if (wait := due - job.clock()) <= 0:
                return
            self._downloads.release()
            if wait > max(LONGEST_WAIT_SECONDS, self._delay):
                until = moment(min(due, job.clock() + _LONGEST_RETRY_AFTER))
                raise JobStopped(f"the site asks for no requests until {until:%Y-%m-%d %H:%M} UTC")
            await asyncio.sleep(wait)

    def _host(self, trip: Trip) -> _Host:
        if host := self._hosts.get(trip.host_site):
            return host
        if len(self._hosts) % _HOSTS_KEPT == 0:
            long_ago = trip.job.clock() - LONGEST_WAIT_SECONDS
            self._hosts = {
                name: host
                for name, host in self._hosts.items()
                if host.turn.locked() or max(host.answered_at, host.not_before) > long_ago
            }
        return self._hosts.setdefault(trip.host_site, _Host())


def _note_answer(host: _Host, trip: Trip) -> None:
    host.answered_at = trip.job.clock()


def _retry_after(response: Response) -> float | None:
    text = (response.headers.get(b"Retry-After") or b"").decode("latin-1").strip()
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    try:
        until = parsedate_tz(text)
        # By the site's own clock where it tells the time, since ours may differ.
        now = parsedate_tz((response.headers.get(b"Date") or b"").decode("latin-1"))
        return (
            max(0, mktime_tz(until) - (mktime_tz(now) if now else time.time())) if until else None
        )
    except (ValueError, OverflowError):
        return None
