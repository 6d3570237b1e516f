"""Documents as users see them: columns under the names that they gave, and no gone records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Store, Where, Write
from deepweb_spiders.store.documents import path

MAX_NAME_LENGTH = 200
_SAMPLE_SIZE = 200


def current_rows(store: Store, collection: str, where: Where | None = None) -> Iterator[Document]:
    """The rows of an ordinary export."""
    return as_shown(store, collection, store.find(collection, still_there(collection, where)))


def still_there(collection: str, where: Where | None) -> Where:
    return {"gone_at": None, **(where or {})} if collection == "records" else where or {}


def as_shown(store: Store, collection: str, documents: Iterable[Document]) -> Iterator[Document]:
    names = column_names(store) if collection == "records" else {}
    for document in documents:
        if renamed := names.get(document.get("source", "")) if names else None:
            for part in ("fields", "values"):
                document[part] = _with_names(document.get(part) or {}, renamed)
        yield document


def _with_names(cells: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    # A column that a later pass finds under a name already given to another must not replace it.
    taken = names.values()
    return {
        names.get(column) or (f"{column} (site)" if column in taken else column): cell
        for column, cell in cells.items()
    }


def column_names(store: Store) -> dict[str, dict[str, str]]:
    """Source -> column as harvested -> the name that a user gave it."""
    names: dict[str, dict[str, str]] = {}
    for entry in store.find("columns"):
        names.setdefault(entry["source"], {})[entry["column"]] = entry["name"]
    return names


def source_columns(store: Store, source: str) -> dict[str, str]:
    """Column as harvested -> its name now, for the columns of a source's first records."""
    given = column_names(store).get(source, {})
    sample = store.find("records", {"source": source}, limit=_SAMPLE_SIZE)
    columns = {column: column for record in sample for column in record.get("fields", ())}
    return {column: name for name, column in _with_names(columns, given).items()} | given


def rename_column(store: Store, source: str, old: str, new: str) -> None:
    """Records keep their harvested keys, so the name also holds for those of later passes."""
    new = " ".join(new.split())
    if not 0 < len(new) <= MAX_NAME_LENGTH:
        raise InputError(f"a column's name needs 1 to {MAX_NAME_LENGTH} characters")
    columns = source_columns(store, source)
    harvested = {name: column for column, name in columns.items()}
    column = harvested.get(old, old)
    if column not in columns and not any(
        store.find("records", {"source": source, path("fields", old): {"$exists": True}}, limit=1)
    ):
        raise InputError(f"there is no column {old!r}; the columns are {', '.join(harvested)}")
    if harvested.get(new, column) != column:
        raise InputError(f"another column is already named {new!r}")
    key = digest(source, column)
    if new == column:
        store.delete("columns", {"_id": key})
    else:
        store.write([Write("columns", key, {"source": source, "column": column, "name": new})])
