"""The names and types of columns."""

import json

import pytest

from deepweb_spiders.records.mine import mine_records
from deepweb_spiders.records.reader import SourceReader
from tests.support.result_pages import SITE, books, each, page, table

SHOWN = books(8)


def first_fields(detail, head=""):
    layout = each(f"<li><h3>{{b.link}}</h3>{detail}</li>", '<ol class="results">{}</ol>')
    return mine_records(page(layout(SHOWN), head=head))[0].fields


@pytest.mark.parametrize(
    ("detail", "name"),
    [
        ("<p>Written by: {b.author}</p>", "written_by"),
        ("<p>作者：{b.author}</p>", "作者"),
        ("<p><strong>Editor</strong> <span>{b.author}</span></p>", "editor"),
        ('<p itemprop="creator">{b.author}</p>', "creator"),
        ('<p class="col-md-4 result__translator">{b.author}</p>', "translator"),
        ("<p>by <span>{b.author}</span></p>", "author"),
        ("<p>{b.price}</p>", "price"),
        ("<p>{b.year}</p>", "year"),
        ("<p>{b.year}-03-04</p>", "date"),
        ("<p>{b.id} reviews</p>", "reviews"),
        ("<p>{b.summary}</p>", "description"),
        ("<p>{b.author}</p>", "field_2"),
    ],
)
def test_a_column_takes_the_best_name_that_the_page_offers(detail, name):
    assert list(first_fields(detail)) == ["title", name]


def test_json_ld_names_the_column_that_shows_its_values():
    items = [{"@type": "Book", "name": b.title, "illustrator": {"name": b.author}} for b in SHOWN]
    head = f'<script type="application/ld+json">{json.dumps(items)}</script>'
    assert first_fields("<p>{b.author}</p>", head)["illustrator"] == SHOWN[0].author


def test_the_form_attribute_whose_value_came_back_names_its_column():
    layout = each("<li><h3>{b.link}</h3><p>Poetry</p><div>{b.summary}</div></li>", "<ol>{}</ol>")
    records = SourceReader().read(page(layout(SHOWN)), bound={"Genre": "poetry"})
    assert records[0].fields["genre"] == "Poetry"


def test_table_headers_name_columns_and_the_title_is_found_among_them():
    row = "<tr><td>{b.id}</td><td>{b.title}</td><td><a href='/book/{b.id}'>View</a></td></tr>"
    head = "<tr><th>Shelf mark</th><th>书名</th><th>Action</th></tr>"
    record = mine_records(page(each(row, f"<table>{head}{{}}</table>")(SHOWN)))[1]
    assert record.fields == {"shelf_mark": "18", "书名": SHOWN[1].title, "action": "View"}
    assert (record.title, record.url) == (SHOWN[1].title, SHOWN[1].url)


def test_a_row_that_opens_by_script_has_its_link():
    row = "<tr onclick=\"location='/book/{b.id}'\"><td>{b.title}</td><td>{b.year}</td></tr>"
    records = mine_records(page(each(row, "<table>{}</table>")(SHOWN)))
    assert [record.url for record in records] == [book.url for book in SHOWN]


def test_pictures_and_files_are_addresses():
    fields = first_fields('<img src="c/{b.id}.jpg"><a class="scan" href="{b.id}.pdf">PDF</a>')
    assert (fields["image"], fields["scan_url"]) == (f"{SITE}/c/11.jpg", f"{SITE}/11.pdf")


def money(amount, currency):
    return {"amount": amount, "currency": currency}


@pytest.mark.parametrize(
    "cells",
    [
        {"3.5万": 35000, "1.2億": 120000000, "1.2M": 1200000, "12K": 12000},
        {"12K views": 12000, "7 views": 7},
        {"3.350": 3.35, "3.35": 3.35},
        {"1.234,56 €": money(1234.56, "EUR"), "7,00 €": money(7, "EUR")},
        {"-$100": money(-100, "USD"), "$5": money(5, "USD")},
        {"2012年": "2012", "2013年6月": "2013-06", "3天前": "2024-02-28"},
        {"03/04/2020": "2020-04-03", "25/04/2020": "2020-04-25"},
        {"4.5": 4.5, "3.1": 3.1},
        {"6005": 6005, "1203": 1203},
        {"12:34": 754, "3:07": 187},
        {"00123": None, "45678": None},
    ],
    ids=lambda cells: next(iter(cells)),
)
def test_values_are_typed_by_their_column_and_the_text_is_kept(cells):
    texts = list(cells) * 2
    shown = [book._replace(author=text) for book, text in zip(SHOWN, texts, strict=False)]
    records = mine_records(page(table(shown).replace("Author", "Fact")))
    assert [record.fields["fact"] for record in records] == texts
    assert [record.values.get("fact") for record in records] == [cells[text] for text in texts]


def test_a_later_page_is_typed_by_what_the_first_showed():
    def dated(seed, *dates):
        shown = books(len(dates), seed)
        return page(table([b._replace(year=d) for b, d in zip(shown, dates, strict=True)]))

    reader = SourceReader()
    reader.read(dated(1, "25/04/2020", "13/01/2019", "01/02/2021", "30/06/2018"))
    assert reader.read(dated(2, "03/04/2020"))[0].values["year"] == "2020-04-03"


def test_a_number_too_large_for_the_stores_is_not_an_integer():
    shown = [book._replace(year="9" * 25 if n == 30 else n + 1) for n, book in enumerate(books(31))]
    reader = SourceReader()
    reader.read(page(table(shown[:30])))
    assert repr(reader.read(page(table(shown[29:])))[1].values["year"]) == "1e+25"
