"""Answers every request of a tab: from the cache, through the gate, or not at all."""

from __future__ import annotations

import asyncio
import re
from base64 import b64encode
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from weakref import WeakKeyDictionary

import orjson
from playwright.async_api import BrowserContext, Error, Request, Route
from scrapy.http import Response

from deepweb_spiders.crawl.browsing import JsonAnswer
from deepweb_spiders.crawl.errors import FetchFailed, JobStopped, Refused
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.memo import Memo
from deepweb_spiders.forms.scripted import scripted_refusal
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import in_scope
from middlewares.browser_cookies import SharedCookies

CACHE_BYTES = 64 * 1024 * 1024  # for each site
MAX_ANSWERS = 200  # JSON answers kept from one view to the next
# The time in milliseconds, which scripts add only to get past caches.
_CLOCK_PARAMETER = re.compile(r"(?<=[?&])(?:_|_?ts?|v|cb|nocache)=[12]\d{12}$")
_TURNED_DOWN = (419, 429, 440)  # an expired token or session, or too many requests
_GATES_OWN_HEADERS = (
    "cookie",
    "user-agent",
    "host",
    "content-length",
    "accept-encoding",
    "sec-",
    "if-",
)
# The body is decoded already, cookies go through the jar, and nothing may be preloaded.
_UNTRUE_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "link")


class Reply(NamedTuple):
    url: str
    status: int
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, response: Response) -> Reply:
        headers = {
            name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
            for name, values in response.headers.items()
        }
        return cls(response.url, response.status, headers, response.body)

    @property
    def true_headers(self) -> dict[str, str]:
        return {name: text for name, text in self.headers.items() if name not in _UNTRUE_HEADERS}

    @property
    def is_personal(self) -> bool:
        said = f"{self.headers.get('cache-control')} {self.headers.get('vary')}".lower()
        return "set-cookie" in self.headers or "no-store" in said or "cookie" in said


@dataclass
class Errand:
    """The traffic of one thing that a tab was asked to do."""

    typed: Collection[str] = ()
    secrets: Collection[str] = ()
    trusted: bool = False
    answers: list[JsonAnswer] = field(default_factory=list)
    asked: list[HttpRequest] = field(default_factory=list)
    refused_hosts: set[str] = field(default_factory=set)
    requests: int = 0
    has_navigated: bool = False
    # A new path is progress; a repeated one may be a poll.
    paths: set[str] = field(default_factory=set)
    under_way: dict[asyncio.Task[None], float] = field(default_factory=dict)  # and since when
    error: BaseException | None = None  # ends the errand
    lost: FetchFailed | None = None  # the last request for data that failed


_caches: WeakKeyDictionary[Job, Memo[tuple[object, ...], Reply]] = WeakKeyDictionary()


class Traffic:
    def __init__(self, job: Job, session: str, context: BrowserContext) -> None:
        self._job, self._session = job, session
        self._cookies = SharedCookies(context)
        self._cache = _caches.setdefault(job, Memo(CACHE_BYTES))
        self._posts = 0  # after each, the same address may well give something else
        self._ready: Reply | None = None
        self._errand = Errand()
        self._is_awake = asyncio.Event()
        self._asked: set[str] = set()  # in earlier errands of the page now shown
        self._asked_now: set[str] = set()
        self.status = 200

    async def begin(self, errand: Errand) -> None:
        self._errand = errand
        self._asked |= self._asked_now
        await self._share_cookies()
        self._is_awake.set()

    def end(self) -> None:
        """A page that polls must not spend the budget while nobody looks at it."""
        self._is_awake.clear()
        for task in self._errand.under_way:
            task.cancel()

    def expect(self, reply: Reply) -> None:
        """Answer the next navigation with this."""
        self._ready = reply

    async def fetch(self, request: HttpRequest) -> Reply:
        if (jar := self._job.sessions.get(self._session)) is not None:
            await self._cookies.to_jar(jar.jar)
        self._posts += request.method == "POST"
        gate = self._job.runner.worker.spider.gate
        reply = Reply.of(await gate.follow(self._job, request, self._session, None, "resource"))
        self._job.run.answers += reply.status < 400
        await self._share_cookies()
        return reply

    async def handle(self, route: Route) -> None:
        await self._is_awake.wait()
        errand, task = self._errand, asyncio.current_task()
        assert task is not None
        errand.under_way[task] = asyncio.get_running_loop().time()
        try:
            with suppress(Error):  # the page has moved on, or is closed
                await self._answer(route, errand)
        except asyncio.CancelledError:
            with suppress(Error):
                await route.abort("aborted")
        finally:
            del errand.under_way[task]

    async def from_cache(self, urls: list[str]) -> list[list[object] | None]:
        """Headers and bodies for a page's plain `fetch` calls, at a fraction of a route's cost."""
        await self._is_awake.wait()
        found: list[list[object] | None] = []
        for url in map(str, urls):
            reply = self._kept(url, is_code=False)
            if reply and reply.status == 200 and reply.url == url:
                self._note(self._errand, HttpRequest(url), reply, is_code=False)
                found.append([reply.true_headers, b64encode(reply.body).decode()])
            else:
                found.append(None)
        return found

    async def _share_cookies(self) -> None:
        if (jar := self._job.sessions.get(self._session)) is not None:
            await self._cookies.to_browser(jar.jar)

    async def _answer(self, route: Route, errand: Errand) -> None:
        asked = route.request
        is_page = asked.is_navigation_request() and asked.frame.parent_frame is None
        reply = None
        try:
            reply = await self._page(asked, errand) if is_page else await self._part(asked, errand)
        except FetchFailed as failure:
            if isinstance(failure, Refused) and not in_scope(failure.url, self._job.site):
                errand.refused_hosts.add(urlsplit(failure.url).netloc)
            if is_page:
                errand.error = errand.error or failure
            elif asked.resource_type in ("xhr", "fetch") and not isinstance(failure, Refused):
                errand.lost = failure
        except Error:
            raise
        except (Exception, JobStopped) as error:
            errand.error = errand.error or error
        if reply is None:
            return await route.abort("aborted")
        return await route.fulfill(status=reply.status, headers=reply.true_headers, body=reply.body)

    async def _page(self, asked: Request, errand: Errand) -> Reply:
        self._asked, self._asked_now = set(), set()
        reply, self._ready = self._ready, None
        if reply is None:
            reply = await self.fetch(self._checked(asked, errand))
            if reply.url != asked.url:
                # Chromium would follow a real redirect by itself, past us.
                self.expect(reply)
                address = orjson.dumps(reply.url).replace(b"<", b"\\u003c")
                signpost = b"<script>location.replace(%b)</script>" % address
                return Reply(asked.url, 200, {"content-type": "text/html"}, signpost)
        self.status, errand.has_navigated = reply.status, True
        return reply._replace(status=200)

    async def _part(self, asked: Request, errand: Errand) -> Reply | None:
        # The scripts that a web worker imports are of no named type.
        is_import = asked.resource_type == "other" and urlsplit(asked.url).path.endswith("js")
        is_code = is_import or asked.resource_type in ("script", "stylesheet")
        if not is_code and asked.resource_type not in ("document", "xhr", "fetch"):
            return None
        request = self._checked(asked, errand)
        may_keep = request.method == "GET" and "range" not in asked.headers
        reply = self._kept(request.url, is_code) if may_keep else None
        if reply is None:
            key = self._key(request.url, is_code)
            reply = await self.fetch(request)
            if may_keep and reply.status in (200, 404) and (is_code or not reply.is_personal):
                self._cache.put(key, reply, len(reply.body) + 1000)
        self._note(errand, request, reply, is_code)
        return reply

    def _key(self, url: str, is_code: bool) -> tuple[object, ...]:
        address = _CLOCK_PARAMETER.sub("", url)
        return (address,) if is_code else (address, self._session, self._posts)

    def _kept(self, url: str, is_code: bool) -> Reply | None:
        # A page that asks again for what it has had, as "more" may, expects something new.
        if not is_code and _CLOCK_PARAMETER.sub("", url) in self._asked:
            return None
        return self._cache.get(self._key(url, is_code))

    def _note(self, errand: Errand, request: HttpRequest, reply: Reply, is_code: bool) -> None:
        self._asked_now.add(_CLOCK_PARAMETER.sub("", request.url))
        errand.requests += 1
        errand.paths.add(request.url.partition("?")[0])
        if is_code:
            return
        errand.asked.append(request)
        if reply.status >= 500 or reply.status in _TURNED_DOWN:
            cause = f"a request of its scripts got HTTP {reply.status}"
            errand.lost = FetchFailed(cause, reply.url)
        is_json = reply.status == 200 and reply.body[:50].lstrip()[:1] in (b"{", b"[")
        if is_json and len(errand.answers) < MAX_ANSWERS:
            errand.answers.append(JsonAnswer(request, reply.body))

    def _checked(self, asked: Request, errand: Errand) -> HttpRequest:
        headers = tuple(h for h in asked.headers.items() if not h[0].startswith(_GATES_OWN_HEADERS))
        request = HttpRequest(asked.url, asked.method, asked.post_data_buffer or b"", headers)
        address = urlsplit(request.url)
        if errand.secrets and any(text in errand.secrets for _, text in parse_qsl(address.query)):
            raise Refused(
                "it would put a secret in an address", address._replace(query="").geturl()
            )
        is_vouched = errand.trusted and request.method in ("GET", "POST")
        if not is_vouched and (reason := scripted_refusal(request, errand.typed)):
            raise Refused(f"the page's request was not sent: {reason}", request.url)
        return request
