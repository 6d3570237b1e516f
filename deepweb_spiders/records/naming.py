"""Names for columns, from the best clue that the page gives."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, islice, pairwise

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.structured import json_ld
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.values import column_type
from deepweb_spiders.page.values.months import ENGLISH
from deepweb_spiders.records.cells import Cell
from deepweb_spiders.records.heritage import Heritage

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+")
# Words in class names that tell how a thing looks or is laid out, not what it is.
_EMPTY_WORDS = frozenset(
    """align auto big block body bold border bottom box btn button card cell center clear col
    color column container content dark data default detail details display div element entry field
    flex float font footer full gray green grey grid group header hidden holder icon info inline
    inner item items large layout left light line link list main margin media medium meta middle
    module muted normal nowrap only outer padding panel primary product pull red result results
    right row search secondary section serp small span style table text top truncate value view
    views visible visually visuallyhidden fluid justify italic strong width fade orange white wrap
    wrapper""".split()
)
_SYNONYMS = {"by": "author", "desc": "description", "#": "number", "tit": "title"}
_ADDRESS = re.compile(r"(?:https?://|www\.|/)\S+")
_NAMING_WORD = re.compile(r"[a-zà-ž]{3,}|[\u0400-\u04ff]{3,}|[\u3040-\u9fff]{2,}")
_YEAR = re.compile(r"\(?(?:1[5-9]|20)[0-9]{2}\)?")
_ORDINAL = re.compile(r"#? ?[0-9]{1,6}[.)]?")
_DETAILS_CLASS = re.compile(r"data|meta|info|detail", re.I)
_LONGEST_NAME = 48


def column_name(text: str) -> str:
    name = "_".join(_WORD.findall(_CAMEL.sub(" ", text).lower()))[:_LONGEST_NAME].rstrip("_")
    return _SYNONYMS.get(name or text, name)


def unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return next(option for option in chain([name], numbered) if option not in taken)


def table_headers(row: Element) -> list[str]:
    """The heading over each cell of a table row, or none."""
    table = next(row.iterancestors("table"), None)
    if row.tag != "tr" or table is None:
        return []
    headers: list[str] = []
    for above in islice(table.iter("tr"), 6):
        if above is row:
            break
        texts = [(_header(cell), cell.get("colspan", "1")) for cell in above]
        spread = [text for text, span in texts for _ in range(_width(span))]
        is_headed = above.find("th") is not None or not headers
        if is_headed and len(texts) > 1 and len(spread) == len(row) and any(spread):
            headers = spread
    return headers if all(len(header) < 60 for header in headers) else []


def _header(cell: Element) -> str:
    described = (e.get("title") or e.get("alt") or e.get("aria-label") for e in cell.iter())
    return visible_text(cell) or next(filter(None, described), "")


def _width(colspan: str) -> int:
    return int(colspan) if colspan.isdecimal() and len(colspan) < 3 else 1


class Clues:
    """What a page and its query offer for naming the columns that are first seen on it."""

    def __init__(
        self,
        page: Page,
        bound: Mapping[str, object] | None = None,
        heritage: Heritage | None = None,
    ) -> None:
        self.page, self.heritage, self._bound = page, heritage, bound or {}

    def names(self, cells: Sequence[Cell]) -> Iterator[str]:
        """Names for a column without a label or header, best first. There is always one."""
        place, texts = cells[0][0], [text for _, text, _ in cells]
        for label, value in self._bound.items():
            if all(text.casefold() == str(value).casefold() for text in texts):
                yield column_name(label)
        for names in place.hints[:2]:
            yield from (column_name(name) for name in names if name.startswith("="))
        declared = [self._declared[text] for text in texts if text in self._declared]
        if len(declared) * 2 > len(texts):
            yield column_name(max(declared, key=declared.count))
        kind = column_type(texts).name
        if kind in ("date", "price") and kind not in " ".join(map(_class_name, place.hints[:1])):
            yield kind
        yield from map(_class_name, place.hints[:1])
        if kind in ("integer", "number") or all(map(_ORDINAL.fullmatch, texts)):
            yield from _names_of_figures(texts)
        if kind != "text":
            yield kind
        yield from map(_class_name, place.hints[1:2])
        yield from _names_by_wording(cells, texts)

    @cached_property
    def _declared(self) -> dict[str, str]:
        """The property that JSON-LD gives each of its values."""
        names: dict[str, str] = {}
        pending: list[tuple[str, object]] = [("", item) for item in json_ld(self.page)]
        while pending:
            name, value = pending.pop()
            if isinstance(value, dict):
                own = name not in ("", "item", "itemListElement", "@graph")
                pending += [(name if own and k == "name" else k, v) for k, v in value.items()]
            elif isinstance(value, list):
                pending += [(name, item) for item in value]
            elif not name.startswith("@"):
                names[str(value)] = name
        return names


def _class_name(names: Sequence[str]) -> str:
    for name in reversed(names):
        parts = column_name(name.rpartition("__")[2]).split("_")
        telling = [p for p in parts if len(p) > 2 and p not in _EMPTY_WORDS and _is_sayable(p)]
        if telling:
            return column_name("_".join(telling[-2:]))
    return ""


def _is_sayable(word: str) -> bool:
    """Generated class names are mostly consonants."""
    return re.search(r"[aeiouy]", word) is not None and not re.search(r"[^aeiouy]{5}|^search", word)


def _shared_wording(texts: Sequence[str]) -> str:
    """Texts such as "12 comments" and "Download" name themselves."""
    wordings = [_NAMING_WORD.findall(text.lower()) for text in texts]
    stems = [{word.removesuffix("s") for word in wording} for wording in wordings]
    fullest = max(wordings, key=lambda wording: len("".join(wording)))
    shared = [word for word in fullest if all(word.removesuffix("s") in own for own in stems)]
    return column_name(" ".join([word for word in shared if word not in ENGLISH][:3]))


def _names_of_figures(texts: Sequence[str]) -> Iterator[str]:
    yield _shared_wording(texts)
    if all(map(_YEAR.fullmatch, texts)):
        yield "year"
    elif len(texts) > 2 and all(map(_ORDINAL.fullmatch, texts)):
        numbers = [int(text.strip("#.) ")) for text in texts]
        is_rising = all(a < b for a, b in pairwise(numbers))
        yield "position" if is_rising and numbers[0] % 5 == 1 else ""


def _names_by_wording(cells: Sequence[Cell], texts: Sequence[str]) -> Iterator[str]:
    length = sum(len(text.encode()) for text in texts) / len(texts)
    if all(map(_ADDRESS.fullmatch, texts)):
        yield "address"
    if length < 60 and len(texts) > 2 and (len(set(texts)) > 1 or cells[0][2]):
        yield _shared_wording(texts)
    place, _, link = cells[0]
    if link:
        folders = re.findall(r"/([A-Za-z]{3,})(?=/)", link.partition("?")[0])
        yield column_name(folders[-1]) if folders else "link"
    if _DETAILS_CLASS.search(" ".join(place.hints[0] if place.hints else ())) and length < 100:
        yield "details"
    if length > 30:
        yield "description"
    yield "field"
