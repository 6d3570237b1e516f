"""The one interface of both stores."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self, TypeAlias

from deepweb_spiders.store.conditions import (
    RECORD_SEARCH,
    Condition,
    conditions,
    holds_words,
    sort_keys,
)
from deepweb_spiders.store.schema import checked_name, write_rank

# JSON values and datetimes (aware, UTC), with the key under "_id".
Document: TypeAlias = dict[str, Any]
# Dotted path to a value, or to {operator: operand} with MongoDB's $ne, $gt, $gte, $lt, $lte, $in,
# $exists and $not, or $contains (a piece of text, in any case). All conditions must hold, and
# "$and" lists more. None also matches a missing field; a list matches when one of its items does.
# `documents.path` builds a path from names that may hold dots.
Where: TypeAlias = Mapping[str, Any]


class Write(NamedTuple):
    """An idempotent upsert of one document. Fields that it does not name are kept."""

    collection: str
    key: str
    fields: Mapping[str, Any]  # a dotted name sets one key of a nested document
    initial: Mapping[str, Any] | None = None  # set only when the document is new


# Collection -> key -> that document's writes, in order.
Batch: TypeAlias = dict[str, dict[str, list[Write]]]


class Store(ABC):
    """Safe to share between threads."""

    name: str  # its address without any password, for messages

    def write(self, writes: Iterable[Write]) -> None:
        """Apply each document's writes in order, and return once they would survive a crash.

        A crash part-way never leaves a note of progress without the rows that it speaks of.
        """
        batch: Batch = {}
        for write in writes:
            batch.setdefault(write.collection, {}).setdefault(write.key, []).append(write)
        if batch:
            self._write({checked_name(name): batch[name] for name in sorted(batch, key=write_rank)})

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
        """Stream matching documents. A path in `sort` that starts with `-` is descending.

        Unsorted documents come in the order of their first write, grouped by the key or indexed
        field that `where` selects on. Every word of `search` must occur in the document's text.
        """
        if limit == 0:
            return iter(())
        tests, words = _tests(collection, where, search)
        if not words:
            return self._find(collection, tests, sort_keys(sort), skip, limit)
        found = filter(holds_words(words), self._find(collection, tests, sort_keys(sort), 0, None))
        return islice(found, skip, None if limit is None else skip + limit)

    def count(self, collection: str, where: Where | None = None, *, search: str = "") -> int:
        tests, words = _tests(collection, where, search)
        if words:
            return sum(1 for _ in self.find(collection, where, search=search))
        return self._count(collection, tests)

    def delete(self, collection: str, where: Where) -> None:
        self._delete(checked_name(collection), conditions(where))

    def get(self, collection: str, key: str) -> Document | None:
        return next(self.find(collection, {"_id": key}, limit=1), None)

    @abstractmethod
    def collections(self) -> list[str]:
        """The names of the collections that hold documents, sorted."""

    @abstractmethod
    def parts(self, collection: str) -> list[str]:
        """The values of a collection's first indexed field, sorted: for records, their sources."""

    @abstractmethod
    def index_for_sorting(self, collection: str, path: str) -> None:
        """Make sorting and ranges on a path quick within one part. Slow once, then a look-up.

        Each such index slows writes, so only the latest few are kept.
        """

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _write(self, batch: Batch) -> None: ...

    @abstractmethod
    def _find(
        self,
        collection: str,
        tests: list[Condition],
        order: list[tuple[str, int]],
        skip: int,
        limit: int | None,
    ) -> Iterator[Document]: ...

    @abstractmethod
    def _count(self, collection: str, tests: list[Condition]) -> int: ...

    @abstractmethod
    def _delete(self, collection: str, tests: list[Condition]) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _tests(collection: str, where: Where | None, search: str) -> tuple[list[Condition], list[str]]:
    """What the database can test, and the search words that are left to look for."""
    tests, words = conditions(where or {}), search.split()
    if checked_name(collection) == "records":
        return tests + [Condition("text", RECORD_SEARCH, word) for word in words], []
    return tests, words
