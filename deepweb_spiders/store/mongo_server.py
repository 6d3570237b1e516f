"""Connecting to MongoDB, and its errors as ours."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from typing import Any

from pymongo import MongoClient, errors
from pymongo.database import Database

from deepweb_spiders.errors import InputError, LimitError, StoreError, StoreUnavailable
from deepweb_spiders.store.address import without_secrets
from deepweb_spiders.store.base import Document

DEFAULT_DATABASE = "deepweb"
_NOT_ALLOWED = {13, 18}
_TOO_LARGE = {10334, 17419, 17420}
_BAD_VALUE = 2
_DISK_FULL = {14031}
# Shutting down, stepping down, or interrupted by either.
_PASSING = {6, 7, 43, 89, 91, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436}


def connect(address: str) -> Database[Document]:
    patience: dict[str, Any] = {"serverSelectionTimeoutMS": 5000}
    options = {name: ms for name, ms in patience.items() if name.lower() not in address.lower()}
    try:
        # Without the journal, a killed server forgets writes that it has acknowledged.
        client: MongoClient[Document] = MongoClient(
            address, journal=True, tz_aware=True, tzinfo=UTC, **options
        )
        return client.get_default_database(DEFAULT_DATABASE)
    except (errors.PyMongoError, ValueError, OSError) as error:
        # The driver's own words may quote a piece of a password.
        cause = "percent-encode any @ : / ? in its password" if "@" in address else error
        raise InputError(f"cannot use the address {without_secrets(address)}: {cause}") from None


@contextmanager
def store_errors(name: str) -> Iterator[None]:
    try:
        yield
    except errors.ConnectionFailure:
        raise StoreUnavailable(f"MongoDB does not answer at {name}") from None
    except errors.OperationFailure as error:
        details = error.details or {}
        first = (details.get("writeErrors") or details.get("writeConcernErrors") or [details])[0]
        code, message = first.get("code"), first.get("errmsg", error)
        if code in _PASSING:
            raise StoreUnavailable(f"MongoDB at {name} is restarting") from None
        if code in _NOT_ALLOWED:
            raise StoreError(f"MongoDB at {name} refused this user name and password") from None
        if "parallel arrays" in str(message):
            raise InputError("MongoDB cannot sort by two columns that both hold lists") from None
        if code in _TOO_LARGE or (code == _BAD_VALUE and "too large" in str(message)):
            raise LimitError("a document would be past MongoDB's 16 MB") from None
        if code in _DISK_FULL:
            raise StoreError(f"the disk of MongoDB at {name} is full") from None
        raise StoreError(f"MongoDB at {name} failed: {message}".splitlines()[0]) from None
    except errors.PyMongoError as error:
        raise StoreError(f"MongoDB at {name} failed: {error}".splitlines()[0]) from None
