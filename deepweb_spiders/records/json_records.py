"""Which list in a JSON answer holds the results that a page shows, and those results as rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from w3lib.html import replace_entities

from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.urls import absolute
from deepweb_spiders.records.json_calls import Call, Place, leaves, rows_at
from deepweb_spiders.records.mine import mine_records
from deepweb_spiders.records.model import Row, Text

_SAMPLE = 20
_DEEPEST_LIST = 6
_TITLE_NAME = re.compile(r"title|name|label|head|subject", re.I)
# What engines add to a hit; it says how the hit was found, not what it is.
_MACHINERY = re.compile(
    r"_*(?:highlight\w*|snippetResult|formatted|typename|score|cursor|rankingInfo)", re.I
)
_MARKUP = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.I)

Fields = dict[str, Text]


@dataclass
class JsonLayout:
    place: Place
    endpoint: tuple[str, str, int]
    page_url: str
    title: str  # a column
    # A row's address: pieces of text with the names of columns between them.
    address: list[str] = field(default_factory=list)

    def fits(self, call: Call, answer: Any) -> bool:
        rows = rows_at(answer, self.place)
        return call.endpoint == self.endpoint and any(
            self.title in row_fields(row) for row in rows[:_SAMPLE]
        )

    def rows(self, found: Sequence[Any]) -> list[Row]:
        # Columns are named from within the part that holds the title, such as `_source`.
        wrapper = self.title.rpartition(".")[0] + "."
        rows = []
        for fields in filter(None, map(row_fields, found)):
            named = {
                short if (short := name.removeprefix(wrapper)) not in fields else name: text
                for name, text in fields.items()
            }
            named = {name.replace(".", "_"): text for name, text in named.items()}
            text = " ".join(map(_joined, fields.values()))
            rows.append(Row(self.url(fields), _joined(fields.get(self.title, "")), text, named))
        return rows

    def url(self, fields: Fields) -> str | None:
        names = self.address[1::2]
        if not names or not all(name in fields for name in names):
            return None
        safe = "/:?=&%#" if len(self.address) == 3 and not self.address[0] else "/"
        parts = (
            quote(_joined(fields[p]), safe) if i % 2 else p for i, p in enumerate(self.address)
        )
        return absolute(self.page_url, "".join(parts))


def learn_layout(call: Call, answer: Any, page: Page) -> JsonLayout | None:
    """The layout of an answer whose rows are what the page shows as its results."""
    shown = visible_text(page.root).casefold()
    lists = [
        (place, [row_fields(row) for row in rows_at(answer, place)])
        for place in list_places(answer)
    ]
    scored = [(_shown_length(rows, shown), place, rows) for place, rows in lists]
    length, place, rows = max(scored, key=lambda entry: entry[0], default=(0, (), []))
    # Suggestions and facets come as JSON too, beside results that do not.
    if not length or 4 * length < sum(len(record.text) for record in mine_records(page)):
        return None
    linked = {link.text.casefold(): link.url for link in reversed(list(links(page))) if link.text}
    return layout_of(call, place, rows, page, linked)


def layout_of(
    call: Call, place: Place, rows: list[Fields], page: Page, linked: dict[str, str]
) -> JsonLayout | None:
    """`rows` are shown on the page, and `linked` has the address of each link by its text."""
    rows, shown = rows[:_SAMPLE], visible_text(page.root).casefold()
    columns = dict.fromkeys(name for row in rows for name in row)
    title = max(columns, key=lambda name: _title_merit(name, rows, shown, linked))
    layout = JsonLayout(place, call.endpoint, page.base_url, title)
    known = [(row, url) for row in rows if (url := _link_of(_joined(row.get(title, "")), linked))]
    if 2 * len(known) <= len(rows):
        return layout
    for address in (way for pair in known[:3] for way in _addresses(*pair, page.base_url)):
        layout.address = address
        right = sum(unquote(layout.url(row) or "") == unquote(url) for row, url in known)
        if right >= 0.8 * len(known):
            return layout
    return None  # only the page knows where its rows lead


def list_places(data: Any, place: Place = ()) -> Iterator[Place]:
    if len(place) > _DEEPEST_LIST:
        return
    if isinstance(data, list) and data and isinstance(data[0], dict | list):
        yield place
        if len(data) <= 3:  # the answers to a batch of queries
            for index, inner in enumerate(data):
                yield from list_places(inner, (*place, index))
    elif isinstance(data, dict):
        for key, inner in data.items():
            yield from list_places(inner, (*place, key))


def row_fields(row: Any) -> Fields:
    """Nested values by their dotted path. Those of a list share one."""
    fields: Fields = {}
    for place, value in leaves(row):
        keys = [key for key in place if isinstance(key, str)]
        if value is None or any(map(_MACHINERY.fullmatch, keys)) or not (text := _text(value)):
            continue
        name = ".".join([f"column_{place[0] + 1}", *keys] if isinstance(place[0], int) else keys)
        if any(isinstance(key, int) for key in place[1:]):
            earlier = fields.get(name, [])
            fields[name] = [*([earlier] if isinstance(earlier, str) else earlier), text]
        else:
            fields[name] = text
    return fields


def _text(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if _MARKUP.search(value):
        return visible_text(Page("", f"<div>{value}</div>").root)
    return " ".join(
        (replace_entities(value) if "://" not in value and ";" in value else value).split()
    )


def _joined(text: Text) -> str:
    return text if isinstance(text, str) else " ".join(text)


def _shown_length(rows: list[Fields], shown: str) -> int:
    """How much of the rows' text the page shows, if it shows most of the first of them."""
    lengths = []
    for row in rows[: 10 * _SAMPLE]:
        texts = {text.casefold()[:200] for text in row.values() if isinstance(text, str)}
        lengths.append(
            sum(len(t) for t in texts if len(t) > 2 and not t.isdigit() and t[:40] in shown)
        )
    first = lengths[:5]
    return sum(lengths) * len(rows) // len(lengths) if 2 * sum(map(bool, first)) > len(first) else 0


def _title_merit(name: str, rows: list[Fields], shown: str, linked: dict[str, str]) -> float:
    texts = [text.casefold() for row in rows if isinstance(text := row.get(name), str)]
    worded = [text for text in texts if text in shown and not text.isdigit() and len(text) < 300]
    merit = 2 * len(set(worded)) + 2 * len(linked.keys() & worded)
    return (
        merit / len(rows) + bool(_TITLE_NAME.search(name.rpartition(".")[2])) - name.count(".") / 10
    )


def _link_of(title: str, linked: dict[str, str]) -> str | None:
    title = title.casefold()
    starting = (url for text, url in linked.items() if text.startswith(f"{title} "))
    within = (url for text, url in linked.items() if len(title) > 3 and title in text)
    return linked.get(title) or next(starting, None) or next(within, None)


def _addresses(row: Fields, url: str, base: str) -> Iterator[list[str]]:
    """Ways in which a row's values may make up its address, the plainest first."""
    texts = {name: text for name, text in row.items() if isinstance(text, str)}
    yield from (["", name, ""] for name, text in texts.items() if absolute(base, text) == url)
    parts = urlsplit(url)
    origin, rest = f"{parts.scheme}://{parts.netloc}", unquote(url).split(parts.netloc, 1)[-1]
    spans = sorted(
        (found.start(), -found.end(), name)
        for name, text in texts.items()
        for found in re.finditer(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])", rest)
    )
    for chosen in [spans, *([span] for span in spans)]:
        address, done = [], 0
        for start, end, name in chosen:
            if start >= done:
                address += [rest[done:start], name]
                done = -end
        if address:
            yield [origin + address[0], *address[1:], rest[done:]]
