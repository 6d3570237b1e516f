"""Data regions: every way in which a page's elements could form a list of records."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple, TypeVar

from deepweb_spiders.page.text import INLINE_TAGS
from deepweb_spiders.records.markup import SEPARATORS
from deepweb_spiders.records.outline import (
    ASIDE,
    DATA_CELL,
    HEADER_CELL,
    ITEM,
    LINK,
    RESULTS,
    Block,
    Outline,
)
from deepweb_spiders.records.runs import (
    BLANK_LINE,
    PARENT_START,
    WITH_LINK,
    Cut,
    Span,
    learn_cut,
    run_kind,
    runs,
    span_of,
    told_by_links,
)

_MOST_GROUPS = 16
_MOST_CUT_PARENTS = 5
_MOST_MARKERS = 4
_MOST_LONE_RECORDS = 14
_LONE_TAGS = frozenset({"li", "tr", "div", "article", "dl", "section", "table", "p", "a"})
_DIGIT = re.compile(r"\d")

T = TypeVar("T")


class Member(NamedTuple):
    """A would-be record: its first block, its pieces of text, and its children if it is a run."""

    block: Block
    parent: Block
    first: int
    last: int
    shape: int
    run: tuple[int, int] | None = None

    def span(self) -> Span:
        if self.run is None:
            return Span((self.block.element,))
        start, end = self.run
        children = [child.element for child in self.parent.children[max(start, 0) : end]]
        return span_of(self.parent.element, children, min(start, 0), len(children))


@dataclass(slots=True)
class Region:
    members: list[Member]
    cut: Cut | None = None
    kept: float = 1.0  # the share of its group that was alike enough to stay
    size: int = 0  # in characters


def find_regions(
    outline: Outline, wants_lone: Callable[[], bool] = lambda: True
) -> Iterator[Region]:
    """The lists, longest in text first, and then the lone records if they are still wanted."""
    before = outline.before
    lists: dict[tuple[tuple[int, int], ...], Region] = {}
    for region in (*_sibling_regions(outline), *_run_regions(outline)):
        lists.setdefault(tuple([(m.first, m.last) for m in region.members]), region)
    for extent, region in lists.items():
        region.size = sum([before[last] - before[first] for first, last in extent])
    yield from sorted(lists.values(), key=lambda region: -region.size)
    for region in _lone_regions(outline) if wants_lone() else ():
        ((_, _, first, last, _, _),) = region.members
        if lists.setdefault(((first, last),), region) is region:
            region.size = before[last] - before[first]
            yield region


def sample(items: Sequence[T], size: int) -> Sequence[T]:
    """At most `size` items, evenly spread."""
    if len(items) <= size:
        return items
    return [items[i * (len(items) - 1) // (size - 1)] for i in range(size)]


def common_shape(members: Sequence[Member]) -> int:
    """The bits that most members have."""
    shapes = [member.shape for member in sample(members, 9)]
    at_least = [-1] + [0] * (len(shapes) // 2 + 1)
    for shape in shapes:
        for count in range(len(at_least) - 1, 0, -1):
            at_least[count] |= at_least[count - 1] & shape
    return at_least[-1]


def _sibling_groups(parents: list[Block]) -> Iterator[list[tuple[Block, Block]]]:
    """Children of one kind or tag: of one parent, and of all these parents on one path."""
    cousins: defaultdict[str, list[tuple[Block, Block]]] = defaultdict(list)
    repeating = set()
    for parent in parents:
        own: defaultdict[str, list[tuple[Block, Block]]] = defaultdict(list)
        for child in parent.children:
            if child.last > child.first:
                own[child.tag].append((child, parent))
                if child.kind != child.tag:
                    own[child.kind].append((child, parent))
        for name, group in own.items():
            cousins[name] += group
            if len(group) > 1:
                repeating.add(name)
                if "." not in name or len(group) < len(own[group[0][0].tag]):
                    yield group
    for name, group in cousins.items():
        if name in repeating and group[0][1] is not group[-1][1]:
            yield group


def _sibling_regions(outline: Outline) -> Iterator[Region]:
    before = outline.before
    branching = {p.path for p in outline.parents if len(p.children) > 1 and p.last - p.first > 1}
    groups = [
        group
        for path, parents in outline.on_path.items()
        if path in branching
        for group in _sibling_groups(parents)
    ]

    def promise(group: list[tuple[Block, Block]]) -> float:
        # The longest member is left out: two halves of a page are no list.
        sizes = [before[block.last] - before[block.first] for block, _ in group]
        rich = sum(block.last - block.first > 1 for block, _ in group) / len(group)
        zone = group[0][0].zone
        weight = (0.25 if zone & ASIDE else 1) * (3 if zone & RESULTS else 1)
        return (sum(sizes) - max(sizes)) * (0.3 + rich) * weight

    for group in nlargest(_MOST_GROUPS, groups, key=promise):
        members = [Member(b, parent, b.first, b.last, b.shape) for b, parent in group]
        yield from _with_and_without_strangers(outline, members, None)


def _run_regions(outline: Outline) -> Iterator[Region]:
    """Generalised nodes: runs of siblings that open with, or lie between, one kind of child."""
    before = outline.before
    by_path: defaultdict[int, list[Block]] = defaultdict(list)
    for parent in outline.parents:
        if len(parent.children) > 3 and parent.tag != "tr":
            by_path[parent.path].append(parent)

    def promise(parent: Block) -> float:
        largest = max(before[child.last] - before[child.first] for child in parent.children)
        size = before[parent.last] - before[parent.first] - largest
        return size * (0.25 if parent.zone & ASIDE else 1)

    best = {path: max((promise(p), i) for i, p in enumerate(ps)) for path, ps in by_path.items()}
    for path in nlargest(_MOST_CUT_PARENTS, best, key=best.__getitem__):
        model = by_path[path][best[path][1]]
        sequence = _Sequence.of(model)
        for marker in _markers(sequence):
            cut = learn_cut(marker, sequence.kinds_for(marker), sequence.text_follows)
            if cut.longest < 2 and not any(sequence.text_follows):
                continue
            own = sequence.cut_up(cut)
            yield from _with_and_without_strangers(outline, own, cut)
            if len(by_path[path]) > 1:
                every = [m for parent in by_path[path] for m in _Sequence.of(parent).cut_up(cut)]
                yield from _with_and_without_strangers(outline, every, cut)


class _Sequence(NamedTuple):
    """A parent's children, as the cutting into runs sees them."""

    parent: Block
    kinds: list[str]
    text_follows: list[bool]

    @classmethod
    def of(cls, parent: Block) -> _Sequence:
        children = parent.children
        kinds = [run_kind(child.tag, child.kind, len(child.element)) for child in children]
        text_follows = [a.last < b.first for a, b in pairwise(children)]
        return cls(parent, kinds, [*text_follows, children[-1].last < parent.last])

    def kinds_for(self, marker: str) -> list[str]:
        return told_by_links(marker, self.kinds, (c.shape & LINK for c in self.parent.children))

    def cut_up(self, cut: Cut) -> list[Member]:
        parent = self.parent
        children, members = parent.children, []
        for start, end in runs(cut, self.kinds_for(cut.marker), self.text_follows):
            first = parent.first if start == PARENT_START else children[start].first
            last = children[end].first if end < len(children) else parent.last
            if last > first:
                own, shape = children[max(start, 0) : end], 0
                for child in own:
                    shape |= child.shape if child.tag not in SEPARATORS else 0
                members.append(
                    Member(children[max(start, 0)], parent, first, last, shape, (start, end))
                )
        return members


def _markers(sequence: _Sequence) -> list[str]:
    kinds = sequence.kinds
    counts = Counter(kinds)
    most = max(count for kind, count in counts.items() if kind != "br" or len(counts) == 1)
    children = list(zip(kinds, sequence.parent.children, strict=True))
    telling = {kind for kind, c in children if c.last > c.first or c.tag in SEPARATORS}
    markers = [k for k, count in counts.items() if count >= max(2, most / 8) and k in telling]
    if "dt" in markers:  # a description belongs to the term before it, never the one after
        markers = [marker for marker in markers if marker != "dd"]
    markers = markers[:_MOST_MARKERS]
    # Where all the parts of a record are of one kind, the part with the link opens it.
    linked = [kind for kind, child in children if child.shape & LINK]
    markers += [k + WITH_LINK for k in markers if 1 < linked.count(k) <= 0.6 * counts[k]]
    if counts["br"] > 3 and ("br", "br") in pairwise(kinds):
        markers.append(BLANK_LINE)
    return markers


def _with_and_without_strangers(
    outline: Outline, members: list[Member], cut: Cut | None
) -> Iterator[Region]:
    members = [m for m in members if m.shape & (HEADER_CELL | DATA_CELL) != HEADER_CELL]
    if not members:
        return
    common = common_shape(members)
    if len(members) > 1 and _is_heading_row(outline, members):
        members = members[1:]
    needed = common.bit_count() * 0.6
    alike = [m for m in members if (m.shape & common).bit_count() >= needed]
    linked = [m for m in alike if m.shape & LINK]
    for kept, earlier in ((members, None), (alike, members), (linked, alike)):
        if kept and (earlier is None or len(kept) < len(earlier)):
            yield Region(kept, cut, len(kept) / len(members))


def _is_heading_row(outline: Outline, members: list[Member]) -> bool:
    """A first row without digits above rows that all have some names the columns."""

    def has_digits(member: Member) -> bool:
        return any(map(_DIGIT.search, outline.pieces[member.first : member.last]))

    head, others = members[0], sample(members[1:], 8)
    if head.block.tag != "tr" or has_digits(head):
        return False
    unlinked = not head.shape & LINK and all(member.shape & LINK for member in others)
    return unlinked or (len(others) > 1 and all(map(has_digits, others)))


def _lone_regions(outline: Outline) -> Iterator[Region]:
    """Elements that could be the only hit of a query."""
    before, linked = outline.before, outline.linked_before
    promising = []
    for parent in outline.parents:
        if parent.tag in INLINE_TAGS:
            continue
        kinds = None
        for block in parent.children:
            if not 0 < block.last - block.first < 60 or block.tag not in _LONE_TAGS:
                continue
            is_row = block.tag == "tr" and block.shape & DATA_CELL and not block.shape & HEADER_CELL
            if not (block.shape & LINK or is_row or block.zone & RESULTS):
                continue
            kinds = kinds or Counter([child.kind for child in parent.children])
            if kinds[block.kind] > (2 if block.kind == block.tag else 1):
                continue
            size = before[block.last] - before[block.first]
            plain = size - linked[block.last] + linked[block.first]
            promise = (min(size, 150) + min(plain, 150)) * (0.2 if block.zone & ASIDE else 1)
            promise *= (3 if block.zone & RESULTS else 1) * (2 if block.zone & ITEM else 1)
            promise *= 3 if block.tag in ("li", "tr", "article") else 1
            promising.append((promise, block, parent))
    for _, block, parent in nlargest(_MOST_LONE_RECORDS, promising, key=lambda p: p[0]):
        yield Region([Member(block, parent, block.first, block.last, block.shape)])
