"""The examples of docs/collections.md, run by the programs that they are written for."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from deepweb_spiders.store.open import open_store
from tests.support.services import program
from tests.support.stores import book_shops

PAGE = Path(__file__).parents[2] / "docs" / "collections.md"
CHEAPEST = ["Sea of Tranquility $9.00", "The Sea Wolf $12.50"]


def example(language, address):
    with open_store(address) as store:
        store.write(book_shops())
    (code,) = re.findall(rf"```{language}\n(.*?)```", PAGE.read_text("utf-8"), re.S)
    return code


def test_mongosh(mongo_url, tmp_path):
    mongosh = program("mongosh")
    Path("example.js").write_text(example("js", mongo_url), "utf-8")
    # It would otherwise report its use and look for updates and snippets on the internet.
    settings = tmp_path / ".mongodb" / "mongosh" / "config"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"enableTelemetry": false, "updateURL": "", "snippetIndexSourceURLs": ""}')
    done = subprocess.run(
        [mongosh, "--quiet", "--norc", mongo_url, "example.js"],
        env={
            **os.environ,
            "HOME": str(tmp_path),
            "MONGOSH_FORCE_DISABLE_TELEMETRY_FOR_TESTING": "1",
        },
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == [*CHEAPEST, "1", "north.example 1"], done.stderr


def test_pymongo(mongo_url, monkeypatch, capsys):
    monkeypatch.setenv("DEEPWEB_STORE", mongo_url)
    exec(example("python", mongo_url), {})
    assert capsys.readouterr().out.splitlines() == CHEAPEST


def test_sqlite3():
    statement = example("sql", "deepweb.db")
    with closing(sqlite3.connect("deepweb.db")) as connection:
        assert [" ".join(row) for row in connection.execute(statement)] == CHEAPEST
