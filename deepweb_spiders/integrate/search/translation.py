"""A request in the terms of one form: the fewest submissions that together cover it."""

from __future__ import annotations

from calendar import monthrange
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import product
from math import ceil, floor, isfinite, prod
from typing import NamedTuple

from deepweb_spiders.forms.model import Attribute, Control, Interface
from deepweb_spiders.harvest.axes import HUNDREDTHS, Axis
from deepweb_spiders.harvest.controls import Box, Choice, Controls
from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.integrate.schema.model import KEYWORDS, Field
from deepweb_spiders.integrate.search.bands import cover, end_named, read_band
from deepweb_spiders.integrate.search.wishes import YEAR, Wish

MOST_SUBMISSIONS = 60


class Span(NamedTuple):
    """Positions on an axis. None leaves that end open."""

    axis: Axis
    low: int | None
    high: int | None


@dataclass
class Submission:
    bound: Bound = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)  # words, by box
    spans: list[Span] = field(default_factory=list)  # ranges to type, which can be cut smaller
    vouched: list[Wish] = field(default_factory=list)  # what the site applies exactly

    def joining(self, other: Submission) -> Submission:
        typed = {
            box: f"{self.typed.get(box, '')} {other.typed.get(box, '')}".strip()
            for box in {**self.typed, **other.typed}
        }
        spans, vouched = self.spans + other.spans, self.vouched + other.vouched
        return Submission({**self.bound, **other.bound}, typed, spans, vouched)


class Translator:
    def __init__(
        self,
        source: str,
        interface: Interface,
        controls: Controls,
        keywords: Field,
        may_hold: Callable[[Wish, float], bool] = lambda wish, amount: True,
    ) -> None:
        self._source, self._controls, self._may_hold = source, controls, may_hold
        self._attributes = interface.attributes
        self._general = self._boxes(keywords.at(source).controls)[:1]
        self._labels = {
            (control.name, option.value): option.label or option.value
            for control in interface.form.controls
            for option in control.options
        }

    def translate(self, wishes: Sequence[Wish]) -> list[Submission]:
        """Empty when the form can ask none of it. The answers may hold more than was wished."""
        factors: list[list[Submission]] = []
        for ways in sorted(filter(None, map(self._ways, wishes)), key=len):
            is_free = not any(ways[0].bound.keys() & factor[0].bound.keys() for factor in factors)
            if is_free and len(ways) * prod(map(len, factors)) <= MOST_SUBMISSIONS:
                factors.append(ways)
        submissions = [Submission()] if factors else []
        for ways in factors:
            submissions = [one.joining(other) for one, other in product(submissions, ways)]
        return submissions

    def _ways(self, wish: Wish) -> list[Submission]:
        """The submissions that together cover one wish."""
        if wish.is_negated or wish.is_part:
            return []
        names = wish.field.at(self._source).controls
        choices = [c for c in self._controls.choices if c.options[0].keys() <= set(names)]
        if wish.field.type == "boolean":
            ticked = {name: [value] for name, value in self._labels if name in names}
            return [Submission(ticked, vouched=[wish])] if ticked else []
        if not wish.is_range:
            return self._chosen(wish, choices) or self._typed(wish, self._boxes(names))
        axes = [axis for axis in self._controls.axes if set(axis.name.split()) <= set(names)]
        ways = [[_on_axis(wish, axis)] for axis in axes]
        ways += [self._banded(wish, choice) for choice in choices]
        ways.append(self._in_lone_boxes(wish, names))
        return min((way for way in ways if way and _asks(way[0])), key=len, default=[])

    def _boxes(self, names: Sequence[str]) -> list[Box]:
        return [box for box in self._controls.boxes if box.name in names]

    def _label(self, option: Bound) -> str:
        chosen = ((name, v if isinstance(v, str) else v[0]) for name, v in option.items() if v)
        return next((self._labels.get(pair, "") for pair in chosen), "")

    def _chosen(self, wish: Wish, choices: Sequence[Choice]) -> list[Submission]:
        for choice in choices:
            options = [option for option in choice.options if wish.takes_text(self._label(option))]
            if options:
                return [Submission(option, vouched=[wish]) for option in options]
        return []

    def _typed(self, wish: Wish, own: Sequence[Box]) -> list[Submission]:
        # With several boxes, as for a given and a family name, it is unclear which word goes where.
        has_own = len(own) == 1 or (bool(own) and wish.field.name == KEYWORDS)
        if not (boxes := own if has_own else self._general):
            return []
        box = boxes[0]
        fitted = [_fitted(text, box.max_length) for text in wish.texts]
        vouched = [wish] if has_own and fitted == list(wish.texts) else []
        ways = [Submission(typed={box.name: text}, vouched=vouched) for text in fitted]
        return ways if all(fitted) else []

    def _banded(self, wish: Wish, choice: Choice) -> list[Submission]:
        end = end_named(choice.label)
        read = ((option, read_band(self._label(option), end)) for option in choice.options)
        offered = [(option, band) for option, band in read if band]
        if 2 * len(offered) <= len(choice.options):
            return []
        bands = [band for _, band in offered]
        is_dated = wish.field.type == "date"
        if is_dated and not all(max(band.low, band.high) >= 1000 for band in bands):
            return []  # months, days, or "the last 7 days"
        scale = YEAR if is_dated else 1
        places = cover(bands, *_numbers(wish), lambda at: is_dated or self._may_hold(wish, at))
        ways = []
        for option, band in (offered[at] for at in places or ()):
            is_inside = (
                wish.low <= band.low * scale
                and (band.high + is_dated) * scale - is_dated <= wish.high
            )
            ways.append(Submission(option, vouched=[wish] if is_inside else []))
        return ways

    def _in_lone_boxes(self, wish: Wish, names: Sequence[str]) -> list[Submission]:
        """Boxes for one end of a range, or for one value."""
        if wish.field.type == "date":
            return []
        bound, is_exact = {}, {"low": not isfinite(wish.low), "high": not isfinite(wish.high)}
        for attribute, box in self._lone_boxes(names):
            end = end_named(f"{attribute.label} {box.name}")
            amount = wish.high if end == "high" else wish.low
            if end and isfinite(amount):
                whole = ceil(amount) if end == "high" else floor(amount)
                bound[box.name], is_exact[end] = str(whole), whole == amount
            elif wish.low == wish.high:
                return [Submission({box.name: f"{amount:.15g}"}, vouched=[wish])]
        return [Submission(bound, vouched=[wish] if all(is_exact.values()) else [])]

    def _lone_boxes(self, names: Sequence[str]) -> Iterator[tuple[Attribute, Box]]:
        for box in self._boxes(names):
            yield from ((a, box) for a in self._attributes if a.controls == (box.name,))


def _asks(submission: Submission) -> bool:
    return bool(submission.bound or submission.spans)


def _fitted(text: str, room: int | None) -> str:
    """As many whole words as a box takes."""
    return text if not room or len(text) <= room else text[: room + 1].rpartition(" ")[0]


def _numbers(wish: Wish) -> tuple[float, float]:
    """The range for controls that take numbers, which for dates are years."""
    if wish.field.type != "date":
        return wish.low, wish.high
    low, high = (end // YEAR if isfinite(end) else end for end in (wish.low, wish.high))
    return low, high


def _on_axis(wish: Wish, axis: Axis) -> Submission:
    low, high = _numbers(wish)
    if axis.stops:
        (lows,), (highs,) = (end.values() for end in axis.ends)
        below = [(amount, value) for amount, value in _stops(lows) if amount <= low]
        above = [(amount, value) for amount, value in _stops(highs) if amount >= high]
        bound = {lows.name: max(below)[1]} if below else {}
        bound |= {highs.name: min(above)[1]} if above else {}
        asked = max(below)[0] if below else -float("inf"), min(above)[0] if above else float("inf")
        return Submission(bound, vouched=[wish] if asked == (wish.low, wish.high) else [])
    if axis.is_date:
        scale = 1 if wish.field.type == "date" else YEAR
        first = _day(wish.low * scale, is_last=False)
        last = _day(wish.high * scale + scale - 1, is_last=True)
        is_exact = all(float(end).is_integer() for end in (wish.low, wish.high) if isfinite(end))
    else:
        # Whole numbers, since many boxes take no others.
        first = floor(low) * HUNDREDTHS if isfinite(low) else None
        last = ceil(high) * HUNDREDTHS if isfinite(high) else None
        ends = ((first, wish.low), (last, wish.high))
        is_exact = all(at is None or at == end * HUNDREDTHS for at, end in ends)
    return Submission(spans=[Span(axis, first, last)], vouched=[wish] if is_exact else [])


def _stops(control: Control) -> Iterator[tuple[float, str]]:
    for option in control.options:
        band = read_band(option.label or option.value)
        # "500+" at the top of a list is its open end.
        if option.value and band and band.low == band.high:
            yield band.low, option.value


def _day(amount: float, is_last: bool) -> int | None:
    if not isfinite(amount):
        return None
    year, rest = divmod(ceil(amount) if is_last else floor(amount), YEAR)
    year, month = min(max(year, 1000), 9998), min(max(rest // 100, 1), 12)
    days = monthrange(year, month)[1]
    return date(year, month, min(max(rest % 100, 1), days)).toordinal()
