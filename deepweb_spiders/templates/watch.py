"""Noticing that a field has stopped working: in the middle of a crawl, or from its rows."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from deepweb_spiders.templates.model import PageKind
from deepweb_spiders.templates.rows import Described, ruled_value

_FIRST_ALARM = 6  # pages in a row
_USUAL_YIELD = 0.8
_MOST_REMEMBERED = 1000
_OVERLAP = 32  # answers come out of order, so old and new pages mix for a while
_OWN_TO_A_PAGE = ("url", "title", "name")


@dataclass
class _Run:
    """How often a field has met some test, and for how many pages in a row it has not."""

    pages: int = 0
    good: int = 0
    failing: int = 0
    alarm_at: int = _FIRST_ALARM

    def add(self, is_good: bool) -> bool:
        """Count a page, and say whether it raises the alarm."""
        if is_good:
            self.pages += self.failing + 1
            self.good, self.failing = self.good + 1, 0
            return False
        self.failing += 1
        if alarmed := self.is_broken and self.failing == self.alarm_at:
            self.alarm_at *= 4
        return alarmed

    @property
    def is_broken(self) -> bool:
        return self.failing > 0 and self.good >= max(_FIRST_ALARM, _USUAL_YIELD * self.pages)


class _FieldWatch:
    def __init__(self) -> None:
        self._found = _Run()
        # A rule that has slipped onto a fixed part of the page still finds, but repeats itself.
        self._varied = _Run()
        self._last: int | None = None
        self._recent: deque[tuple[str, int | None]] = deque(maxlen=_MOST_REMEMBERED)

    def add(self, url: str, value: Any) -> bool:
        mark = None if value is None else hash(repr(value))
        self._recent.append((url, mark))
        alarmed = self._found.add(mark is not None)
        if mark is not None:
            alarmed |= self._varied.add(mark != self._last)
            self._last = mark
        return alarmed

    def suspects(self) -> Iterator[str]:
        for run, bad in ((self._found, None), (self._varied, self._last)):
            if run.is_broken:
                latest = islice(reversed(self._recent), run.failing + _OVERLAP)
                yield from (url for url, mark in latest if mark == bad)


class YieldWatch:
    def __init__(self) -> None:
        self._fields: dict[tuple[str, str], _FieldWatch] = defaultdict(_FieldWatch)

    def is_alarmed_by(self, described: Described) -> bool:
        """Whether a field that used to work has now failed, or repeated itself, many times."""
        if (kind := described.kind) is None:
            return False
        alarmed = False
        for name in kind.fields:
            sound = described.by_rule(name) and name not in described.contradicted
            value = described.extraction.values[name] if sound else None
            alarmed |= self._fields[kind.url, name].add(described.url, value)
        return alarmed

    def suspects(self) -> list[str]:
        """The pages on which some field that used to work has been failing."""
        return list(dict.fromkeys(url for each in self._fields.values() for url in each.suspects()))


def doubts(kind: PageKind, rows: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """What looks wrong in the rows of a kind, with no earlier values to compare them with."""
    values = {name: [ruled_value(row, name) for row in rows] for name in kind.fields}
    if rows and (never := [name for name in values if values[name].count(None) == len(rows)]):
        yield f"no rule found {', '.join(never)} on any of {len(rows)} pages"
    for name in _OWN_TO_A_PAGE:
        found = [value for value in values.get(name, ()) if value is not None]
        if len(found) >= _FIRST_ALARM and found.count(found[0]) == len(found):
            yield f"{name} is {found[0]!r:.60} on all of {len(found)} pages; check its rules"
