import pytest

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.changes import changes
from deepweb_spiders.store.columns import rename_column
from deepweb_spiders.store.scope import select
from deepweb_spiders.store.views import current_rows
from tests.support.stores import north, record, south


def chosen(store, *conditions, **options):
    selection = select(store, "records", conditions, **options)
    found = [document["_id"] for document in selection.documents()]
    assert selection.count() == len(found)
    assert [document["_id"] for document in selection.documents(1, 2)] == found[1:3]
    return " ".join(found)


def test_conditions_read_each_column_by_its_type(shops):
    for condition, expected in {
        "price<10": "n2",
        "price = 9..12.5": "n1 n2",
        "Price=10..": "n1",
        "price>=1,000": "",
        "price!=9": "n1 n3 s1 s2",
        "price=": "n3 s1 s2",
        "price!=": "n1 n2",
        "price~$12": "n1",
        "No. 2>10": "s1",
        "published=2012": "n1",
        "published<=2012": "n1 n3",
        "published>2012-12": "n2",
        "published!=2012": "n2 n3 s1 s2",
        "title=White Fang": "n3",
        "title~SEA": "n1 n2",
        "title~网络": "s1",
        "first_seen=2024-06": "n3",
        "first_seen<2024-05-01T00:01": "n1 n2 s1 s2",
        "gone_at>=2024": "n4",
        "values.price.currency=USD": "n1 n2",
    }.items():
        assert chosen(shops, condition) == expected, condition


def test_a_condition_that_cannot_hold_says_why(shops):
    for condition, message in {
        "price": "cannot read the condition",
        "prize<5": "no column named 'prize' in records: try title, published, price",
        "price<cheap": "price needs a number",
        "published>2012-13": "published needs a date",
        "title>5": "title holds text",
    }.items():
        with pytest.raises(InputError, match=message):
            chosen(shops, condition)


def test_scopes(shops):
    assert chosen(shops, source="sout") == "s1 s2"
    assert chosen(shops, source="https://north.example/search", search="sea") == "n1 n2"
    assert chosen(shops, "title~海", site="https://www.south.example/a") == "s2"
    with pytest.raises(InputError, match="no source 'east'"):
        chosen(shops, source="east")
    with pytest.raises(InputError, match=r"the sites are north\.example, south\.example"):
        chosen(shops, site="east.example")
    with pytest.raises(InputError, match="no collection 'record'"):
        select(shops, "record")


def test_a_renamed_column_is_queried_and_sorted_with_its_namesakes(shops):
    rename_column(shops, "south", "No. 2", "cost")
    rename_column(shops, "south", "cost", "price")
    shops.write([south("s3", "harvested later", 1)])
    assert chosen(shops, sort=["price"]) == "s3 n2 s2 n1 s1 n3"
    assert chosen(shops, sort=["-price"]) == "s1 n1 s2 n2 s3 n3"
    assert chosen(shops, "price<=10") == "n2 s2 s3"
    last = list(current_rows(shops, "records"))[-1]
    assert last["fields"] == {"title": "harvested later", "price": "1"}
    assert last["values"] == {"price": 1}


def test_renaming_never_merges_two_columns(shops):
    with pytest.raises(InputError, match="already named 'title'"):
        rename_column(shops, "south", "No. 2", "title")
    rename_column(shops, "south", "No. 2", "price")
    shops.write([record("s3", "south", {"No. 2": "1", "price": "2"}, {})])
    assert list(current_rows(shops, "records"))[-1]["fields"] == {"price": "1", "price (site)": "2"}


def test_a_column_that_only_late_records_have_is_found(shops):
    shops.write(south(f"x{number}", "filler", number) for number in range(150))
    shops.write([record("late", "south", {"title": "t", "pages": "7"}, {"pages": 7})])
    assert chosen(shops, "pages>5") == "late"


def test_an_index_for_sorting_changes_no_answer(shops):
    questions = [(), ("price>9",)]
    options = {"source": "north", "sort": ["-price"]}
    before = [chosen(shops, *question, **options) for question in questions]
    for number in range(8):
        shops.index_for_sorting("records", f"values.other{number}")
    shops.index_for_sorting("records", "values.price.amount")
    assert [chosen(shops, *q, **options) for q in questions] == before == ["n1 n2 n3", "n1"]
    prices = [{"amount": 1}, {"amount": 50}]
    shops.write(
        [north("n5", "Boxed set", 1, "2020"), Write("records", "n5", {"values.price": prices})]
    )
    assert chosen(shops, **options) == "n5 n1 n2 n3"


def test_changes_of_the_latest_pass(shops):
    found = [(row["change"], row["_id"]) for row in changes(select(shops, "records"))]
    assert found == [("new", "n3"), ("changed", "n2"), ("gone", "n4")]
    assert not list(changes(select(shops, "records", source="south")))
