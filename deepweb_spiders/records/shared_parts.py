"""Parameters that all the links of a page share, and that may yet change with a later query."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from deepweb_spiders.records.link_keys import Parts, link_key, link_parts
from deepweb_spiders.records.model import Row

_MOST_REMEMBERED = 100_000


class SharedParts:
    """They count towards identity until a known record comes back with other values in them."""

    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {}
        self.revision = 0
        self._first_values: Parts = dict(stored.get("first_values", {}))
        self._are_incidental: bool = stored.get("are_incidental", False)
        self._known: dict[int, tuple[int, str]] = {}  # by the rest of the link: title, identity

    @property
    def pinned(self) -> Parts:
        """The values to read into every link, so that identities stay as they were given."""
        return self._first_values if self._are_incidental else {}

    def suspect(self, first_values: Parts) -> None:
        if not self._are_incidental:
            self._first_values, self._known = first_values, {}

    def rejoin(self, rows: Sequence[Row], given: list[str], ignored: Collection[str]) -> list[str]:
        """The identities of rows, with the earlier one for each that has come back."""
        if not self._first_values:
            return given
        known, left_out = self._known, {*ignored, *self._first_values}
        identities, returns, clashes = [], 0, 0
        for row, identity in zip(rows, given, strict=True):
            rest = hash(link_key(link_parts(row.url), left_out) if row.url else identity)
            title, earlier = known.get(rest) or (hash(row.title), identity)
            if len(known) < _MOST_REMEMBERED:
                known[rest] = (title, earlier)
            is_same = title == hash(row.title)
            identities.append(earlier if is_same else identity)
            returns += is_same and earlier != identity
            clashes += not is_same and earlier != identity
        if clashes > returns and not self._are_incidental:
            self._first_values = {}  # as where each department numbers its records from 1
            self.revision += 1
            return given
        if returns > 1 and not clashes and not self._are_incidental:
            self._are_incidental = True
            self.revision += 1
        return identities

    def to_data(self) -> dict[str, Any]:
        return {"first_values": dict(self._first_values), "are_incidental": self._are_incidental}
