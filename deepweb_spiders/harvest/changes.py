"""Which records a pass finds changed, next to those already stored."""

from __future__ import annotations

from array import array
from collections.abc import Collection
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from deepweb_spiders.harvest.searched_columns import Fields


class EarlierRecords:
    """Four bytes a cell, in flat arrays, so that a million stored records take some 50 MB."""

    def __init__(self) -> None:
        self._layouts: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._columns: list[tuple[str, ...]] = []
        self._keys, self._starts, self._checksums = array("q"), array("q"), array("I")
        self._order: NDArray[np.intp] | None = None  # of the keys

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, identity: str, fields: Fields) -> None:
        self._columns.append(self._layouts.setdefault(tuple(fields), tuple(fields)))
        self._keys.append(hash(identity))
        self._starts.append(len(self._checksums))
        self._checksums.extend(map(_checksum, fields.values()))
        self._order = None

    def has_changed(self, identity: str, fields: Fields, volatile: Collection[str]) -> bool:
        """Compare a record with its stored self, but for the columns that vary by query."""
        at = self._place(hash(identity))
        if at is None:
            return False
        columns, start = self._columns[at], self._starts[at]
        before = dict(zip(columns, self._checksums[start : start + len(columns)], strict=True))
        now = {column: _checksum(cell) for column, cell in fields.items()}
        return any(column not in volatile for column, _ in before.items() ^ now.items())

    def _place(self, key: int) -> int | None:
        keys = np.frombuffer(self._keys, np.int64)
        if self._order is None:
            self._order = keys.argsort()
        rank = int(keys.searchsorted(key, sorter=self._order))
        at = int(self._order[rank]) if rank < len(keys) else None
        return at if at is not None and self._keys[at] == key else None


def _checksum(cell: str | list[str]) -> int:
    return crc32(str(cell).encode("utf-8", "replace"))
