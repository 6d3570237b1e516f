"""A collection's table: what its address asks for, and one page of it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.columns import Columns
from deepweb_spiders.store.criteria import Criterion
from deepweb_spiders.store.display import OWN_COLUMNS, common_columns
from deepweb_spiders.store.scope import scope
from deepweb_spiders.store.selection import Selection
from deepweb_spiders.store.views import column_names

PAGE_SIZE = 50
# From this size on, rows are counted only on request, and sorting builds an index.
LARGE = 20_000
FILTER_PREFIX = "f."
_MOST_COLUMNS = 40
_HINTS = {
    "text": "contains",
    "number": "10..30",
    "date": ">=2020",
    "moment": ">=2020-04",
    "boolean": "true",
}
_SIGNED = re.compile(r"(<=|>=|!=|=|<|>|~)?\s*(.*)", re.S)


@dataclass
class TablePage:
    columns: list[str]
    documents: list[Document]
    skipped: int
    more: bool
    total: int | None


class Table:
    def __init__(self, store: Store, collection: str, asked: Mapping[str, str]) -> None:
        self._store, self._collection, self._asked = store, collection, asked
        self.source = asked.get("source", "")
        self._scope = scope(
            store,
            collection,
            source=self.source,
            site=asked.get("site"),
            subject=asked.get("subject"),
        )
        if collection == "objects" and asked.get("class"):
            self._scope["class"] = asked["class"]
        if isinstance(self._scope.get("source"), str):
            self.source = self._scope["source"]
        renamed = column_names(store).get(self.source, {}) if collection == "records" else {}
        self._columns = Columns(store, collection, self._scope, renamed)
        self.filters = {
            name.removeprefix(FILTER_PREFIX): typed.strip()
            for name, typed in asked.items()
            if name.startswith(FILTER_PREFIX) and typed.strip()
        }

    def selection(self) -> Selection:
        criteria = [self._criterion(name, typed) for name, typed in self.filters.items()]
        # A range reads best in its column's order, and that order can use the column's index.
        ranges = [c.name for c in criteria if not c.reads_text and c.sign != "!="]
        sort = [self._asked["sort"]] if self._asked.get("sort") else ranges[:1]
        search = self._asked.get("search", "")
        return Selection(self._store, self._collection, self._scope, criteria, search, sort)

    def _criterion(self, name: str, typed: str) -> Criterion:
        """Without a sign, text is looked for and other values are matched."""
        sign, operand = _SIGNED.findall(typed)[0]
        column = self._columns.named(name)
        return Criterion(name, sign or ("=" if column and column.kind != "text" else "~"), operand)

    def hint(self, name: str) -> str:
        """An example of what the column's filter takes."""
        column = self._columns.named(name)
        return _HINTS[column.kind if column else "text"]

    def page(self, number: int) -> TablePage:
        selection = self.selection()
        is_large = any(self._store.find(self._collection, self._scope, skip=LARGE, limit=1))
        if is_large and self.source and self._collection == "records":
            for path in selection.sort_paths():
                self._store.index_for_sorting(self._collection, path)
        skip = (number - 1) * PAGE_SIZE
        found = list(selection.documents(skip, PAGE_SIZE + 1))
        more = len(found) > PAGE_SIZE
        total = skip + len(found) if not more and (found or not skip) else None
        if total is None and (not is_large or self._asked.get("count")):
            total = selection.count()
        return TablePage(self.column_names(found), found[:PAGE_SIZE], skip, more, total)

    def column_names(self, shown: list[Document]) -> list[str]:
        """Those of the scope's first documents too, so that they stay put while rows change."""
        first = Selection(self._store, self._collection, self._scope).documents(limit=PAGE_SIZE)
        names = common_columns([*first, *shown], _MOST_COLUMNS)
        names = names and OWN_COLUMNS.get(self._collection, names)
        return names + [name for name in self.filters if name not in names]
