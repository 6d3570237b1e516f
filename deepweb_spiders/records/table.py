"""A source's table: it types and identifies rows, whether they came from markup or from JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from deepweb_spiders.records.column_types import ColumnTypes
from deepweb_spiders.records.identity import Identifier
from deepweb_spiders.records.model import Record, Row
from deepweb_spiders.records.volatility import differing_columns, volatile_by_look

_REMEMBERED_ROWS = 1000


class Table:
    def __init__(self, stored: Mapping[str, Any] | None = None) -> None:
        stored = stored or {}
        self.types = ColumnTypes(stored.get("samples"))
        self.volatile_columns: set[str] = set(stored.get("volatile", ()))
        self._identifier = Identifier(stored.get("identity"))
        self._remembered: dict[str, tuple[Sequence[str], Row]] = {}

    @property
    def revision(self) -> int:
        return self.types.revision + self._identifier.revision + len(self.volatile_columns)

    def records(
        self, rows: Sequence[Row], terms: Sequence[str] = (), now: datetime | None = None
    ) -> list[Record]:
        """The records of one page. `terms` are its query's words, in lower case."""
        if not rows:
            return []
        volatile = self.volatile_columns
        if self.types.learn([row.fields for row in rows]) or self._identifier.is_learning:
            volatile |= volatile_by_look(rows, terms)
        identities = self._identifier.identify(rows, terms, volatile)
        volatile.update(self._identifier.left_out)
        self._compare(rows, identities, terms)
        typed = self.types.values
        return [
            Record(url and url.partition("#")[0], text, fields, typed(fields, now), title, identity)
            for (url, title, text, fields), identity in zip(rows, identities, strict=True)
        ]

    @property
    def goes_by_link(self) -> bool:
        return self._identifier.goes_by_link

    def lone_record(self, row: Row, now: datetime | None) -> Record:
        """A record read from its own page. Nothing is learned from it, as it is laid out unlike."""
        values, identity = self.types.values(row.fields, now), self._identifier.identity_of(row)
        return Record(row.url, row.text, row.fields, values, row.title, identity)

    def _compare(self, rows: Sequence[Row], identities: list[str], terms: Sequence[str]) -> None:
        """What differs when a record comes back for another query is not part of the record."""
        remembered = self._remembered
        for identity, row in zip(identities, rows, strict=True):
            if earlier := remembered.get(identity):
                if earlier[0] != terms and earlier[1].fields != row.fields:
                    self.volatile_columns |= differing_columns(earlier[1], row)
            elif len(remembered) < _REMEMBERED_ROWS:
                remembered[identity] = (terms, row._replace(fields=dict(row.fields)))

    def to_data(self) -> dict[str, Any]:
        return {
            "samples": self.types.to_data(),
            "volatile": sorted(self.volatile_columns),
            "identity": self._identifier.to_data(),
        }
