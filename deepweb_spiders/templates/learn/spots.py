"""Where on its page an example value stands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS, visible_text
from deepweb_spiders.templates.cleaning import text_of_markup
from deepweb_spiders.templates.embedded_json import listed, scalar_text
from deepweb_spiders.templates.learn.wanted import Wanted, loose
from deepweb_spiders.templates.reading import Reading

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)|<[/!?a-z][^<>]*>|[^<]+|<", re.S | re.I
)
_VALUE_ATTRIBUTES = frozenset(
    {"content", "href", "src", "datetime", "title", "alt", "value", "poster", "aria-label"}
)
_MOST_SPOTS = 12  # of one value, of each sort
_LONGEST_CONTEXT = 300


class Spot(NamedTuple):
    """A text that a rule can select, and the stretch of it that is the value."""

    text: str
    element: Element | None = None
    node: int | None = None  # the text node with which it starts
    whole_element: bool = False
    attribute: str | None = None
    json_keys: tuple[str, ...] = ()
    span: tuple[int, int] | None = None  # None when the value is all of it


class Sample(Reading):
    """An example page, with every text that a value may be found in."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.known_values: set[str] = set()  # of every field; none of them is a label

    @cached_property
    def tokens(self) -> list[str]:
        """The source as tags and the texts between them."""
        return [token[0] for token in _TOKEN.finditer(self.page.html)]

    @cached_property
    def token_texts(self) -> dict[int, str]:
        texts = ((i, t) for i, t in enumerate(self.tokens) if t[0] != "<" and not t.isspace())
        return {index: text for index, token in texts if (text := text_of_markup(token))}

    @cached_property
    def shown_texts(self) -> frozenset[str]:
        return frozenset(node.text for node in self.text_nodes)

    @cached_property
    def row_headings(self) -> frozenset[str]:
        """The texts that open a row of a table or a definition, and so label what follows."""
        cells = self.page.root.xpath("//dt | //tr[*[2]][not(*[5])]/*[1][not(.//tr or .//a)]")
        return frozenset(map(visible_text, cells))

    @cached_property
    def _in_markup(self) -> list[Spot]:
        spots = []
        mixed: dict[Element, int] = {}
        for index, (text, parent, _) in enumerate(self.text_nodes):
            spots.append(Spot(text, parent, index))
            for element in (parent, *islice(parent.iterancestors(), 1)):
                mixed.setdefault(element, index)
        for element, index in mixed.items():
            if len(element) and _is_running_text(element):
                text = visible_text(element)
                if text != self.text_nodes[index].text:
                    spots.append(Spot(text, element, index, whole_element=True))
        for element in self.page.root.iter():
            for name, value in element.items():
                if name in _VALUE_ATTRIBUTES or name.startswith("data-"):
                    spots.append(Spot(" ".join(value.split()), element, attribute=name))
        return spots

    @cached_property
    def _in_json(self) -> list[Spot]:
        spots = []
        parent_key: dict[int, str] = {}
        for item in self.json_objects:
            outer = parent_key.get(id(item))
            for key, values in item.items():
                for value in listed(values) if re.fullmatch(r"[^.\[\]*]+", key) else ():
                    if isinstance(value, dict):
                        parent_key[id(value)] = key
                    elif text := text_of_markup(scalar_text(value)):
                        spots.append(Spot(text, json_keys=(outer, key) if outer else (key,)))
        return spots

    def whole_spots(self, wanted: Wanted) -> list[Spot]:
        return _some(spot for spot in self._in_markup if wanted.is_all_of(spot.text))

    def other_spots(self, wanted: Wanted) -> list[Spot]:
        """Where the value is part of a text, or is in JSON."""
        in_json = _some(spot for spot in self._in_json if wanted.is_all_of(spot.text))
        within = (
            spot._replace(span=span)
            for spot in (*self._in_markup, *self._in_json)
            if len(spot.text) < len(wanted.text) + _LONGEST_CONTEXT
            for span in wanted.spans_in(spot.text)
            if span != (0, len(spot.text))
        )
        return in_json + _some(within)

    def has(self, wanted: Wanted) -> bool:
        return bool(self.whole_spots(wanted) or self.other_spots(wanted))

    def spelling_of(self, text: str) -> str | None:
        """The page's own spelling of a text that was copied loosely."""
        key = loose(text)
        spots = (*self._in_markup, *self._in_json)
        whole = next((spot.text for spot in spots if key and loose(spot.text) == key), None)
        spaced = re.compile(r"\s*".join(map(re.escape, "".join(text.split()))), re.I)
        return whole or next((found[0] for s in spots if (found := spaced.search(s.text))), None)


def _some(spots: Iterator[Spot]) -> list[Spot]:
    return list(islice(spots, _MOST_SPOTS))


def _is_running_text(element: Element) -> bool:
    """Whether a person would copy the element as one piece, markup and all."""
    return len(element) < 200 and all(
        child.tag in INLINE_TAGS or child.tag in ("br", "p", "img") for child in element
    )
