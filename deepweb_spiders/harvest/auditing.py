"""Random narrow queries: the check on whether a list was whole, and on how much is left."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from deepweb_spiders.harvest.axes import Axis
from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.estimate import Audit
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Bound, Query
from deepweb_spiders.harvest.state import Harvest

_LATE_WORDS = ("w", "wilson")
_MOST_PAGES = 3
_PLENTY_OF_HITS = 500


class Tally(NamedTuple):
    hits: int
    new: int


def audit(harvest: Harvest, view: Query, name: str, queries: int, enough: int = 0) -> Plan[Tally]:
    """Send random queries within a view. Stop early once they have found `enough` new records."""
    ledger, hits, new = harvest.ledger, 0, 0
    for turn in range(queries):
        decision = ledger.decide(f"{name} {turn}", lambda: (_draw(harvest, view), ledger.known))
        bound, known = decision
        if bound is None:
            break
        query = replace(view, wildcard="")
        term = bound.get(harvest.box.name) if harvest.box else None
        query = query.requiring(term) if isinstance(term, str) else query.binding(bound)
        result = yield from harvest.ask(query, "random sample", lambda r: r.pages >= _MOST_PAGES)
        if not view.groups:
            _learn(harvest, view, bound, result, known)
        hits, new = hits + result.hits, new + result.new
        if (enough and new >= enough) or (hits >= _PLENTY_OF_HITS and turn >= 4):
            break
    return Tally(hits, new)


def look_beyond(harvest: Harvest, view: Query) -> Plan[Tally]:
    """Queries that owe nothing to the records held, which may all be from one end of a list."""
    plain = replace(view, wildcard="")
    queries = [plain.requiring(word) for word in _LATE_WORDS if harvest.box]
    for choice in [knob for knob in harvest.controls.filters if not isinstance(knob, Axis)][:1]:
        last = choice.options[-2 if len(choice.options) > 3 else -1 :]
        queries += [view.binding(option) for option in last]
    hits = 0
    for query in queries:
        # In a sorted list the new records come last.
        enough = (lambda _: True) if query.terms else (lambda result: result.new > 0)
        result = yield from harvest.ask(query, "cap probe", enough)
        hits += result.hits
        if result.new:
            return Tally(hits, result.new)
    return Tally(hits, 0)


def _learn(harvest: Harvest, view: Query, bound: Bound, result: Result, known: int) -> None:
    for box in harvest.controls.boxes:
        if isinstance(term := bound.get(box.name), str):
            harvest.note_term(box, term, result)
    whole = result.state == "complete" and not harvest.limits.overflows(result)
    # The record that a term was drawn from was bound to be found again, so it does not count.
    if whole and result.hits > 1 and not view.bound:
        harvest.evidence.audits.append(Audit(known, result.hits - 1, result.new))


def _draw(harvest: Harvest, view: Query) -> Bound | None:
    boxes = [harvest.box] if harvest.box else harvest.controls.boxes
    for box in boxes:
        if term := _random_term(harvest, box):
            return {box.name: term}
    for _ in range(10):
        bound = _random_filters(harvest)
        if bound and harvest.key(view.binding(bound)) not in harvest.ledger.results:
            return bound
    return None


def _random_term(harvest: Harvest, box: Box) -> str | None:
    limits = harvest.limits
    wanted = min(limits.page_size * 1.5, (limits.cap or 1000) * 0.6)
    share = min(wanted / harvest.apparent_size, 0.1)
    # A short part of a word is in far more records than their snippets show.
    least_length = 5 if harvest.findings.fragments else 1
    return harvest.findings.vocabulary(box).at_random(share, harvest.random, least_length)


def _random_filters(harvest: Harvest) -> Bound:
    random = harvest.random
    filters = [
        knob for knob in harvest.controls.filters if harvest.informative.get(knob.name, True)
    ]
    bound: dict[str, str | list[str]] = {}
    for knob in random.sample(filters, min(len(filters), random.choice((1, 2, 2)))):
        if not isinstance(knob, Axis):
            bound.update(random.choice(knob.options))
        else:
            low = min(
                knob.start + knob.width * random.randrange(4 ** random.randrange(4)), knob.last
            )
            bound.update(knob.between(*random.choice(((low, None), (None, low)))))
    return bound
