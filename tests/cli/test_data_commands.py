"""query, export, rename and copy, as users run them."""

from pathlib import Path

import pytest

from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines
from tests.support.stores import book_shops


@pytest.fixture(autouse=True)
def _shops(_own_folder_and_environment):
    with open_store("deepweb.db") as store:
        store.write(book_shops())


def test_query_prints_a_table_lines_or_a_count():
    table = deepweb("query", "records", "price<20", "--sort", "-price").stdout
    assert table.index("The Sea Wolf") < table.index("Sea of Tranquility")
    lines = json_lines(deepweb("query", "records", "--search", "网络", "--json").stdout)
    assert [line["_id"] for line in lines] == ["s1"]
    assert deepweb("query", "records", "--count").stdout == "5\n"


def test_a_rename_survives_a_copy_and_shows_in_exports(mongo_url):
    refused = deepweb("rename", "title", "name", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "choose one with --source (north, south)" in refused.stderr
    deepweb("rename", "No. 2", "price")
    deepweb("copy", "deepweb.db", mongo_url)
    deepweb("export", "records", "--site", "south.example", "-o", "x.csv", "--store", mongo_url)
    assert Path("x.csv").read_text("utf-8-sig").startswith("title,price,url,")


def test_export_leaves_out_gone_records_unless_asked_for_changes():
    deepweb("export", "records", "-o", "all.jsonl")
    deepweb("export", "records", "--changes", "-o", "changes.jsonl")
    every, changed = (json_lines(Path(name).read_text()) for name in ("all.jsonl", "changes.jsonl"))
    assert [line["_id"] for line in every] == ["n1", "n2", "n3", "s1", "s2"]
    assert every[0].keys() >= {"url", "text", "fields", "values"}
    assert [line["change"] for line in changed] == ["new", "changed", "gone"]
