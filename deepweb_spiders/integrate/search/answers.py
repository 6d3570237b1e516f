"""Matching records as merged entities, the best first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from deepweb_spiders.integrate.merge.entities import merge_rows
from deepweb_spiders.integrate.rows import Row, amount_of
from deepweb_spiders.integrate.schema.model import Field, Subject
from deepweb_spiders.integrate.search.wishes import Wish
from deepweb_spiders.integrate.tokens import folded, plain_words

_COLUMNS_SHOWN = 5


class Order(NamedTuple):
    field: Field
    is_descending: bool


def ranked_entities(
    subject: Subject, rows: Iterable[Row], wishes: Sequence[Wish], order: Order | None = None
) -> list[dict[str, Any]]:
    """The closest wording comes first, and then what most sources have."""
    # Sorted, so that the answer does not hang on which source was quickest.
    entities = merge_rows(sorted(rows, key=lambda row: (row.source, row.id)), subject.columns())
    scored = []
    for entity in entities:
        data = entity.to_data(originals=True)
        for member in data["members"]:
            member["source_url"] = subject.sources[member["source"]]
        closeness = max(_closeness(row, wishes) for row in entity.members)
        sources = len({row.source for row in entity.members})
        scored.append((-closeness, -sources, folded(data.get("title", "")), data))
    ranked = [entry[-1] for entry in sorted(scored, key=lambda entry: entry[:-1])]
    return _in_order(ranked, order) if order else ranked


def _closeness(row: Row, wishes: Sequence[Wish]) -> float:
    """How much of the wished fields, and of the title, the wished words make up."""
    closeness = 0.0
    for wish in wishes:
        if wish.texts and not wish.is_negated:
            wanted = set(plain_words(" ".join(wish.texts)))
            for shown in (plain_words(wish.shown(row)), plain_words(row.title)):
                closeness += sum(word in wanted for word in shown) / max(len(shown), 1)
    return closeness


def _in_order(entities: list[dict[str, Any]], order: Order) -> list[dict[str, Any]]:
    name = order.field.name

    def value(entity: dict[str, Any]) -> Any:
        if order.field.is_scale:
            return amount_of(entity["values"].get(name))
        return folded(str(entity["fields"].get(name, ""))) or None

    valued = [entity for entity in entities if value(entity) is not None]
    valued.sort(key=value, reverse=order.is_descending)
    return valued + [entity for entity in entities if value(entity) is None]


def shown_columns(
    subject: Subject, wishes: Sequence[Wish], entities: Sequence[dict[str, Any]]
) -> list[str]:
    """The columns for a table: those that most sources have, and those asked about."""
    filled = {name for entity in entities for name in entity["fields"]}
    names = [field.name for field in subject.fields if field.name in filled]
    asked = {wish.field.name for wish in wishes}
    return [name for at, name in enumerate(names) if at < _COLUMNS_SHOWN or name in asked]
