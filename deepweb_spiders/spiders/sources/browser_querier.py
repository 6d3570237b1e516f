"""Send a form plainly, or with as much of the browser as its site has shown to need."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, TypeAlias

from deepweb_spiders.crawl.browsing import JsonAnswer, Tab, View, browser_of
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.buttons import NO_BUTTON, button_refusal, default_button, says_search
from deepweb_spiders.forms.model import Form, Interface, Values
from deepweb_spiders.forms.owners import form_markup
from deepweb_spiders.forms.read import read_form
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.querying import Querier
from deepweb_spiders.spiders.sources.rendering import with_search_open

# "shown": we send the form, and the browser runs the result page. "typed": it sends the form too.
Mode: TypeAlias = Literal["plain", "shown", "typed"]


class BrowserQuerier(Querier):
    def __init__(self, spider: JobSpider, job: Job, source_id: str, interface: Interface) -> None:
        super().__init__(spider, job, source_id, interface)
        self.mode: Mode = "typed" if interface.form.action_scheme == "javascript" else "plain"
        self.view: View | None = None  # of the last page, if the browser showed it
        self.other_hosts: set[str] = set()  # that the site's pages wanted scripts or data from
        self.loaded: list[JsonAnswer] = []  # by the form's page, before anything was typed
        self._presses: bool | None = None  # whether a search takes more than typing
        self._form_page: Page | None = None  # as the site sent it

    @cached_property
    def tab(self) -> Tab:
        return browser_of(self._spider).tab(self._job, self._session)

    async def first_page(self, values: Values, retries: int | None = None) -> Page:
        if self.mode != "typed":
            return await super().first_page(values, retries)
        self.view, self.is_fresh = None, True
        # The form's page is run anew for each query, but fetched again only if it may have aged.
        sent, self._form_page = self._form_page, None
        sent = sent or await self.call(HttpRequest(self._form.page_url))
        loaded = await with_search_open(self.tab, await self.tab.show(sent))
        form_page, self.loaded = self.took(loaded), loaded.answers
        known = {name: text for name, text in values.items() if name in self._form.control_names}
        view = await self._search(form_page, known)
        if not (self.has_session or (view and view.lost)):
            self._form_page = sent
        if view is None:
            return await self.first_page(values, retries)
        page = self.took(view)
        request = self.request(values)
        went_there = canonical(page.url) == canonical(request.url) != canonical(form_page.url)
        if went_there and view.is_new_page and request.method == "GET":
            self.mode = "shown"
        return page

    async def page(self, request: HttpRequest, retries: int | None = None) -> Page:
        self.view = None
        page = await super().page(request, retries)
        return page if self.mode == "plain" else self.took(await self.tab.show(page))

    async def call(self, request: HttpRequest) -> Page:
        """Send a request of the page's own without the browser."""
        self.view = None
        return await self._spider.fetch(self._job, request, session=self._session)

    def runs(self, form: Form) -> bool:
        """Whether a form is this one on another page: it has no action, as a script works it."""
        is_copy = form.control_names == self._form.control_names
        return self.mode == "typed" and is_copy and all(map(_has_no_action, (form, self._form)))

    def took(self, view: View) -> Page:
        self.view = view
        self.other_hosts |= view.refused_hosts
        return view.page

    async def _search(self, form_page: Page, values: Values) -> View | None:
        """None if it has to be done again, because the page searches as one types."""
        sender = _sender(form_page, self._form)
        if self._presses or not values:
            return await self.tab.press(sender, values)
        typed = await self.tab.fill(sender, values)
        if self._presses is False or typed.is_new_page:
            return typed
        sent = await self.tab.press(_sender(typed.page, self._form), values)
        if _undoes_typing(form_page, typed.page, sent.page):
            self._presses = False
            return None
        if sent.page.url != form_page.url and _addresses(sent.page) - _addresses(form_page):
            self._presses = True
        return sent._replace(answers=typed.answers + sent.answers, asked=typed.asked + sent.asked)


def _has_no_action(form: Form) -> bool:
    return canonical(form.action) == canonical(form.page_url)


def _undoes_typing(form_page: Page, typed: Page, sent: Page) -> bool:
    """Whether sending the form cleared the hits that typing had brought, or opened the best."""
    before = _addresses(form_page)
    hits = {url.partition("?")[0] for url in _addresses(typed) - before}
    opened = sent.url.partition("?")[0]
    # Suggestions may end with a link to all the results, which lists them again.
    if not hits or (hits - {opened}) & (_addresses(sent) - before):
        return False
    is_cleared = visible_text(sent.root) == visible_text(form_page.root)
    return is_cleared or (opened in hits and opened != form_page.url)


def _addresses(page: Page) -> set[str]:
    return {link.url for link in links(page)}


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
    markup, _, fields = (same or alike)[0]
    # Results may have brought buttons of their own into the form, so the choice is made without.
    button = default_button(wanted)
    if button is NO_BUTTON:
        plain = (control for control in wanted.inert if control.type in ("button", "submit"))
        button = next((c for c in plain if says_search(c) and not button_refusal(c)), button)
    twins = (
        element
        for element, control in fields
        if (control.type, control.name, control.label) == (button.type, button.name, button.label)
    )
    return next(twins, markup.form)
