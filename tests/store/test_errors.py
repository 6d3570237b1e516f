"""Stores that cannot be used say why, and lose nothing."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pymongo import MongoClient

from deepweb_spiders.errors import (
    DeepwebError,
    InputError,
    LimitError,
    StoreError,
    StoreUnavailable,
)
from deepweb_spiders.store import sqlite_file
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.copy import copy_store
from deepweb_spiders.store.open import open_store
from tests.support import services

ONE = [Write("records", "a", {"text": "kept"})]


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_files_that_are_not_ours_or_are_newer_are_refused_untouched():
    Path("notes.txt").write_text("not a database, " * 20)
    run_sql("other.db", "CREATE TABLE records (x)")
    open_store("newer.db").close()
    run_sql("newer.db", "PRAGMA user_version = 99")
    for name, message in {
        "notes.txt": "not a deepweb store",
        "other.db": "another program's database",
        "newer.db": "format 99, newer",
    }.items():
        before = Path(name).read_bytes()
        with pytest.raises(StoreError, match=message):
            open_store(name)
        assert Path(name).read_bytes() == before


def test_databases_that_are_not_ours_or_are_newer_are_refused_untouched(mongo_url):
    with MongoClient(mongo_url) as client:
        database = client.get_default_database()
        database.records.insert_one({"theirs": True})
        with pytest.raises(StoreError, match="another program's database"):
            open_store(mongo_url)
        assert database.list_collection_names() == ["records"]
        database["_deepweb"].insert_one({"_id": "format", "version": 99})
        with pytest.raises(StoreError, match="format 99, newer"):
            open_store(mongo_url)


def test_reading_makes_no_store(store_url):
    for _ in range(2):
        with pytest.raises(StoreError, match="there is no store at"):
            open_store(store_url, create=False)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        (".", "it is a folder"),
        ("absent/x.db", "no folder absent"),
        ("postgres://me:hunter2@127.0.0.1/x", "is not a store"),
        ("mongodb://me:hunter2/more@127.0.0.1/x", "percent-encode"),
    ],
)
def test_addresses_that_cannot_be_opened(address, message):
    with pytest.raises(DeepwebError, match=message) as raised:
        open_store(address)
    assert "hunter2" not in str(raised.value)


def test_a_wrong_password_is_named_but_not_shown(mongo_url):
    with pytest.raises(StoreError, match="refused this user name") as raised:
        open_store(mongo_url.replace("://", "://me:hunter2@"))
    assert "hunter2" not in str(raised.value)


def test_a_locked_store_can_be_read_and_is_written_later(monkeypatch):
    monkeypatch.setattr(sqlite_file, "LOCK_WAIT_SECONDS", 0.05)
    with open_store("x.db") as store, closing(sqlite3.connect("x.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreUnavailable, match="locked"):
            store.write(ONE)
        assert store.count("records") == 0
        other.rollback()
        store.write(ONE)
        assert store.count("records") == 1


def test_a_full_disk_keeps_what_was_written():
    with open_store("x.db") as store:
        store.write(ONE)
        store._writer.execute("PRAGMA max_page_count = 20")
        with pytest.raises(StoreError, match="is full"):
            store.write(Write("records", str(key), {"text": "x" * 5000}) for key in range(50))
        assert [record["text"] for record in store.find("records")] == ["kept"]


def test_a_killed_mongodb_is_unavailable_and_then_has_every_write(tmp_path):
    with services.mongod(tmp_path) as server:
        address = f"{server.url}/x?serverSelectionTimeoutMS=600"
        with open_store(address) as store:
            store.write(ONE)
            server.stop()
            with pytest.raises(StoreUnavailable, match="does not answer"):
                store.write(ONE)
        server.start()
        with open_store(f"{server.url}/x") as store:
            assert store.count("records") == 1


def test_a_document_too_large_for_mongodb_is_past_a_limit(mongo_url):
    large = "x" * 9_000_000
    with open_store(mongo_url) as store:
        store.write([Write("records", "a", {"text": large})])
        for write in (
            Write("records", "a", {"more": large}),
            Write("records", "b", {"text": large * 2}),
        ):
            with pytest.raises(LimitError, match="16 MB"):
                store.write([write])


def test_a_copy_does_not_write_over_a_store_unasked(shops):
    with open_store("target.db") as target:
        target.write(ONE)
        with pytest.raises(InputError, match="--merge"):
            copy_store(shops, target)
        assert copy_store(shops, target, merge=True)["records"] == 6
        assert target.count("records") == 7
