"""Documents as short rows for people to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from deepweb_spiders.store.base import Document
from deepweb_spiders.store.columns import value_at
from deepweb_spiders.store.views import is_price, scraped_cells

_MOST_COLUMNS = 7
_LONGEST_CELL = 100
OWN_COLUMNS = {
    "interfaces": ["_id", "url", "verdict", "records", "requests", "coverage"],
    "queries": ["values", "purpose", "state", "requests", "hits", "new", "total", "sent"],
}
_BOOKKEEPING = ("site", "url", "first_seen", "last_seen")


def overview(
    collection: str, documents: Sequence[Document], wanted: Sequence[str] = ()
) -> tuple[list[str], list[list[str]]]:
    """The wanted columns, or else the commonest few, and each document's cells."""
    names = list(wanted) or OWN_COLUMNS.get(collection) or common_columns(documents, _MOST_COLUMNS)
    rows = [[_shortened(cell(document, name)) for name in names] for document in documents]
    return names, rows


def common_columns(documents: Sequence[Document], most: int) -> list[str]:
    counts = Counter(name for document in documents for name in scraped_cells(document)[0])
    if not counts:
        names = [
            name
            for document in documents
            for name, value in document.items()
            if name != "_id" and value is not None and not isinstance(value, dict)
        ]
        # A title says more of a thing than where and when it was seen.
        counts = Counter(
            sorted(names, key=_BOOKKEEPING.__contains__) if "title" in names else names
        )
    chosen = dict(counts.most_common(most))
    return [name for name in counts if name in chosen]


def cell(document: Document, name: str) -> str:
    shown = scraped_cells(document)[0]
    return readable(shown[name] if name in shown else value_at(document, name))


def readable(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, list):
        return ", ".join(map(readable, value))
    if is_price(value):
        return f"{value['amount']} {value.get('currency') or ''}".strip()
    if isinstance(value, dict):
        return ", ".join(f"{name}: {readable(item)}" for name, item in value.items())
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
