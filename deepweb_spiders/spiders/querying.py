"""Send one form again and again, in a session of its own and with fresh tokens."""

from __future__ import annotations

from dataclasses import replace

from deepweb_spiders.crawl.errors import FetchFailed, Refused
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.controls import read_control
from deepweb_spiders.forms.hidden import is_token
from deepweb_spiders.forms.model import Form, Interface, Values
from deepweb_spiders.forms.read import read_forms
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.spiders.base import JobSpider

# How servers turn down a token or a session that they no longer know.
_STALE_STATUSES = (400, 401, 403, 408, 409, 410, 419, 422, 440, 500)


class Querier:
    def __init__(self, spider: JobSpider, job: Job, source_id: str, interface: Interface) -> None:
        self._spider, self._job = spider, job
        self._form = interface.form
        self._has_tokens = any(map(is_token, self._form.controls))
        self.has_session = self._has_tokens or self._form.method == "POST"
        # A plain GET form keeps the cookies that the site's pages set on the way to it.
        self._session = source_id if self.has_session else ""
        self._last_page: Page | None = None
        self._needs_form = self.has_session
        self.is_fresh = False  # whether the last page came straight after fetching the form

    def expire(self) -> None:
        """Start a new session before the next query."""
        self._needs_form = True

    def request(self, values: Values) -> HttpRequest:
        return submission(self._form, values)

    def other_options(self, page: Page) -> dict[str, list[str]]:
        """The values of each list of which this page's copy offers some that the form did not."""
        known = {c.name: {o.value for o in c.options} for c in self._form.controls if c.options}
        menus = (menu for menu in page.root.iter("select") if menu.get("name") in known)
        shown = (read_control(page, menu) for menu in menus) if len(known) > 1 else ()
        offered = {control.name: [option.value for option in control.options] for control in shown}
        return {name: values for name, values in offered.items() if set(values) - known[name]}

    async def first_page(self, values: Values, retries: int | None = None) -> Page:
        if self._last_page and self._has_tokens:
            self._take_form(self._last_page)  # tokens that work once are renewed on each page
        if not self._needs_form:
            try:
                return await self.page(self.request(values), 0 if self.has_session else retries)
            except Refused:
                raise
            except FetchFailed as error:
                if not self.has_session or error.status not in (*_STALE_STATUSES, None, 502, 503):
                    raise
        await self._fetch_form()
        try:
            return await self.page(self.request(values), retries)
        finally:
            self.is_fresh = True

    async def page(self, request: HttpRequest, retries: int | None = None) -> Page:
        self.is_fresh, self._last_page = False, None
        page = await self._spider.fetch(self._job, request, session=self._session, retries=retries)
        self._last_page = page if self._has_tokens else None
        return page

    async def _fetch_form(self) -> None:
        self._job.forget_session(self._session)
        self._take_form(await self.page(HttpRequest(self._form.page_url)))
        self._needs_form = False

    def _take_form(self, page: Page) -> None:
        same = (form for form in read_forms(page) if form.signature == self._form.signature)
        if (found := next(same, None)) is not None:
            self._form = _with_tokens_of(found, self._form)


def _with_tokens_of(fresh: Form, form: Form) -> Form:
    """Only the tokens are taken, since a result page fills its form with the last query."""
    tokens = {control.name: control for control in fresh.controls if is_token(control)}
    controls = (tokens.get(c.name, c) if c.type == "hidden" else c for c in form.controls)
    differs_by_session = canonical(fresh.action) == canonical(form.action)
    action = fresh.action if differs_by_session else form.action
    return replace(form, action=action, controls=tuple(controls))
