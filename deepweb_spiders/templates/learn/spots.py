"""Where on its page an example value stands."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS, visible_text
from deepweb_spiders.templates.cleaning import text_of_markup, without_escapes
from deepweb_spiders.templates.embedded_json import listed, scalar_text
from deepweb_spiders.templates.learn.wanted import Wanted, loose, plain
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.spellings import literal

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)|<[/!?a-z][^<>]*>|[^<]+|<", re.S | re.I
)
_VALUE_ATTRIBUTES = frozenset(
    {"content", "href", "src", "datetime", "title", "alt", "value", "poster", "aria-label"}
)
# A name and the literal that it is given in a script, a style or a query. They may nest.
_NAMED_LITERAL = re.compile(
    r"""(?<![\w$-])([A-Za-z_$][\w$-]*+["']?\]?\s*+[=:(]\s*+)"""
    r"""(?=(["'])((?:(?!\2)[^\\\n]|\\.){1,2000}+)\2|([^\s"'(),;&<>{}]{1,300}+))"""
)
_LITERALS = {
    '"': r'"((?:[^"\\]|\\.)*)"',
    "'": r"'((?:[^'\\]|\\.)*)'",
    "": r"""([^\s"'(),;&<>{}]+)""",
}
_MOST_SPOTS = 12  # of one value, of each sort
_LONGEST_CONTEXT = 300
_BLOCK_DEPTH = 5


class Spot(NamedTuple):
    """A text that a rule can select, and the stretch of it that is the value."""

    text: str
    element: Element | None = None
    node: int | None = None  # the text node with which it starts
    whole_element: bool = False
    attribute: str | None = None
    json_keys: tuple[str, ...] = ()
    span: tuple[int, int] | None = None  # None when the value is all of it
    pattern: str | None = None  # finds it in the source, where no path leads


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

    @cached_property
    def _in_source(self) -> list[Spot]:
        found = dict.fromkeys(_NAMED_LITERAL.findall(self.page.html))
        return [
            Spot(
                text_of_markup(without_escapes(quoted) if "\\" in quoted else quoted or bare),
                pattern=(r"\b" if name[0] != "$" else "") + literal(name) + _LITERALS[quote],
            )
            for name, quote, quoted, bare in found
        ]

    def _blocks(self, text: str) -> Iterator[Spot]:
        """The elements with blocks inside whose text, loosely, is this one."""
        key, seen = loose(text), set[Element]()
        for index, node in enumerate(self.text_nodes if " " in text else ()):
            if node.text[0].lower() == text[0].lower() and key.startswith(loose(node.text)):
                for element in islice((node.parent, *node.parent.iterancestors()), _BLOCK_DEPTH):
                    if element in seen:
                        break
                    seen.add(element)
                    if len(shown := loose(whole := visible_text(element))) >= len(key):
                        if shown == key:
                            yield Spot(whole, element, index, whole_element=True)
                        break

    def whole_spots(self, wanted: Wanted) -> list[Spot]:
        spots = _some(spot for spot in self._in_markup if wanted.is_all_of(spot.text))
        if spots or wanted.kind != "text":
            return spots
        return _some(spot for spot in self._blocks(wanted.text) if wanted.is_all_of(spot.text))

    def other_spots(self, wanted: Wanted) -> list[Spot]:
        """Where the value is part of a text, or is in JSON; failing all else, in the source."""
        in_json = _some(spot for spot in self._in_json if wanted.is_all_of(spot.text))
        within = (
            spot._replace(span=span)
            for spot in (*self._in_markup, *self._in_json)
            if len(spot.text) < len(wanted.text) + _LONGEST_CONTEXT
            for span in wanted.spans_in(spot.text)
            if span != (0, len(spot.text))
        )
        if (spots := in_json + _some(within)) or self.whole_spots(wanted):
            return spots
        return _some(spot for spot in self._in_source if wanted.is_all_of(spot.text))

    def has(self, wanted: Wanted) -> bool:
        return bool(self.whole_spots(wanted) or self.other_spots(wanted))

    def spelling_of(self, text: str) -> str | None:
        """The page's own spelling of a text that was copied loosely."""
        key = loose(text)
        spots = (*self._in_markup, *self._in_json)
        wholes = chain(spots, self._blocks(plain(text)))
        whole = next((spot.text for spot in wholes if key and loose(spot.text) == key), None)
        spaced = re.compile(r"\s*".join(map(re.escape, "".join(text.split()))), re.I)
        return whole or next((found[0] for s in spots if (found := spaced.search(s.text))), None)


def _some(spots: Iterator[Spot]) -> list[Spot]:
    return list(islice(spots, _MOST_SPOTS))


def _is_running_text(element: Element) -> bool:
    """Whether a person would copy the element as one piece, markup and all."""
    return len(element) < 200 and all(
        child.tag in INLINE_TAGS or child.tag in ("br", "p", "img") for child in element
    )
