"""What a pass finds new, changed or missing, next to the records already stored."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Literal
from zlib import crc32

from deepweb_spiders.harvest.findings import Fields

Change = Literal["new", "changed", "same"]


class EarlierRecords:
    """Four bytes a cell, so that a million stored records fit in memory."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._records: dict[int, tuple[tuple[str, ...], bytes]] = {}

    def __len__(self) -> int:
        return len(self._records)

    def add(self, identity: str, fields: Fields) -> None:
        columns = self._layouts.setdefault(tuple(fields), tuple(fields))
        self._records[hash(identity)] = columns, b"".join(map(_checksum, fields.values()))

    def take(self, identity: str, fields: Fields, volatile: Collection[str]) -> Change:
        """Compare a record with its stored self, but for the columns that vary by query."""
        earlier = self._records.pop(hash(identity), None)
        if earlier is None:
            return "new"
        columns, checksums = earlier
        before: Mapping[str, bytes] = {
            column: checksums[4 * at : 4 * at + 4] for at, column in enumerate(columns)
        }
        for column in before.keys() | fields.keys():
            now = _checksum(fields[column]) if column in fields else None
            if now != before.get(column) and column not in volatile:
                return "changed"
        return "same"


def _checksum(cell: str | list[str]) -> bytes:
    return crc32(str(cell).encode("utf-8", "replace")).to_bytes(4)
