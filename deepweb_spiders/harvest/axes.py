"""A range attribute as a line of numbers: amounts, days, or the stops of two selects."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from deepweb_spiders.forms.model import Attribute, Control
from deepweb_spiders.harvest.query import Bound

# Positions are whole numbers, in hundredths for amounts, so that no sum is ever rounded.
HUNDREDTHS = 100
DATE_FORMATS = ("%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%Y/%m/%d", "%Y%m%d")
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1).toordinal(), date(9999, 12, 28).toordinal()
_YEAR = re.compile(r"year\b|jahr|année|año|год|年", re.I)
_FEW_VALUES = re.compile(rf"{_YEAR.pattern}|rating|stars?\b|rooms|beds|doors|评分", re.I)


@dataclass(eq=False)
class Axis:
    label: str
    ends: tuple[dict[str, Control], dict[str, Control]]  # each end's controls, by part
    is_date: bool
    stops: tuple[tuple[str, str], ...] = ()  # for selects: the two ends' values at each position
    date_format: str = DATE_FORMATS[0]
    # What sweeps have learned.
    start: int = 0
    width: int = 1
    step: int = 1  # the least width that is tried
    spaced: bool = False  # values come at multiples of the step, so edges are put between them
    closed: bool = False  # both ends count and no value lies between steps

    @property
    def name(self) -> str:
        return " ".join(self.between(None, None))

    @property
    def coarse(self) -> bool:
        return bool(self.stops or _FEW_VALUES.search(self.label))

    @property
    def last(self) -> int:
        if self.stops:
            return len(self.stops) - 1
        return _LAST_DAY if self.is_date else 10**17

    @property
    def first(self) -> int:
        return 0 if self.stops else _FIRST_DAY if self.is_date else -self.last

    @property
    def date_formats(self) -> tuple[str, ...]:
        """The spellings that its dates may need."""
        box = self.ends[0].get("")
        return DATE_FORMATS if box and box.type != "date" else DATE_FORMATS[:1]

    @property
    def offered_days(self) -> tuple[int, int] | None:
        """The first and last day, where the year is chosen from a list."""
        year = self.ends[0].get("year")
        years = [int(n) for n in _numbered(year) if 1000 <= n < 9999] if year else []
        if not years:
            return None
        return date(years[0], 1, 1).toordinal(), date(years[-1], 12, 31).toordinal()

    def between(self, low: int | None, high: int | None) -> Bound:
        """The values that ask for a range. None leaves that end open."""
        return {
            control.name: self._value(control, part, side, position)
            for side, position in enumerate((low, high))
            for part, control in self.ends[side].items()
        }

    def _value(self, control: Control, part: str, side: int, position: int | None) -> str:
        if position is None:
            return _open_end(control, side)
        if self.stops:
            return self.stops[position][side]
        if not self.is_date:
            return f"{position / HUNDREDTHS:.2f}".rstrip("0").removesuffix(".")
        day = date.fromordinal(position)
        return _date_part(control, part, day) if part else day.strftime(self.date_format)


class Window(NamedTuple):
    """Two dates that a form was asked for, and how they were spelled."""

    axis: Axis
    low: int
    high: int
    date_format: str


def axis_of(attribute: Attribute, controls: Mapping[str, Control]) -> Axis | None:
    """The axis of an attribute, if both of its ends can be set."""
    ends: tuple[dict[str, Control], dict[str, Control]] = ({}, {})
    for name, role in zip(attribute.controls, attribute.parts, strict=False):
        end, _, part = role.partition(" ")
        if end in ("min", "max"):
            ends[end == "max"][part] = controls[name]
    if not all(ends):
        return None
    is_date = attribute.type == "date_range"
    if len(ends[0]) == len(ends[1]) == 1:
        low, high = (next(iter(end.values())) for end in ends)
        if low.options and high.options:
            stops = _shared_stops(low, high)
            return Axis(attribute.label, ends, False, stops) if len(stops) > 1 else None
    if is_date:
        return Axis(attribute.label, ends, True, start=date(1990, 1, 1).toordinal(), width=1460)
    start = 1990 * HUNDREDTHS if _YEAR.search(attribute.label) else 0
    return Axis(attribute.label, ends, False, start=start, width=10 * HUNDREDTHS, step=HUNDREDTHS)


def _numbered(control: Control) -> dict[float, str]:
    """A select's values by the number that each stands for, in rising order."""
    found = (
        (re.search(r"-?\d+(?:\.\d+)?", (o.label or o.value).replace(",", "")), o.value)
        for o in control.options
        if o.value
    )
    numbered = {float(number[0]): value for number, value in found if number}
    if all(value.isdigit() for value in numbered.values()):  # surer than labels like "1M"
        numbered = {float(value): value for value in numbered.values()}
    return dict(sorted(numbered.items()))


def _shared_stops(low: Control, high: Control) -> tuple[tuple[str, str], ...]:
    highs = _numbered(high)
    return tuple((value, highs[at]) for at, value in _numbered(low).items() if at in highs)


def _open_end(control: Control, side: int) -> str:
    if not control.options:
        needs_value = control.required or control.type == "range"
        declared = control.maximum if side else control.minimum
        return (declared or control.value) if needs_value else ""
    values = list(_numbered(control).values()) or [o.value for o in control.options if o.value]
    blank = (option.value for option in control.options if option.value not in values)
    return next(blank, values[-1 if side else 0] if values else "")


def _date_part(control: Control, part: str, day: date) -> str:
    number: int = getattr(day, part)
    if not control.options:
        return str(number)
    offered = _numbered(control)
    if offered:
        return offered[min(offered, key=lambda at: abs(at - number))]
    return control.options[-12:][min(number, len(control.options)) - 1].value  # months by name
