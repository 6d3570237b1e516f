"""The frontier in a SQLite file, for the processes of one machine.

A process works only on the sites that it has ordered, so commands that share a store leave each
other's jobs alone.
"""

from __future__ import annotations

import os
import socket
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from deepweb_spiders.frontier.base import (
    Change,
    Claim,
    Frontier,
    LeaseLost,
    Overview,
    Queued,
    Survey,
)
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.sqlite import SqliteStore
from deepweb_spiders.store.sqlite_file import connect, store_errors, transaction

_TABLES = """
    CREATE TABLE IF NOT EXISTS frontier_jobs (
        name TEXT, site TEXT, record BLOB DEFAULT x'', orders TEXT, open INTEGER, owner TEXT,
        UNIQUE (name, site));
    CREATE INDEX IF NOT EXISTS frontier_open ON frontier_jobs (name, owner) WHERE open;
    CREATE TABLE IF NOT EXISTS frontier_tasks (
        name TEXT, site TEXT, position TEXT, body BLOB, UNIQUE (name, site, position));
    CREATE TABLE IF NOT EXISTS frontier_seen (name TEXT, site TEXT, marks BLOB);
    CREATE INDEX IF NOT EXISTS frontier_seen_job ON frontier_seen (name, site);
    CREATE TABLE IF NOT EXISTS frontier_workers (
        id TEXT PRIMARY KEY, name TEXT, step INTEGER, expires REAL, report BLOB);
    CREATE TEMP TABLE ordered (site TEXT PRIMARY KEY);
"""
_JOB = "name = ? AND site = ?"
_ORDERED = "name = ? AND open AND +site IN ordered"


def frontier_path(store: Store) -> Path:
    """The store's own file, or for a store on a server a file in the current folder."""
    if isinstance(store, SqliteStore):
        return store.path
    return Path(f"deepweb-frontier-{digest(store.name)[:8]}.db")


class SqliteFrontier(Frontier):
    def __init__(self, path: Path, job_name: str) -> None:
        self.job_name, self._path = job_name, path
        self._db = connect(path)
        with store_errors(path):
            # A power cut may undo the last commits whole, which only repeats their tasks.
            self._db.execute("PRAGMA synchronous = NORMAL")
            self._db.execute("PRAGMA cache_size = -4000")
            self._db.executescript(_TABLES)

    def submit(self, orders: Mapping[str, bytes], pushed: Sequence[bytes] = ()) -> None:
        with self._writing() as db:
            db.executemany(
                "INSERT INTO frontier_jobs (name, site, orders, open) VALUES (?, ?, ?, 1) "
                "ON CONFLICT DO UPDATE SET orders = orders || excluded.orders, open = 1",
                [(self.job_name, site, f"{order.decode()}\n") for site, order in orders.items()],
            )
            db.executemany("INSERT OR IGNORE INTO ordered VALUES (?)", [(s,) for s in orders])

    def beat(self, report: Mapping[str, Any]) -> Survey:
        with self._writing() as db:
            renewed = db.execute(
                "UPDATE frontier_workers SET expires = ?, report = ? WHERE id = ?",
                (self.now() + self._lease_seconds, orjson.dumps(report), self.worker),
            )
            if not renewed.rowcount:
                raise LeaseLost
            for worker, expires in db.execute(
                "SELECT id, expires FROM frontier_workers"
            ).fetchall():
                if not self._is_alive(worker, expires):
                    self._remove(worker)
            unfinished, owned, held = db.execute(
                "SELECT count(*), count(owner), total(owner = ?) "
                f"FROM frontier_jobs WHERE {_ORDERED}",
                (self.worker, self.job_name),
            ).fetchone()
        return Survey(unfinished - owned, unfinished, {self.worker: int(held)})

    def claim(self, count: int) -> list[Claim]:
        with self._stepping() as db:
            rows = db.execute(
                "UPDATE frontier_jobs SET owner = ? WHERE rowid IN "
                f"(SELECT rowid FROM frontier_jobs WHERE {_ORDERED} AND owner IS NULL "
                "ORDER BY rowid LIMIT ?) RETURNING site, record, orders",
                (self.worker, self.job_name, count),
            ).fetchall()
        return [Claim(site, record, orders.encode()) for site, record, orders in rows]

    def commit(self, changes: Mapping[str, Change]) -> None:
        with self._stepping():
            for site, change in changes.items():
                self._apply((self.job_name, site), change)

    def _apply(self, job: tuple[str, str], change: Change) -> None:
        db = self._db
        db.execute(
            f"UPDATE frontier_jobs SET record = ?, orders = substr(orders, ?) WHERE {_JOB}",
            (change.record, len(change.orders_read.decode()) + 1, *job),
        )
        if change.wipe:
            db.execute(f"DELETE FROM frontier_tasks WHERE {_JOB}", job)
            db.execute(f"DELETE FROM frontier_seen WHERE {_JOB}", job)
        if change.seen:
            db.execute("INSERT INTO frontier_seen VALUES (?, ?, ?)", (*job, change.seen))
        db.executemany(
            f"DELETE FROM frontier_tasks WHERE {_JOB} AND position = ?",
            [(*job, task.position) for task in change.done],
        )
        db.executemany(
            "INSERT INTO frontier_tasks VALUES (?, ?, ?, ?)",
            [(*job, *task) for task in change.queued.items()],
        )
        if change.release:
            db.execute(
                f"UPDATE frontier_jobs SET owner = NULL, open = ? OR orders != '' WHERE {_JOB}",
                (not change.close, *job),
            )

    def leave(self) -> None:
        with self._writing():
            self._remove(self.worker)

    def tasks(self, site: str) -> Iterator[Queued]:
        after = ""
        while rows := self._read(
            f"SELECT position, body FROM frontier_tasks WHERE {_JOB} AND position > ? "
            "ORDER BY position LIMIT 64",
            (self.job_name, site, after),
        ):
            yield from map(Queued._make, rows)
            after = rows[-1][0]

    def orders(self, sites: Sequence[str]) -> dict[str, bytes]:
        rows = self._read(
            "SELECT site, orders FROM frontier_jobs "
            "WHERE name = ? AND site IN (SELECT value FROM json_each(?)) AND orders != ''",
            (self.job_name, orjson.dumps(sites).decode()),
        )
        return {site: lines.encode() for site, lines in rows}

    def seen(self, site: str) -> Sequence[bytes]:
        rows = self._read(f"SELECT marks FROM frontier_seen WHERE {_JOB}", (self.job_name, site))
        return [marks for (marks,) in rows]

    def overview(self) -> Overview:
        name = (self.job_name,)
        workers = self._read(
            "SELECT id, expires, report FROM frontier_workers WHERE name = ?", name
        )
        reports = {
            w: orjson.loads(report) for w, until, report in workers if self._is_alive(w, until)
        }
        owners = self._read(
            "SELECT owner, count(*) FROM frontier_jobs WHERE name = ? AND open GROUP BY owner", name
        )
        return Overview(sum(count for owner, count in owners if owner not in reports), reports)

    def close(self) -> None:
        self._db.close()

    def _join(self) -> None:
        with self._writing() as db:
            db.execute(
                "INSERT INTO frontier_workers VALUES (?, ?, 0, ?, '{}')",
                (self.worker, self.job_name, self.now() + self._lease_seconds),
            )

    def _is_alive(self, worker: str, expires: float) -> bool:
        host, process, _ = worker.rsplit(":", 2)
        return expires >= self.now() and not _has_ended(host, int(process))

    def _remove(self, worker: str) -> None:
        self._db.execute(
            "UPDATE frontier_jobs SET owner = NULL WHERE open AND owner = ?", (worker,)
        )
        self._db.execute("DELETE FROM frontier_workers WHERE id = ?", (worker,))

    def _read(self, statement: str, values: Sequence[object]) -> list[Any]:
        with store_errors(self._path):
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with store_errors(self._path), transaction(self._db):
            yield self._db

    @contextmanager
    def _stepping(self) -> Iterator[sqlite3.Connection]:
        with self._writing() as db:
            stepped = db.execute(
                "UPDATE frontier_workers SET step = step + 1 WHERE id = ? AND step = ?",
                (self.worker, self._step),
            )
            if not stepped.rowcount:
                raise LeaseLost
            yield db
        self._step += 1


def _has_ended(host: str, process: int) -> bool:
    """Whether a worker is known to be dead, so that a command run again need not wait for it."""
    if os.name != "posix" or host != socket.gethostname():
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
