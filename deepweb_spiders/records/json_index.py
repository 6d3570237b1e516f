"""A search that runs in the page, over a JSON list that holds the whole database."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote_plus

from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text, words
from deepweb_spiders.records.json_calls import Call, rows_at
from deepweb_spiders.records.json_records import (
    Fields,
    JsonLayout,
    layout_of,
    list_places,
    row_fields,
)
from deepweb_spiders.records.model import Row

_HEADINGS = "a h1 h2 h3 h4 h5 h6 b strong dt td li span div p".split()
_ANCHOR = re.compile(r"#\S+")
_LONGEST_TITLE = 300
_LEAST_ROWS = 5
_LEAST_COVER = 0.7  # of the words that a search brought to the page


class JsonIndex:
    def __init__(self, layout: JsonLayout, found: Sequence[Any], empty_page: Page) -> None:
        self.rows = _without_parts(layout.rows(found))
        self.fetched_at = empty_page.fetched_at
        self._always_shown = _headings(empty_page)

    def rows_on(self, page: Page, typed: Sequence[str]) -> list[Row]:
        """The rows that a result page shows."""
        shown = _headings(page) - self._always_shown
        linked = {None, *(_unmarked(link.url, typed) for link in links(page))}
        return [row for row in self.rows if row.title.casefold() in shown and row.url in linked]


def learn_index(
    answers: Iterable[tuple[Call, Any]], page: Page, empty_page: Page, typed: Sequence[str]
) -> JsonIndex | None:
    """The list from which a page took its results, among answers that every query gets alike."""
    shown = _headings(page) - _headings(empty_page)
    brought = _words(visible_text(page.root)) - _words(visible_text(empty_page.root))
    brought = {word for word in brought - set(typed) if not word.isdigit()}
    candidates = []
    for call, answer in answers if brought else ():
        for place in list_places(answer):
            found = rows_at(answer, place)
            hits = _hits([*map(row_fields, found)], shown) if len(found) >= _LEAST_ROWS else []
            cover = len(brought & _words(str([[*row.values()] for row in hits]))) / len(brought)
            candidates.append((cover, call, place, found, hits))
    if not candidates:
        return None
    cover, call, place, found, hits = max(candidates, key=lambda candidate: candidate[0])
    if cover < _LEAST_COVER:
        return None
    linked = {link.text.casefold(): _unmarked(link.url, typed) for link in links(page)}
    layout = layout_of(call, place, hits, page, linked)
    return JsonIndex(layout, found, empty_page) if layout else None


def _hits(rows: list[Fields], shown: Counter[str]) -> list[Fields]:
    """The rows that are named on the page. A value that many rows share is no name."""
    texts = [[text.casefold() for text in row.values() if isinstance(text, str)] for row in rows]
    counts = Counter(text for own in texts for text in set(own))
    names = {text for text in shown if counts[text] <= 3 and not text.isdigit()}
    return [row for row, own in zip(rows, texts, strict=True) if not names.isdisjoint(own)]


def _headings(page: Page) -> Counter[str]:
    small = (element for element in page.root.iter(*_HEADINGS) if len(element) < 10)
    texts = map(visible_text, small)
    return Counter(text.casefold() for text in texts if 0 < len(text) <= _LONGEST_TITLE)


def _words(text: str) -> set[str]:
    return set(words(text.casefold()))


def _unmarked(url: str, typed: Sequence[str]) -> str:
    """A link may pass the query on, for its page to highlight."""
    address, _, query = url.partition("?")
    kept = [
        pair
        for pair in query.split("&")
        if pair and _words(unquote_plus(pair.partition("=")[2])).isdisjoint(typed)
    ]
    return f"{address}?{'&'.join(kept)}" if kept else address


def _without_parts(rows: list[Row]) -> list[Row]:
    """An index may list a page, and then its first section under the same title."""
    wholes: dict[tuple[str | None, str], Row] = {}
    kept = []
    for row in rows:
        whole = wholes.setdefault((row.url, row.title), row) if row.url else row
        if whole is row or not _words(_ANCHOR.sub("", row.text)) <= _words(whole.text):
            kept.append(row)
    return kept
