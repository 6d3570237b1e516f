"""What a user asks of a collection, by the column names that they see.

A name leads to different paths in different sources: it may have been renamed in one, be a price
in another and plain text in a third. So each source is looked at, those that agree are asked
together, and sorted answers are merged.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.base import Document, Store, Where
from deepweb_spiders.store.columns import Column, Columns
from deepweb_spiders.store.conditions import sort_value
from deepweb_spiders.store.criteria import Criterion
from deepweb_spiders.store.schema import part_path
from deepweb_spiders.store.views import as_shown, column_names, still_there

# Collections whose parts (sources, classes, sites) each have columns of their own.
_PARTED = ("records", "objects", "videos")


class _Branch(NamedTuple):
    where: dict[str, Any]
    columns: tuple[Column | None, ...]  # to sort by; None where this branch lacks the column


def _having(branch: _Branch, filled: bool) -> Where:
    """The branch's documents with, or without, a value in the first sort column."""
    if first := branch.columns[0]:
        return {first.path: {"$ne": None} if filled else None}
    return {"_id": {"$in": []}} if filled else {}


@dataclass
class Selection:
    store: Store
    collection: str
    where: Where = field(default_factory=dict)  # the scope, in the store's own terms
    criteria: Sequence[Criterion] = ()
    search: str = ""
    sort: Sequence[str] = ()
    with_gone: bool = False

    def __post_init__(self) -> None:
        self.with_gone |= any(criterion.name == "gone_at" for criterion in self.criteria)
        self._sort_names = [name[1:] if name[:1] in ("+", "-") else name for name in self.sort]
        self._descending = [name.startswith("-") for name in self.sort]
        self._branches = self._planned() if self.criteria or self.sort else [_Branch({}, ())]

    def count(self) -> int:
        return sum(
            self.store.count(self.collection, self._scoped(branch), search=self.search)
            for branch in self._branches
        )

    def documents(self, skip: int = 0, limit: int | None = None) -> Iterator[Document]:
        """The matches, as users see them. Those without the first sort column come last."""
        end = None if limit is None else skip + limit
        if len(self._branches) == 1 and not self.sort:
            found = self._find(self._branches[0], {}, skip, limit)
        elif not self.sort:
            every = chain.from_iterable(self._find(b, {}, 0, end) for b in self._branches)
            found = islice(every, skip, end)
        elif len(self._branches) == 1:
            found = islice(self._sorted(self._branches[0], skip, limit), limit)
        else:
            found = islice(chain(self._merged(True, end), self._merged(False, end)), skip, end)
        return as_shown(self.store, self.collection, found)

    def narrowed(self, where: Where) -> Selection:
        """The same selection among fewer documents, gone records included."""
        narrow = copy(self)
        narrow.where, narrow.with_gone = {"$and": [self.where, where]}, True
        return narrow

    def sort_paths(self) -> set[str]:
        """The paths on which an index would make this selection quick."""
        return {column.path for branch in self._branches for column in branch.columns[:1] if column}

    def _sorted(self, branch: _Branch, skip: int, limit: int | None) -> Iterator[Document]:
        """One branch needs no merging, so the store itself can skip."""
        filled, any_filled = _having(branch, True), False
        for document in self._find(branch, filled, skip, limit):
            any_filled = True
            yield document
        if skip and not any_filled:
            where = {"$and": [self._scoped(branch), filled]}
            skip -= self.store.count(self.collection, where, search=self.search)
        yield from self._find(branch, _having(branch, False), 0 if any_filled else skip, limit)

    def _merged(self, filled: bool, limit: int | None) -> Iterator[Document]:
        streams = [
            self._keyed(branch, self._find(branch, _having(branch, filled), 0, limit))
            for branch in self._branches
        ]
        for _, document in heapq.merge(*streams, key=lambda pair: pair[0]):
            yield document

    def _keyed(self, branch: _Branch, found: Iterator[Document]) -> Iterator[tuple[Any, Document]]:
        ways = list(zip(branch.columns, self._descending, strict=True))
        for document in found:
            key = [sort_value(column and column.value_in(document), down) for column, down in ways]
            yield key, document

    def _find(
        self, branch: _Branch, more: Where, skip: int, limit: int | None
    ) -> Iterator[Document]:
        ways = zip(branch.columns, self._descending, strict=True)
        sort = ["-" * down + column.path for column, down in ways if column]
        where = {"$and": [self._scoped(branch), more]}
        return self.store.find(
            self.collection, where, search=self.search, sort=sort, skip=skip, limit=limit
        )

    def _scoped(self, branch: _Branch) -> Where:
        scope = self.where if self.with_gone else still_there(self.collection, self.where)
        return {"$and": [scope, branch.where]}

    def _planned(self) -> list[_Branch]:
        names = [criterion.name for criterion in self.criteria]
        names += self._sort_names
        parts = self._parts()
        for name in names:
            if parts and not any(columns.named(name) for columns in parts.values()):
                known = dict.fromkeys(n for columns in parts.values() for n in columns.names())
                listed = ", ".join(islice(known, 40))
                raise InputError(f"no column named {name!r} in {self.collection}: try {listed}")
        agreeing: dict[str, tuple[_Branch, list[str]]] = {}
        misfit = None
        for part, columns in parts.items():
            try:
                if branch := self._branch(columns):
                    agreeing.setdefault(repr(branch), (branch, []))[1].append(part)
            except InputError as error:
                misfit = error
        if misfit and not agreeing:
            raise misfit
        for branch, its_parts in agreeing.values():
            if len(its_parts) < len(parts):
                branch.where[part_path(self.collection)] = {"$in": its_parts}
        return [branch for branch, _ in agreeing.values()]

    def _parts(self) -> dict[str, Columns]:
        scopes = {"": self.where}
        if self.collection in _PARTED:
            by = part_path(self.collection)
            only = self.where.get(by)
            found = [only] if isinstance(only, str) else self.store.parts(self.collection)
            scopes = {part: {"$and": [{by: part}, self.where]} for part in found} or scopes
        renamed = column_names(self.store) if self.collection == "records" else {}
        parts = {
            part: Columns(self.store, self.collection, scope, renamed.get(part, {}))
            for part, scope in scopes.items()
        }
        return {part: columns for part, columns in parts.items() if columns.names()}

    def _branch(self, columns: Columns) -> _Branch | None:
        """How to ask one part, unless nothing in it can match."""
        tests = []
        for criterion in self.criteria:
            if column := columns.named(criterion.name):
                path = column.text_path if criterion.reads_text else column.path
                tests.append({path: criterion.operators(column.kind)})
            elif (criterion.sign, bool(criterion.operand)) not in (("=", False), ("!=", True)):
                return None
        order = tuple(map(columns.named, self._sort_names))
        return _Branch({"$and": tests}, order)
