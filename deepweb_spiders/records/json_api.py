"""How to ask a site for JSON as its page does, learned from the page's own calls.

Nothing is guessed: a value is changed only where the page was seen to put or change it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deepweb_spiders.page.urls import absolute
from deepweb_spiders.records.json_calls import Call, Place, leaves, rows_at, value_at

_TOTAL = re.compile(
    r"(?:total|num|nb)(?:count|hits|results?|records?|items|elements|found|entries|rows)?"
    r"|(?:hit|result|record|item|odata)s?(?:count|total)|found|count|recordsfiltered|totalvalue"
)
_HAS_MORE = re.compile(r"(?:has|is)?(?:more|next)(?:page|pages|results|items)?")
_NEXT_LINK = re.compile(r"(?:odata)?next(?:page)?(?:url|link|href|uri)?")


class Exchange(NamedTuple):
    """A call, the JSON that it was answered with, and the list of results within that."""

    call: Call
    answer: Any
    place: Place

    @property
    def rows(self) -> list[Any]:
        return rows_at(self.answer, self.place)

    def notes(self) -> dict[Place, Any]:
        """What the answer says beside its lists."""
        found: dict[Place, Any] = {}
        waiting: list[tuple[Place, Any]] = [((), self.answer)]
        for place, data in waiting:
            if isinstance(data, dict):
                waiting += [((*place, key), inner) for key, inner in data.items()]
            elif not isinstance(data, list):
                found[place] = data
            elif len(place) < len(self.place) and place == self.place[: len(place)]:
                inner_place = self.place[: len(place) + 1]
                waiting.append((inner_place, value_at(self.answer, inner_place)))
        return found

    @property
    def total(self) -> int | None:
        counts = [
            value
            for place, value in self.notes().items()
            if type(value) is int and value >= len(self.rows) and _is_named(place, _TOTAL)
        ]
        return max(counts, default=None)

    @property
    def says_more(self) -> bool | None:
        for place, value in self.notes().items():
            if isinstance(value, bool) and _is_named(place, _HAS_MORE):
                return value
            if value is None and _is_named(place, _NEXT_LINK):
                return False
        return None


class _Slot(NamedTuple):
    place: Place
    before: str
    after: str
    is_number: bool


class _Turn(NamedTuple):
    """How one value of a call changes from a page to the next."""

    place: Place
    source: Place | None  # where the answer holds the new value; -1 is its last row
    second: Any = None  # otherwise a number: the second page's, and what is added for each page
    stride: int = 0


@dataclass
class JsonApi:
    # For each set of controls that were filled in: a call, and where their values go in it.
    _searches: dict[frozenset[str], tuple[Call, dict[str, _Slot]]] = field(default_factory=dict)
    _turns: list[_Turn] = field(default_factory=list)
    _link: Place | None = None  # where the answer holds the next page's address
    _page_size: int = 0

    @property
    def knows_paging(self) -> bool:
        return bool(self._turns or self._link)

    def learn_search(self, typed: Mapping[str, str], call: Call) -> None:
        slots = {name: _slot(text, call) for name, text in typed.items()}
        found = {name: slot for name, slot in slots.items() if slot}
        if len({slot.place for slot in found.values()}) == len(typed):
            self._searches[frozenset(typed)] = call, found

    def search(self, typed: Mapping[str, str]) -> Call | None:
        if frozenset(typed) not in self._searches:
            return None
        call, slots = self._searches[frozenset(typed)]
        changes: dict[Place, Any] = {}
        for name, slot in slots.items():
            if slot.is_number and not typed[name].isdecimal():
                return None
            text = slot.before + typed[name] + slot.after
            changes[slot.place] = int(text) if slot.is_number else text
        return call.with_values(changes)

    def learn_paging(self, first: Exchange, second: Call) -> None:
        """`first` is a search's first page, and `second` what the page sent to get more."""
        self._page_size = len(first.rows)
        notes = first.notes()
        for place, value in notes.items():
            if (
                isinstance(value, str)
                and absolute(first.call.request.url, value) == second.request.url
            ):
                self._link = place
                return
        notes |= dict(leaves(first.rows[-1], (*first.place, -1))) if first.rows else {}
        old = first.call.values()
        changed = {place: new for place, new in second.values().items() if old.get(place) != new}
        turns = (
            _turn(place, old.get(place), new, notes, self._page_size)
            for place, new in changed.items()
        )
        self._turns = [turn for turn in turns if turn]

    def next_call(self, last: Exchange, pages: int) -> Call | None:
        """The call that follows the `pages` pages read so far, unless they were all."""
        seen = (pages - 1) * self._page_size + len(last.rows)
        is_short = len(last.rows) < self._page_size
        if not last.rows or last.says_more is False:
            return None
        if self._link:
            link = value_at(last.answer, self._link)
            url = absolute(last.call.request.url, link) if link and isinstance(link, str) else None
            return Call(last.call.request._replace(url=url)) if url else None
        # A total no greater than one page may be only that page's count.
        has_all = last.total is not None and self._page_size < last.total <= seen
        if not self._turns or (not last.says_more and (is_short or has_all)):
            return None
        changes = {turn.place: _turned(turn, last, pages) for turn in self._turns}
        return (
            None
            if any(v in (None, "") for v in changes.values())
            else last.call.with_values(changes)
        )


def carries(call: Call, texts: Sequence[str]) -> bool:
    """Whether a call holds any of these texts as a word of one of its values."""
    return any(_occurrences(text, call) for text in texts if text)


def _occurrences(text: str, call: Call) -> list[_Slot]:
    word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.I)
    return [
        _Slot(place, str(value)[: found.start()], str(value)[found.end() :], type(value) is int)
        for place, value in call.values().items()
        if type(value) in (str, int)
        for found in word.finditer(str(value))
    ]


def _slot(text: str, call: Call) -> _Slot | None:
    found = _occurrences(text, call)
    # Within a longer value the text may be escaped in ways that one example does not show.
    if len(found) != 1 or re.search(r"[=&{\"]", found[0].before + found[0].after):
        return None
    return found[0]


def _turn(place: Place, old: Any, new: Any, notes: Mapping[Place, Any], rows: int) -> _Turn | None:
    if str(new).isdecimal():
        # A first page often leaves out its number or its offset.
        start = int(old) if str(old).isdecimal() else 0 if int(new) in (1, rows) else 1
        if int(new) - start in (1, rows) and (old is not None or int(new) <= rows + 1):
            return _Turn(place, None, new, int(new) - start)
    sources = [source for source, value in notes.items() if str(value) == str(new)]
    return _Turn(place, sources[0]) if sources else None


def _turned(turn: _Turn, last: Exchange, pages: int) -> Any:
    if turn.source is not None:
        return value_at(last.answer, turn.source)
    return type(turn.second)(int(turn.second) + (pages - 1) * turn.stride)


def _is_named(place: Place, names: re.Pattern[str]) -> bool:
    keys = [re.sub(r"[^a-z]", "", str(key).lower()) for key in place[-2:]]
    return bool(keys) and bool(names.fullmatch(keys[-1]) or names.fullmatch("".join(keys)))
