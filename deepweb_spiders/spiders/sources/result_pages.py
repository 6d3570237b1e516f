"""Carry out a planner's steps: fetch each page, and say what was on it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from deepweb_spiders.harvest.doorways import way_to_results
from deepweb_spiders.harvest.exchange import Answer, Step
from deepweb_spiders.harvest.notices import EmptyPages
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import without_session
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.offers import facet_offers, page_size_offers, sort_offers
from deepweb_spiders.records.paging import Pager
from deepweb_spiders.records.reader import SourceReader
from deepweb_spiders.spiders.querying import Querier

_LARGEST_PAGE = 5000
_LOOKS_FOR_SORTS = 3
_MOST_VAIN_REPEATS = 2


class ResultPages:
    def __init__(self, querier: Querier, wrapper: Mapping[str, Any] | None) -> None:
        self.reader = SourceReader(dict(wrapper) if wrapper else None)
        self._querier = querier
        self._pager = Pager()
        self._empty_pages = EmptyPages()
        self._ways_on: dict[str, HttpRequest] = {}  # from the last page, by move or sort label
        self._page_size: dict[str, str] = {}  # the parameter of the site's own page-size link
        self._smaller: int | None = None  # records on the page whose offer is being followed
        self._offers_work = True
        self._sort_looks = 0
        self._in_doubt = False
        self._promised = 0  # records that the last page's total leaves for later pages
        self._asked_again: Step | None = None
        self._vain_repeats = 0
        self._has_doorways = self._answers_directly = False
        self._lone: Page | None = None  # the last record's page that a search led straight to

    async def fetch(self, step: Step) -> Page:
        querier = self._querier
        retries = 1 if step.is_probe else None
        values = {**step.values, **self._page_size}
        if step.move == "first":
            if step.listing:
                return await querier.page(HttpRequest(step.listing))
            page = await querier.first_page(values, retries)
            inner = None if self._answers_directly else way_to_results(page)
            self._has_doorways |= inner is not None
            return await querier.page(HttpRequest(inner), retries) if inner else page
        way = self._ways_on.get(step.sort_link if step.move == "sort" else step.move)
        request = HttpRequest(step.bookmark) if step.bookmark else way
        if request is None:  # this page offers no such order
            return Page(querier.request(values).url, "")
        if self._in_doubt:
            await querier.first_page(values)  # puts the query back into the new session
        return await querier.page(request, retries)

    def read(self, step: Step, page: Page) -> list[Record]:
        if step.purpose == "no results":
            self.reader.learn_empty(page)
            self._empty_pages.learn_no_results(page)
            return []
        is_hit = step.move == "first" and not step.listing and page.status < 400
        lone = self.reader.read_lone(page) if is_hit and self._was_redirected(step, page) else None
        if lone is not None:
            self._lone = page
            return lone
        return self.reader.read(page, step.words, step.labelled)

    def _was_redirected(self, step: Step, page: Page) -> bool:
        asked = self._querier.request(step.values).url
        return urlsplit(without_session(asked)).path != urlsplit(without_session(page.url)).path

    def doubts(self, step: Step, page: Page | None, records: list[Record]) -> bool:
        """Whether to fetch the step again, since an ended session may be why it had no records."""
        retried, self._in_doubt = self._in_doubt, False
        if step.listing or not self._querier.has_session:
            return self._doubts_the_end(step, page, records)
        if records:
            return False
        typed = [str(value) for value in step.values.values()]
        if retried or self._querier.is_fresh:
            if page is not None:
                self._empty_pages.learn_true(page, typed)
            return False
        if page is None:
            self._in_doubt = step.move != "first"  # a first page has had its second try
        else:
            self._in_doubt = step.move != "first" or self._empty_pages.is_doubtful(page, typed)
        if self._in_doubt:
            self._querier.expire()
        return self._in_doubt

    def _doubts_the_end(self, step: Step, page: Page | None, records: list[Record]) -> bool:
        """A busy site may answer with an apology where its total promised more records."""
        if step is self._asked_again:
            self._vain_repeats = 0 if records else self._vain_repeats + 1
            return False
        is_early = page is not None and not records and step.move == "next" and self._promised > 0
        if is_early and self._vain_repeats < _MOST_VAIN_REPEATS:
            self._asked_again = step
        return step is self._asked_again

    def answer(self, step: Step, page: Page, records: list[Record]) -> Answer:
        self._ways_on = {}
        if not records:
            refused = step.page == 1 and self._empty_pages.is_refusal(page)
            options = self._querier.other_options(page) if step.page == 1 else {}
            return Answer(too_broad=refused and step.purpose != "no results", options=options)
        if page is self._lone:
            return Answer(records)  # its "next" is another record
        self._answers_directly = not self._has_doorways
        paging = self._pager.read(page)
        answer = Answer(records, paging.next is not None)
        if paging.total:
            answer.total, answer.exact = paging.total.count, paging.total.exact
        # Without a total, the link to a next page is the only promise.
        self._promised = answer.total - step.page * len(records) if answer.total else 1
        if paging.next:
            self._ways_on["next"] = paging.next
            answer.bookmark = self._bookmark(step, paging.next)
        if step.move == "larger":
            self._offers_work = len(records) > (self._smaller or 0)
        elif step.page == 1:
            if answer.has_next or (answer.total or 0) > len(records):
                answer.offers_larger = self._note_page_sizes(step, page, len(records))
            answer.options = self._querier.other_options(page)
            is_plain = not (step.listing or step.words or self._querier.has_session)
            if is_plain and (answer.total or 0) > len(records):
                answer.facets = facet_offers(page)
            if step.sort_link or self._sort_looks < _LOOKS_FOR_SORTS:
                self._sort_looks += 1
                offers = dict(sort_offers(page))
                self._ways_on.update(offers)
                answer.sort_links = list(offers)
        return answer

    def _note_page_sizes(self, step: Step, page: Page, shown: int) -> bool:
        """Find the largest page on offer. Later queries ask for it from their first page."""
        if self._page_size or not self._offers_work:
            return False
        offers = [offer for offer in page_size_offers(page) if offer[0] <= _LARGEST_PAGE]
        size, request = max(offers, key=lambda offer: offer[0], default=(0, None))
        if request is None or size < 1.5 * shown:
            self._offers_work = request is not None
            return False
        self._ways_on["larger"], self._smaller = request, shown
        sent = self._querier.request(step.values)
        if not step.listing and request.method == sent.method == "GET":
            offered, asked = urlsplit(request.url), urlsplit(sent.url)
            added = set(parse_qsl(offered.query)) - set(parse_qsl(asked.query))
            if offered.path == asked.path:
                self._page_size = {name: value for name, value in added if value == str(size)}
        return True

    def _bookmark(self, step: Step, request: HttpRequest) -> str:
        """The next page's address, if it names the query and so needs no session."""
        if request.method != "GET" or (self._querier.has_session and not step.listing):
            return ""
        if step.words and step.words[0] not in unquote_plus(request.url):
            return ""
        return without_session(request.url)
