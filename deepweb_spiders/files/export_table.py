"""Documents as a table with a column for each field.

The columns are known only after the last document, so the rows wait in a temporary file. That
reads the store once, keeps memory flat, and gives a consistent table while a harvest goes on.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import IO, Any, Literal, TypeAlias

import orjson

from deepweb_spiders.errors import LimitError
from deepweb_spiders.store.base import Document
from deepweb_spiders.store.views import is_price, scraped_cells

MAX_COLUMNS = 16_384  # a spreadsheet's own limit
LIST_SEPARATOR = "; "
_LEADING = ("change", "class")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_EXACT_IN_A_FLOAT = 2**53

Kind: TypeAlias = Literal["text", "texts", "integer", "number", "boolean", "day", "moment"]


@dataclass(eq=False)
class Column:
    name: str
    slot: int  # its place in a waiting row
    filled: int = 0
    longest: int = 0  # in characters, or a little more
    types: set[type] = field(default_factory=set)
    largest_integer: int = 0

    def add(self, value: Any) -> None:
        kind: type = type(value)
        if kind is str:
            length = len(value)
            if length == 10 and _is_day(value):
                kind = date
        elif kind is list or kind is dict:
            length = len(cell_text(value))
            if kind is list and not all(type(item) is str for item in value):
                kind = dict
        else:
            length = 0
            if kind is int:
                self.largest_integer = max(self.largest_integer, abs(value))
        self.filled += 1
        self.types.add(kind)
        if length > self.longest:
            self.longest = length

    @property
    def kind(self) -> Kind:
        only: dict[type, Kind] = {int: "integer", bool: "boolean", date: "day", datetime: "moment"}
        if len(self.types) == 1 and (kind := only.get(next(iter(self.types)))):
            return kind
        if float in self.types and self.types <= {int, float}:
            return "number" if self.largest_integer <= _EXACT_IN_A_FLOAT else "text"
        return "texts" if list in self.types and self.types <= {list, str, date} else "text"


@dataclass(eq=False)
class _Field:
    """A scraped field: its typed value, and its text as shown wherever that says more."""

    shown: Column
    typed: Column
    currency: Column
    differs: bool = False

    def columns(self) -> list[Column]:
        name = self.shown.name
        if self.typed.filled * 2 <= self.shown.filled:
            return [self.shown]
        self.currency.name, self.shown.name = f"{name} currency", f"{name} text"
        currency = [self.currency] if self.currency.filled else []
        return [self.typed, *currency, *([self.shown] if self.differs else [])]


class Table:
    def __init__(self, documents: Iterable[Document], spool: IO[bytes]) -> None:
        self._spool = spool
        self._slots = 0
        self._own: dict[str, Column] = {}
        self._fields: dict[str, _Field] = {}
        for document in documents:
            spool.write(orjson.dumps(self._cells(document), option=orjson.OPT_APPEND_NEWLINE))
        self.columns = self._arranged()

    def rows(self) -> Iterator[list[Any]]:
        """JSON values in the order of `columns`. Days and moments are ISO text."""
        self._spool.seek(0)
        slots = [column.slot for column in self.columns]
        for line in self._spool:
            cells = orjson.loads(line)
            yield list(map(dict(zip(cells[::2], cells[1::2], strict=True)).get, slots))

    def _cells(self, document: Document) -> list[Any]:
        """Slots and their values in turn, for the cells that are not empty."""
        cells: list[Any] = []

        def put(column: Column, value: Any) -> None:
            if value is not None:
                column.add(value)
                cells.extend((column.slot, value))

        shown, typed = scraped_cells(document)
        for name in shown | typed:
            scraped = self._fields.get(name) or self._new_field(name)
            text, value = shown.get(name), typed.get(name)
            if is_price(value):
                put(scraped.currency, value.get("currency"))
                value = value["amount"]
            put(scraped.shown, text)
            put(scraped.typed, value)
            if not scraped.differs and text not in (None, "", value, cell_text(value)):
                scraped.differs = shown is not typed
        for name, value in document.items():
            if type(value) is not dict or name not in ("fields", "values"):
                put(self._own.get(name) or self._own.setdefault(name, self._column(name)), value)
        return cells

    def _new_field(self, name: str) -> _Field:
        self._fields[name] = _Field(self._column(name), self._column(name), self._column(name))
        return self._fields[name]

    def _column(self, name: str) -> Column:
        check_width(len(self._fields) + len(self._own))
        self._slots += 1
        return Column(name, self._slots)

    def _arranged(self) -> list[Column]:
        # A file without any column is no table to most readers.
        own = dict(self._own) if self._slots else {"_id": self._column("_id")}
        leading = [own.pop(name) for name in _LEADING if name in own]
        trailing = sorted(own.values(), key=lambda column: _own_rank(column.name))
        groups = [scraped.columns() for scraped in self._fields.values()]
        taken: set[str] = set()
        # Scraped names are kept as they are; the names that we add give way.
        by_right = [*(group[0] for group in groups), *(c for group in groups for c in group[1:])]
        for column in by_right + leading + trailing:
            while column.name in taken or not column.name:
                column.name = f"_{column.name}"
            taken.add(column.name)
        return [*leading, *(column for group in groups for column in group), *trailing]


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise LimitError(
            f"these rows have more than {MAX_COLUMNS:,} columns: "
            "export one source at a time, or as .jsonl"
        )


def _own_rank(name: str) -> int:
    return {"url": -3, "title": -2, "text": -1, "_id": 1}.get(name, 0)


def _is_day(text: str) -> bool:
    try:
        return bool(_DAY.fullmatch(text) and date.fromisoformat(text))
    except ValueError:
        return False


def cell_text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is list and not any(isinstance(item, dict | list) for item in value):
        return LIST_SEPARATOR.join(map(cell_text, value))
    return "" if value is None else orjson.dumps(value).decode().strip('"')
