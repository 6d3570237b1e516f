"""The collections, their indexes and the format version."""

from __future__ import annotations

import re

from deepweb_spiders.errors import InputError, StoreError

FORMAT_VERSION = 1

ROW_COLLECTIONS = ("records", "videos", "objects", "relations", "entities")
# These say how far a job has come, so they are written after the rows, in this order.
PROGRESS_COLLECTIONS = ("wrappers", "failures", "pages", "queries", "interfaces", "runs")
COLLECTIONS = (*ROW_COLLECTIONS, "columns", "subjects", *PROGRESS_COLLECTIONS)

# Fields that hold one text each, the most selective first. Every index slows every write.
INDEXES: dict[str, tuple[str, ...]] = {
    "records": ("source", "site"),
    "videos": ("site",),
    "objects": ("class",),
    "relations": ("container", "element", "site"),
    "script_pages": ("site",),
    "failures": ("site",),
    "pages": ("site",),
    "queries": ("source", "site"),
    "interfaces": ("site",),
    "runs": ("site",),
}
MAX_SORT_INDEXES = 6

_NAME = re.compile(r"(?!sqlite_|frontier_)[a-z][a-z0-9_]{0,63}")


def is_name(collection: str) -> bool:
    return _NAME.fullmatch(collection) is not None


def checked_name(collection: str) -> str:
    if not is_name(collection):
        raise InputError(
            f"{collection!r} cannot name a collection: use lower-case letters, digits and _"
        )
    return collection


def write_rank(collection: str) -> int:
    return PROGRESS_COLLECTIONS.index(collection) if collection in PROGRESS_COLLECTIONS else -1


def part_path(collection: str) -> str:
    return INDEXES[collection][0]


def check_version(version: int, store_name: str) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"the store {store_name} has format {version}, newer than this release's "
            f"{FORMAT_VERSION}: upgrade deepweb-spiders"
        )
