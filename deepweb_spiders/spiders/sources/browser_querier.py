"""Send a form plainly, or with as much of the browser as its site has shown to need."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, TypeAlias

from deepweb_spiders.crawl.browsing import Tab, View, browser_of
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.buttons import NO_BUTTON, button_refusal, default_button, says_search
from deepweb_spiders.forms.model import Form, Interface, Values
from deepweb_spiders.forms.owners import form_markup
from deepweb_spiders.forms.read import read_form
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.querying import Querier

# "shown": we send the form, and the browser runs the result page. "typed": it sends the form too.
Mode: TypeAlias = Literal["plain", "shown", "typed"]


class BrowserQuerier(Querier):
    def __init__(self, spider: JobSpider, job: Job, source_id: str, interface: Interface) -> None:
        super().__init__(spider, job, source_id, interface)
        self.mode: Mode = "typed" if interface.form.action_scheme == "javascript" else "plain"
        self.view: View | None = None  # of the last page, if the browser showed it
        self.other_hosts: set[str] = set()  # that the site's pages wanted scripts or data from

    @cached_property
    def tab(self) -> Tab:
        return browser_of(self._spider).tab(self._job, self._session)

    async def first_page(self, values: Values, retries: int | None = None) -> Page:
        if self.mode != "typed":
            return await super().first_page(values, retries)
        self.view, self.is_fresh = None, True
        form_page = self.took(await self.tab.open(HttpRequest(self._form.page_url)))
        known = {name: text for name, text in values.items() if name in self._form.control_names}
        page = self.took(await self.tab.press(_sender(form_page, self._form), known))
        request = self.request(values)
        went_there = canonical(page.url) == canonical(request.url) != canonical(form_page.url)
        if went_there and self.view and self.view.is_new_page and request.method == "GET":
            self.mode = "shown"
        return page

    async def page(self, request: HttpRequest, retries: int | None = None) -> Page:
        self.view = None
        page = await super().page(request, retries)
        return page if self.mode == "plain" else self.took(await self.tab.show(page))

    async def call(self, request: HttpRequest) -> Page:
        """Send what the page's script would, without the browser."""
        self.view = None
        return await self._spider.fetch(self._job, request, session=self._session)

    def took(self, view: View) -> Page:
        self.view = view
        self.other_hosts |= view.refused_hosts
        return view.page


def _sender(page: Page, wanted: Form) -> Element:
    """The button to press in this page's copy of a form, or the form itself for Enter."""
    copies = [(markup, *read_form(page, markup)) for markup in form_markup(page)]
    asked = {control.name for control in wanted.controls if control.type != "hidden"} - {""}
    same = [copy for copy in copies if copy[1].signature == wanted.signature]
    alike = [
        copy
        for copy in copies
        if asked == {c.name for c in copy[1].controls if c.type != "hidden"} - {""}
    ]
    if not (same or alike):
        raise FetchFailed("the form is not there once the page has run", page.url)
    markup, form, fields = (same or alike)[0]
    button = default_button(form)
    if button is NO_BUTTON:
        plain = (control for control in form.inert if control.type in ("button", "submit"))
        button = next((c for c in plain if says_search(c) and not button_refusal(c)), button)
    return next((element for element, control in fields if control is button), markup.form)
