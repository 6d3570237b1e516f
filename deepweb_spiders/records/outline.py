"""One pass over a page that measures every element, so that any run of them is cheap to judge."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import UNSEEN_TAGS, is_hidden
from deepweb_spiders.records.markup import DEEPEST, HEADINGS, kind_of

# Bits of a shape with a fixed meaning. The others stand for the tags and classes of one page.
LINK, IMAGE, HEADING, CONTROL, HEADER_CELL, DATA_CELL, CHROME = (1 << bit for bit in range(7))
# Bits of a zone: what an element and its ancestors call themselves.
ASIDE, MAIN, RESULTS, ITEM = (1 << bit for bit in range(4))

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
        r"nav|menu|foot|aside|side_?-?bar|facet|filter|refine|related|recommend|popular|suggest"
        r"|crumb|pagina|pager|banner|promo|cookie|modal|dropdown|widget|social|\btabs?\b|\bads?\b",
    ),
    (MAIN, r"main|content|article"),
    (RESULTS, r"result|\bhits?\b|serp|listing|products"),
    (ITEM, r"item|product|card|entry|post|row|record|article|result"),
)
_ZONES = [(bit, re.compile(words)) for bit, words in _ZONE_WORDS]
_CHROME = re.compile(r"^(?:h1|nav|main|select) |navbar|sidebar|facet|filter|sort|pagin|pager", re.I)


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
        self._linked: list[tuple[int, int]] = []
        self._paths: dict[tuple[int, str, str | None], tuple[int, str, int, int]] = {}
        self._path_numbers: dict[tuple[int, str], int] = {}
        self._bits: dict[str, int] = dict(_TAG_BITS)
        self.root = self._measure(page.root, "html", 0, 0, 0)
        sizes = list(map(len, self.pieces))
        link_sizes = [0] * len(sizes)
        for first, last in self._linked:
            link_sizes[first:last] = sizes[first:last]
        # Characters before each piece: all of them, and those within links.
        self.before = [0, *accumulate(sizes)]
        self.linked_before = [0, *accumulate(link_sizes)]

    def _measure(self, element: Element, tag: str, above: int, zone: int, depth: int) -> Block:
        pieces = self.pieces
        step = (above, tag, element.get("class") if depth > 1 else None)
        path, kind, shape, own_zone = self._paths.get(step) or self._new_path(step)
        block = Block()
        block.element, block.tag, block.kind, block.path = element, tag, kind, path
        block.first = first = len(pieces)
        block.children = children = []
        if (text := element.text) and (text := text.strip()):
            pieces.append(text)
        if len(element) and depth < DEEPEST:
            if depth > 1 and (name := element.get("id")):
                own_zone |= _zone(name)
            zone = zone & ~ITEM | own_zone
            if own_zone & RESULTS and not own_zone & ASIDE:
                zone &= ~ASIDE  # wrappers of a whole page often mention its side bar
            for child in element:
                name = child.tag
                if name not in _SKIPPED and not (
                    (child.get("style") or child.get("hidden") is not None) and is_hidden(child)
                ):
                    inner = self._measure(child, name, path, zone, depth + 1)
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
        return block

    def _new_path(self, step: tuple[int, str, str | None]) -> tuple[int, str, int, int]:
        above, tag, classes = step
        kind = kind_of(tag, classes)
        path = self._path_numbers.setdefault((above, kind), len(self._path_numbers) + 1)
        shape = self._bit(tag) and self._bit(tag) | self._bit(kind)
        names = f"{tag} {classes or ''}"
        if _is_chrome(names):
            shape |= CHROME
        known = self._paths[step] = (path, kind, shape, _zone(names))
        return known

    def _bit(self, name: str) -> int:
        bit = self._bits.get(name)
        if bit is None:
            # Bits are shared past a thousand kinds, so that shapes stay small.
            bit = self._bits[name] = 1 << (7 + len(self._bits) % 1000)
        return bit


@lru_cache(maxsize=8192)
def _is_chrome(names: str) -> bool:
    """Whether an element belongs to the page as a whole, and so is seldom within a record."""
    return _CHROME.search(names) is not None


@lru_cache(maxsize=8192)
def _zone(names: str) -> int:
    names = names.lower()
    return sum(bit for bit, words in _ZONES if words.search(names))
