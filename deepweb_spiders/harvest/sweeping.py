"""Walk along a range in parts that each fill most of the cap."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from math import gcd

from deepweb_spiders.harvest.axes import HUNDREDTHS, Axis
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.records.model import Record

SplitOtherwise = Callable[[Query, Result], Plan[bool]]

_FILL = 0.8
_MOST_FAILURES = 4
_AMOUNTS_FOR_SPACING = 6
_FAR_FUTURE = date(2099, 12, 28).toordinal()


def axis_works(harvest: Harvest, query: Query, axis: Axis, whole: Result) -> Plan[bool]:
    """Whether a range leaves out what lies beyond it. For typed dates, find their spelling."""
    if not axis.is_date:
        far = axis.last if axis.stops else 10**9 * HUNDREDTHS
        beyond = yield from harvest.peek(query.binding(axis.between(far, None)), "range probe")
        return not whole.hits or beyond.sample != whole.sample[: len(beyond.sample) or None]
    for spelling in axis.date_formats:
        axis.date_format = spelling
        after = yield from harvest.peek(
            query.binding(axis.between(_FAR_FUTURE, None)), "range probe"
        )
        if after.state == "complete" and after.hits < max(whole.hits, 1):
            before = query.binding(axis.between(None, _FAR_FUTURE))
            result = yield from harvest.peek(before, "range probe")
            if result.hits or result.state == "refused":
                return True
    return False


def sweep(
    harvest: Harvest, query: Query, axis: Axis, whole: Result, otherwise: SplitOtherwise
) -> Plan[bool]:
    return _Sweep(harvest, query, axis, otherwise).run(whole)


class _Sweep:
    """Neighbouring parts share their edge, since an engine may leave out either end."""

    def __init__(self, harvest: Harvest, query: Query, axis: Axis, otherwise: SplitOtherwise):
        self.harvest, self.query, self.axis, self.otherwise = harvest, query, axis, otherwise
        self.limits = harvest.limits
        self.width = axis.width
        self.shown: list[Record] = []  # some records from anywhere along the range
        self.wall: int | None = None  # up to here there are too many, counting from the last hit

    def run(self, whole: Result) -> Plan[bool]:
        axis, limits = self.axis, self.limits
        self.shown = self.harvest.shown_by(whole)
        low, complete = yield from self._below_start()
        left = whole.total if whole.hits and not limits.totals_disproved else None
        failures, thin, first_hit = 0, 0, True
        while failures < _MOST_FAILURES:
            high = low + self.width - (axis.step if axis.closed else 0)
            if self.wall is not None and self.wall - low > 2 * axis.step:
                high = min(high, low + self._rounded((self.wall - low) / 2))
            if axis.spaced:
                half = axis.step // (2 * HUNDREDTHS) * HUNDREDTHS
                high += (half - high) % axis.step
            at_end = high > axis.last or (high == axis.last and not axis.stops)
            # Asking for the rest is worth a request at the 2nd, 4th, 8th... thin part in a row.
            seems_over = self.wall is None and _is_doubling(thin)
            if at_end or seems_over or (left is not None and left <= limits.capacity):
                rest = yield from self._ask(low, None)
                if not limits.overflows(rest):
                    return complete and rest.state == "complete"
                if low >= axis.last:
                    return (yield from self._narrowest(low, None, rest)) and complete
                left, high = rest.total if left is not None else None, min(high, axis.last)
            part = yield from self._ask(low, high)
            self._learn_spacing(part, low, high)
            span = high - low + (axis.step if axis.closed else 0)
            failures = failures + 1 if part.state == "failed" else 0
            if limits.overflows(part) and span > axis.step:
                self._narrow(span, part)
                self.wall, thin = high, 0
                continue
            if limits.overflows(part):
                was_closed, step = axis.closed, axis.step
                complete &= yield from self._narrowest(low, high, part)
                if axis.step < step:
                    self.width = self._rounded(span / 4)
                    continue
                high -= step if axis.closed and not was_closed else 0
                self.width, self.wall, thin = step, None, 0
            else:
                complete &= part.state == "complete"
                thin = thin + 1 if part.hits < limits.capacity / 4 else 0
                self._widen(span, part)
            if part.hits and first_hit:  # where the next sweep of this axis begins
                axis.start, axis.width, first_hit = low, max(span, axis.step), False
            if left is not None:
                left -= max(part.hits, part.total or 0)
            low = high + (axis.step if axis.closed else 0)
            if low > axis.last:
                return complete
        return False

    def _below_start(self) -> Plan[tuple[int, bool]]:
        """Read what lies below the start, moving it down until that fits."""
        axis = self.axis
        start, distance = axis.start, max(self.width, axis.step)
        while True:
            below = yield from self._ask(None, start)
            if not self.limits.overflows(below):
                return start, below.state != "failed" or not start
            if start == axis.first:
                return start, (yield from self.otherwise(self._part(None, start), below))
            start, distance = max(start - distance, axis.first), distance * 8

    def _narrowest(self, low: int, high: int | None, part: Result) -> Plan[bool]:
        """One step overflows: its two ends may hold it all, or finer steps, or another filter."""
        axis, ledger = self.axis, self.harvest.ledger
        if axis.closed or axis.spaced or high is None or f"ends {axis.name}" in self.harvest.proved:
            return (yield from self.otherwise(self._part(low, high), part))
        ends = [(yield from self._ask(low, low)), (yield from self._ask(high, high))]
        crowded = [end for end in ends if self.limits.overflows(end)]
        axis.closed = ledger.decide(
            f"closed {part.key}",
            lambda: (
                sum(ledger.seen_after(part, i) for i in part.sample) == len(part.sample) > 0
                or bool(crowded and not axis.stops and axis.coarse)
            ),
        )
        if axis.closed:
            return ends[0] not in crowded or (
                yield from self.otherwise(self._part(low, low), ends[0])
            )
        if axis.step == HUNDREDTHS and not (axis.is_date or axis.stops):
            axis.step = 1
            return True
        self.harvest.proved.add(f"ends {axis.name}")
        return (yield from self.otherwise(self._part(low, high), part))

    def _learn_spacing(self, part: Result, low: int, high: int) -> None:
        """Prices are often all multiples of 50 or 100, as the column of this range will show."""
        harvest, axis = self.harvest, self.axis
        probe = f"spacing {axis.name}"
        if axis.is_date or axis.stops or part.hits < 5 or probe in harvest.proved:
            return
        harvest.proved.add(probe)
        spacing = harvest.ledger.decide(
            probe, lambda: _spacing(self.shown, harvest.shown_by(part), low, high)
        )
        if spacing >= 2 * HUNDREDTHS and spacing % HUNDREDTHS == 0:
            axis.step, axis.spaced, axis.closed = spacing, True, False

    def _narrow(self, span: int, part: Result) -> None:
        counted = part.total and part.total > part.hits and not self.limits.totals_disproved
        factor = _FILL * self.limits.capacity / (part.total or 1) if counted else 0.6
        self.width = self._rounded(span * min(factor, 0.8))

    def _widen(self, span: int, part: Result) -> None:
        if part.hits:
            self.wall = None
        factor = _FILL * self.limits.capacity / part.hits if part.hits else 8
        # Near the target the count is mostly chance, so follow it only halfway.
        self.width = self._rounded(span * (factor**0.5 if factor < 1.5 else min(factor, 8) * 0.9))

    def _rounded(self, width: float) -> int:
        return max(int(width / self.axis.step + 0.3), 1) * self.axis.step

    def _part(self, low: int | None, high: int | None) -> Query:
        return self.query.binding(self.axis.between(low, high))

    def _ask(self, low: int | None, high: int | None) -> Plan[Result]:
        return self.harvest.ask(self._part(low, high), "harvest", self.limits.overflows)


def _spacing(anywhere: list[Record], within: list[Record], low: int, high: int) -> int:
    for column in within[0].values if within else ():
        amounts = _amounts(within, column)
        if amounts and low <= min(amounts) and max(amounts) <= high:
            amounts |= _amounts(anywhere, column)
            return gcd(*amounts) if len(amounts) >= _AMOUNTS_FOR_SPACING else 0
    return 0


def _amounts(records: list[Record], column: str) -> set[int]:
    typed = (record.values.get(column) for record in records)
    numbers = (value["amount"] if isinstance(value, dict) else value for value in typed)
    return {round(number * HUNDREDTHS) for number in numbers if isinstance(number, int | float)}


def _is_doubling(count: int) -> bool:
    return count > 1 and count & (count - 1) == 0
