"""What every part of a plan shares, and the one way to ask a query."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from statistics import median
from urllib.parse import quote_plus

from deepweb_spiders.harvest.axes import Window
from deepweb_spiders.harvest.controls import Box, Controls
from deepweb_spiders.harvest.estimate import Evidence
from deepweb_spiders.harvest.exchange import Answer, Plan, Step
from deepweb_spiders.harvest.findings import Findings
from deepweb_spiders.harvest.ledger import Ledger, Result
from deepweb_spiders.harvest.query import Bound, Query, Syntax
from deepweb_spiders.harvest.result_limits import ResultLimits
from deepweb_spiders.harvest.searched_columns import Fields
from deepweb_spiders.page.digest import digest
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.offers import Facet

# Percent-encoded. Most servers take addresses of 4,000 characters; a refusal halves it.
_LONGEST_TEXT = 3000
_SHOWN_QUERIES, _SHOWN_RECORDS = 12, 200


class Harvest:
    def __init__(self, controls: Controls, ledger: Ledger) -> None:
        self.controls = controls
        self.ledger = ledger
        self.box: Box | None = controls.main_box
        self.syntax = Syntax()
        self.limits = ResultLimits()
        self.findings = Findings()
        self.evidence = Evidence()
        self.random = Random(0)
        self.target: float | None = None  # the coverage at which to stop
        self.sort_links: list[str] = []
        self.seed_words: Sequence[str] = ()  # from the site's pages
        self.working_word = ""  # has results, and was used to probe the operators
        self.longest_text = _LONGEST_TEXT
        self.proved: set[str] = set()  # the probes that have been run
        self.informative: dict[str, bool] = {}  # whether each filter changes what comes back
        self.needed: Bound = {}  # what had to be set before anything came back
        self.windows: dict[str, Window] = {}  # the probes that gave both dates, by key
        self.facets: deque[tuple[str, Sequence[Facet]]] = deque(maxlen=_SHOWN_QUERIES * 2)  # by key
        self.options: dict[str, list[str]] = {}  # that recent pages offered in place of the form's
        self.leaky: set[str] = set()  # filters whose parts lose records
        self.undividing: set[str] = set()  # terms that split nothing
        self.gone: list[str] = []  # identities of stored records that the site no longer has
        self.view = Query()  # the settings of forced choices that are being harvested
        self._hits_per_share: deque[float] = deque(maxlen=15)
        # What the last answer did, for whoever stores it.
        self.current: Result | None = None
        self.new_records: list[Record] = []
        self._offers_larger = False
        self._learned: set[tuple[str, bool]] = set()
        self._shown: OrderedDict[str, list[Record]] = OrderedDict()

    def values(self, query: Query) -> Bound:
        values = {**self.controls.widest, **query.bound}
        if self.box and (text := self.syntax.spell(query)):
            values[self.box.name] = text
            if len(query.terms) + len(query.excluded) > 1:
                values.update(self.syntax.boolean)
            if any(len(group) > 1 for group in query.groups):
                values.update(self.syntax.any_word)
        return values

    def key(self, query: Query) -> str:
        return digest(self.values(query), query.sort_link, query.listing)

    @property
    def room_to_type(self) -> int:
        return min(self.longest_text, (self.box and self.box.max_length) or self.longest_text)

    def typed_length(self, text: str) -> int:
        return len(quote_plus(text))

    def fits(self, query: Query) -> bool:
        """Whether a visitor could type this query, and a server would take it."""
        return self.typed_length(self.syntax.spell(query)) <= self.room_to_type

    @property
    def may_conjoin(self) -> bool:
        return self.syntax.both is not None or "conjunction" not in self.proved

    @property
    def apparent_size(self) -> float:
        """The hits to expect of a term, divided by its share of the records held."""
        lately = median(self._hits_per_share) if self._hits_per_share else 0
        return max(lately, self.ledger.known, 1)

    def note_term(self, box: Box, term: str, result: Result) -> None:
        """Learn from a query of one term."""
        vocabulary = self.findings.vocabulary(box)
        vocabulary.spend([term])
        vocabulary.note_outcome(term, bool(result.hits) or result.state == "refused")
        if result.state == "complete" and box.type == "text":
            shown: list[Fields] = [record.fields for record in self.shown_by(result)]
            is_whole = not self.limits.overflows(result)
            self.findings.note_term(box, term, shown, result.hits, is_whole)
        # Its own new records have raised the term's share, so they are taken out again.
        held_before = vocabulary.share(term) * self.ledger.known - result.new
        if result.hits and held_before >= 1:
            hits = max(result.total or 0, result.hits * (1 if result.state == "complete" else 2))
            hits *= 2 if self.limits.overflows(result) and not result.total else 1
            self._hits_per_share.append(hits / held_before * (self.ledger.known - result.new))

    def disown(self, result: Result) -> None:
        """Forget what a probe returned, as it was not from the database."""
        self.ledger.forget(result)
        self.findings.forget_first(result.new)

    def shown_by(self, result: Result) -> list[Record]:
        """The first records of one of the latest queries."""
        return self._shown.get(result.key, [])

    def peek(self, query: Query, purpose: str) -> Plan[Result]:
        return self.ask(query, purpose, lambda _: True)

    def ask(
        self, query: Query, purpose: str, enough: Callable[[Result], bool] = lambda _: False
    ) -> Plan[Result]:
        """Page through a query until it ends or has given enough, going on where it was left."""
        values = self.values(query)
        key = digest(values, query.sort_link, query.listing)
        result = self.ledger.results.get(key) or Result(
            key, purpose, values, query.listing, query.sort_link
        )
        if not result.ended and not (result.pages and enough(result)):
            first = Step(key, purpose, values, "first", 1, query.sort_link, query.listing)
            step = replace(first, words=self._words(query), labelled=self._labelled(query))
            yield from self._page_through(result, step, enough)
            if result.state == "failed" and result.hits and self.limits.falls_short(result):
                result.state, result.bookmark, self.current = "open", "", None
                reached = result.hits
                yield from self._page_through(result, step, enough)  # its session may have ended
                if result.has_failed and result.hits == reached and not reached % 100:
                    result.state, self.limits.cap = "complete", reached  # it pages no deeper
        if (key, result.ended) not in self._learned:
            self._learned.add((key, result.ended))
            self.limits.learn(result)
        return result

    def _page_through(
        self, result: Result, first: Step, enough: Callable[[Result], bool]
    ) -> Plan[None]:
        reached = result.pages
        if result is not self.current and not result.bookmark:
            self.ledger.begin(result)
            answer = yield first
            if first.sort_link and answer.records:
                self.ledger.count_request(result)
                self.current, self.new_records = result, []
                answer = yield replace(first, move="sort")
            self._enter(result, answer)
        while not result.ended and (result.pages <= reached or not enough(result)):
            continues = result is self.current
            larger = continues and self._offers_larger
            answer = yield replace(
                first,
                move="larger" if larger else "next",
                page=result.pages + 1,
                bookmark="" if continues else result.bookmark,
            )
            self._enter(result, answer, may_repeat=larger)

    def _enter(self, result: Result, answer: Answer, may_repeat: bool = False) -> None:
        self.current, self._offers_larger = result, answer.offers_larger
        self.new_records = self.ledger.enter(result, answer, may_repeat)
        self.findings.add(self.new_records)
        self.limits.page_size = max(self.limits.page_size, len(answer.records))
        self.options.update(answer.options)
        if answer.facets:
            self.facets.append((result.key, answer.facets))
        self.sort_links = self.sort_links or list(answer.sort_links)
        shown = self._shown.setdefault(result.key, [])
        shown += answer.records[: _SHOWN_RECORDS - len(shown)]
        if len(self._shown) > _SHOWN_QUERIES:
            self._shown.popitem(last=False)

    def _words(self, query: Query) -> list[str]:
        typed = [query.bound.get(box.name) for box in self.controls.boxes if box.general]
        typed_words = [word for text in typed if isinstance(text, str) for word in text.split()]
        return [term.rstrip("*") for term in query.terms] + typed_words

    def _labelled(self, query: Query) -> dict[str, str]:
        asked = dict(query.bound)
        if self.box and not self.box.general and len(query.terms) == 1:
            asked[self.box.name] = query.terms[0]
        general = {box.name for box in self.controls.boxes if box.general}
        return {
            label: value
            for name, value in asked.items()
            if isinstance(value, str) and value and name not in general
            if (label := self.controls.labels.get(name))
        }
