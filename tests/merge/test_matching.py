from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepweb_spiders.demo.items import make_items
from deepweb_spiders.integrate.merge.entities import merge_rows
from deepweb_spiders.integrate.rows import Row


def table(source, header, *lines):
    """Numbers are typed, as a reader would have done."""
    rows = []
    for number, line in enumerate(lines, 1):
        cells = {name: cell for name, cell in zip(header.split(), line, strict=False) if cell != ""}
        values = {name: cell for name, cell in cells.items() if not isinstance(cell, str)}
        rows.append(Row(source, f"{source}{number}", {n: str(c) for n, c in cells.items()}, values))
    return rows


def joined(*tables):
    entities = merge_rows(row for rows in tables for row in rows)
    return sorted(" ".join(row.id for row in e.members) for e in entities if len(e.members) > 1)


def test_model_numbers_match_however_they_are_written():
    a = table("a", "name", ["Acme KX-TG6702B Cordless Phone"], ["Acme KX-TG6700B Cordless Phone"])
    b = table("b", "product part", ["2-line phone by Acme", "KXTG6702B"], ["Acme kettle", "KE100"])
    assert joined(a, b) == ["a1 b1"]


def test_the_only_candidate_is_not_taken_when_it_is_another_model():
    a = table("a", "name", ["Acme DSLR-A300K camera with zoom lens"])
    b = table("b", "name", ["Acme DSLR-A350K camera with zoom lens"])
    assert joined(a, b) == []


def test_sequels_and_remakes_stay_apart():
    a = table(
        "a", "title year", ["Night Harbour", 1961], ["Night Harbour II", 1964], ["Salt", 1950]
    )
    b = table("b", "film", ["Night Harbour 2 (1964)"], ["Night Harbour (1961)"], ["Salt (2010)"])
    assert joined(a, b) == ["a1 b2", "a2 b1"]


def test_a_record_with_no_year_does_not_chain_a_film_to_its_remake():
    title = "The Long Winter Road"
    tables = [table(s, "title year", [title, y]) for s, y in (("a", 1950), ("b", ""), ("c", 2010))]
    assert joined(*tables) in (["a1 b1"], ["b1 c1"])


def test_accents_case_and_typing_errors_are_forgiven():
    a = table(
        "a", "name city", ["Café Zoë & Daughters", "Lyon"], ["Golden Lantern Kitchen", "Oslo"]
    )
    b = table("b", "name city", ["Golden Lantren Kitchen", "Oslo"], ["CAFE ZOE &amp; DAUGHTERS"])
    assert joined(a, b) == ["a1 b2", "a2 b1"]


def test_copies_within_a_source_join_and_variants_do_not():
    rows = table(
        "a",
        "name price",
        ["Acme Euro speaker stand EFSATS", 79.5],
        ["Acme Euro speaker stand EFSATB", 79.5],
        ["Orbit travel kettle 2 litres", 20.5],
        ["Orbit Travel Kettle, 2 litres", 20.5],
        ["Orbit travel kettle 3 litres", 20.5],
    )
    assert joined(rows) == ["a3 a4"]


def test_a_record_may_have_many_partners_in_one_source():
    line = ["The Silent River of Marford", "Ada Thorne"]
    a, b = table("a", "title author", line), table("b", "title author", *[line] * 40)
    assert [len(entity.members) for entity in merge_rows(a + b)] == [41]


def test_a_placeholder_is_a_missing_value():
    a = table("a", "title author", ["Collected Poems", "unknown"], ["N/A", "N/A"])
    b = table("b", "title author", ["Collected Poems", "Poe"], ["N/A", "N/A"])
    assert joined(a, b) == ["a1 b1"]
    assert merge_rows(a + b)[0].to_data()["fields"]["author"] == "Poe"


def test_one_title_by_two_authors_is_two_books():
    lines = ["Collected Poems", "Ada Thorne"], ["Collected Poems", "Hugo Varga"]
    assert joined(table("a", "title author", *lines), table("b", "name by", lines[1])) == ["a2 b1"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("share", [0.15, 0.8])
def test_three_shops_with_their_own_column_names(language, share):
    random, books = Random(1), make_items(500, language=language)
    headers = {"a": "title author year", "b": "name writer published", "c": "c1 c2 c3"}
    rows, truth = [], {}
    for source, header in headers.items():
        held = random.sample(books, int(share * len(books)))
        own = table(source, header, *([book.title, book.author, book.year] for book in held))
        truth |= {row.id: book.id for row, book in zip(own, held, strict=True)}
        rows += own
    entities = merge_rows(rows)
    found = {frozenset(row.id for row in entity.members) for entity in entities}
    assert found == {frozenset(r for r in truth if truth[r] == book) for book in truth.values()}
    assert {name for e in entities for name in e.to_data()["fields"]} == {"title", "author", "year"}


def test_tables_with_nothing_in_common_give_no_match():
    books = [[book.title, book.author, book.year] for book in make_items(600)]
    halves = table("a", "title by year", *books[:300]), table("b", "title by year", *books[300:])
    assert joined(*halves) == []


def test_the_value_that_most_sources_give_wins_and_names_its_origin():
    title = "The Silent River of Marford"
    rows = [
        *table("a", "title pages", [title, 310]),
        *table("b", "title pages", [title, 312]),
        *table("c", "title pages isbn", [title, 312, "978-0-00-000000-2"]),
    ]
    (entity,) = merge_rows(rows)
    data = entity.to_data(originals=True)
    assert data["fields"] == {"title": title, "pages": "312", "isbn": "978-0-00-000000-2"}
    assert data["values"] == {"pages": 312}
    assert [data["origins"][name]["id"] for name in data["fields"]] == ["a1", "b1", "c1"]
    assert [member["fields"] for member in data["members"]] == [row.fields for row in rows]


_CELL = st.sampled_from(
    ["", "-", "sea wolf", "Sea Wolf 2", "AB-1234", "老人与海", 0, 1999, 2.5]
) | (st.text(max_size=12))


@given(st.lists(st.lists(st.lists(_CELL, max_size=3), max_size=6), max_size=3))
def test_every_row_ends_in_exactly_one_entity(tables):
    rows = [row for at, lines in enumerate(tables) for row in table("abc"[at], "x y z", *lines)]
    entities = merge_rows(rows)
    assert sorted(row.id for e in entities for row in e.members) == sorted(row.id for row in rows)
    for entity in entities:
        assert all(one.fields and other.fields for one, other in combinations(entity.members, 2))
        assert len(entity.to_data()["members"]) == len(entity.members)
