"""Opening the SQLite file, its transactions and its errors. The frontier shares the file."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from deepweb_spiders.errors import StoreError, StoreUnavailable
from deepweb_spiders.store.schema import FORMAT_VERSION, check_version

APPLICATION_ID = int.from_bytes(b"DWeb")
LOCK_WAIT_SECONDS = 10.0


def connect(path: Path) -> sqlite3.Connection:
    """A connection to a store, which is made if the file is new. Any other file is left alone."""
    with store_errors(path):
        connection = sqlite3.connect(
            path.absolute(), LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _claim(connection, path)
            connection.execute("PRAGMA synchronous = FULL")
            # Keys are random, so a checkpoint's pages are mostly rewritten soon: make few.
            connection.execute("PRAGMA wal_autocheckpoint = 8000")
            connection.execute("PRAGMA cache_size = -32000")
        except BaseException:
            connection.close()
            raise
    return connection


def is_store(path: Path) -> bool:
    """Asked of SQLite: closing a file that we opened ourselves would drop its locks on it."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as other:
            return bool(other.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.Error:
        return False


def _claim(connection: sqlite3.Connection, path: Path) -> None:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == APPLICATION_ID:
        check_version(version, str(path))
    elif application or tables:
        raise StoreError(f"{path} is another program's database, not a deepweb store")
    else:
        with transaction(connection):
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.execute("PRAGMA journal_mode = WAL")


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


@contextmanager
def store_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ours."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise StoreUnavailable(f"the store {path} is locked by another program") from None
        raise StoreError(_explained(code, path) or f"the store {path} failed: {error}") from None


def _explained(code: int, path: Path) -> str | None:
    match code:
        case sqlite3.SQLITE_FULL:
            return f"the disk that holds {path} is full: free some space and run this again"
        case sqlite3.SQLITE_IOERR:
            return f"cannot read or write the store {path}: its disk is full or failing"
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a deepweb store"
        case sqlite3.SQLITE_CORRUPT:
            return f"the store {path} is damaged"
        case sqlite3.SQLITE_READONLY:
            return f"the store {path} or its folder is read-only"
        case sqlite3.SQLITE_CANTOPEN if path.is_dir():
            return f"cannot open the store {path}: it is a folder"
        case sqlite3.SQLITE_CANTOPEN if not path.parent.is_dir():
            return f"cannot open the store {path}: there is no folder {path.parent}"
        case sqlite3.SQLITE_CANTOPEN:
            return f"cannot open the store {path}: check its permissions"
    return None
