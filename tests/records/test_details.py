"""The fields that a record's own page adds."""

import json

import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.details import DetailReader
from deepweb_spiders.records.mine import mine_records
from tests.support.result_pages import books, page, table

SHOWN = books(5)
RECORDS = mine_records(page(table(SHOWN)))
PROMISE = "<p class='promise'>We send every order within two working days, well wrapped.</p>"


def read_all(body, head=""):
    """What each book's page adds. The reader is stored and restored between pages."""
    reader, added = DetailReader(), []
    for book, record in zip(SHOWN, RECORDS, strict=True):
        shown = page(f"<h2>{book.title}</h2>{body.format(b=book)}{PROMISE}", head=head)
        added.append(reader.read(shown, record))
        reader = DetailReader(json.loads(json.dumps(reader.to_data())))
    return added


@pytest.mark.parametrize(
    "pair",
    [
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<table><tr><th>{}</th><td>{}</td></tr></table>",
        "<table><tr><td>{}</td><td>{}</td></tr></table>",
        "<p><b>{}:</b> {}</p>",
        "<div>{}：{}</div>",
        "<div><span class='k'>{}</span> <span class='v'>{}</span></div>",
    ],
)
def test_labelled_values_are_added_and_typed(pair):
    body = pair.format("Pages", "{b.id}") + pair.format("Binding", "Cloth")
    for book, (fields, values) in zip(SHOWN[1:], read_all(body)[1:], strict=True):
        assert fields == {"pages": str(book.id), "binding": "Cloth"}
        assert values == {"pages": book.id}


def test_unlabelled_text_is_what_differs_between_pages():
    added = read_all("<div><p>{b.summary}</p><p class='shelf'>Aisle {b.id}</p></div>")
    assert added[0][0] == {"description": SHOWN[0].summary}
    assert [fields for fields, _ in added[1:]] == [
        {"description": book.summary, "shelf": f"Aisle {book.id}"} for book in SHOWN[1:]
    ]


def test_the_first_page_is_read_again_once_it_can_be_compared():
    reader = DetailReader()
    for book, record in zip(SHOWN[:2], RECORDS, strict=False):
        assert reader.to_read_again() == []
        reader.read(page(f"<p class='shelf'>Aisle {book.id}</p>{PROMISE}"), record)
    ((first, record),) = reader.to_read_again()
    assert (record, reader.read(first, record)[0]) == (RECORDS[0], {"shelf": "Aisle 11"})
    assert reader.to_read_again() == []


def test_embedded_metadata_is_added():
    item = {"@type": "Book", "isbn": "0306406152", "publisher": {"name": "Quarry Press"}}
    head = (
        f'<script type="application/ld+json">{json.dumps(item)}</script>'
        '<meta name="citation_language" content="en">'
    )
    body = '<div itemscope><meta itemprop="genre" content="Travel"></div>'
    assert read_all(body, head)[1][0] == {
        "isbn": "0306406152",
        "publisher": "Quarry Press",
        "genre": "Travel",
        "language": "en",
    }


def test_a_field_of_the_list_is_not_repeated_or_overwritten():
    fields, _ = read_all("<p>Author: {b.author}</p><p>Price: $1.00</p>")[1]
    assert fields == {"detail_price": "$1.00"}


def test_an_error_page_adds_nothing():
    error = Page(SHOWN[0].url, "<p>Error: not found</p>", status=404)
    assert DetailReader().read(error, RECORDS[0]) == ({}, {})
