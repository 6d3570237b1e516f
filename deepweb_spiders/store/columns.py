"""Where a named column is kept in a source's documents, and what kind of value it holds."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Store, Where, Write
from deepweb_spiders.store.criteria import ISO_DATE, Kind
from deepweb_spiders.store.documents import original_key, path
from deepweb_spiders.store.views import column_names, is_price, scraped_cells, with_names

MAX_NAME_LENGTH = 200
_SAMPLE_SIZE = 100


class Column(NamedTuple):
    path: str  # of the value to compare and sort by
    kind: Kind
    text_path: str  # of the text as shown

    def value_in(self, document: Document) -> Any:
        return value_at(document, self.path)


class Columns:
    """The columns of the documents in one scope, read from the first few."""

    def __init__(
        self, store: Store, collection: str, scope: Where, renamed: Mapping[str, str]
    ) -> None:
        self._store, self._collection, self._scope = store, collection, scope
        self._own: dict[str, None] = {}
        self._harvested: dict[str, None] = {}
        self._renamed = renamed
        sample = list(store.find(collection, scope, limit=_SAMPLE_SIZE))
        # Only a few examples of each column are kept, so that many sources take little memory.
        self._examples: dict[str, list[Any]] = {}
        self._saw_all = len(sample) < _SAMPLE_SIZE
        self._found: dict[str, Column | None] = {}
        for document in sample:
            self._learn(document)

    def _learn(self, document: Document) -> None:
        shown, typed = scraped_cells(document)
        self._own.update(dict.fromkeys(document))
        self._harvested.update(dict.fromkeys(shown | typed))
        for name, value in typed.items():
            examples = self._examples.setdefault(
                path("fields" if typed is shown else "values", name), []
            )
            if value is not None and len(examples) < 5:
                examples.append(value)

    def scraped(self) -> dict[str, str]:
        """Each scraped column's name now -> its name as harvested."""
        harvested = {name: name for name in (*self._harvested, *self._renamed)}
        return with_names(harvested, self._renamed)

    def names(self) -> list[str]:
        own = [name for name in self._own if name not in ("fields", "values")]
        return [*self.scraped(), *own] if self._own else []

    def named(self, name: str) -> Column | None:
        """A scraped column, or else one of the document's own fields, by a dotted path too."""
        if name not in self._found:
            self._found[name] = self._look_up(name)
        return self._found[name]

    def _look_up(self, name: str) -> Column | None:
        scraped = self.scraped()
        if name in scraped:
            return self._scraped_column(scraped[name])
        if name.partition(".")[0] in self._own:
            return self._own_column(name)
        alike = [known for known in scraped if known.casefold() == name.casefold()]
        if len(alike) == 1:
            return self._scraped_column(scraped[alike[0]])
        if self._saw_all or name in self._renamed:
            return None
        if rare := self._first_with(path("fields", name)):
            self._learn(rare)
            return self._scraped_column(name)
        return self._own_column(name) if self._first_with(name) else None

    def _scraped_column(self, name: str) -> Column:
        shown, typed = path("fields", name), path("values", name)
        if self._examples.get(typed):
            return _column(typed, self._examples[typed], shown)
        return _column(shown, self._examples.get(shown, []), shown)

    def _own_column(self, dotted: str) -> Column:
        example = self._first_with(dotted)
        if example is None and dotted.endswith("_at"):
            return Column(dotted, "moment", dotted)
        return _column(dotted, [value_at(example, dotted)] if example else [], dotted)

    def _first_with(self, dotted: str) -> Document | None:
        where = {"$and": [self._scope, {dotted: {"$ne": None}}]}
        return next(self._store.find(self._collection, where, limit=1), None)


def source_columns(store: Store, source: str) -> Columns:
    return Columns(store, "records", {"source": source}, column_names(store).get(source, {}))


def sources_with_column(store: Store, scope: Where, name: str) -> list[str]:
    found = []
    for source in store.parts("records"):
        if any(store.find("records", {"$and": [{"source": source}, scope]}, limit=1)):
            columns = source_columns(store, source)
            if columns.named(name) and name in columns.scraped():
                found.append(source)
    return found


def rename_column(store: Store, source: str, old: str, new: str) -> None:
    """Records keep their harvested keys, so the name also holds for those of later passes."""
    new = " ".join(new.split())
    if not 0 < len(new) <= MAX_NAME_LENGTH:
        raise InputError(f"a column's name needs 1 to {MAX_NAME_LENGTH} characters")
    columns = source_columns(store, source)
    for name in (old, new):
        columns.named(name)  # finds it even if the first records lack it
    harvested = columns.scraped()
    if old not in harvested:
        raise InputError(f"there is no column {old!r}; the columns are {', '.join(harvested)}")
    column = harvested[old]
    if harvested.get(new, column) != column:
        raise InputError(f"another column is already named {new!r}")
    key = digest(source, column)
    if new == column:
        store.delete("columns", {"_id": key})
    else:
        store.write([Write("columns", key, {"source": source, "column": column, "name": new})])


def _column(at: str, examples: list[Any], text_path: str) -> Column:
    items = [item for example in examples for item in _items(example)]
    if items and all(map(is_price, items)):
        return Column(f"{at}.amount", "number", text_path)
    if items and all(isinstance(item, bool) for item in items):
        return Column(at, "boolean", text_path)
    if any(isinstance(item, int | float) for item in items):
        return Column(at, "number", text_path)
    if any(isinstance(item, datetime) for item in items):
        return Column(at, "moment", text_path)
    # Four digits as a site shows them may be a code; they are a year only once typed as one.
    dates = all(isinstance(item, str) and ISO_DATE.fullmatch(item) for item in items)
    if dates and any(at != text_path or len(item) > 4 for item in items):
        return Column(at, "date", text_path)
    return Column(text_path, "text", text_path)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def value_at(document: Any, dotted: str) -> Any:
    for key in map(original_key, dotted.split(".")):
        if isinstance(document, list):
            document = [item.get(key) for item in document if isinstance(item, dict)]
        else:
            document = document.get(key) if isinstance(document, dict) else None
    return document
