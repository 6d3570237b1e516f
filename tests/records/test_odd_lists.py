"""Rows that are no records, records that are unlike the rest, and old ways of paging."""

from urllib.parse import parse_qsl

import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.offers import Facet, facet_offers
from deepweb_spiders.records.paging import read_paging
from deepweb_spiders.records.reader import SourceReader
from tests.support.result_pages import books

SHELF = books(20)
TITLES = [book.title for book in SHELF]
SITE = "http://shelf.example"


def page(body, target="/find?q=x"):
    return Page(SITE + target, f"<html><body><h1>Results</h1>{body}</body></html>")


def card(book, link="", mark=""):
    title = f'<h3><a href="{link or f"/book/{book.id}"}">{book.title}</a></h3>'
    return f'<div class="result">{mark}{title}<p>{book.summary}</p></div>'


def table(rows):
    cells = "".join(f'<tr><td><a href="/book/{i}">{t}</a><td>{more}</tr>' for i, t, more in rows)
    return f"<table><tr><th>Title<th>Number</tr>{cells}</table>"


def titles(body):
    return [record.title for record in SourceReader().read(page(body))]


def test_a_paid_row_is_left_out_unless_it_links_like_a_record():
    mark = "<span>Sponsored</span>"
    paid, promoted = card(SHELF[5], "/click?c=7", mark), card(SHELF[0], mark=mark)
    assert titles(promoted + paid + "".join(map(card, SHELF[1:]))) == TITLES


def test_a_row_of_page_numbers_is_no_record():
    numbers = "".join(f'<td><a href="javascript:go({n})">{n}</a></td>' for n in range(2, 6))
    pager = f"<tr><td colspan=2><table><tr><td>1</td>{numbers}</tr></table></td></tr></table>"
    rows = "".join(f"<tr><td>{book.title}<td>A{book.id}</tr>" for book in SHELF)
    assert titles(f"<table><tr><th>Title<th>Number</tr>{rows}{pager}") == TITLES


def test_the_first_record_needs_no_paragraph_of_its_own():
    entries = (
        f"<b>{book.title}</b><br>{book.summary}<br><i>Shelf:</i> {book.id}" for book in SHELF
    )
    assert titles("<hr>" + "<p>".join(entries)) == TITLES


def test_a_hit_of_another_type_is_kept():
    video = '<div class="result video"><a href="/v/1"><span>A film</span></a><em>3:10</em></div>'
    assert "A film" in titles("".join(map(card, SHELF[:9])) + video + "".join(map(card, SHELF[9:])))


def test_rows_that_share_a_link_and_a_title_stay_apart():
    rows = [(book.id, book.title, f"V{book.id}-{visit}") for book in SHELF for visit in "ab"]
    assert len({record.identity for record in SourceReader().read(page(table(rows)))}) == len(rows)


def test_the_page_of_a_lone_hit_is_the_record_that_lists_show():
    reader, book = SourceReader(), SHELF[3]
    listed = reader.read(page(table((b.id, b.title, f"A{b.id}") for b in SHELF)))[3]
    own = f"<h1>{book.title}</h1><dl><dt>Number<dd>A{book.id}<dt>Shelf<dd>7</dl>"
    (lone,) = reader.read_lone(page(own, f"/book/{book.id}?from=x"))
    assert (lone.identity, lone.fields) == (listed.identity, listed.fields)
    assert reader.read_lone(page(own, "/")) is None


def postback(number, text):
    return f"""<td><a href="javascript:__doPostBack('grid','Page${number}')">{text}</a></td>"""


GRID = "".join(postback(n, n) for n in range(1, 10)) + "<td>10</td>" + postback(11, "...")
FACES = "mojarra.jsfcljs(document.getElementById('f'),{'f:next':'f:next'},'')"
TURN = '<script>function turn(n){ location.href = "/find?page=" + n; }</script>'


@pytest.mark.parametrize(
    ("pager", "sent"),
    [
        (
            f"<form method=post><input type=hidden name=__VIEWSTATE><table><tr>{GRID}</table>",
            ("__EVENTARGUMENT", "Page$11"),
        ),
        (f'<form id=f method=post><a href="#" onclick="{FACES}">Next</a></form>', ("f:next",) * 2),
        (
            "<form><select name=page><option>1<option selected>2<option>3</select></form>",
            ("page", "3"),
        ),
        (f'{TURN}<a href="javascript:turn(2)">Next</a>', ("page", "2")),
        (
            '<form><input type=hidden name=page></form><span onclick="go(2)">Next</span>',
            ("page", "2"),
        ),
        ('[1] <a href="?q=x&page=2">2</a> <a href="?q=x&page=3">3</a>', ("page", "2")),
    ],
    ids=["dots", "faces", "menu", "function", "span", "loose numbers"],
)
def test_old_pagers_are_followed(pager, sent):
    request = read_paging(page("".join(map(card, SHELF)) + pager)).next
    assert sent in parse_qsl(request.body.decode() or request.url.partition("?")[2])


def test_a_list_of_quantities_or_days_is_no_pager():
    menus = (
        f"<select name={n} onchange=go()><option>1<option>2</select>" for n in ("qty", "startDay")
    )
    assert read_paging(page(f"<form>{''.join(menus)}</form>")).next is None


def test_facets_are_links_with_counts():
    facet = '<li><a href="?q=x&f=a">Art</a> (1,200)<li><a href="?q=x&f=b">Law <i>7</i></a>'
    others = '<a href="?q=x&sort=a">Year</a> <a href="?q=x&sort=b">Price</a>'
    assert facet_offers(page(f"<ul>{facet}</ul>{others}")) == [Facet("f", {"a": 1200, "b": 7})]


def test_a_title_that_is_cut_short_is_taken_from_its_tooltip():
    cut = "".join(
        f'<div class="result"><h3><a href="/book/{b.id}" title="{b.title}">{b.title[:9]}…</a></h3>'
        f'<p title="Click for more">{b.summary}...</p></div>'
        for b in SHELF
    )
    records = SourceReader().read(page(cut))
    assert [record.title for record in records] == TITLES
    assert SHELF[0].summary in records[0].text


def test_a_description_stays_with_the_term_before_it():
    def entry(book, parts):
        notes = f'<dl><dt><a href="/book/{book.id}#note">Note</a></dt><dd></dd></dl>' * parts
        term = f'<dt class="name"><a href="/book/{book.id}">{book.title}</a></dt>'
        return f'{term}<dd class="info"><div>/shelf/{book.id}</div>{notes}</dd>'

    entries = "".join(map(entry, SHELF, (2, 2, 2, 0)))
    records = SourceReader().read(page(f'<div class="searchresults"><dl>{entries}</dl></div>'))
    assert [record.title for record in records] == TITLES[:4]
    assert all(f"/shelf/{b.id}" in r.text for b, r in zip(SHELF, records, strict=False))


def test_a_record_count_is_a_total():
    assert read_paging(page("<p><b>Record Count:</b> 1200</p>")).total.count == 1200


def test_a_row_that_leads_to_the_next_page_is_no_record():
    onward = card(books(21)[-1], "/find?q=x&page=2")
    records = SourceReader().read(page("".join(map(card, SHELF)) + onward))
    assert [record.title for record in records] == TITLES
