"""Where a control stands: in a pager, in a sidebar or a slide show, or switched off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from lxml import etree

from deepweb_spiders.page.page import Element, Page

_PAGER = re.compile(r"pag(?:er|ing|inat|inac|e[-_]?(?:nav|link|num|list|bar)|es\b)|fenye", re.I)
_OFF = re.compile(r"disabled|inactive|unavailable", re.I)
_WIDGET = re.compile(r"carousel|slide[rs]|swiper|slick|calendar|date-?picker|lightbox|wizard", re.I)
_SIDE = re.compile(
    r"(?<![\w-])(?:\w+[-_])?(?:aside|side(?: |[-_]?(?:bar|col|panel|box|block|nav))|facet|related)",
    re.I,
)
_PROSE_LENGTH = 200


def lineage(element: Element, levels: int | None = None) -> Iterator[Element]:
    return islice(chain([element], element.iterancestors()), levels)


def names(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"


def is_off(control: Element) -> bool:
    if control.get("disabled") is not None or control.get("aria-disabled") == "true":
        return True
    classes = (name for e in lineage(control, 2) for name in e.get("class", "").split())
    # "disabled:opacity-50" is a style that waits for the state, not the state.
    return any(_OFF.search(name) and ":" not in name for name in classes)


def is_in_pager(control: Element) -> bool:
    return any(_PAGER.search(names(e) + e.get("aria-label", "")) for e in lineage(control, 5))


class Surroundings:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._lengths: dict[Element, int] = {}

    def is_aside(self, element: Element) -> bool:
        """Whether it belongs to a small part of the page that is named as a sidebar or a widget."""
        for outer in lineage(element):
            named = f"{names(outer)} {outer.tag!s}"
            is_side = _SIDE.search(named) or outer.get("role") == "complementary"
            if (is_side or _WIDGET.search(named)) and self._length(outer) < self._page_length / 2:
                return True
        return False

    def bulk(self, element: Element) -> int:
        """How much text the list has that a control belongs to."""
        lengths = map(self._length, element.iterancestors())
        return next((length for length in lengths if length > _PROSE_LENGTH), 0)

    def _length(self, element: Element) -> int:
        if element not in self._lengths:
            code = sum(_ink(e.text or "") for e in element.iter("script", "style"))
            whole = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
            self._lengths[element] = _ink(whole) - code
        return self._lengths[element]

    @cached_property
    def _page_length(self) -> int:
        return self._length(self._page.root)


def _ink(text: str) -> int:
    return len(text) - sum(map(text.count, " \n\t"))
