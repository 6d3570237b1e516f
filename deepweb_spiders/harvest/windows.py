"""Forms that insist on both dates of a range, and may allow only so many days between them."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from deepweb_spiders.harvest.axes import Axis, Window
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import split
from deepweb_spiders.harvest.state import Harvest

_CENTURY = 36_500
_SPANS = (_CENTURY, 364, 89, 27, 6)  # days from the first to the last
_LOOK_BACK = 3 * 365  # for a database that is no longer added to
# Where no list of years marks the ends, so long a stretch without records is taken for one.
_QUIET_PAST, _QUIET_FUTURE, _LEAST_QUIET_WINDOWS = 2 * 365, 180, 3


def window_probes(harvest: Harvest) -> Iterator[Query]:
    """Ever shorter ranges up to about today, in each spelling."""
    axis = next((axis for axis in harvest.controls.axes if axis.is_date), None)
    if axis is None:
        return
    # No month is the 28th, so a spelling that swaps day and month cannot pass by chance.
    this_month = harvest.ledger.decide("today", lambda: date.today().replace(day=28).toordinal())
    first, last = axis.offered_days or (axis.first, axis.last)
    recent = min(this_month - 31, last)
    tries = [(recent, span) for span in _SPANS] + [(recent - _LOOK_BACK, s) for s in _SPANS[1::2]]
    for high, span in tries:
        for spelling in axis.date_formats if high > first else ():
            axis.date_format = spelling
            window = Window(axis, max(high - span, first), high, axis.date_format)
            query = Query().binding(axis.between(window.low, window.high))
            harvest.windows[harvest.key(query)] = window
            yield query
    axis.date_format = axis.date_formats[0]


def walk_windows(harvest: Harvest, start: Window) -> Plan[bool]:
    """Read ranges as long as one that gave records, back and then forward from it."""
    axis, span = start.axis, start.high - start.low
    axis.date_format = start.date_format
    first, last = axis.offered_days or (axis.first, axis.last)
    whole = yield from _read(harvest, axis, start.low, start.high)
    # Neighbours share a day, since an engine may leave out either end.
    for step, patience in ((-span, _QUIET_PAST), (span, _QUIET_FUTURE)):
        low, quiet = start.low + step, 0
        most_quiet = 1 if span == _CENTURY else max(patience // span, _LEAST_QUIET_WINDOWS)
        while low < last and low + span > first and (axis.offered_days or quiet < most_quiet):
            ends = max(low, first), min(low + span, last)
            whole &= yield from _read(harvest, axis, *ends)
            result = harvest.ledger.results[harvest.key(Query().binding(axis.between(*ends)))]
            quiet = 0 if result.new or harvest.limits.overflows(result) else quiet + 1
            low += step
    harvest.evidence.exhausted = whole and (bool(axis.offered_days) or span == _CENTURY)
    return whole


def _read(harvest: Harvest, axis: Axis, low: int, high: int) -> Plan[bool]:
    """Halve a range until it fits, and split a single day by the other filters."""
    query, limits = Query().binding(axis.between(low, high)), harvest.limits
    result = yield from harvest.ask(query, "harvest", limits.overflows)
    if not (limits.overflows(result) or (low < high and limits.looks_capped(result))):
        return result.state == "complete"
    if low == high:
        others = [knob for knob in harvest.controls.filters if knob is not axis]
        return (yield from split(harvest, query, result, others))
    middle = (low + high) // 2
    earlier = yield from _read(harvest, axis, low, middle)
    later = yield from _read(harvest, axis, middle + (high - low == 1), high)
    return earlier and later
