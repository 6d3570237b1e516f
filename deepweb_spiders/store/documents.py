"""Documents as both stores keep them: safe keys, and only values that both can hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from deepweb_spiders.errors import StoreError

if TYPE_CHECKING:
    from deepweb_spiders.store.base import Document, Write

# MongoDB gives dots and a leading $ a meaning; SQLite's JSON paths cannot spell the rest.
_UNSAFE = re.compile(r'^\$|[.%"\\\x00-\x1f]')
_EMPTY_KEY = "%_"
_SURROGATE = re.compile("[\ud800-\udfff]")
_INT64 = range(-(2**63), 2**63)


@lru_cache(maxsize=4096)
def safe_key(name: str) -> str:
    return _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", storable(str(name))) or _EMPTY_KEY


@lru_cache(maxsize=1024)
def _are_safe(keys: tuple[str, ...]) -> bool:
    return all(type(key) is str and safe_key(key) == key for key in keys)


def original_key(key: str) -> str:
    return key if "%" not in key else "" if key == _EMPTY_KEY else unquote(key)


def path(*names: str) -> str:
    """The dotted path through these keys, whatever characters they hold."""
    return ".".join(map(safe_key, names))


@lru_cache(maxsize=4096)
def path_keys(dotted: str) -> tuple[str, ...]:
    """The stored keys along a path, whether `path` built it or it was written out."""
    return tuple(safe_key(original_key(key)) for key in dotted.split("."))


def storable(value: Any) -> Any:
    """A value as it is kept. Integers past 64 bits keep every digit, as text."""
    kind = type(value)
    if kind is str:
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if kind is dict:
        is_safe = _are_safe(tuple(value))
        kept = value.copy() if is_safe else {safe_key(key): item for key, item in value.items()}
        for key, item in kept.items():
            kind = type(item)
            if not (item.isascii() if kind is str else kind is int and item in _INT64):
                kept[key] = storable(item)
        return kept
    if value is None or kind is bool or (kind is float and math.isfinite(value)):
        return value
    if isinstance(value, datetime):
        return _to_the_millisecond(value)
    if isinstance(value, int):
        return int(value) if int(value) in _INT64 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    if isinstance(value, str):
        return storable(str.__str__(value))
    if isinstance(value, Mapping):
        return storable(dict(value))
    raise TypeError(f"a document cannot hold a {kind.__name__}")


@lru_cache(maxsize=64)
def _to_the_millisecond(moment: datetime) -> datetime:
    moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def new_document(key: str, writes: list[Write]) -> Document:
    document: Document = {"_id": key}
    _set_fields(document, writes[0].initial or {})
    return updated(document, writes)


def updated(document: Document, writes: Iterable[Write]) -> Document:
    for write in writes:
        _set_fields(document, write.fields)
    return document


def _set_fields(document: Document, fields: Mapping[str, Any]) -> None:
    if _are_safe(tuple(fields)) and "_id" not in fields:  # nearly every row: no dotted names
        document.update(storable(fields))
        return
    for dotted, value in fields.items():
        keys = path_keys(dotted)
        holder = document
        for key in keys[:-1]:
            holder = holder.setdefault(key, {})
            if not isinstance(holder, dict):
                raise StoreError(f"cannot set {dotted}: {key} holds no document")
        if dotted != "_id":
            holder[keys[-1]] = storable(value)
