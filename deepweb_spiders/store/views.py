"""Documents as users see them: columns under the names that they gave, and no gone records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeGuard

from deepweb_spiders.store.base import Document, Store, Where

_MAY_GO = ("records", "objects", "relations")


def current_rows(store: Store, collection: str, where: Where | None = None) -> Iterator[Document]:
    """The rows of an ordinary export."""
    return as_shown(store, collection, store.find(collection, still_there(collection, where)))


def still_there(collection: str, where: Where | None) -> Where:
    return {"gone_at": None, **(where or {})} if collection in _MAY_GO else where or {}


def as_shown(store: Store, collection: str, documents: Iterable[Document]) -> Iterator[Document]:
    names = column_names(store) if collection == "records" else {}
    for document in documents:
        if renamed := names.get(document.get("source", "")) if names else None:
            for part in ("fields", "values"):
                document[part] = with_names(document.get(part) or {}, renamed)
        yield document


def with_names(cells: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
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


def scraped_cells(document: Document) -> tuple[dict[str, Any], dict[str, Any]]:
    """A document's columns as shown and as typed. Without `values`, its `fields` are both."""
    shown, typed = document.get("fields"), document.get("values")
    shown = shown if type(shown) is dict else {}
    return shown, typed if type(typed) is dict else shown


def is_price(value: Any) -> TypeGuard[dict[str, Any]]:
    return type(value) is dict and "amount" in value
