"""The store in one SQLite file: a table of JSON documents for each collection."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import orjson

from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Batch, Document, Store
from deepweb_spiders.store.conditions import ARRAY, Condition, leading_index
from deepweb_spiders.store.documents import new_document, updated
from deepweb_spiders.store.schema import INDEXES, MAX_SORT_INDEXES, part_path
from deepweb_spiders.store.sqlite_file import connect, store_errors, transaction
from deepweb_spiders.store.sqlite_json import from_json, to_json
from deepweb_spiders.store.sqlite_query import Query, kind_at, value_at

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

    def parts(self, collection: str) -> list[str]:
        part = value_at(part_path(collection))
        step = f'SELECT {part} FROM "{collection}" WHERE {part} > ? ORDER BY {part} LIMIT 1'
        found = [""]
        with self._reading() as reader:
            if not _exists(reader, collection):
                return []
            # Hopping along the index reads one entry for each part, where DISTINCT reads all.
            while rows := reader.execute(step, found[-1:]).fetchall():
                found.append(rows[0][0])
        return found[1:]

    def index_for_sorting(self, collection: str, path: str) -> None:
        name = _sort_index(collection, path)
        with self._reading() as reader:
            if _exists(reader, name) or not _exists(reader, collection):
                return
        with self._writing() as writer:
            terms = f"{value_at(part_path(collection))}, {kind_at(path)}, {value_at(path)}, id"
            writer.execute(f'CREATE INDEX IF NOT EXISTS "{name}" ON "{collection}" ({terms})')
            stale = writer.execute(
                "SELECT name FROM sqlite_master WHERE name GLOB ? "
                "ORDER BY rowid DESC LIMIT -1 OFFSET ?",
                [f"{collection}:sort:*", MAX_SORT_INDEXES],
            )
            for (old,) in stale.fetchall():
                writer.execute(f'DROP INDEX "{old}"')

    def close(self) -> None:
        with self._write_lock:
            self._closed = True
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._writer.close()

    def _write(self, batch: Batch) -> None:
        with self._writing() as writer:
            for collection, writes in batch.items():
                if not _exists(writer, collection):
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
                        continue
                    text = to_json(updated(orjson.loads(held[key]), its_writes))
                    if text != held[key]:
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
            if not _exists(reader, collection):
                return
            path = order[0][0] if order else ""
            if path and _sorts_by_index(reader, collection, tests, path):
                query = Query(INDEXES.get(collection, ()), [path])
                table = f'"{collection}" INDEXED BY "{_sort_index(collection, path)}"'
            else:
                query, table = Query(INDEXES.get(collection, ())), _table(collection, tests)
            index = leading_index(collection, tests)
            terms = query.order_by(order or ([(index, 1)] if index else []), tests)
            statement = (
                f"SELECT doc FROM {table} WHERE {query.where(tests)} "
                f"ORDER BY {', '.join(terms if order and terms else [*terms, 'position'])} "
                "LIMIT :limit OFFSET :skip"
            )
            window = {"limit": -1 if limit is None else limit, "skip": skip}
            with closing(reader.execute(statement, query.parameters | window)) as rows:
                for (text,) in rows:
                    yield from_json(text)

    def _count(self, collection: str, tests: list[Condition]) -> int:
        with self._reading() as reader:
            if not _exists(reader, collection):
                return 0
            query = Query(INDEXES.get(collection, ()))
            where = f"WHERE {query.where(tests)}" if tests else ""
            statement = f"SELECT count(*) FROM {_table(collection, tests)} {where}"
            return int(reader.execute(statement, query.parameters).fetchone()[0])

    def _delete(self, collection: str, tests: list[Condition]) -> None:
        with self._writing() as writer:
            if _exists(writer, collection):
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


def _exists(connection: sqlite3.Connection, name: str) -> bool:
    found = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name])
    return bool(found.fetchall())


def _table(collection: str, tests: list[Condition]) -> str:
    """The table with the index to read it by. SQLite keeps no statistics here to choose with."""
    if not (path := leading_index(collection, tests)):
        return f'"{collection}"'
    index = f"sqlite_autoindex_{collection}_1" if path == "_id" else f"{collection}:{path}"
    return f'"{collection}" INDEXED BY "{index}"'


def _sort_index(collection: str, path: str) -> str:
    return f"{collection}:sort:{digest(path)}"


def _sorts_by_index(
    reader: sqlite3.Connection, collection: str, tests: list[Condition], path: str
) -> bool:
    """Whether one part is asked for, with an index on the path and no list there to upset it."""
    index = _sort_index(collection, path)
    if not _exists(reader, index):
        return False
    part = part_path(collection)
    parts = [test.operand for test in tests if (test.path, test.operator) == (part, "$eq")]
    lists = (
        f'SELECT 1 FROM "{collection}" INDEXED BY "{index}" '
        f"WHERE {value_at(part)} = ? AND {kind_at(path)} = {ARRAY} LIMIT 1"
    )
    return bool(parts) and not reader.execute(lists, parts[:1]).fetchall()


def _create_table(writer: sqlite3.Connection, collection: str) -> None:
    writer.execute(f'CREATE TABLE "{collection}" {_COLUMNS}')
    for path in INDEXES.get(collection, ()):
        writer.execute(f'CREATE INDEX "{collection}:{path}" ON "{collection}" ({value_at(path)})')
