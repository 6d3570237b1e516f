"""One pass over a page that measures every element, so that any run of them is cheap to judge."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container
from functools import lru_cache
from itertools import accumulate

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import UNSEEN_TAGS, is_hidden
from deepweb_spiders.records.markup import DEEPEST, HEADINGS, kind_of

# Bits of a shape with a fixed meaning. The others stand for the tags and classes of one page.
LINK, IMAGE, HEADING, CONTROL, HEADER_CELL, DATA_CELL, CHROME = (1 << bit for bit in range(7))
# Bits of a zone: what an element and its ancestors call themselves.
ASIDE, MAIN, RESULTS, ITEM, _NAMED_AS_CHROME = (1 << bit for bit in range(5))

_TAG_BITS = {
    **dict.fromkeys(HEADINGS, HEADING),
    **dict.fromkeys(("input", "select", "textarea"), CONTROL),
    **dict.fromkeys(("b", "strong", "em", "mark", "br"), 0),  # these come and go with the query
    "a": LINK,
    "img": IMAGE,
    "th": HEADER_CELL,
    "td": DATA_CELL,
}
_SKIPPED = UNSEEN_TAGS | {"svg", "option", "optgroup"}
_ZONE_WORDS = (
    (
        ASIDE,
        r"nav|menu|foot|aside|side.?bar|facet|filter|refine|related|recommend|popular|suggest"
        r"|crumb|pagina|pager|banner|promo|cookie|modal|dropdown|widget|social|^tabs?$|^ads?$"
        r"|dialog|popup|contentinfo|complementary",
    ),
    (MAIN, r"main|content|article"),
    (RESULTS, r"result|^hits?$|serp|listing|products"),
    (ITEM, r"item|product|card|entry|post|row|record|article|result"),
    (_NAMED_AS_CHROME, r"navbar|sidebar|facet|filter|sort|pagin|pager"),
)
_ZONES = [(bit, re.compile(words)) for bit, words in _ZONE_WORDS]
_NAME_WORD = re.compile(r"side[-_]bar|[a-z]+")
# What belongs to the page as a whole, and so is seldom within a record.
_CHROME_TAGS = frozenset({"nav", "main", "select"})


class Block:
    """An element. Its text is `Outline.pieces[first:last]`; its shape has a bit per kind inside."""

    __slots__ = ("children", "element", "first", "kind", "last", "path", "shape", "tag", "zone")
    children: list[Block]
    element: Element
    first: int
    kind: str
    last: int
    path: int  # equal for elements whose ancestors are of the same kinds
    shape: int
    tag: str
    zone: int


class Outline:
    def __init__(self, page: Page) -> None:
        self.pieces: list[str] = []  # the visible text nodes
        self.parents: list[Block] = []  # blocks with text and children, innermost first
        self.main_headings: list[int] = []  # the piece that opens each
        self._linked: list[tuple[int, int]] = []
        self._paths: dict[tuple[int, str, str | None], tuple[int, str, int, int]] = {}
        self._kinds: dict[tuple[str, str | None], tuple[str, int, int]] = {}
        self._path_numbers: dict[tuple[int, str], int] = {}
        self._bits: dict[str, int] = dict(_TAG_BITS)
        self.root = self._measure(page.root, "html", (), 0, 0, 0)
        self.on_path: defaultdict[int, list[Block]] = defaultdict(list)  # the same blocks
        for block in self.parents:
            self.on_path[block.path].append(block)
        sizes = list(map(len, self.pieces))
        link_sizes = [0] * len(sizes)
        for first, last in self._linked:
            link_sizes[first:last] = sizes[first:last]
        # Characters before each piece: all of them, and those within links.
        self.before = [0, *accumulate(sizes)]
        self.linked_before = [0, *accumulate(link_sizes)]

    def _measure(
        self, element: Element, tag: str, given: Container[str], above: int, zone: int, depth: int
    ) -> Block:
        """`given` names the element's attributes: asking for an absent one is slow."""
        pieces = self.pieces
        step = (above, tag, element.get("class") if "class" in given and depth > 1 else None)
        path, kind, shape, own_zone = self._paths.get(step) or self._new_path(step)
        block = Block()
        block.element, block.tag, block.kind, block.path = element, tag, kind, path
        block.first = first = len(pieces)
        block.children = children = []
        if (text := element.text) and (text := text.strip()):
            pieces.append(text)
        if len(element) and depth < DEEPEST:
            if "id" in given and depth > 1:
                own_zone |= _zone(element.get("id", ""))
            if "role" in given:
                own_zone |= _zone(element.get("role", ""))
            zone = zone & ~ITEM | own_zone
            if own_zone & RESULTS and not own_zone & ASIDE:
                zone &= ~ASIDE  # wrappers of a whole page often mention its side bar
            for child in element:
                name, given = str(child.tag), child.keys()
                if name not in _SKIPPED and not (
                    ("style" in given or "hidden" in given) and is_hidden(child)
                ):
                    inner = self._measure(child, name, given, path, zone, depth + 1)
                    children.append(inner)
                    shape |= inner.shape
                if (text := child.tail) and (text := text.strip()):
                    pieces.append(text)
            if children and len(pieces) > first:
                self.parents.append(block)
            if tag == "tr":
                shape |= self._bit(f"{len(children)} cells") | self._bit(f"{len(children)} wide")
        else:
            zone = zone & ~ITEM | own_zone
        block.last, block.shape, block.zone = len(pieces), shape, zone
        if tag == "a":
            self._linked.append((first, len(pieces)))
        elif tag == "h1" and first < len(pieces):
            self.main_headings.append(first)
        return block

    def _new_path(self, step: tuple[int, str, str | None]) -> tuple[int, str, int, int]:
        above, tag, classes = step
        kind, shape, zone = self._kinds.get((tag, classes)) or self._new_kind(tag, classes)
        path = self._path_numbers.setdefault((above, kind), len(self._path_numbers) + 1)
        known = self._paths[step] = (path, kind, shape, zone)
        return known

    def _new_kind(self, tag: str, classes: str | None) -> tuple[str, int, int]:
        kind, zone = kind_of(tag, classes), _zone(f"{tag} {classes or ''}")
        shape = self._bit(tag) and self._bit(tag) | self._bit(kind)
        if zone & _NAMED_AS_CHROME or tag in _CHROME_TAGS:
            shape |= CHROME
        known = self._kinds[tag, classes] = (kind, shape, zone)
        return known

    def _bit(self, name: str) -> int:
        bit = self._bits.get(name)
        if bit is None:
            # Bits are shared past a thousand kinds, so that shapes stay small.
            bit = self._bits[name] = 1 << (7 + len(self._bits) % 1000)
        return bit


def _zone(names: str) -> int:
    zone = 0
    for word in _NAME_WORD.findall(names.lower()):
        zone |= _zone_of_word(word)
    return zone


@lru_cache(maxsize=16384)
def _zone_of_word(word: str) -> int:
    return sum([bit for bit, words in _ZONES if words.search(word)])
