"""Choosing the sources to ask from their summaries."""

import pytest

from deepweb_spiders.demo.items import make_items
from deepweb_spiders.demo.shops import shops
from deepweb_spiders.integrate.schema.model import Field, Member
from deepweb_spiders.integrate.search import summaries
from deepweb_spiders.integrate.search.choice import Holding, choose, prospect_of
from deepweb_spiders.integrate.search.summaries import Summary, summarise
from deepweb_spiders.integrate.search.wishes import read_wish
from tests.support.subjects import book_rows, box, source


def holding(name, books, is_whole=True):
    rows = book_rows(name, books)
    summary = Summary.from_data(summarise(rows).to_data())
    sample = [row for row in rows if row.id in set(summary.sample)]
    return Holding(source(name, box("Search", "q"), rows=sample), summary, len(books), is_whole)


def wish(holdings, name, kind, operand):
    members = [Member(held.source.id, "", column=name) for held in holdings]
    return read_wish(Field(name, name, kind, [], members), "=", operand)


@pytest.mark.parametrize("sample_size", [1000, 200])
def test_half_of_twenty_shops_give_nearly_all_the_answers(monkeypatch, sample_size):
    monkeypatch.setattr(summaries, "SAMPLE_SIZE", sample_size)
    stocks = {str(n): shop.items for n, shop in enumerate(shops())}
    holdings = [holding(name, books) for name, books in stocks.items()]
    for low, high in [(10, 30), (0, 9), (40, 200), (17.5, 21)]:
        wishes = [wish(holdings, "price", "number", f"{low}..{high}")]
        asked, skipped = choose([prospect_of(held, wishes) for held in holdings])
        answers = {n: {b for b in books if low <= b.price <= high} for n, books in stocks.items()}
        found = set().union(*(answers[held.source.id] for held in asked))
        assert len(asked) <= 10 and len(asked) + len(skipped) == 20
        assert len(found) >= 0.95 * len(set().union(*answers.values()))


def test_only_a_whole_harvest_rules_a_source_out_and_a_rare_match_is_not_missed(monkeypatch):
    monkeypatch.setattr(summaries, "SAMPLE_SIZE", 5)
    books = make_items(300)
    dearest = max(books, key=lambda book: book.price)
    others = [book for book in books if book.price < dearest.price]
    holdings = [holding("has", books), holding("lacks", others), holding("may", others[:20], False)]
    for wanted in (
        wish(holdings, "price", "number", f"{dearest.price}.."),
        wish(holdings, "title", "text", dearest.title),
    ):
        asked, skipped = choose([prospect_of(held, [wanted]) for held in holdings])
        assert {held.source.id for held in asked} == {"has", "may"}
        assert skipped == {"lacks": "it has nothing that matches"}
