"""A source's pages, read one after another."""

import json

import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.records import reader as reader_module
from deepweb_spiders.records.mine import mine_records
from deepweb_spiders.records.reader import SourceReader
from tests.support.result_pages import LAYOUTS, SITE, books, cards, each, page, table

NOTHING = "<p>No results found.</p>"


def restored(reader):
    return SourceReader(json.loads(json.dumps(reader.to_data())))


def taught(layout):
    reader = SourceReader()
    reader.learn_empty(page(NOTHING, "zzqx"))
    for seed in (1, 2):
        reader.read(page(layout(books(10, seed))))
    return reader


def urls(records):
    return [record.url for record in records]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_stored_wrapper_reads_later_pages_of_any_length_without_mining(layout, monkeypatch):
    reader = taught(LAYOUTS[layout])
    columns = list(reader.read(page(LAYOUTS[layout](books(10, 1))))[0].fields)
    reader = restored(reader)
    monkeypatch.delattr(reader_module, "rank_regions")
    for count in (1, 2, 25):
        shown = books(count, seed=count + 2)
        records = reader.read(page(LAYOUTS[layout](shown)))
        assert [(r.url, r.title) for r in records] == [(b.url, b.title) for b in shown]
        assert all(list(record.fields) == columns for record in records)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_empty_page_past_the_last_has_no_records(layout):
    assert taught(LAYOUTS[layout]).read(page(LAYOUTS[layout]([]))) == []


VARYING = {
    "blocks": '<div class="@"><h3>{b.link}</h3>^<p>{b.summary}</p><p class="y">{b.year}</p></div>',
    "items": '<li class="@">{b.link}^<p>{b.summary}</p></li>',
    "headings": '<div class="hit"><h3 class="@">{b.link}</h3>^<p>{b.summary}</p></div>',
    "links": '<li><a class="@" href="/book/{b.id}">{b.title}</a>^<p>{b.summary}</p></li>',
    "definitions": '<dt class="@">{b.link}^</dt><dd class="@">{b.summary}</dd>',
    "runs": '<div class="@">{b.link}^</div><div class="text">{b.summary}</div>',
}


def with_variants(record, shown, odd_ones, variant):
    name, badge = variant
    usual, odd = record.replace("@", "issue").replace("^", ""), record.replace("@", name)
    forms = {number: odd.replace("^", badge) for number in odd_ones}
    html = "".join(forms.get(n, usual).format(b=book) for n, book in enumerate(shown))
    return page(f'<section class="results">{html}</section>')


@pytest.mark.parametrize("at_first", [(), (4,), (0, 3, 4, 9)], ids=["absent", "rare", "common"])
@pytest.mark.parametrize(
    "variant", [("issue-closed", ""), ("featured", '<span class="badge">New</span>')], ids=str
)
@pytest.mark.parametrize("record", VARYING)
def test_a_record_of_another_class_is_a_record(record, variant, at_first):
    reader = SourceReader()
    pages = [(10, at_first)] * 3 + [(10, (0, 5, 6, 9)), (10, range(10)), (1, (0,))]
    for seed, (count, odd_ones) in enumerate(pages):
        shown = books(count, seed)
        records = reader.read(with_variants(VARYING[record], shown, odd_ones, variant))
        assert [(r.url, r.fields["title"]) for r in records] == [(b.url, b.title) for b in shown]
        assert all(b.summary in r.fields.values() for b, r in zip(shown, records, strict=True))
        reader = restored(reader)


def test_a_wrapped_page_gives_what_mining_gives():
    later = page(cards(books(10, 3)))
    assert taught(cards).read(later) == mine_records(later)


def test_an_error_page_has_no_records():
    error = Page(SITE, page(cards(books(5))).html, status=500)
    assert taught(cards).read(error) == []


def test_a_changed_site_is_mined_again_and_keeps_its_column_names():
    redesign = each(
        '<article class="t"><h2>{b.link}</h2><div class="cost">{b.price}</div>'
        '<div class="blurb">{b.summary}</div><div class="who">{b.author}</div></article>',
        "<main>{}</main>",
    )
    reader, shown = restored(taught(cards)), books(10, 5)
    before = reader.revision
    records = reader.read(page(redesign(shown)))
    assert [record.fields for record in records] == [
        {"title": b.title, "price": b.price, "summary": b.summary, "author": b.author}
        for b in shown
    ]
    assert reader.revision > before


def test_records_keep_their_identity_when_the_site_changes():
    reader, shown = taught(cards), books(10, 1)
    old, new = reader.read(page(cards(shown))), reader.read(page(table(shown)))
    assert [record.identity for record in new] == [record.identity for record in old]


def test_a_field_that_first_appears_on_a_later_page_gets_a_column():
    html = cards(books(3, 4)).replace("</h3>", '</h3><p class="prize">Winner</p>', 1)
    records = taught(cards).read(page(html))
    assert [record.fields.get("prize") for record in records] == ["Winner", None, None]


@pytest.mark.parametrize("seed", [7, 8], ids=["the same", "others"])
def test_recommendations_in_the_place_of_the_hits_are_not_records(seed):
    def apology(query, shown):
        return page(f"<p>No results for {query}. Have a look at these:</p>{cards(shown)}", query)

    reader = SourceReader()
    reader.learn_empty(apology("zzqx", books(4, 7)))
    for number in (1, 2):
        assert len(reader.read(page(cards(books(10, number)), "river"), ["river"])) == 10
    assert reader.read(apology("xylo", books(4, seed)), ["xylo"]) == []


def test_the_no_result_page_reveals_a_longer_list_that_is_always_there():
    news, shown = cards(books(12, 9)).replace('"book"', '"item"'), books(2)
    reader = SourceReader()
    reader.learn_empty(page(news, "zzqx"))
    assert urls(reader.read(page(table(shown) + news))) == [book.url for book in shown]


@pytest.mark.parametrize("words", [[], ["xylo"]])
def test_a_notice_that_a_style_sheet_hides_does_not_hide_the_list(words):
    html = f'<p class="hide">No results found.</p>{cards(books(10))}'
    assert len(SourceReader().read(page(html), words)) == 10


def test_a_record_with_a_form_of_its_own_is_kept():
    odd = '<div class="book"><div class="film"><h4><a href="/film/1">A Film</a></h4></div></div>'
    html = cards(books(3, 4)).replace("<div>", f"<div>{odd}", 1)
    assert urls(taught(cards).read(page(html))) == [f"{SITE}/film/1", *urls(books(3, 4))]


def test_the_query_picks_the_list_that_shows_it():
    shown = [book._replace(title=f"{book.title} Comet") for book in books(3)]
    html = table(shown) + LAYOUTS["plain list"](books(4, 9))
    assert urls(SourceReader().read(page(html), ["comet"])) == [book.url for book in shown]


def test_a_wrapper_learned_on_a_help_page_gives_way():
    advice = each("<h3>{b.title}</h3><p>{b.summary}</p><pre>{b.year}</pre>")(books(9, 8))
    reader = SourceReader()
    reader.read(Page(SITE, advice))
    for count in (6, 1):
        shown = books(count, count)
        records = reader.read(page(cards(shown)))
        assert urls(records) == [book.url for book in shown]
        assert list(records[0].fields) == ["title", "author", "summary", "price"]


def test_a_settled_wrapper_asks_for_no_more_writes():
    reader = taught(cards)
    for seed in range(3, 12):
        reader.read(page(cards(books(60, seed))))
    before = reader.revision
    reader.read(page(cards(books(20, 12))))
    assert reader.revision == before
