"""A source's result pages, turning to the browser when plain ones show the need."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deepweb_spiders.crawl.browsing import NoBrowser, View
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.harvest.exchange import Answer, Step
from deepweb_spiders.harvest.script_signs import (
    has_scripts,
    hides_results,
    may_scroll_on,
    more_buttons,
)
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.records.json_calls import Call
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.paging.steps import leaves_the_search
from deepweb_spiders.spiders.sources.browser_querier import BrowserQuerier
from deepweb_spiders.spiders.sources.json_results import JsonResults
from deepweb_spiders.spiders.sources.result_pages import ResultPages

_LEAST_PAGE = 5  # a shorter list is taken to be whole
_MOST_VAIN_TRIALS = 2


class ScriptedResults(ResultPages):
    _querier: BrowserQuerier

    def __init__(self, querier: BrowserQuerier, wrapper: Mapping[str, Any] | None) -> None:
        super().__init__(querier, wrapper)
        self.may_hide_results = False  # the plain answers may be shells
        self._json = JsonResults(querier, self.reader.table)
        self._records: list[Record] | None = None  # of the last page, if it was read when fetched
        self._given: set[str] = set()  # a page that grows still shows what it has given
        # How the last page goes on: a call, a button, or the view that scrolling has brought.
        self._onward: Call | Element | View | None = None
        self._on_trial: Page | None = None  # a plain page that may load more in the browser
        self._trials = 0
        self._unscrolled = 0  # the most records that a page had which scrolling did not add to
        self._has_plain_pages = False
        self._shell: str | None = None

    async def fetch(self, step: Step) -> Page:
        querier, onward, trial = self._querier, self._onward, self._on_trial
        self._records = self._onward = self._on_trial = None
        if trial is not None:
            return await self._try_browser(step, trial)
        if step.move != "next" or step.bookmark:
            self._json.begin()
            self._given.clear()
        elif isinstance(onward, Call):
            return self._from_json(await self._json.turn_page(step, onward))
        elif onward is not None:
            view = onward if isinstance(onward, View) else await querier.tab.press(onward, {})
            return await self._from_view(step, view)
        if (everything := self._json.everything(step)) is not None:
            self._records = everything
            return Page(querier.request({}).url, "")
        if step.move == "first" and (found := await self._json.search(step)):
            return self._from_json(found)
        try:
            page = await super().fetch(step)
        except FetchFailed as error:
            # A form that only a script sends may have an action that the server does not know.
            is_unknown = error.status in (404, 405, 501) and querier.mode == "plain"
            self.may_hide_results |= is_unknown and not self._has_plain_pages
            raise
        if querier.view and querier.view.page is page:
            return await self._from_view(step, querier.view)
        if querier.mode == "plain" and not self._has_plain_pages:
            self._has_plain_pages = True
            self.may_hide_results = hides_results(page, " ".join(step.words))
            if self.may_hide_results and step.purpose == "no results":
                self._shell = page.html
        elif querier.mode == "plain" and page.html == self._shell:
            self._records = []  # whatever it holds, it has not seen the query
        return page

    def read(self, step: Step, page: Page) -> list[Record]:
        return super().read(step, page) if self._records is None else self._records

    def doubts(self, step: Step, page: Page | None, records: list[Record]) -> bool:
        if self._records is not None:
            return False
        if page is not None and step.move == "first" and self._may_load_more(page, records):
            self._on_trial, self._trials = page, self._trials + 1
            return True
        return super().doubts(step, page, records)

    def answer(self, step: Step, page: Page, records: list[Record]) -> Answer:
        exchange = self._json.last if records else None
        if exchange and (self._querier.view is None or self._json.knows_paging):
            total = exchange.total
            is_page_count = total == len(records) and self._onward is not None
            answer = Answer(records, self._onward is not None)
            return (
                answer
                if total is None or is_page_count
                else replace(answer, total=total, exact=True)
            )
        answer = super().answer(step, page, records)
        if self._onward is not None and records:
            answer.has_next, answer.bookmark = True, ""
        elif self._querier.mode == "typed" and (way := self._ways_on.get("next")):
            is_away = way.method == "GET" and leaves_the_search(page.url, way.url, step.words)
            # Results drawn over a page of a manual leave its link to the next chapter in place.
            if is_away:
                answer.has_next, answer.bookmark = False, ""
        return answer

    def _may_load_more(self, page: Page, records: list[Record]) -> bool:
        is_open = self._trials < _MOST_VAIN_TRIALS and self._querier.mode == "plain"
        if not is_open or len(records) < _LEAST_PAGE:
            return False
        paging = self._pager.read(page)
        if paging.next:
            self._trials = _MOST_VAIN_TRIALS  # the site pages by itself
            return False
        if not has_scripts(page) or (paging.total and paging.total.count <= len(records)):
            return False
        is_longer = len(records) > 1.5 * self._unscrolled
        return bool(more_buttons(page)) or (is_longer and may_scroll_on(page, bool(paging.total)))

    async def _try_browser(self, step: Step, page: Page) -> Page:
        try:
            shown = await self._from_view(step, await self._querier.tab.show(page))
        except FetchFailed as error:
            self._trials += _MOST_VAIN_TRIALS * isinstance(error, NoBrowser)
            self._onward = None
        if self._onward is None:
            self._querier.view, self._records = None, super().read(step, page)
            self._json.begin()
            return page
        self._querier.mode = "shown"
        return shown

    def _from_json(self, found: tuple[Page, list[Record]]) -> Page:
        page, records = found
        self._records, self._onward = self._fresh(records), self._json.next_call
        return page

    async def _from_view(self, step: Step, view: View) -> Page:
        page = self._querier.took(view)
        records = self._json.take_view(step, view)
        if records is None or step.purpose == "no results":
            records = super().read(step, page)
        self._records = self._fresh(records)
        if not self._records and view.lost:
            raise view.lost
        if self._records and self._json.last and self._json.knows_paging:
            self._onward = self._json.next_call
        elif self._records:
            self._onward = await self._way_on(step, page)
        return page

    async def _way_on(self, step: Step, page: Page) -> Element | View | None:
        tab, count = self._querier.tab, len(self._given)
        following = self._pager.read(page).next
        # A button in a form looks like a way to send it, but here a script is what listens.
        if following and (
            self._querier.mode != "typed"
            or (following.url.partition("#")[0] != page.url and following.method == "GET")
        ):
            return None
        if buttons := await tab.usable(more_buttons(page)[:5]):
            return buttons[0]
        if count < _LEAST_PAGE or (step.page == 1 and count <= self._unscrolled):
            return None
        view = await tab.scroll()
        if visible_text(view.page.root) != visible_text(page.root):
            self._unscrolled = -1
            return view
        if self._unscrolled >= 0:
            self._unscrolled = max(self._unscrolled, count)
        return None

    def _fresh(self, records: list[Record]) -> list[Record]:
        fresh = [record for record in records if record.identity not in self._given]
        self._given.update(record.identity for record in fresh)
        return fresh
