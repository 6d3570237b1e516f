"""The store in one SQLite file: a table of JSON documents for each collection."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import orjson

from deepweb_spiders.store.base import Batch, Document, Store
from deepweb_spiders.store.conditions import Condition, leading_index
from deepweb_spiders.store.documents import new_document, updated
from deepweb_spiders.store.schema import INDEXES
from deepweb_spiders.store.sqlite_file import connect, store_errors, transaction
from deepweb_spiders.store.sqlite_json import from_json, to_json
from deepweb_spiders.store.sqlite_query import Query, value_at

_COLUMNS = "(position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, doc TEXT NOT NULL)"


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        self._writer = connect(path)
        self._write_lock = threading.Lock()
        # Each open stream has a connection, and so a snapshot, of its own.
        self._idle_readers: list[sqlite3.Connection] = []
        self._closed = False

    def collections(self) -> list[str]:
        with self._reading() as reader:
            tables = reader.execute(
                "SELECT name FROM sqlite_master WHERE instr(sql, ?) ORDER BY name", [_COLUMNS]
            ).fetchall()
        return [name for (name,) in tables if any(self.find(name, limit=1))]

    def close(self) -> None:
        with self._write_lock:
            self._closed = True
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._writer.close()

    def _write(self, batch: Batch) -> None:
        with self._writing() as writer:
            for collection, writes in batch.items():
                if not _has_table(writer, collection):
                    _create_table(writer, collection)
                held = dict(
                    writer.execute(
                        f'SELECT id, doc FROM "{collection}" '
                        "WHERE id IN (SELECT value FROM json_each(?))",
                        [to_json(list(writes))],
                    )
                )
                new, changed = [], []
                for key, its_writes in writes.items():
                    if key not in held:
                        new.append((key, to_json(new_document(key, its_writes))))
                    elif (text := to_json(updated(orjson.loads(held[key]), its_writes))) != held[
                        key
                    ]:
                        changed.append((text, key))
                writer.executemany(f'INSERT INTO "{collection}" (id, doc) VALUES (?, ?)', new)
                writer.executemany(f'UPDATE "{collection}" SET doc = ? WHERE id = ?', changed)

    def _find(
        self,
        collection: str,
        tests: list[Condition],
        order: list[tuple[str, int]],
        skip: int,
        limit: int | None,
    ) -> Iterator[Document]:
        with self._reading() as reader:
            if not _has_table(reader, collection):
                return
            query = Query(INDEXES.get(collection, ()))
            index = leading_index(collection, tests)
            unsorted = f"{value_at(index)}, position" if index else "position"
            statement = (
                f'SELECT doc FROM "{collection}" WHERE {query.where(tests)} '
                f"ORDER BY {query.order_by(order) or unsorted} LIMIT :limit OFFSET :skip"
            )
            window = {"limit": -1 if limit is None else limit, "skip": skip}
            with closing(reader.execute(statement, query.parameters | window)) as rows:
                for (text,) in rows:
                    yield from_json(text)

    def _count(self, collection: str, tests: list[Condition]) -> int:
        with self._reading() as reader:
            if not _has_table(reader, collection):
                return 0
            query = Query(INDEXES.get(collection, ()))
            where = f"WHERE {query.where(tests)}" if tests else ""
            statement = f'SELECT count(*) FROM "{collection}" {where}'
            return int(reader.execute(statement, query.parameters).fetchone()[0])

    def _delete(self, collection: str, tests: list[Condition]) -> None:
        with self._writing() as writer:
            if _has_table(writer, collection):
                query = Query(INDEXES.get(collection, ()))
                statement = f'DELETE FROM "{collection}" WHERE {query.where(tests)}'
                writer.execute(statement, query.parameters)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock, store_errors(self.path), transaction(self._writer):
            yield self._writer

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            reader = self._idle_readers.pop()
        except IndexError:
            reader = connect(self.path)
        try:
            with store_errors(self.path):
                yield reader
        finally:
            if self._closed:
                reader.close()
            else:
                self._idle_readers.append(reader)


def _has_table(connection: sqlite3.Connection, collection: str) -> bool:
    found = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [collection])
    return bool(found.fetchall())


def _create_table(writer: sqlite3.Connection, collection: str) -> None:
    writer.execute(f'CREATE TABLE "{collection}" {_COLUMNS}')
    for path in INDEXES.get(collection, ()):
        writer.execute(f'CREATE INDEX "{collection}:{path}" ON "{collection}" ({value_at(path)})')
