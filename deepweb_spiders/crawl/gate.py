"""The one way out: every request passes the downloader middlewares here."""

from __future__ import annotations

import asyncio
from http.client import responses
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from deepweb_spiders.crawl.chain import MiddlewareChain
from deepweb_spiders.crawl.config import Config
from deepweb_spiders.crawl.errors import (
    FetchFailed,
    Interrupted,
    JobStopped,
    NotConnected,
    Refused,
    WorkerStopping,
)
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.redirects import redirected, seconds_to_wait
from deepweb_spiders.crawl.trip import Purpose, Trip
from deepweb_spiders.limits import MAX_REDIRECTS
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import site_of

_TRIES_WHEN_ASKED_TO_WAIT = 4
_TRIES_WHEN_SITE_IS_DOWN = 6
_MAX_ORIGINS = 8


class Gate:
    def __init__(self, crawler: Crawler, config: Config) -> None:
        self._engine, self._config = crawler.engine, config
        self._chain = MiddlewareChain(crawler)
        defaults = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        self._headers = {"User-Agent": crawler.settings["USER_AGENT"], **defaults}

    async def fetch(
        self, job: Job, request: HttpRequest, session: str = "", retries: int | None = None
    ) -> Page:
        """A page, after any redirects and retries. One that is not text comes with no content."""
        response = await self.follow(job, request, session, retries, "page")
        content_type = response.headers.get(b"Content-Type")
        page = Page.from_bytes(
            response.url,
            response.body,
            content_type.decode("latin-1") if content_type else None,
            job.now(),
            response.status,
        )
        if page.status >= 400:
            raise FetchFailed(status_text(page.status), page.url, page)
        job.run.answers += 1
        return page

    async def follow(
        self, job: Job, request: HttpRequest, session: str, retries: int | None, purpose: Purpose
    ) -> Response:
        for hops in range(MAX_REDIRECTS + 1):
            try:
                response = await self.send(job, request, session, retries, purpose)
            except Refused as refusal:
                if hops:
                    refusal.args = (f"it redirects to {refusal.url}: {refusal}",)
                    refusal.by_redirect = True
                raise
            if not (following := redirected(request, response)):
                return response
            if seconds := seconds_to_wait(response):
                await asyncio.sleep(seconds)
            request = following
        reason = f"it redirects more than {MAX_REDIRECTS} times"
        raise FetchFailed(reason, request.url, by_redirect=True)

    async def send(
        self,
        job: Job,
        request: HttpRequest,
        session: str = "",
        retries: int | None = None,
        purpose: Purpose = "resource",
    ) -> Response:
        """One exchange, with retries: any status, the body decompressed, no redirect followed."""
        config, tries = self._config, 0
        retries = config.retries if retries is None else retries
        while True:
            outgoing, trip = self._prepare(job, request, session, purpose)
            try:
                response = await self._exchange(outgoing, trip)
            except NotConnected as error:
                # A site that has answered before is down, which is no fault of this page.
                was_up = trip.origin in job.run.origins
                if was_up and tries >= _TRIES_WHEN_SITE_IS_DOWN:
                    raise JobStopped(f"the site stopped answering ({error})") from None
                if not was_up and (tries >= retries or not job.run.origins):
                    raise
            except Interrupted:
                if tries >= retries:
                    raise
            else:
                allowed = max(retries, _TRIES_WHEN_ASKED_TO_WAIT) if trip.asked_to_wait else retries
                if response.status not in config.retry_statuses or tries >= allowed:
                    return response
            job.runner.budget.check()
            await asyncio.sleep(config.retry_seconds * 2**tries)
            tries += 1

    def _prepare(
        self, job: Job, request: HttpRequest, session: str, purpose: Purpose
    ) -> tuple[Request, Trip]:
        headers = self._headers | dict(request.headers)
        try:
            outgoing = Request(request.url, None, request.method, headers, request.body)
            address = urlsplit(outgoing.url)
            trip = Trip(job, address, site_of(outgoing.url), session, purpose)
            is_web = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except (ValueError, KeyError):
            is_web = False
        if not is_web:
            raise Refused("it is not a web address", request.url)
        outgoing.meta["trip"] = trip
        return outgoing, trip

    async def _exchange(self, request: Request, trip: Trip) -> Response:
        try:
            if not self._engine.running:
                raise WorkerStopping
            response = await self._chain(request)
        except Exception as error:
            # A closing engine cuts connections, which must not be held against the page.
            if not self._engine.running:
                raise WorkerStopping from None
            if isinstance(error, FetchFailed):
                error.url = error.url or request.url
            raise
        finally:
            for callback in trip.when_over:
                callback()
        trip.job.run.answers += trip.purpose == "resource" and response.status < 300
        origins = trip.job.run.origins
        is_own = trip.host_site == trip.job.site and trip.purpose != "robots"
        if is_own and trip.origin not in origins and len(origins) < _MAX_ORIGINS:
            origins.append(trip.origin)
        return response


def status_text(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".rstrip()
