"""Example values, as a person would copy them."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.embedded_json import listed
from deepweb_spiders.templates.fields import TAG_SEPARATOR, FieldType, typed
from deepweb_spiders.templates.spellings import COUNT, DATE, DURATION

_LOOK_ALIKES = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\u200e\u200f\u00ad\ufeff")
_SPANS = {
    "integer": re.compile(COUNT),
    "number": re.compile(rf"-?{COUNT}"),
    "price": re.compile(rf"(?:[^\w\s]|[A-Z]{{3}}) ?{COUNT}|{COUNT} ?(?:[^\w\s]|[A-Z]{{3}}|元)"),
    "date": re.compile(rf"{DATE}|\d+ ?(?:\w+ ago|\w{{1,2}}前)"),
    "duration": re.compile(DURATION),
}
_LONGEST_TYPED_TEXT = 200


class Example(NamedTuple):
    """None says that the page lacks a field; a field that is left out is not known."""

    page: Page
    fields: Mapping[str, str | Sequence[str] | None]


def copied_texts(name: str, value: Any) -> list[str]:
    """The texts that an example gives for a field. Tags may be copied as one, with commas."""
    texts = list(map(str, listed(value)))
    if name == "tags" and len(texts) == 1:
        texts = TAG_SEPARATOR.split(texts[0])
    return [text for text in texts if plain(text)]


def plain(text: str) -> str:
    return " ".join(text.split()).strip(" :|：")


def loose(text: str) -> str:
    """Equal for texts that differ only in case, spacing, entities or kinds of quotes."""
    folded = unicodedata.normalize("NFKC", html.unescape(text)).casefold().translate(_LOOK_ALIKES)
    return "".join(folded.split()).strip(":|")


@dataclass(frozen=True, eq=False)
class Wanted:
    """One value that a rule should find on one page."""

    text: str
    page: Page
    kind: FieldType = "text"
    value: Any = None  # of a kind other than text
    day_first: bool | None = None
    highest: int | None = None  # a count from an earlier visit may have grown as far as this

    def accepts(self, value: Any) -> bool:
        if self.kind == "text":
            return bool(plain(value) == self.text)
        if self.highest is not None:
            # A rounded count can be a little under the exact one.
            return bool(0.95 * self.value <= value <= self.highest)
        return bool(value == self.value)

    def is_all_of(self, text: str) -> bool:
        if self.kind == "text":
            return self.text in text and plain(text) == self.text
        if self.kind == "url":
            return text[-4:] == self.value[-4:] and self._reads(text)
        # A type's reader skips the words around a value, which is safe if there is just one.
        if len(text) > 40 or not re.search(r"\d", text):
            return False
        return len(_SPANS[self.kind].findall(text)) <= 1 and self._reads(text)

    def spans_in(self, text: str) -> Iterator[tuple[int, int]]:
        if self.kind in ("text", "url"):
            start = text.find(self.text)
            end = start + len(self.text)
            if start >= 0 and not _within_word(text, start) and not _within_word(text, end):
                yield start, end
        elif len(text) <= _LONGEST_TYPED_TEXT:
            for span in _SPANS[self.kind].finditer(text):
                if self._reads(spelled := span[0].rstrip(",. ")):
                    yield span.start(), span.start() + len(spelled)

    def _reads(self, text: str) -> bool:
        value = typed(text, self.kind, self.page, self.day_first)
        return value is not None and self.accepts(value)


def _within_word(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
