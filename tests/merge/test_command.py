import csv
from datetime import UTC, datetime
from pathlib import Path

import pytest

from deepweb_spiders.store.base import Write
from deepweb_spiders.store.entities import update_entities
from deepweb_spiders.store.merging import merge_stored
from deepweb_spiders.store.open import open_store
from deepweb_spiders.store.scope import select
from tests.support.commands import deepweb, json_lines
from tests.support.stores import record

WOLF, FANG, MOON = "The Sea Wolf of Marford", "White Fang Goes North", "A Guide to the Moon"


def book(key, source, title, price, **more):
    name, cost = ("title", "price") if source == "north" else ("Name", "No. 2")
    typed = {"amount": price, "currency": "USD"}
    return record(key, source, {name: title, cost: f"${price}"}, {cost: typed}, **more)


@pytest.fixture
def store(store_url):
    with open_store(store_url) as opened:
        opened.write([book("n1", "north", WOLF, 12.5), book("n2", "north", FANG, 30.5)])
        opened.write([book("s1", "south", WOLF.upper(), 12.5), book("s2", "south", MOON, 7.5)])
        yield opened


def merge(store, *writes, day=1):
    store.write(writes)
    return update_entities(store, merge_stored(store), datetime(2025, 1, day, tzinfo=UTC))


def keys(store):
    return {
        " ".join(sorted(m["id"] for m in e["members"])): e["_id"] for e in store.find("entities")
    }


def test_merging_again_writes_nothing(store):
    assert merge(store) == (3, 0, 0)
    before = list(store.find("entities"))
    assert merge(store, day=2) == (0, 0, 0)
    assert list(store.find("entities")) == before


def test_an_entity_keeps_its_key_while_records_come_change_and_go(store):
    merge(store)
    first = keys(store)
    assert merge(store, book("s0", "south", FANG, 30.5), day=2) == (0, 1, 0)
    gone = [Write("records", key, {"gone_at": datetime.now(UTC)}) for key in ("n2", "s2")]
    assert merge(store, *gone, book("s0", "south", FANG, 25.5), day=3) == (0, 1, 1)
    assert keys(store) == {"n1 s1": first["n1 s1"], "s0": first["n2"]}
    fang = store.get("entities", first["n2"])
    assert fang["fields"] == {"title": FANG, "price": "$25.5"}
    assert (fang["first_seen"].day, fang["changed_at"].day) == (1, 3)


def test_entities_split_and_join_without_sharing_a_key(store):
    merge(store)
    first = keys(store)
    assert merge(store, book("s1", "south", "Copper Bells of Autumn", 3.5)) == (1, 1, 0)
    assert keys(store)["n1"] == first["n1 s1"]
    assert merge(store, book("s1", "south", WOLF, 12.5)) == (0, 1, 1)
    assert keys(store) == first


def test_stored_entities_are_printed_queried_and_exported(store, store_url):
    printed = json_lines(deepweb("merge", "--json", "--store", store_url).stdout)
    assert [len(entity["members"]) for entity in printed] == [2, 1, 1]
    cheap = select(store, "entities", ["price<20"], sort=["price"], source="south")
    assert [entity["title"] for entity in cheap.documents()] == [MOON, WOLF]
    deepweb("export", "entities", "-o", "e.csv", "--store", store_url)
    with open("e.csv", encoding="utf-8-sig") as file:
        assert [row["price"] for row in csv.DictReader(file)] == ["12.5", "30.5", "7.5"]
    assert store.count("records") == 4


def test_files_are_merged_without_a_store():
    Path("a.csv").write_text(f"id,title,year\na1,{WOLF},1904\na2,{FANG},1906\n")
    Path("b.csv").write_text(f"sku;name;published\nb1;{MOON};1953\nb2;{WOLF};1904\n")
    done = deepweb(
        "merge", "a.csv", "b.csv", "--id", "id", "--id", "sku", "--json", "-o", "e.jsonl"
    )
    printed = json_lines(done.stdout)
    assert [[(m["source"], m["id"]) for m in entity["members"]] for entity in printed] == [
        [("a.csv", "a1"), ("b.csv", "b2")],
        [("a.csv", "a2")],
        [("b.csv", "b1")],
    ]
    assert printed[2]["fields"] == {"title": MOON, "year": "1953"}
    assert json_lines(Path("e.jsonl").read_text()) == printed
    assert not Path("deepweb.db").exists()
    assert WOLF in deepweb("merge", "a.csv", "b.csv").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.csv", "-o", "a.csv"], "one of the tables"),
        (["--id", "id"], "none is named"),
        (["missing.csv"], "cannot read missing.csv"),
        ([], "there is no store"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(arguments, message):
    Path("a.csv").write_text("id,title\n1,a\n")
    done = deepweb("merge", *arguments, check=False)
    assert done.returncode and message in done.stderr and done.stderr.count("\n") == 1
    assert Path("a.csv").read_text() == "id,title\n1,a\n"
