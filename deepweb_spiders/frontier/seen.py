"""The keys that a pass has seen, at eight bytes each."""

from __future__ import annotations

import struct
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from hashlib import blake2b

_MARK = struct.Struct(">Q")


class SeenKeys:
    """A set of 64-bit hashes in sorted arrays, an eighth of the size of Python's own set."""

    def __init__(self, saved: Iterable[bytes] = ()) -> None:
        self._buckets: dict[int, array[int]] = {}
        for marks in saved:
            for (number,) in _MARK.iter_unpack(marks):
                self._insert(number)

    def __contains__(self, key: str) -> bool:
        number = int.from_bytes(_mark(key))
        bucket = self._buckets.get(number >> 56, ())
        index = bisect_left(bucket, number)
        return index < len(bucket) and bucket[index] == number

    def add(self, key: str) -> bytes:
        """The bytes to save for a new key; none for one that was seen."""
        mark = _mark(key)
        return mark if self._insert(int.from_bytes(mark)) else b""

    def to_bytes(self) -> bytes:
        return b"".join(struct.pack(f">{len(b)}Q", *b) for b in self._buckets.values())

    def _insert(self, number: int) -> bool:
        bucket = self._buckets.get(number >> 56)
        if bucket is None:
            bucket = self._buckets[number >> 56] = array("Q")
        index = bisect_left(bucket, number)
        if index < len(bucket) and bucket[index] == number:
            return False
        bucket.insert(index, number)
        return True


def _mark(key: str) -> bytes:
    return blake2b(key.encode("utf-8", "surrogatepass"), digest_size=8).digest()
