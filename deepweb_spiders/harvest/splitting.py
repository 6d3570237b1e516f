"""Get all the records of a query that matches more than the engine will show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from heapq import nlargest
from itertools import chain, islice

from deepweb_spiders.harvest.axes import Axis
from deepweb_spiders.harvest.controls import Choice
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.operators import learn_conjunction, learn_exclusion
from deepweb_spiders.harvest.query import Bound, Query
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.sweeping import axis_works, sweep
from deepweb_spiders.records.offers import Facet

Filters = Sequence[Axis | Choice]

_MOST_SPLITS = 2  # of one query, when the parts of the first lose records
_MOST_DEPTH = 100
_MOST_GROUP = 8
_RECORDS_SAMPLED, _CANDIDATES = 50, 80
# Result pages show only part of a record, so a term holds more records than it seems to.
_VISIBLE_HALF = 0.4
_PRIOR = 30  # records
_DRY_PAGES_OF_AN_ORDER = 2


def drain(harvest: Harvest, query: Query, filters: Filters, depth: int = 0) -> Plan[bool]:
    """Ask a query, and split it until each part fits. Return whether all of it was read."""
    result = yield from harvest.ask(query, "harvest", harvest.limits.overflows)
    if not harvest.limits.overflows(result):
        return result.state == "complete"
    return (yield from split(harvest, query, result, filters, depth))


def split(
    harvest: Harvest, query: Query, result: Result, filters: Filters, depth: int = 0
) -> Plan[bool]:
    splits = 0
    for knob in sorted(filters, key=lambda knob: knob.name in harvest.leaky):
        if splits == _MOST_SPLITS or not (yield from _works(harvest, query, result, knob)):
            continue
        others = [other for other in filters if other is not knob]
        if isinstance(knob, Axis):
            split_part = partial(split, harvest, filters=others, depth=depth)
            whole = yield from sweep(harvest, query, knob, result, split_part)
        else:
            whole = True
            for option in knob.options:
                whole &= yield from drain(harvest, query.binding(option), others, depth)
        if not whole or not _lost_records(harvest, result, knob.name):
            return whole
        harvest.leaky.add(knob.name)  # such as a price range, where some records have no price
        splits += 1
    if (yield from _split_by_facet(harvest, query, result, depth)):
        return True
    by_terms = yield from _split_on_terms(harvest, query, result, depth)
    # A part that could not be read whole has been read in every order already.
    return (yield from _see_both_ends(harvest, query)) if by_terms is None else by_terms


def _works(harvest: Harvest, query: Query, result: Result, knob: Axis | Choice) -> Plan[bool]:
    """Whether a filter changes what comes back. That is tested once."""
    name = knob.name
    if name not in harvest.informative:
        if isinstance(knob, Axis):
            harvest.informative[name] = yield from axis_works(harvest, query, knob, result)
        else:
            seen: list[Result] = []
            for option in knob.options[:6]:
                part = yield from harvest.peek(query.binding(option), "harvest")
                seen += [part] if part.hits else []
                if len(seen) == 2:
                    break
            harvest.informative[name] = len(seen) < 2 or not seen[0].resembles(seen[1])
    return harvest.informative[name]


def _lost_records(harvest: Harvest, result: Result, way: str) -> bool:
    """Whether some record of a query came back from none of its parts."""
    ledger = harvest.ledger
    return ledger.decide(
        f"lost {result.key} {way}",
        lambda: not all(ledger.seen_after(result, identity) for identity in result.sample),
    )


def _split_by_facet(harvest: Harvest, query: Query, result: Result, depth: int) -> Plan[bool]:
    """Follow the links of the cheapest facet whose counts add up to the whole list."""
    limits = harvest.limits

    def cost(facet: Facet) -> float:
        too_long = sum(count for count in facet.counts.values() if count > limits.capacity)
        return len(facet.counts) + (sum(facet.counts.values()) + 2 * too_long) / limits.page_size

    def choose() -> list[Bound]:
        covering = [
            facet
            for facet in dict(harvest.facets).get(result.key, ())
            if sum(facet.counts.values()) >= (result.total or 0) > max(facet.counts.values())
            and facet.parameter not in query.bound
        ]
        best = min(covering, key=cost, default=None)
        return [{best.parameter: value} for value in best.counts] if best else []

    parts = harvest.ledger.decide(f"facet {result.key}", choose)
    whole = bool(parts)
    for part in parts:
        whole &= yield from drain(harvest, query.binding(part), (), depth + 1)
    return whole and not _lost_records(harvest, result, "facet")


def _split_on_terms(
    harvest: Harvest, query: Query, result: Result, depth: int
) -> Plan[bool | None]:
    """The records with some terms and those without are all of them. None if nothing splits."""
    view = Query(harvest.view.bound)
    yield from learn_exclusion(harvest, view)
    if harvest.syntax.without is None or depth >= _MOST_DEPTH:
        return None
    yield from learn_conjunction(harvest, view)
    if harvest.syntax.both is None:
        return None
    for attempt in range(4):
        terms = harvest.ledger.decide(
            f"split {result.key} {attempt}", partial(_dividing_terms, harvest, query, result)
        )
        holding, lacking = query.requiring(*terms), query.excluding(*terms)
        if not terms or not (harvest.fits(holding) and harvest.fits(lacking)):
            break
        if not (yield from _divides(harvest, holding, lacking)):
            harvest.undividing.update(terms)
            continue
        whole = yield from drain(harvest, holding, (), depth + 1)
        whole &= yield from drain(harvest, lacking, (), depth + 1)
        return whole and not _lost_records(harvest, result, "terms")
    return None


def _divides(harvest: Harvest, holding: Query, lacking: Query) -> Plan[bool]:
    """False for terms that the engine has not indexed, or ignores, or finds in every record."""
    overflows = harvest.limits.overflows
    part = yield from harvest.ask(holding, "harvest", overflows)
    if not overflows(part) or not part.hits:
        return part.hits > 0 or part.state == "refused"
    rest = yield from harvest.ask(lacking, "harvest", overflows)
    return not overflows(rest) or set(part.sample).isdisjoint(rest.sample)


def _dividing_terms(harvest: Harvest, query: Query, result: Result) -> list[str]:
    """Terms that together hold about half of a query's records."""
    assert harvest.box
    vocabulary = harvest.findings.vocabulary(harvest.box)
    shown = harvest.shown_by(result)[:_RECORDS_SAMPLED]
    records = [harvest.findings.terms(r.fields, harvest.box) for r in shown]
    required = (group[0] for group in query.groups if len(group) == 1)
    barred = {*required, *query.excluded, *harvest.undividing}
    if not records:  # a refused query shows none
        return list(islice((term for term in vocabulary.commonest() if term not in barred), 1))
    counts = Counter(chain.from_iterable(records))
    wanted, most = _VISIBLE_HALF * len(records), _MOST_GROUP if harvest.syntax.brackets else 1
    chosen: list[str] = []
    left = records
    # A short page says little of how common a term is, so the records held have a say too.
    candidates = nlargest(_CANDIDATES, counts.keys() - barred, key=lambda t: (counts[t], t))
    for term in sorted(candidates, key=lambda t: -counts[t] - _PRIOR * vocabulary.share(t)):
        lacking = [terms for terms in left if term not in terms]
        held = len(records) - len(lacking)
        if len(lacking) < len(left) and held <= 1.5 * wanted and vocabulary.is_usable(term):
            chosen.append(term)
            left = lacking
            if len(chosen) == most or held >= 0.8 * wanted:
                break
    return chosen


def _see_both_ends(harvest: Harvest, query: Query) -> Plan[bool]:
    """Each sort order shows other records before the cap, and opposite ones may meet."""
    ledger = harvest.ledger
    links = ledger.decide("sort links", lambda: harvest.sort_links)
    orders = [query.binding(bound) for _, bound in harvest.controls.sorts]
    orders += [replace(query, sort_link=label) for label in links]
    result = yield from harvest.ask(query, "harvest")
    found, dry = result.hits, 0
    for order in orders if result.hits else ():
        other = yield from harvest.ask(
            order, "another order", lambda r: r.dry_pages >= _DRY_PAGES_OF_AN_ORDER
        )
        found, dry = found + other.new, 0 if other.new else dry + 1
        held = (
            harvest.ledger.known if not (query.bound or query.groups or query.excluded) else found
        )
        if result.exact and harvest.limits.falls_short(result) and held >= (result.total or 0):
            return True
        if dry == 3:
            break
    return False
