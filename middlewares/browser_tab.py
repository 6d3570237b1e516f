"""One tab of Chromium: open a page, work it, and wait until it has come to rest."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import playwright.async_api as playwright
from w3lib.encoding import resolve_encoding

from deepweb_spiders.crawl.browsing import Tab, View
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.gate import status_text
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.errors import LimitError
from deepweb_spiders.forms.charsets import web_name
from deepweb_spiders.forms.model import TEXT_TYPES, Values
from deepweb_spiders.forms.owners import form_markup
from deepweb_spiders.limits import MAX_DOWNLOAD_SECONDS, MAX_PAGE_BYTES
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from middlewares.browser_traffic import Errand, Reply, Traffic

if TYPE_CHECKING:
    from middlewares.browser import ChromiumBrowser

MAX_REQUESTS_PER_VIEW = 50_000
_LOOK_EVERY = 0.04
_QUIET, _QUIET_WITH_TIMERS = 0.15, 2.2  # seconds without news after which a page is at rest
# Some pages never stop their timers. Once a tab has shown its pace, it is waited for less long.
_WAITS_TO_LEARN_PACE, _PAUSES_WAITED, _LEAST_QUIET_WITH_TIMERS = 6, 3, 0.7
_UNRESPONSIVE = 60
_PAGE_SCRIPT = Path(__file__).with_name("browser_page.js")


class ChromiumTab(Tab):
    _traffic: Traffic

    def __init__(self, browser: ChromiumBrowser, job: Job, session: str) -> None:
        self.job, self.view, self.is_busy = job, None, False
        self._browser, self._session = browser, session
        self._page: playwright.Page | None = None
        self._vain_waits = 0  # for timers that brought no news
        self._longest_pause = 0.0  # after which there was still news

    async def open(self, request: HttpRequest) -> View:
        async def load() -> None:
            await self._load(await self._traffic.fetch(request))

        return await self._run(load, Errand())

    async def show(self, page: Page) -> View:
        body = page.html.encode(page.encoding, "xmlcharrefreplace")
        reply = Reply(
            page.url, 200, {"content-type": f"text/html; charset={web_name(page.encoding)}"}, body
        )
        return await self._run(lambda: self._load(reply), Errand())

    async def press(
        self,
        element: Element,
        values: Values,
        *,
        secrets: Collection[str] = (),
        trusted: bool = False,
    ) -> View:
        controls = _controls_around(self._shown(), element)

        async def work() -> None:
            await self._type(controls, values)
            boxes = [
                c for c in controls if c.tag == "input" and c.get("type", "text") in TEXT_TYPES
            ]
            if element.tag == "form" and boxes and self._page:
                typed_in = [box for box in boxes if box.get("name") in values]
                await self._call("focus", _place((typed_in or boxes)[-1]))
                await self._page.keyboard.press("Enter")
                # Enter does nothing by itself in a form with several boxes and no button.
                if len(boxes) == 1:
                    return
            with suppress(playwright.Error):  # the page may be leaving already
                await self._call("press", _place(element))

        return await self._run(work, Errand(_texts(*values.values()), secrets, trusted))

    async def fill(self, element: Element, values: Values) -> View:
        controls = _controls_around(self._shown(), element)
        return await self._run(
            lambda: self._type(controls, values), Errand(_texts(*values.values()))
        )

    async def scroll(self) -> View:
        self._shown()
        return await self._run(lambda: self._call("scrollToEnd"), Errand())

    async def usable(self, elements: list[Element]) -> list[Element]:
        try:
            return [one for one in elements if await self._call("isUsable", _place(one))]
        except playwright.Error:
            return []

    async def close(self) -> None:
        page, self._page, self.view = self._page, None, None
        if page is not None:
            with suppress(playwright.Error):
                await page.context.close()

    def _shown(self) -> Page:
        if self.view is None:
            raise FetchFailed("its tab in the browser was closed")
        return self.view.page

    async def _run(self, action: Callable[[], Awaitable[object]], errand: Errand) -> View:
        self.is_busy = True
        try:
            async with self._browser.turns:
                self.view = None
                await self._browser.make_room(self)
                page = (
                    self._page if self._page and not self._page.is_closed() else await self._start()
                )
                try:
                    await self._traffic.begin(errand)
                    await action()
                    await self._settle(errand)
                finally:
                    self._traffic.end()
                self.view = await self._look(page, errand)
                return self.view
        except (playwright.Error, TimeoutError) as error:
            await self.close()
            cause = str(error).partition("\n")[0] or "the page stopped responding"
            raise errand.error or FetchFailed(f"the browser failed: {cause}") from None
        finally:
            self.is_busy = False

    async def _start(self) -> playwright.Page:
        context = await self._browser.new_context(self.job)
        self._traffic = Traffic(self.job, self._session, context)
        await context.route_web_socket("**", lambda socket: socket.close())
        await context.expose_function("__deepwebCache", self._traffic.from_cache)
        await context.add_init_script(path=_PAGE_SCRIPT)
        await context.route("**", self._traffic.handle)
        self._page = await context.new_page()
        return self._page

    async def _load(self, reply: Reply) -> None:
        assert self._page is not None
        self._traffic.expect(reply)
        await self._page.goto(reply.url, wait_until="commit", timeout=_UNRESPONSIVE * 1000)

    async def _type(self, controls: list[Element], values: Values) -> None:
        if missing := values.keys() - {control.get("name") for control in controls}:
            raise FetchFailed(f"the page has no control {min(missing)!r} there")
        for control in controls:
            if (name := control.get("name") or "") in values:
                await self._call("fill", _place(control), _texts(values[name]))

    async def _call(self, function: str, *arguments: object) -> Any:
        if self._page is None:
            raise FetchFailed("its tab in the browser was closed")
        async with asyncio.timeout(_UNRESPONSIVE):
            call = f"given => __deepweb.{function}(...given)"
            return await self._page.evaluate(call, list(arguments))

    async def _settle(self, errand: Errand) -> None:
        """Wait until nothing new shows and no request that the last news set off is under way."""
        clock = asyncio.get_running_loop().time
        state: object = None
        news_at = idle_since = fetched_at = clock()
        fetched = 0
        while not errand.error:
            await asyncio.sleep(_LOOK_EVERY)
            await self._await_workers()
            try:
                shown, is_waiting = await self._call("activity")
            except playwright.Error:
                if (
                    self._page is None
                    or self._page.is_closed()
                    or clock() > news_at + _UNRESPONSIVE
                ):
                    raise
                state = None  # between one page and the next
                continue
            now = clock()
            if state != (state := (shown, len(errand.paths))):
                self._longest_pause = max(self._longest_pause, now - idle_since)
                news_at = idle_since = now
            # Requests that begin long after the last news are polls, which never end.
            if any(since < news_at + _QUIET_WITH_TIMERS for since in errand.under_way.values()):
                idle_since = now
            if fetched != (fetched := errand.requests) or errand.under_way:
                fetched_at = now
            if now - idle_since > (self._quiet_with_timers if is_waiting else _QUIET):
                self._vain_waits += is_waiting
                return
            if now - fetched_at > MAX_DOWNLOAD_SECONDS or fetched > MAX_REQUESTS_PER_VIEW:
                return
        raise errand.error

    @property
    def _quiet_with_timers(self) -> float:
        if self._vain_waits < _WAITS_TO_LEARN_PACE:
            return _QUIET_WITH_TIMERS
        learned = max(_PAUSES_WAITED * self._longest_pause, _LEAST_QUIET_WITH_TIMERS)
        return min(learned, _QUIET_WITH_TIMERS)

    async def _await_workers(self) -> None:
        """A web worker that is building an index or searching it answers only when it is done."""
        for worker in self._page.workers if self._page else ():
            with suppress(playwright.Error, TimeoutError):
                async with asyncio.timeout(_UNRESPONSIVE):
                    await worker.evaluate("0")

    async def _look(self, page: playwright.Page, errand: Errand) -> View:
        html = await self._call("snapshot")
        if len(html) > MAX_PAGE_BYTES:
            raise LimitError(f"{page.url} renders to more than {MAX_PAGE_BYTES >> 20} MB")
        status, url = self._traffic.status, page.url.partition("#")[0]
        shown = Page(
            url,
            html,
            resolve_encoding(await self._call("charset")) or "utf-8",
            self.job.now(),
            status,
        )
        if status >= 400:
            raise FetchFailed(status_text(status), url, shown)
        return View(
            shown,
            errand.has_navigated,
            errand.answers,
            errand.asked,
            frozenset(errand.refused_hosts),
            errand.lost,
        )


def _texts(*values: str | Sequence[str]) -> list[str]:
    return [text for value in values for text in ([value] if isinstance(value, str) else value)]


def _place(element: Element) -> tuple[object, int]:
    """Parsers nest elements differently, but agree on which is the third `div`."""
    namesakes = element.getroottree().iter(str(element.tag))
    return element.tag, next(index for index, other in enumerate(namesakes) if other is element)


def _controls_around(page: Page, element: Element) -> list[Element]:
    around = {element, *element.iterancestors("form")}
    for markup in form_markup(page):
        if markup.form in around or element in markup.controls:
            return markup.controls
    return list(page.root.iter("input", "select", "textarea"))
