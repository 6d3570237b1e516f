"""Options that stand for ranges, and the fewest of them that cover a request."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple, TypeAlias

from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.page.values import parse_number

End: TypeAlias = Literal["low", "high"] | None

_NUMBER = re.compile(r"(\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3}\b)*)(\s?[kKmM]\b|[千万萬亿億])?")
_DECIMAL_COMMA = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d\d?")
_DECADE = re.compile(r"\d{3}0\s?(?:['’]?s\b|er\b|年代)")
_BELOW = Lexicon("under below less before unter moins menos меньше 未満 低于 小于")
_AT_MOST = Lexicon(
    "max* up_to until earlier older fewer bis jusqu* hasta até до 以下 以内 以前 最高"
)
_AT_LEAST = Lexicon("""
    over above more greater after since from min* least up later newer plus über ab mehr más desde
    mais от более 以上 以后 起 最低 高于 大于
""")
_STEP = 1  # bands such as 10-19 and 20-29 leave nothing out


class Band(NamedTuple):
    low: float
    high: float
    lacks_high: bool = False  # "under 10"; of other edges, a label does not say whose they are


def end_named(text: str) -> End:
    """The end of a range that a caption or an option sets, if it sets only one."""
    is_high = "<" in text or "≤" in text or _BELOW.found_in(text) or _AT_MOST.found_in(text)
    is_low = bool(re.search("[>≥+]", text)) or _AT_LEAST.found_in(text)
    if is_high and is_low:  # "up to", or a caption for both ends
        return "high" if "up to" in text.lower() else None
    return "high" if is_high else "low" if is_low else None


def read_band(label: str, end: End = None) -> Band | None:
    """`end` is what a bare number sets, as in a list captioned "Highest price"."""
    label = re.sub(r"\s\(\d[\d,]*\)$", "", label)  # a count of records
    numbers = _numbers(label)
    if len(numbers) == 2:
        return Band(numbers[0], numbers[1]) if numbers[0] <= numbers[1] else None
    if len(numbers) != 1:
        return None
    first = numbers[0]
    last = first + 9 if _DECADE.search(label) else first
    side = end_named(label) or end
    if side == "high":
        is_strict = _BELOW.found_in(label) and not re.search(r"\b(?:or|and)\b|&", label)
        return Band(-inf, first if is_strict else last, is_strict)
    return Band(first, inf if side == "low" else last)


def cover(
    bands: Sequence[Band], low: float, high: float, may_hold: Callable[[float], bool]
) -> list[int] | None:
    """The places of the fewest bands that hold all of a range. None if they leave some of it out.

    A band that only touches the range is added when the source `may_hold` the amount at that edge.
    """
    if all(band.low == band.high for band in bands):
        return _listed(bands, low, high)
    if min(band.low for band in bands) <= _STEP:  # a scale that starts at 0 or 1 has nothing below
        low = max(low, min(*(band.low for band in bands), high))
    chosen: list[int] = []
    reach = low
    while not chosen or reach < high:
        step = _next_band(bands, reach, high, is_first=not chosen)
        if step is None:
            return chosen if chosen and _ends_in_gap(bands, reach, high) else None
        chosen.append(step)
        reach = bands[step].high
    if bands[chosen[0]].low > low:  # 19.99 is more likely in 10-19 than in 20-29
        before = (at for at, band in enumerate(bands) if band.high < low)
        chosen.append(max(before, key=lambda at: (bands[at].high, bands[at].low)))
    for edge in dict.fromkeys((low, high)):
        if not any(bands[at].low < edge < bands[at].high for at in chosen) and may_hold(edge):
            chosen += _touching(bands, chosen, edge)
    return sorted(chosen)


def _numbers(label: str) -> list[float]:
    def value(figure: str, scale: str = "") -> float:
        decimal = "," if _DECIMAL_COMMA.fullmatch(figure) else "."
        return parse_number(figure + scale, decimal) or 0

    found = _NUMBER.findall(label)
    if len(found) == 2 and not found[0][1] and value(found[0][0]) < value(found[1][0]):
        found[0] = (found[0][0], found[1][1])  # "10-20k"
    return [value(*number) for number in found]


def _listed(bands: Sequence[Band], low: float, high: float) -> list[int] | None:
    """Single values, such as years. With wide steps they are limits of a kind that is not said."""
    steps = sorted(after - before for before, after in pairwise(sorted(band.low for band in bands)))
    if steps and steps[len(steps) // 2] > _STEP:
        return None
    return [at for at, band in enumerate(bands) if low <= band.low <= high] or None


def _next_band(bands: Sequence[Band], reach: float, high: float, is_first: bool) -> int | None:
    """The band that goes on from here and reaches farthest, and among equals the narrowest."""
    onward = [
        (at, band)
        for at, band in enumerate(bands)
        if band.high > reach or (is_first and band.high == reach)
    ]
    meeting = [(at, band) for at, band in onward if band.low <= reach]
    if not meeting and (not is_first or any(reach - _STEP <= b.high < reach for b in bands)):
        meeting = [(at, band) for at, band in onward if band.low <= min(reach + _STEP, high)]
    best = max(meeting, key=lambda m: (min(m[1].high, high), m[1].low, -m[1].high), default=None)
    return None if best is None else best[0]


def _ends_in_gap(bands: Sequence[Band], reach: float, high: float) -> bool:
    return any(high < band.low <= reach + _STEP for band in bands)


def _touching(bands: Sequence[Band], chosen: list[int], edge: float) -> list[int]:
    """The nearest band on each side of an edge that no chosen band is on."""
    added = []
    below = [at for at, b in enumerate(bands) if b.low < b.high == edge and not b.lacks_high]
    above = [at for at, b in enumerate(bands) if edge == b.low < b.high]
    for side in (below, above):
        if side and not set(side) & set(chosen):
            added.append(min(side, key=lambda at: (bands[at].high, -bands[at].low)))
    return added
