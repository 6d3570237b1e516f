"""The fields of records' own pages, found by comparing the pages of one source."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.cells import Cell
from deepweb_spiders.records.column_types import ColumnTypes
from deepweb_spiders.records.detail_texts import could_be_label, embedded_texts, shown_texts
from deepweb_spiders.records.labels import LABELLED
from deepweb_spiders.records.layout import MOST_COLUMNS
from deepweb_spiders.records.model import Record, Text
from deepweb_spiders.records.naming import Clues, column_name, unused

_PROSE = 40  # bytes
_MOST_TEMPLATE_TEXTS = 2000


class DetailReader:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {}
        # The texts that every page so far has shown in the same place: the template's own.
        self._template: set[str] = set(stored.get("template", ()))
        self._first: str | None = stored.get("first")
        self._is_compared: bool = stored.get("is_compared", False)
        self._names: dict[str, str] = dict(stored.get("names", {}))  # by path
        self._types = ColumnTypes(stored.get("samples"))
        self._uncompared: tuple[Page, Record] | None = None
        self._changes = 0

    @property
    def revision(self) -> int:
        return self._changes + self._types.revision

    def read(self, page: Page, record: Record) -> tuple[dict[str, Text], dict[str, Any]]:
        """The fields that a page adds to its record, and their typed values."""
        if page.status >= 400:
            return {}, {}
        shown = shown_texts(page, record.title)
        plain = {key: cells for key, cells in shown.items() if not key.startswith(LABELLED)}
        found = {
            column_name(key): _texts(cells) for key, cells in shown.items() if key not in plain
        }
        found = {column_name(name): texts for name, texts in embedded_texts(page).items()} | found
        self._compare(plain, record)
        if not self._is_compared:
            self._uncompared = (page, record)
        for labels, values in self._pairs(plain):
            plain.pop(labels[0][0].path, None)
            plain.pop(values[0][0].path, None)
            for label, text in zip(_texts(labels), _texts(values), strict=True):
                found.setdefault(column_name(label), [text])
        for path, cells in self._own_texts(plain, record).items():
            texts = _texts(cells)
            if texts not in found.values() and (name := self._name(path, cells, page)):
                found.setdefault(name, [" ".join(texts)] if _is_prose(texts) else texts)
        fields: dict[str, Text] = {}
        for name, texts in found.items():
            value = texts[0] if len(texts) == 1 else texts
            is_known = value in (record.title, record.fields.get(name))
            has_room = name in self._types.samples or len(self._types.samples) < MOST_COLUMNS
            if name and texts and has_room and not is_known and len(fields) < MOST_COLUMNS:
                fields[f"detail_{name}" if name in record.fields else name] = value
        self._types.learn([fields])
        return fields, self._types.values(fields, page.fetched_at)

    def to_read_again(self) -> list[tuple[Page, Record]]:
        """The first page, once there is another to tell its own texts from the template's."""
        if not (self._is_compared and self._uncompared):
            return []
        first, self._uncompared = self._uncompared, None
        return [first]

    def _compare(self, plain: dict[str, list[Cell]], record: Record) -> None:
        marks = {digest(path, cell[1]) for path, cells in plain.items() for cell in cells}
        if self._first is None:
            self._first, self._template = record.identity, set(sorted(marks)[:_MOST_TEMPLATE_TEXTS])
            self._changes += 1
        elif record.identity != self._first:
            shared = self._template & marks
            # An error or login page shares little, and must not wipe out the template.
            is_alike = not self._is_compared or len(shared) * 2 >= len(self._template)
            if is_alike and (shared != self._template or not self._is_compared):
                self._template, self._is_compared = shared, True
                self._changes += 1

    def _pairs(self, plain: dict[str, list[Cell]]) -> list[tuple[list[Cell], list[Cell]]]:
        """Labels and values: sibling places of which the first has the template's words."""
        return [
            (labels, values)
            for (path, labels), (beside, values) in pairwise(plain.items())
            if self._is_compared
            and len(labels) == len(values) > 1
            and path.rpartition("/")[0] in (beside, beside.rpartition("/")[0])
            and all(map(could_be_label, _texts(labels)))
            and any(digest(path, text) in self._template for text in _texts(labels))
            and any(digest(beside, text) not in self._template for text in _texts(values))
        ]

    def _own_texts(self, plain: dict[str, list[Cell]], record: Record) -> dict[str, list[Cell]]:
        """The cells that are the record's and not the template's."""
        own = {
            path: [cell for cell in cells if cell[1] != record.title and len(cell[1]) > 1]
            for path, cells in plain.items()
        }
        if self._is_compared:
            own = {
                path: [cell for cell in cells if digest(path, cell[1]) not in self._template]
                for path, cells in own.items()
            }
        longest_first = sorted(own, key=lambda path: -sum(len(cell[1]) for cell in own[path]))
        if not self._is_compared:  # with nothing to compare, only the main text is trusted
            longest_first = [path for path in longest_first[:1] if _is_prose(_texts(own[path]))]
        return {path: own[path] for path in longest_first if own[path]}

    def _name(self, path: str, cells: Sequence[Cell], page: Page) -> str | None:
        if path not in self._names and len(self._names) < MOST_COLUMNS:
            taken = set(self._names.values())
            is_main_text = "description" not in taken and _is_prose(_texts(cells))
            name = "description" if is_main_text else next(filter(None, Clues(page).names(cells)))
            self._names[path] = unused(
                f"field_{len(taken) + 1}" if name == "field" else name, taken
            )
            self._changes += 1
        return self._names.get(path)

    def to_data(self) -> dict[str, Any]:
        return {
            "template": sorted(self._template),
            "first": self._first,
            "is_compared": self._is_compared,
            "names": dict(self._names),
            "samples": self._types.to_data(),
        }


def _texts(cells: Sequence[Cell]) -> list[str]:
    return [text for _, text, _ in cells]


def _is_prose(texts: Sequence[str]) -> bool:
    return any(len(text.encode()) > _PROSE for text in texts)
