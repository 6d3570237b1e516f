"""A cache that is bounded by the size of what it holds."""

from __future__ import annotations

from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(Generic[K, V]):
    """Forgets everything when full: what a crawl still needs comes back on the next page."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._used = capacity, 0
        self._values: dict[K, V] = {}

    def get(self, key: K) -> V | None:
        return self._values.get(key)

    def put(self, key: K, value: V, size: int) -> None:
        if self._used + size > self._capacity:
            self._values.clear()
            self._used = 0
        self._values[key] = value
        self._used += size
