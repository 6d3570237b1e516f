"""What every store must do, run on SQLite and on MongoDB."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest

from deepweb_spiders.errors import InputError, StoreError
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.documents import path
from deepweb_spiders.store.open import open_store

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


def fill(store, documents, collection="records"):
    store.write(Write(collection, key, fields) for key, fields in documents.items())


def keys(store, where=None, collection="records", **options):
    return "".join(document["_id"] for document in store.find(collection, where, **options))


def test_a_write_keeps_unnamed_fields_and_sets_initial_ones_once(store):
    store.write([Write("records", "a", {"x": 1, "n.p": 1}, {"first": 1, "x": 0})])
    store.write([Write("records", "a", {"y": 2, "n.q": 2}, {"first": 2})])
    expected = {"_id": "a", "first": 1, "x": 1, "y": 2, "n": {"p": 1, "q": 2}}
    assert list(store.find("records")) == [expected]


@pytest.mark.parametrize("exists", [False, True])
def test_writes_to_one_document_apply_in_order(store, exists):
    fill(store, {"a": {}} if exists else {})
    steps = [{"n.old": 1}, {"n": {"p": 1}}, {"n.q": 2, "z": 1}, {"z": None}]
    store.write(Write("records", "a", step) for step in steps)
    assert store.get("records", "a") == {"_id": "a", "n": {"p": 1, "q": 2}, "z": None}


def test_a_part_of_something_that_is_no_document_cannot_be_set(store):
    fill(store, {"a": {"n": 5}})
    with pytest.raises(StoreError):
        fill(store, {"a": {"n.p": 1}})
    assert store.get("records", "a")["n"] == 5


def test_values_come_back_alike(store):
    beijing = timezone(timedelta(hours=8))
    kept = {
        "day": "2024-05-01",
        "long": 2**63 - 1,
        "real": 3.0,
        "nul": "a\0b",
        "deep": [{"t": NOON}],
    }
    changed = {
        "when": (datetime(2024, 5, 1, 20, 0, 0, 123456, beijing), NOON.replace(microsecond=123000)),
        "huge": (10**30, "1" + "0" * 30),
        "nan": (float("nan"), None),
        "torn": ("a\ud83d", "a\ufffd"),
        "pair": ((1, 2), [1, 2]),
    }
    fill(store, {"a": kept | {name: given for name, (given, _) in changed.items()}})
    found = store.get("records", "a")
    assert found == {"_id": "a"} | kept | {name: back for name, (_, back) in changed.items()}
    assert (type(found["long"]), type(found["real"])) == (int, float)


def test_any_scraped_name_is_a_key(store):
    names = [
        "No.",
        "$",
        "$date",
        "a\0b",
        "",
        "50%",
        "%2E",
        "%_",
        'it\'s "x"',
        "a\\b",
        "价格",
        "[0]",
    ]
    for name in names:
        fill(store, {"a": {"fields": {name: 1}}, "b": {"fields": {}}})
        fill(store, {"b": {path("fields", name): 2}})
        assert [record["fields"] for record in store.find("records")] == [{name: 1}, {name: 2}]
        assert keys(store, {path("fields", name): 2}) == "b"
        assert keys(store, sort=["-" + path("fields", name)]) == "ba"


MIXED = {
    "a": {"v": 10},
    "b": {"v": "10"},
    "c": {"v": None},
    "d": {},
    "e": {"v": 2.5},
    "f": {"v": True},
    "g": {"v": NOON},
    "h": {"v": [1, "z"]},
    "i": {"v": {"w": 3}},
    "j": {"v": [{"w": 4}, {"w": [5]}]},
}


def test_conditions_compare_like_with_like(store):
    fill(store, MIXED)
    for where, expected in [
        ({"v": 10.0}, "a"),
        ({"v": 1}, "h"),
        ({"v": True}, "f"),
        ({"v": None}, "cd"),
        ({"v": {"$ne": None}}, "abefghij"),
        ({"v": {"$ne": "z"}}, "abcdefgij"),
        ({"v": {"$gt": 2, "$lte": 10}}, "ae"),
        ({"v": {"$gte": ""}}, "bh"),
        ({"v": {"$lt": NOON + timedelta(milliseconds=1)}}, "g"),
        ({"v": {"$gt": NOON}}, ""),
        ({"v": {"$in": [2.5, "z", None, NOON]}}, "cdegh"),
        ({"v": {"$in": []}}, ""),
        ({"v": {"$exists": False}}, "d"),
        ({"v": {"$contains": "Z"}}, "h"),
        ({"v": [1, "z"]}, "h"),
        ({"v": {"w": 3}}, "i"),
        ({"v.w": {"$gte": 3}}, "ij"),
        ({"v.w": 5}, "j"),
        ({"v.w": {"$exists": True}}, "ij"),
        ({"_id": {"$gt": "h"}}, "ij"),
    ]:
        assert keys(store, where) == expected, where
        assert store.count("records", where) == len(expected), where


def test_mixed_types_sort_in_one_order(store):
    fill(store, {key: fields for key, fields in MIXED.items() if key != "j"})
    assert keys(store, sort=["v"]) == "cdheabifg"
    assert keys(store, sort=["-v"]) == "gfihbaedc"
    assert keys(store, sort=["v"], skip=2, limit=3) == "hea"
    assert keys(store, limit=0) == ""


def test_unsorted_documents_keep_the_order_of_their_first_write(store):
    fill(store, {"z": {"site": "t"}, "b": {"site": "s"}, "m": {"site": "t"}, "a": {"site": "s"}})
    fill(store, {"z": {"seen": 2}})
    assert keys(store) == "zbma"
    assert keys(store, {"site": "t"}) == "zm"
    assert keys(store, {"site": {"$in": ["t", "s"]}}) == "bazm"


@pytest.mark.parametrize("collection", ["records", "videos"])
def test_search_finds_every_word_in_any_case_and_script(store, collection):
    texts = [
        "深层网络爬虫 Guide",
        "ÉCOLE Москва ΟΔΟΣ",
        '100% a_b (c++) "q" [x]* \\',
        "guide to 网络",
    ]
    fill(store, {key: {"text": text} for key, text in zip("abcd", texts, strict=True)}, collection)
    for search, expected in {
        "网络": "ad",
        "爬虫　GUIDE": "a",
        "école моск οδος": "b",
        "%": "c",
        "_": "c",
        '(c++) "q" [x]* \\': "c",
        "é*": "",
        "g.ide": "",
        "text": "",
    }.items():
        assert keys(store, None, collection, search=search) == expected, search
        assert store.count(collection, search=search) == len(expected)
    assert keys(store, None, collection, search="guide", skip=1, limit=1) == "d"


def test_search_reaches_the_columns_from_a_detail_page(store):
    fields = {"by": ["Ann", "Bo Li"], "about": "$5 鲸鱼"}
    fill(store, {"a": {"text": "sea", "fields": fields, "detail_columns": ["about"]}, "b": {}})
    searches = ["sea li", "$5 鲸", "about"]
    assert [keys(store, search=words) for words in searches] == ["a", "a", ""]


def test_delete_and_empty_collections(store):
    fill(store, {"a": {"site": "s"}, "b": {"site": "t"}})
    fill(store, {"a": {}}, "books")
    store.delete("records", {"site": "s"})
    store.delete("videos", {})
    assert (keys(store), store.collections()) == ("b", ["books", "records"])
    store.delete("books", {})
    assert store.collections() == ["records"]
    assert (store.count("videos"), keys(store, {"site": "s"}, "videos")) == (0, "")


def test_bad_names_and_operators_are_refused(store):
    with pytest.raises(InputError, match="cannot name a collection"):
        store.count('records"; --')
    with pytest.raises(InputError, match=r"unknown operator \$where"):
        store.count("records", {"v": {"$where": "1"}})


def test_writing_while_streaming(store):
    fill(store, {str(number): {"site": "s"} for number in range(1500)})
    seen = 0
    for seen, record in enumerate(store.find("records", {"site": "s"}), 1):
        if seen % 500 == 0:
            fill(store, {record["_id"]: {"marked": True}})
    assert (seen, store.count("records", {"marked": True})) == (1500, 3)


def test_workers_that_write_the_same_records_leave_one_row_each(store, store_url):
    def work(worker):
        with open_store(store_url) as own:
            for start in range(0, 200, 20):
                chosen = store if worker % 2 else own
                fill(chosen, {str(n): {f"by.{worker}": 1} for n in range(start, start + 20)})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert [len(record["by"]) for record in store.find("records")] == [4] * 200
