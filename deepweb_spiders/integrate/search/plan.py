"""The pages to fetch from one source for one request."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, product

from deepweb_spiders.forms.model import Interface
from deepweb_spiders.harvest.axes import HUNDREDTHS, Axis
from deepweb_spiders.harvest.controls import Choice, Controls
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.planner import Planner
from deepweb_spiders.harvest.probing import make_contact
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import split
from deepweb_spiders.harvest.sweeping import axis_works
from deepweb_spiders.harvest.terms import NONSENSE
from deepweb_spiders.harvest.views import harvest_source
from deepweb_spiders.integrate.search.translation import MOST_SUBMISSIONS, Span, Submission
from deepweb_spiders.integrate.search.wishes import Wish
from deepweb_spiders.integrate.tokens import folded


class SearchPlanner(Planner):
    """A harvest's planner, kept to the part of a database that a request covers."""

    def __init__(
        self, interface: Interface, cap: int | None, is_uncapped: bool, is_scripted: bool
    ) -> None:
        super().__init__(interface)
        self.state.limits.cap = cap
        self.vouched: Sequence[Wish] = ()  # for the page that is being fetched
        self._is_uncapped, self._is_scripted = is_uncapped, is_scripted

    def search(
        self,
        translate: Callable[[Controls], list[Submission]],
        words: Sequence[str],
        expects_records: bool,
    ) -> None:
        """`words` are the site's own, for a form that gives nothing unless something is typed."""
        self._start(self._search(translate, words, expects_records))

    def _search(
        self,
        translate: Callable[[Controls], list[Submission]],
        words: Sequence[str],
        expects_records: bool,
    ) -> Plan[None]:
        controls = self.state.controls
        if self._is_scripted and self.state.box:
            # A page's own index is found by comparing a result with an empty one.
            yield from self.state.peek(Query().requiring(NONSENSE[0]), "no results")
        axes = [span.axis for first in translate(controls)[:1] for span in first.spans]
        for axis in filter(_has_unknown_spelling, axes):
            if not (yield from axis_works(self.state, Query(), axis, Result("", "search", {}))):
                controls.axes.remove(axis)
        submissions = translate(controls)
        whole = True
        for submission in submissions:
            whole &= yield from self._submit(submission)
        is_silent = whole and not self.ledger.known and not any(s.typed for s in submissions)
        if not submissions or (is_silent and expects_records and controls.boxes):
            whole = True
            for submission in submissions or [Submission()]:
                whole &= yield from self._harvest_within(submission, words)
        # A site that has changed its form or its pages looks like one with no results.
        self.is_complete = whole and (self.ledger.known > 0 or not expects_records)

    def _submit(self, submission: Submission) -> Plan[bool]:
        controls, box = self.state.controls, self.state.box
        typed = dict(submission.typed)
        query = Query()
        for word in typed.pop(box.name, "").split() if box else ():
            query = query.requiring(word)
        query = query.binding({**submission.bound, **typed})
        # A list with no "any" hides records under each of its settings.
        forced = [c.options for c in controls.forced if len(c.options) > 1 and _is_free(c, query)]
        views = list(islice(product(*forced), MOST_SUBMISSIONS + 1))
        whole = len(views) <= MOST_SUBMISSIONS
        for view in views if whole else [()]:
            bound = {name: value for option in view for name, value in option.items()}
            whole &= yield from self._read(query.binding(bound), submission)
        return whole

    def _read(self, unranged: Query, submission: Submission) -> Plan[bool]:
        """Read a query to its end, cutting it up where the engine will not show so many."""
        harvest, limits = self.state, self.state.limits
        query = unranged
        for axis, low, high in submission.spans:
            query = query.binding(axis.between(low, high))
        self.vouched = submission.vouched
        result = yield from harvest.ask(query, "search", limits.overflows)
        is_believed = result.total == result.hits or self._is_uncapped
        is_doubted = limits.may_be_capped(result) and (
            limits.falls_short(result) or not is_believed
        )
        if is_doubted and limits.falls_short(result):
            limits.cap = result.hits
        if not (limits.overflows(result) or is_doubted):
            return result.state == "complete"
        known = self.ledger.known
        whole = yield from self._cut(unranged, query, submission, result)
        if limits.cap is None and self.ledger.known == known and result.state == "complete":
            return True  # its round number of results was chance
        if not whole and not result.ended:
            self.vouched = submission.vouched
            yield from harvest.ask(query, "search")  # as many as it will show
        return whole

    def _cut(
        self, unranged: Query, query: Query, submission: Submission, result: Result
    ) -> Plan[bool]:
        harvest = self.state
        for at, span in enumerate(submission.spans):
            if not (halves := _halves(span)):
                continue
            if span.axis.name not in harvest.informative:
                self.vouched = ()
                works = yield from axis_works(harvest, unranged, span.axis, result)
                harvest.informative[span.axis.name] = works
            if harvest.informative[span.axis.name]:
                whole = True
                for half in halves:
                    spans = [*submission.spans[:at], half, *submission.spans[at + 1 :]]
                    whole &= yield from self._read(unranged, replace(submission, spans=spans))
                return whole
        filters = [knob for knob in harvest.controls.filters if _is_free(knob, query)]
        # A range with an open end cannot be halved, so it is swept anew, as a last resort.
        open_ended = [span.axis for span in submission.spans if None in span[1:]]
        self.vouched = () if open_ended else submission.vouched
        return (yield from split(harvest, query, result, [*filters, *open_ended]))

    def _harvest_within(self, submission: Submission, words: Sequence[str]) -> Plan[bool]:
        harvest, controls = self.state, self.state.controls
        pinned = Query(submission.bound)
        for axis, low, high in submission.spans:
            pinned = pinned.binding(axis.between(low, high))
        controls.widest.update(pinned.bound)
        controls.axes = [axis for axis in controls.axes if _is_free(axis, pinned)]
        controls.choices = [choice for choice in controls.choices if _is_free(choice, pinned)]
        self.vouched = submission.vouched
        contact = yield from make_contact(harvest, words, None)
        return contact is not None and (yield from harvest_source(harvest, contact, ""))


class WordPlanner(Planner):
    """One page for each word, to see whether a source has anything on it."""

    def __init__(self, interface: Interface) -> None:
        super().__init__(interface)
        self.found: dict[str, bool] = {}

    def ask_for(self, words: Sequence[str]) -> None:
        self._start(self._ask_for(words))

    def _ask_for(self, words: Sequence[str]) -> Plan[None]:
        for word in words:
            result = yield from self.state.peek(Query().requiring(word), "search")
            if result.state != "failed":
                # Some sites answer anything with their bestsellers.
                shown = (folded(record.text) for record in self.state.shown_by(result))
                self.found[word] = any(folded(word) in text for text in shown)


def _is_free(knob: Axis | Choice, query: Query) -> bool:
    return query.bound.keys().isdisjoint(knob.name.split())


def _has_unknown_spelling(axis: Axis) -> bool:
    return axis.is_date and "" in axis.ends[0] and axis.ends[0][""].type != "date"


def _halves(span: Span) -> list[Span]:
    """They share their edge, since an engine may leave out either end."""
    axis, low, high = span
    step = 1 if axis.is_date else HUNDREDTHS
    if low is None or high is None or high - low < 2 * step:
        return []
    middle = (low + high) // 2 // step * step
    return [Span(axis, low, middle), Span(axis, middle, high)]
