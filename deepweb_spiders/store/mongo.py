"""The store in a MongoDB database."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from pymongo import UpdateOne
from pymongo.errors import BulkWriteError, DocumentTooLarge

from deepweb_spiders.errors import LimitError, StoreError
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.address import without_secrets
from deepweb_spiders.store.base import Batch, Document, Store, Write
from deepweb_spiders.store.conditions import RECORD_SEARCH, Condition, leading_index, text_pattern
from deepweb_spiders.store.documents import new_document, original_key, path_keys, storable
from deepweb_spiders.store.mongo_server import connect, store_errors
from deepweb_spiders.store.schema import (
    FORMAT_VERSION,
    INDEXES,
    MAX_SORT_INDEXES,
    check_version,
    is_name,
    part_path,
)

_FORMAT = "_deepweb"  # the collection that marks a database as ours
_DUPLICATE_KEY = 11000
_KEYS_PER_LOOKUP = 20_000
_PLAIN = frozenset({str, int, float, bool, datetime, type(None)})


class MongoStore(Store):
    def __init__(self, address: str, create: bool) -> None:
        self.name = without_secrets(address)
        self._database = connect(address)
        self._indexed: set[str] = set()
        self._growing: set[str] = set()  # their last batch was all new, so the next is likely so
        try:
            with store_errors(self.name):
                self._claim(create)
        except BaseException:
            self.close()
            raise

    def _claim(self, create: bool) -> None:
        names = set(self._database.list_collection_names())
        if marker := self._database[_FORMAT].find_one({"_id": "format"}):
            check_version(marker["version"], self.name)
        elif taken := sorted(names & set(INDEXES)):
            raise StoreError(
                f"{self.name} is another program's database, not a deepweb store: "
                f"it already has a collection named {taken[0]}"
            )
        elif create:
            version = {"$setOnInsert": {"version": FORMAT_VERSION}}
            self._database[_FORMAT].update_one({"_id": "format"}, version, upsert=True)
        else:
            raise StoreError(f"there is no store at {self.name}: harvest a site first")

    def collections(self) -> list[str]:
        with store_errors(self.name):
            names = sorted(self._database.list_collection_names())
            return [name for name in names if is_name(name) and self._database[name].find_one()]

    def parts(self, collection: str) -> list[str]:
        with store_errors(self.name):
            found = self._database[collection].distinct(part_path(collection))
        return sorted(part for part in found if isinstance(part, str) and part)

    def index_for_sorting(self, collection: str, path: str) -> None:
        target, name = self._database[collection], f"sort:{digest(path)}"
        with store_errors(self.name):
            held = [index for index in target.index_information() if index.startswith("sort:")]
            if name not in held:
                target.create_index([part_path(collection), path, "_id"], name=name)
                for old in [*held, name][:-MAX_SORT_INDEXES]:
                    target.drop_index(old)

    def close(self) -> None:
        self._database.client.close()

    def _write(self, batch: Batch) -> None:
        with store_errors(self.name):
            for collection, writes in batch.items():
                self._ensure_indexes(collection)
                remaining = iter(writes.items())
                try:
                    while part := dict(islice(remaining, _KEYS_PER_LOOKUP)):
                        self._upsert(collection, part)
                except DocumentTooLarge:
                    raise LimitError(f"one of the {collection} is past MongoDB's 16 MB") from None

    def _ensure_indexes(self, collection: str) -> None:
        if collection not in self._indexed:
            for path in INDEXES.get(collection, ()):
                self._database[collection].create_index(path)
            self._indexed.add(collection)

    def _upsert(self, collection: str, writes: dict[str, list[Write]]) -> None:
        """A look-up and a bulk insert cost the server a fraction of as many upserts."""
        target = self._database[collection]
        held: set[str] = set()
        if collection not in self._growing:
            keys = {"_id": {"$in": list(writes)}}
            held = {row["_id"] for row in target.find(keys, {"_id": 1}, batch_size=len(writes) + 1)}
        if new := [new_document(key, its) for key, its in writes.items() if key not in held]:
            try:
                target.insert_many(new, ordered=False)
            except BulkWriteError as error:
                refusals = error.details["writeErrors"]
                if not refusals or any(refusal["code"] != _DUPLICATE_KEY for refusal in refusals):
                    raise
                held.update(new[refusal["index"]]["_id"] for refusal in refusals)
        (self._growing.discard if held else self._growing.add)(collection)
        updates = [
            UpdateOne({"_id": key}, {"$set": fields})
            for key in held
            for fields in _assignments(writes[key])
        ]
        if updates:
            target.bulk_write(updates)

    def _find(
        self,
        collection: str,
        tests: list[Condition],
        order: list[tuple[str, int]],
        skip: int,
        limit: int | None,
    ) -> Iterator[Document]:
        with store_errors(self.name):
            cursor = self._database[collection].find(
                _filter(tests), skip=skip, limit=limit or 0, batch_size=1000, allow_disk_use=True
            )
            if order:
                cursor.sort(order)
            else:
                cursor.hint([(leading_index(collection, tests) or "$natural", 1)])
            with cursor:
                for document in cursor:
                    yield _restored(document)

    def _count(self, collection: str, tests: list[Condition]) -> int:
        with store_errors(self.name):
            if not tests:
                return self._database[collection].count_documents({}, hint="_id_")
            return self._database[collection].count_documents(_filter(tests))

    def _delete(self, collection: str, tests: list[Condition]) -> None:
        with store_errors(self.name):
            self._database[collection].delete_many(_filter(tests))


def _assignments(writes: list[Write]) -> list[dict[str, Any]]:
    """A document's writes as few $set steps. One step cannot set both a field and a part of it."""
    steps: list[dict[str, Any]] = []
    wholes: set[str] = set()
    parted: set[str] = set()
    for write in writes:
        for dotted, value in write.fields.items():
            if dotted == "_id":
                continue
            keys = path_keys(dotted)
            path = ".".join(keys)
            parents = [".".join(keys[:depth]) for depth in range(1, len(keys))]
            if not steps or path in parted or not wholes.isdisjoint(parents):
                steps.append({})
                wholes, parted = set(), set()
            steps[-1][path] = storable(value)
            wholes.add(path)
            parted.update(parents)
    return steps


def _filter(tests: list[Condition]) -> dict[str, Any]:
    return {"$and": [_clause(*test) for test in tests]} if tests else {}


def _clause(path: str, operator: str, operand: Any) -> dict[str, Any]:
    if operator == "$not":
        return {"$nor": [_filter(operand)]}
    if operator == "$contains":
        return {path: {"$regex": text_pattern(operand)}}
    if operator == RECORD_SEARCH:
        pattern = text_pattern(operand)
        # The planner may try $expr first, so that too must be quick to turn other records down.
        has_details = {"$ne": [{"$type": "$detail_columns"}, "missing"]}
        in_details = {
            "detail_columns": {"$exists": True},
            "$expr": {"$cond": [has_details, _any_field_matches(pattern), False]},
        }
        return {"$or": [{path: {"$regex": pattern}}, in_details]}
    return {path: {operator: operand}}


def _any_field_matches(pattern: str) -> dict[str, Any]:
    as_list = {"$cond": [{"$isArray": "$$this.v"}, "$$this.v", ["$$this.v"]]}
    cells = {
        "input": {"$objectToArray": {"$ifNull": ["$fields", {}]}},
        "initialValue": [],
        "in": {"$concatArrays": ["$$value", as_list]},
    }
    text = {"$convert": {"input": "$$this", "to": "string", "onError": None}}
    matches = {"$regexMatch": {"input": text, "regex": {"$literal": pattern}}}
    return {"$anyElementTrue": [{"$map": {"input": {"$reduce": cells}, "in": matches}}]}


def _restored(value: Any) -> Any:
    if type(value) is dict:
        return {
            original_key(key) if "%" in key else key: item
            if type(item) in _PLAIN
            else _restored(item)
            for key, item in value.items()
        }
    if type(value) is list:
        return [_restored(item) for item in value]
    if type(value) in _PLAIN:
        return value
    # A long integer, or a type such as ObjectId that someone added in a shell.
    return int(value) if isinstance(value, int) else str(value)
