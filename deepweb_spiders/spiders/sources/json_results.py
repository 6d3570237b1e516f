"""One query's way through a site's JSON: first as the browser saw it, then by our own calls."""

from __future__ import annotations

from collections.abc import Mapping

from deepweb_spiders.crawl.browsing import View
from deepweb_spiders.crawl.errors import FetchFailed
from deepweb_spiders.harvest.exchange import Step
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.cues import search_terms
from deepweb_spiders.records.json_api import Exchange, JsonApi, carries
from deepweb_spiders.records.json_calls import Call, json_or_none, value_at
from deepweb_spiders.records.json_index import JsonIndex, learn_index
from deepweb_spiders.records.json_records import JsonLayout, learn_layout
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.table import Table
from deepweb_spiders.spiders.sources.browser_querier import BrowserQuerier

_ENOUGH_ROWS = 3
# After so many in a row, the site wants something that only its page can give, such as a signature.
_MOST_REFUSED_CALLS = 3


class JsonResults:
    def __init__(self, querier: BrowserQuerier, table: Table) -> None:
        self._table = table
        self._layout: JsonLayout | None = None
        self.last: Exchange | None = None  # the latest page of the present query
        self._querier, self._api = querier, JsonApi()
        self._pages = 0
        self._longest = 0  # rows in one answer
        self._refused_calls = 0
        self._index: JsonIndex | None = None
        self._empty: View | None = None  # of the query that found nothing

    @property
    def knows_paging(self) -> bool:
        return self._api.knows_paging and self._refused_calls < _MOST_REFUSED_CALLS

    @property
    def next_call(self) -> Call | None:
        return self._api.next_call(self.last, self._pages) if self.last else None

    def begin(self) -> None:
        self.last, self._pages = None, 0

    def take_view(self, step: Step, view: View) -> list[Record] | None:
        """The records that a view's page has fetched, or None if it did not get them as JSON."""
        typed = _typed(step)
        if step.purpose == "no results":
            self._empty = view._replace(answers=self._querier.loaded + view.answers)
        elif (indexed := self._from_index(step, view)) is not None:
            return indexed
        found: list[Record] | None = None
        for request, body in dict(view.answers).items():
            call, answer = Call(request), json_or_none(body)
            # Later pages may name only a cursor, but a first page is the one that names the query.
            if answer is None or (self.last is None and typed and not carries(call, typed)):
                continue
            # One row may be mistaken for much else, so a longer list is learned from anew.
            if self._longest < _ENOUGH_ROWS:
                self._layout = learn_layout(call, answer, view.page) or self._layout
            if self._layout is None or not self._layout.fits(call, answer):
                continue
            exchange = Exchange(call, answer, self._layout.place)
            if self.last is None and exchange.rows:
                self._api.learn_search(_single(step.values), call)
            elif self.last and self.last.rows and self._pages == 1 and not self._api.knows_paging:
                self._api.learn_paging(self.last, call)
            found = [*(found or ()), *self._take(step, exchange, view.page)]
        return found

    def everything(self, step: Step) -> list[Record] | None:
        """The answer to a query for anything at all, if the page's own index has been seen."""
        if self._index is None or not set(_typed(step)) <= {"*"}:
            return None
        return self._table.records(self._index.rows, (), self._index.fetched_at)

    async def search(self, step: Step) -> tuple[Page, list[Record]] | None:
        """None when the browser has to do it."""
        call = self._api.search(_single(step.values))
        if call is None or self._refused_calls >= _MOST_REFUSED_CALLS:
            return None
        try:
            page, exchange = await self._call(call)
        except FetchFailed:
            return None
        if not self._api.knows_paging and len(exchange.rows) >= self._longest:
            return None  # there may be more, and only the page knows how to ask
        return page, self._take(step, exchange, page)

    async def turn_page(self, step: Step, call: Call) -> tuple[Page, list[Record]]:
        page, exchange = await self._call(call)
        return page, self._take(step, exchange, page)

    def _from_index(self, step: Step, view: View) -> list[Record] | None:
        terms = search_terms(step.words)
        if self._index is None and self._empty and self._layout is None and terms:
            if any(carries(Call(request), terms) for request in view.asked):
                return None  # the site does the searching
            alike = {body for _, body in self._empty.answers}
            answers = [
                (Call(request), json_or_none(body))
                for request, body in self._querier.loaded + view.answers
                if body in alike
            ]
            self._index = learn_index(answers, view.page, self._empty.page, terms)
        if self._index is None:
            return None
        rows = self._index.rows_on(view.page, terms)
        return self._table.records(rows, terms, view.page.fetched_at)

    async def _call(self, call: Call) -> tuple[Page, Exchange]:
        self._refused_calls += 1
        page = await self._querier.call(call.request)
        answer, place = json_or_none(page.html), self._layout.place if self._layout else ()
        if answer is None or (
            value_at(answer, place) is None and "error" in page.html[:200].lower()
        ):
            raise FetchFailed("it did not answer with its usual JSON", page.url)
        self._refused_calls = 0
        return page, Exchange(call, answer, place)

    def _take(self, step: Step, exchange: Exchange, page: Page) -> list[Record]:
        self.last, self._pages = exchange, self._pages + 1
        self._longest = max(self._longest, len(exchange.rows))
        rows = self._layout.rows(exchange.rows) if self._layout else []
        return self._table.records(rows, search_terms(step.words), page.fetched_at)


def _single(values: Mapping[str, str | list[str]]) -> dict[str, str]:
    """Several values of one control count as so many controls."""
    return {
        f"{name} {index}": text
        for name, given in values.items()
        for index, text in enumerate([given] if isinstance(given, str) else given)
        if text
    }


def _typed(step: Step) -> list[str]:
    return [*step.words] or list(_single(step.values).values())
