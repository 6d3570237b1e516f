"""The whole plan for a source: everything that its defaults show, then what they hide."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from deepweb_spiders.harvest.auditing import audit, look_beyond
from deepweb_spiders.harvest.controls import Choice
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.keywords import harvest_by_terms
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.probing import Contact, find_match_all
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import drain, split
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.surnames import walk_alphabet
from deepweb_spiders.harvest.windows import walk_windows

_SPOT_CHECKS = 5
_MOST_REPEATS = 2
_PAGES_BETWEEN_CHECKS = 20


def harvest_source(harvest: Harvest, contact: Contact, listing: str) -> Plan[bool]:
    """Return whether the database seems to be exhausted."""
    forced = harvest.controls.forced
    names = {name for choice in forced for name in choice.options[0]}
    first = Query({name: value for name, value in contact.query.bound.items() if name in names})
    if listing and (yield from _read_listing(harvest, first, listing)):
        return True
    if window := harvest.windows.get(contact.result.key):
        return (yield from walk_windows(harvest, window))
    match_all = yield from find_match_all(harvest, contact)
    harvest.evidence.counts_everything = not forced
    harvest.needed = {n: v for n, v in contact.query.bound.items() if n not in names}
    done = yield from _harvest_view(harvest, first, match_all, contact)
    # Like Madhavan et al., vary further choices only under settings that gave new records.
    views: deque[tuple[Query, list[Choice]]] = deque([(first, forced)])
    while views:
        view, choices = views.popleft()
        for at, choice in enumerate(choices):
            repeats = 0
            for option in choice.options:
                other = view.binding(option)
                harvest.options.clear()
                hits, new = yield from _sample(harvest, other, match_all)
                further = _as_offered(harvest, other, choices[at + 1 :])
                if new:
                    done &= yield from _harvest_view(harvest, other, match_all, contact)
                if new or not hits:
                    views.append((other, further))
                repeats = 0 if new else repeats + bool(hits)
                if repeats > _MOST_REPEATS:
                    break
    harvest.evidence.exhausted = done and harvest.evidence.all_views_whole
    return done


def _as_offered(harvest: Harvest, view: Query, choices: list[Choice]) -> list[Choice]:
    """The choices with the options that they have in a view whose page has just been read."""
    if not choices:
        return choices
    offered = harvest.ledger.decide(f"options {harvest.key(view)}", lambda: dict(harvest.options))
    return [
        replace(choice, options=tuple({choice.name: value} for value in offered[choice.name]))
        if choice.name in offered
        else choice
        for choice in choices
    ]


def _read_listing(harvest: Harvest, view: Query, listing: str) -> Plan[bool]:
    result = yield from harvest.ask(Query(listing=listing), "browse list")
    tally = yield from audit(harvest, view, "browse list", _SPOT_CHECKS, enough=1)
    harvest.evidence.exhausted = result.state == "complete" and tally.hits > 0 and not tally.new
    return harvest.evidence.exhausted


def _sample(harvest: Harvest, view: Query, match_all: Query | None) -> Plan[tuple[int, int]]:
    """Look for records that only this view shows."""
    hits = new = 0
    if match_all is not None:
        everything = replace(match_all, bound={**harvest.needed, **view.bound})
        result = yield from harvest.peek(everything, "hidden records")
        hits, new = result.hits, result.new + (result.state == "refused")
        new += harvest.ledger.decide(
            f"larger {result.key}", lambda: (result.total or 0) > harvest.ledger.known
        )
        if new or (result.ended and (hits or not harvest.needed)):
            return hits, new
    tally = yield from audit(harvest, view, f"view {harvest.key(view)}", 3, enough=1)
    return hits + tally.hits, tally.new


def _harvest_view(
    harvest: Harvest, view: Query, match_all: Query | None, contact: Contact
) -> Plan[bool]:
    harvest.view = view
    if match_all is not None and (
        yield from _list_all(harvest, replace(match_all, bound=view.bound))
    ):
        return True
    term = next(iter(contact.query.terms), "")
    if (is_whole := (yield from walk_alphabet(harvest, view, contact.result, term))) is not None:
        return is_whole
    harvest.evidence.all_views_whole = False
    boxes = sorted(harvest.controls.boxes, key=lambda box: box is not harvest.box)
    for box in boxes:
        if (yield from harvest_by_terms(harvest, view, box)) and box.general:
            return True
    return bool(boxes)


def _list_all(harvest: Harvest, everything: Query) -> Plan[bool]:
    """Read a query that matches everything, and check that it did."""
    limits, filters = harvest.limits, harvest.controls.filters
    result = yield from harvest.peek(everything, "harvest")
    harvest.evidence.announce(result.total if result.hits else None)
    if harvest.target and result.hits:
        yield from _read_while_estimating(harvest, everything, result)
    if result.hits or result.state == "refused":
        whole = yield from drain(harvest, everything, filters)
    else:
        # No list has shown whether there is a cap, so the parts are trusted less.
        limits.assumes_caps = True
        filters.sort(key=lambda knob: knob.name not in harvest.needed)
        whole = bool(filters) and (yield from split(harvest, everything, result, filters))
        if limits.cap:  # parts that were read before it showed are looked at again
            whole = yield from split(harvest, everything, result, filters)
        limits.assumes_caps = False
    if result.hits and result.ended and not limits.overflows(result):
        # Any new record shows a silent cap; so does a total that the list did not reach.
        name = f"whole {result.key}"
        tally = yield from audit(harvest, everything, name, _SPOT_CHECKS, enough=1)
        if not tally.new and limits.looks_capped(result):
            tally = yield from look_beyond(harvest, everything)
        if whole and not tally.new and not (result.exact and limits.falls_short(result)):
            return True
        if result.state != "complete" or not (tally.new or limits.may_be_capped(result)):
            return False
        limits.cap = result.hits if result.hits >= limits.largest else limits.cap
        whole = yield from split(harvest, everything, result, filters)
    tally = yield from audit(harvest, everything, f"parts {result.key}", _SPOT_CHECKS, enough=1)
    return whole and not tally.new


def _read_while_estimating(harvest: Harvest, everything: Query, result: Result) -> Plan[None]:
    """Random queries prove the list's total, or else take its place, so that a target can be met.

    A list without a bookmark would begin again after each of them, so it gets only the first few.
    """
    limits = harvest.limits
    while not result.ended and not limits.overflows(result):
        yield from audit(harvest, everything, f"size {result.key} {result.pages}", _SPOT_CHECKS)
        if not result.bookmark or (result.total and limits.totals_proved):
            return
        pause = result.pages * 1.25 + _PAGES_BETWEEN_CHECKS
        yield from harvest.ask(everything, "harvest", lambda r: r.pages >= pause)  # noqa: B023
