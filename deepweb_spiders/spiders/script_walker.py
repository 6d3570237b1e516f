"""Getting the page of a script's step: by its address, or through forms, clicks and logins."""

from __future__ import annotations

import asyncio
import os
from functools import cached_property
from weakref import WeakSet

from deepweb_spiders.crawl.browsing import Tab, View, browser_of
from deepweb_spiders.crawl.errors import FetchFailed, JobStopped, Refused
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.read import read_forms
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.scripts.facts import Action, Step
from deepweb_spiders.scripts.model import Event, Script
from deepweb_spiders.scripts.moves import Click, Follow, Refusal
from deepweb_spiders.scripts.reading import locate
from deepweb_spiders.spiders.base import JobSpider

Route = tuple[Action, ...]


class Walker:
    def __init__(self, spider: JobSpider, job: Job, script: Script, logins: list[Step]) -> None:
        """`logins` are those that this pass has made before, on this worker or another."""
        self._spider, self._job, self._script = spider, job, script
        self._logins = {login.target: login for login in logins}
        self._login_forms: set[str] = set()
        self._session = 0  # counts logins, so that pages which lost one session renew it once
        self._turn = asyncio.Lock()  # forms and clicks depend on what was done before them
        self._start = ("", "")
        self._trail: list[tuple[Route, Page]] = []  # the pages on the way to the last one
        self._rendered: WeakSet[Page] = WeakSet()

    def is_login(self, step: Step) -> bool:
        return bool(step.route) and self._script.events[step.route[-1].event].has_secret

    async def page(self, step: Step) -> Page:
        if self.is_login(step):
            async with self._turn:
                page = await self._walk(step)
                self._logins[step.target] = step
                self._session += 1
                return page
        if self._logins and not self._session:
            await self._log_in_again(0)
        session = self._session
        try:
            page = await self._get(step)
            if not self._asks_for_login(page):
                return page
        except FetchFailed as error:
            if not (self._logins and error.status in (401, 403)):
                raise
        await self._log_in_again(session)
        if self._asks_for_login(page := await self._get(step)):
            raise FetchFailed("it asks for a login, though the script has just logged in", page.url)
        return page

    @cached_property
    def _tab(self) -> Tab:
        return browser_of(self._spider).tab(self._job)

    async def _get(self, step: Step) -> Page:
        if not step.route and not self._script.pages[step.page].in_browser:
            return await self._spider.fetch(self._job, HttpRequest(step.url))
        async with self._turn:
            return await self._walk(step)

    async def _log_in_again(self, ended: int) -> None:
        async with self._turn:
            if self._session == ended:
                self._trail = []
                for login in self._logins.values():
                    await self._walk(login)
                self._session += 1

    def _asks_for_login(self, page: Page) -> bool:
        if not self._login_forms or page.root.find(".//input[@type='password']") is None:
            return False
        return any(form.signature in self._login_forms for form in read_forms(page))

    async def _walk(self, step: Step) -> Page:
        """Go on from the last page that lies on the step's way, or else from its start."""
        start = step.url, step.route[0].page if step.route else step.page
        on_the_way = [stop for stop in self._trail if _leads_on(stop[0], step.route)]
        self._trail = on_the_way if start == self._start and not self.is_login(step) else []
        self._start = start
        if self._trail:
            try:
                return await self._go_on(step)
            except FetchFailed as error:
                # The page kept may hold a spent token, or the browser may have left it.
                if isinstance(error, Refused) or error.status == 404:
                    raise
        self._trail = [((), await self._load(HttpRequest(step.url), start[1]))]
        try:
            return await self._go_on(step)
        finally:
            self._trail = [stop for stop in self._trail if stop[0]]  # a form is always fetched anew

    async def _go_on(self, step: Step) -> Page:
        done, page = self._trail[-1]
        while done != step.route:
            is_repeat = bool(done) and done[-1] != step.route[len(done) - 1]
            index = len(done) - is_repeat
            action = step.route[index]._replace(times=done[-1].times + 1 if is_repeat else 1)
            page, done = await self._act(action, page), (*done[:index], action)
            self._trail = [*(stop for stop in self._trail if len(stop[0]) <= index), (done, page)]
        return page

    async def _act(self, action: Action, page: Page) -> Page:
        event = self._script.events[action.event]
        move = locate(self._script, action, page, in_browser=page in self._rendered)
        if isinstance(move, Click) and not (self._tab.view and self._tab.view.page is page):
            if page in self._rendered:
                raise FetchFailed("the browser has left the page", page.url)
            page = self._seen(await self._tab.show(page))
            move = locate(self._script, action, page, in_browser=True)
        if move is None or isinstance(move, Refusal):
            reason = move.reason if move else "it finds nothing to act on, when done again"
            raise FetchFailed(f"the EVENT of {event.place} failed: {reason}", page.url)
        if isinstance(move, Follow):
            return await self._load(HttpRequest(move.url), event.page)
        secrets = {given.name: [os.environ[given.env]] for given in event.inputs if given.env}
        try:
            if isinstance(move, Click):
                hidden = [text for texts in secrets.values() for text in texts]
                values = {**move.values, **secrets}
                view = await self._tab.press(
                    move.element, values, secrets=hidden, trusted=event.vouched
                )
                landing = self._seen(view)
            else:
                landing = await self._load(move.request(secrets), event.page)
        except FetchFailed as error:
            if secrets and error.status in (400, 401, 403, 422):
                raise _refused(event) from None
            raise
        if secrets:
            self._check_login(event, page, landing)
        return landing

    def _check_login(self, event: Event, before: Page, landing: Page) -> None:
        names = {given.name for given in event.inputs if given.env}
        for form in read_forms(before):
            if any(
                control.type == "password" and control.name in names for control in form.controls
            ):
                self._login_forms.add(form.signature)
        if self._asks_for_login(landing):
            raise _refused(event)

    async def _load(self, request: HttpRequest, page_name: str) -> Page:
        if self._script.pages[page_name].in_browser:
            return self._seen(await self._tab.open(request))
        return await self._spider.fetch(self._job, request)

    def _seen(self, view: View) -> Page:
        if view.lost:
            raise view.lost
        self._rendered.add(view.page)
        return view.page


def _refused(event: Event) -> JobStopped:
    """Stopping keeps the job for a run with the right secret, and tries the wrong one only once."""
    names = " and ".join(given.env for given in event.inputs if given.env)
    return JobStopped(f"the site refused the login of {event.place}: check {names}")


def _leads_on(done: Route, route: Route) -> bool:
    if not done or len(done) > len(route) or done[:-1] != route[: len(done) - 1]:
        return False
    last, wanted = done[-1], route[len(done) - 1]
    return last[:3] == wanted[:3] and last.times <= wanted.times and done != route
