"""One entity from its records: for each column, the value that most sources give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.tokens import plain_words


@dataclass(slots=True)
class Entity:
    members: list[Row]
    names: Mapping[str, Mapping[str, str]]  # source -> its column -> the shared name

    def to_data(self, originals: bool = False) -> dict[str, Any]:
        """`origins` names the member that gave each field; `originals` adds every member's own."""
        fields, values, origins = {}, {}, {}
        for name, cells in self._cells().items():
            row, column = _most_given(cells)
            fields[name] = row.fields[column]
            origins[name] = {"source": row.source, "id": row.id}
            if column in row.values:
                values[name] = row.values[column]
        titles = [row.title for row in self.members if row.title]
        return {
            **({"title": max(titles, key=titles.count)} if titles else {}),
            "members": [_member(row, originals) for row in self.members],
            "fields": fields,
            "values": values,
            "origins": origins,
        }

    def _cells(self) -> dict[str, list[tuple[Row, str]]]:
        cells: dict[str, list[tuple[Row, str]]] = {}
        for row in self.members:
            names = self.names.get(row.source, {})
            for column, cell in row.fields.items():
                if cell:
                    cells.setdefault(names.get(column, column), []).append((row, column))
        return cells


def _member(row: Row, originals: bool) -> dict[str, Any]:
    member: dict[str, Any] = {"source": row.source, "id": row.id}
    if row.url:
        member["url"] = row.url
    if originals:
        member["fields"] = row.fields
    return member


def _most_given(cells: Sequence[tuple[Row, str]]) -> tuple[Row, str]:
    """Each source has one vote. Between equals the fuller value wins, and then the earlier."""
    if len(cells) == 1:
        return cells[0]
    cells = [(row, column) for row, column in cells if row.known(column)] or cells
    meanings = [_meaning(*cell) for cell in cells]
    voters: dict[str, set[str]] = {}
    for meaning, (row, _) in zip(meanings, cells, strict=True):
        voters.setdefault(meaning, set()).add(row.source)

    def merit(at: int) -> tuple[int, int]:
        row, column = cells[at]
        is_amount = isinstance(row.values.get(column), int | float | dict)
        return len(voters[meanings[at]]), 0 if is_amount else len(meanings[at])

    return cells[max(range(len(cells)), key=merit)]


def _meaning(row: Row, column: str) -> str:
    if row.amount(column) is not None:
        return str(row.values[column])
    return " ".join(plain_words(row.text(column)))
