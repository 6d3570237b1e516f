"""What spiders ask of the browser. `middlewares.browser` provides it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

from scrapy import Spider

from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.model import Values
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest


class NoBrowser(FetchFailed):
    """The site needs a browser, and none can be started. The message says what to install."""


class JsonAnswer(NamedTuple):
    request: HttpRequest
    body: bytes


class View(NamedTuple):
    """A page as the browser shows it once it has come to rest."""

    page: Page
    is_new_page: bool  # a document was loaded, where a script might only have changed one
    answers: list[JsonAnswer]  # what its scripts fetched since the view before
    asked: list[HttpRequest]  # every request of theirs for data since then
    refused_hosts: frozenset[str]  # other sites that it wanted scripts or data from
    lost: FetchFailed | None  # a request for data that failed, so the page may lack something


class Tab(ABC):
    """One page at a time. Every method raises `FetchFailed`, and lets `JobStopped` through."""

    view: View | None  # the last one, while the tab still shows it

    @abstractmethod
    async def open(self, request: HttpRequest) -> View: ...

    @abstractmethod
    async def show(self, page: Page) -> View:
        """Run a page that has been fetched already."""

    @abstractmethod
    async def press(
        self,
        element: Element,
        values: Values,
        *,
        secrets: Collection[str] = (),
        trusted: bool = False,
    ) -> View:
        """Fill the form around an element of the last view, then click it, or submit it if a form.

        `secrets` are kept out of addresses. With `trusted`, any POST that follows may be sent.
        """

    @abstractmethod
    async def fill(self, element: Element, values: Values) -> View:
        """Fill the form around an element of the last view, and press nothing."""

    @abstractmethod
    async def scroll(self) -> View:
        """Go to the end of the page and of every list in it."""

    @abstractmethod
    async def usable(self, elements: list[Element]) -> list[Element]:
        """Those elements of the last view that are visible and enabled."""

    @abstractmethod
    async def close(self) -> None:
        """Free its memory. It opens again when it is next given a page."""


class Browser(ABC):
    @abstractmethod
    def tab(self, job: Job, session: str = "") -> Tab:
        """A tab with the cookies of one of the job's sessions. Nothing starts until it is used."""


def browser_of(spider: Spider) -> Browser:
    browser = spider.crawler.get_extension(Browser)  # type: ignore[type-abstract]
    if browser is None:
        raise NoBrowser("it needs a browser, and that extension is turned off")
    return browser
