"""Chromium, started when a site first needs it, with no network of its own."""

from __future__ import annotations

import asyncio
import logging
import os
import shutil
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self

from scrapy import signals
from scrapy.crawler import Crawler

from deepweb_spiders.crawl.browsing import Browser, NoBrowser, Tab
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.errors import MissingExtra

if TYPE_CHECKING:
    import playwright.async_api as playwright

    from middlewares.browser_tab import ChromiumTab

logger = logging.getLogger(__name__)

MAX_BUSY_TABS, MAX_OPEN_TABS = 4, 8
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_ARGUMENTS = (
    # No name or address resolves, so whatever slips past the gate has nowhere to go.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)
_NEED = "the site seems to need JavaScript"


class ChromiumBrowser(Browser):
    """scrapy-playwright starts it. Its download handler is not used, as it would pass the gate."""

    def __init__(self, crawler: Crawler) -> None:
        self._settings = crawler.settings
        self._starting = asyncio.Lock()
        self._provider: Any = None
        self._chromium: playwright.Browser | None = None
        self._failure = ""
        self._warned: set[str] = set()
        self._open_tabs: dict[ChromiumTab, None] = {}  # the one longest unused comes first
        self.turns = asyncio.Semaphore(MAX_BUSY_TABS)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        browser = cls(crawler)
        crawler.signals.connect(browser.close, signals.spider_closed)
        return browser

    def tab(self, job: Job, session: str = "") -> Tab:
        if not find_spec("scrapy_playwright"):
            raise self._lack(
                job, str(MissingExtra(f"{_NEED}, and so the browser extra", "browser"))
            )
        from middlewares.browser_tab import ChromiumTab

        return ChromiumTab(self, job, session)

    async def new_context(self, job: Job) -> playwright.BrowserContext:
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                self._chromium = await self._launch(job)
        return await self._chromium.new_context(
            user_agent=self._settings["USER_AGENT"],
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
            viewport={"width": 1280, "height": 900},
        )

    async def make_room(self, used: ChromiumTab) -> None:
        """Note that a tab is in use, and close those of ended jobs and the longest unused."""
        self._open_tabs.pop(used, None)
        self._open_tabs[used] = None
        for tab in list(self._open_tabs):
            if not tab.is_busy and (tab.job.runner.ending or len(self._open_tabs) > MAX_OPEN_TABS):
                self._open_tabs.pop(tab, None)
                await tab.close()

    async def close(self) -> None:
        if self._provider is not None:
            # Ctrl-C reaches the driver too, which may have gone before we ask.
            with suppress(Exception):
                async with asyncio.timeout(10):
                    if self._chromium is not None:
                        await self._chromium.close()
                    await self._provider.close()

    def _lack(self, job: Job, message: str) -> NoBrowser:
        if job.site not in self._warned:
            self._warned.add(job.site)
            logger.warning("%s: %s", job.site, message)
        return NoBrowser(message)

    async def _launch(self, job: Job) -> playwright.Browser:
        from playwright.async_api import Error
        from scrapy_playwright.handler import Config
        from scrapy_playwright.provider import PlaywrightBrowserProvider

        if self._failure:
            raise self._lack(job, self._failure)
        given = self._settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        program = given.get("executable_path") or next(
            filter(None, map(shutil.which, _PROGRAMS)), None
        )
        if program is None:
            raise self._lack(job, f"{_NEED}: install Chromium, so that `chromium` is on PATH")
        if self._provider is None:
            self._provider = PlaywrightBrowserProvider(Config.from_settings(self._settings))
            await self._provider.start()
        # Chromium will not start with its sandbox as root.
        sandbox = not (hasattr(os, "geteuid") and os.geteuid() == 0)
        self._provider.config.launch_options = {
            "chromium_sandbox": sandbox,
            "handle_sigint": False,
            **given,
            "executable_path": program,
            "args": [*given.get("args", ()), *_ARGUMENTS],
        }
        try:
            chromium: playwright.Browser = await self._provider.launch_browser()
        except Error as error:
            cause = error.message.splitlines()[0]
            if "sandbox" in error.message.lower() and sandbox:
                option = """-s 'PLAYWRIGHT_LAUNCH_OPTIONS={"chromium_sandbox": false}'"""
                cause = f"its sandbox does not work here; to do without, add {option}"
            self._failure = f"{_NEED}, but {program} did not start: {cause}"
            raise self._lack(job, self._failure) from None
        return chromium
