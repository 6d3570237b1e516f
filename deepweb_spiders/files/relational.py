"""The objects of a store as a relational SQLite database."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from itertools import chain
from pathlib import Path

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.replace import replacing
from deepweb_spiders.scripts.relational import Schema
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.objects import CURRENT, labels_and_pairs, required_model

# Marks our exports, so that a store or any other database is never written over.
_APPLICATION_ID = b"BODE"
_SQLITE_HEADER = b"SQLite format 3\x00"


def export_ddl(store: Store, path: Path) -> int:
    """Write the CREATE statements, and return how many tables they make."""
    schema = Schema(required_model(store).classes, labels_and_pairs(store)[1])
    with replacing(path) as draft:
        draft.write_text(schema.ddl, encoding="utf-8")
    return len(schema.tables)


def export_relational(store: Store, path: Path) -> int:
    """Write the database, and return how many objects it holds."""
    classes = required_model(store).classes
    with replacing(path) as draft:
        _refuse_other_database(path)
        labels, pairs = labels_and_pairs(store)
        schema = Schema(classes, pairs)
        inserts = {table.name: table.insertion() for table in schema.tables}
        # A crawl may be adding objects meanwhile; the relations were read without them.
        objects = (found for found in store.find("objects", CURRENT) if found["_id"] in labels)
        rows = chain(chain.from_iterable(map(schema.object_rows, objects)), schema.join_rows())
        try:
            with closing(sqlite3.connect(draft)) as database, database:
                database.execute("PRAGMA journal_mode = OFF")
                database.execute("PRAGMA cache_size = -64000")
                database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
                for table in schema.tables:
                    database.execute(table.statement())
                for name, cells in rows:
                    database.execute(inserts[name], cells)
                for statement in schema.index_statements:
                    database.execute(statement)
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot write {path}: {error}") from None
    return len(labels)


def _refuse_other_database(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            header = file.read(72)
        if header.startswith(_SQLITE_HEADER) and header[68:] != _APPLICATION_ID:
            raise InputError(f"{path} is a database, and no earlier export: choose another name")
