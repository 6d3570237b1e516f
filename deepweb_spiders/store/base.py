"""The one interface of both stores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

# JSON values and datetimes (aware, UTC), with the key under "_id".
Document: TypeAlias = dict[str, Any]
# Dotted path to a value, or to {operator: operand} with MongoDB's $ne, $gt, $gte, $lt, $lte, $in
# and $exists. All conditions must hold.
Where: TypeAlias = Mapping[str, Any]


class Write(NamedTuple):
    """An idempotent upsert of one document. Fields that it does not name are kept."""

    collection: str
    key: str
    fields: Mapping[str, Any]  # a dotted name sets one key of a nested document
    initial: Mapping[str, Any] | None = None  # set only when the document is new


class Store(ABC):
    """Safe to share between threads."""

    @abstractmethod
    def write(self, writes: Iterable[Write]) -> None:
        """Apply the writes in order, and return once they would survive a crash."""

    @abstractmethod
    def find(
        self,
        collection: str,
        where: Where | None = None,
        *,
        search: str = "",
        sort: Sequence[str] = (),
        skip: int = 0,
        limit: int | None = None,
    ) -> Iterator[Document]:
        """Stream matching documents. A path in `sort` that starts with `-` is descending."""

    @abstractmethod
    def count(self, collection: str, where: Where | None = None, *, search: str = "") -> int: ...

    @abstractmethod
    def delete(self, collection: str, where: Where) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def get(self, collection: str, key: str) -> Document | None:
        return next(self.find(collection, {"_id": key}, limit=1), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
