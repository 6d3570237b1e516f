"""Records that span several siblings: where one ends and the next begins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from deepweb_spiders.page.page import Element
from deepweb_spiders.records.markup import HEADINGS, OPENERS, SEPARATORS, tag_of

BLANK_LINE = "br br"
WITH_LINK = " a"  # ends a marker that stands for only those of its kind that hold a link
PARENT_START = -1  # a run that begins with the parent's own text


class Span(NamedTuple):
    """One record's part of a page: an element, or several with the text that follows each."""

    elements: Sequence[Element]
    lead: str | None = None  # the text before the first element; None for a lone element


class Cut(NamedTuple):
    marker: str  # the kind of child that opens a record or lies between two
    members: frozenset[str] = frozenset()  # the kinds of child that records hold
    longest: int = 0  # in children
    # The kinds that most often stand before and after the marker.
    neighbours: tuple[str, str] = ("", "")

    @property
    def separates(self) -> bool:
        return self.marker == BLANK_LINE or tag_of(self.marker) in SEPARATORS


def run_kind(tag: str, kind: str, cells: int) -> str:
    """The rows of one record often differ only in their number of cells."""
    return f"tr.{cells}" if tag == "tr" else tag if tag in OPENERS or tag == "dd" else kind


def told_by_links(marker: str, kinds: list[str], linked: Iterable[object]) -> list[str]:
    """The kinds as a marker sees them. `linked` is true for each child that holds a link."""
    if not marker.endswith(WITH_LINK):
        return kinds
    pairs = zip(kinds, linked, strict=True)
    return [marker if link and kind + WITH_LINK == marker else kind for kind, link in pairs]


def starts(cut: Cut, kinds: Sequence[str], text_follows: Sequence[bool]) -> list[int]:
    if cut.marker == BLANK_LINE:
        pairs = enumerate(pairwise(kinds))
        found = [i + 1 for i, pair in pairs if pair == ("br", "br") and not text_follows[i]]
    else:
        found = [
            i for i, kind in enumerate(kinds) if kind == cut.marker or _is_variant(cut, kinds, i)
        ]
    return [PARENT_START, *found] if cut.separates else found


def _is_variant(cut: Cut, kinds: Sequence[str], at: int) -> bool:
    """Whether a child of another class, as `closed` or `featured`, stands where a marker would."""
    before, after = cut.neighbours
    return (
        at + 1 < len(kinds)
        and kinds[at + 1] == after != kinds[at]
        and (at == 0 or kinds[at - 1] == before != cut.marker)
        and tag_of(kinds[at]) == tag_of(cut.marker)
    )


def learn_cut(marker: str, kinds: Sequence[str], text_follows: Sequence[bool]) -> Cut:
    """What the runs between markers hold. The last is left out, as nothing shows its end."""
    inner = range(1, len(kinds) - 1)
    around = Counter([(kinds[i - 1], kinds[i + 1]) for i in inner if kinds[i] == marker])
    cut = Cut(marker, neighbours=max(around, key=around.__getitem__, default=("", "")))
    bounds = [(a, b) for a, b in pairwise(starts(cut, kinds, text_follows)) if a >= 0]
    held = Counter(kind for a, b in bounds for kind in set(kinds[a:b]))
    members = (
        kind
        for kind, count in held.items()
        if count * 2 > len(bounds) or tag_of(kind) not in HEADINGS
    )
    longest = max((b - a for a, b in bounds), default=0)
    return Cut(marker, frozenset(members), longest, cut.neighbours)


def runs(cut: Cut, kinds: Sequence[str], text_follows: Sequence[bool]) -> list[tuple[int, int]]:
    """Each record's range of children, without the headings and footers that lie between."""
    found = []
    for start, end in pairwise([*starts(cut, kinds, text_follows), len(kinds)]):
        if start == PARENT_START:
            strangers = [i for i in range(end) if kinds[i] not in cut.members]
            found.append((strangers[-1] + 1 if strangers else start, end))
            continue
        if end == len(kinds):
            end = min(end, start + cut.longest)
            end = next((i for i in range(start + 1, end) if kinds[i] not in cut.members), end)
        while end > start + 1 and kinds[end - 1] not in cut.members:
            end -= 1
        found.append((start, end))
    return [(start, end) for start, end in found if start < end]


def span_of(parent: Element, children: Sequence[Element], start: int, end: int) -> Span:
    if start == PARENT_START:
        return Span(children[:end], parent.text or "")
    return Span(children[start:end], "")
