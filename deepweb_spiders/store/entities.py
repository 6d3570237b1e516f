"""Stored records as rows to merge, and the `entities` that they become."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import count, islice
from sys import intern
from typing import NamedTuple

import orjson

from deepweb_spiders.integrate.merge.fusion import Entity
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Store, Where, Write
from deepweb_spiders.store.views import current_rows

_WRITES_AT_ONCE = 2000
_CONTENT = ("title", "members", "fields", "values", "origins")


class Changes(NamedTuple):
    new: int
    changed: int
    removed: int


def stored_rows(store: Store, where: Where | None = None) -> Iterator[Row]:
    """The records that are still on their sites, under the column names that users gave."""
    for record in current_rows(store, "records", where):
        fields, values = (
            {intern(name): cell for name, cell in (record.get(part) or {}).items()}
            for part in ("fields", "values")
        )
        source, title = intern(record["source"]), record.get("title") or ""
        yield Row(source, record["_id"], fields, values, title, record.get("url"))


def update_entities(store: Store, entities: Sequence[Entity], now: datetime) -> Changes:
    """Make the collection hold these entities, writing only those that differ."""
    holders: dict[str, list[str]] = {}
    contents: dict[str, int] = {}
    for earlier in store.find("entities"):
        contents[earlier["_id"]] = _fingerprint(earlier)
        for member in earlier["members"]:
            holders.setdefault(member["id"], []).append(earlier["_id"])
    keys = _inherited_keys(entities, holders)
    removed = sorted(contents.keys() - keys.values())
    tally: Counter[bool] = Counter()

    def writes() -> Iterator[Write]:
        for at, entity in enumerate(entities):
            document = {"title": None, **entity.to_data()}
            key = keys.get(at) or _fresh_key(entity, contents)
            if contents.get(key) != _fingerprint(document):
                tally[at in keys] += 1
                yield Write("entities", key, {**document, "changed_at": now}, {"first_seen": now})

    pending = writes()
    while batch := list(islice(pending, _WRITES_AT_ONCE)):
        store.write(batch)
    # Last, so that an interrupted run leaves no record out; the next one clears what is left over.
    for start in range(0, len(removed), _WRITES_AT_ONCE):
        store.delete("entities", {"_id": {"$in": removed[start : start + _WRITES_AT_ONCE]}})
    return Changes(tally[False], tally[True], len(removed))


def _fingerprint(document: Document) -> int:
    content = [document.get(part) for part in _CONTENT]
    return hash(orjson.dumps(content, option=orjson.OPT_SORT_KEYS))


def _inherited_keys(entities: Iterable[Entity], holders: dict[str, list[str]]) -> dict[int, str]:
    """An earlier entity's key goes to the entity that now holds most of its records."""
    shared = Counter(
        (at, key)
        for at, entity in enumerate(entities)
        for row in entity.members
        for key in holders.get(row.id, ())
    )
    keys: dict[int, str] = {}
    given = set()
    for (at, key), _ in shared.most_common():
        if at not in keys and key not in given:
            keys[at] = key
            given.add(key)
    return keys


def _fresh_key(entity: Entity, taken: dict[str, int]) -> str:
    """The same in every store. A record that left an entity may be the one it was named after."""
    first = min(row.id for row in entity.members)
    return next(key for turn in count() if (key := digest(first, str(turn))) not in taken)
