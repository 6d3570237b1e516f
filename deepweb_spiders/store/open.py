"""Open the store that an address names."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

from deepweb_spiders.errors import InputError, StoreError
from deepweb_spiders.store.address import is_mongodb, without_secrets
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.sqlite import SqliteStore


def default_address() -> str:
    return os.environ.get("DEEPWEB_STORE") or "deepweb.db"


def open_store(address: str | Path, *, create: bool = True) -> Store:
    """A SQLite file or mongodb://host/database. Without `create`, it must be there already."""
    address = str(address)
    if is_mongodb(address):
        # PyMongo's own imports draw deprecation notices that users can do nothing about.
        with warnings.catch_warnings(action="ignore"):
            from deepweb_spiders.store.mongo import MongoStore

        return MongoStore(address, create)
    if "://" in address or not address.strip():
        raise InputError(
            f"{without_secrets(address)!r} is not a store: give a file or mongodb://host/database"
        )
    path = Path(address).expanduser()
    if not create and not path.exists():
        raise StoreError(
            f"there is no store at {path}: harvest a site first, or name one with --store"
        )
    return SqliteStore(path)
