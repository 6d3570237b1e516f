"""The next page, the total, and offers of other sizes and orders."""

from urllib.parse import parse_qsl

import pytest

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.offers import page_size_offers, sort_offers
from deepweb_spiders.records.paging import Pager, Total, read_paging
from deepweb_spiders.records.paging.steps import leaves_the_search
from tests.support.result_pages import SITE, books, cards, page

LIST = cards(books(10))
SEARCH = f"{SITE}/search?q=x"
SIZES = 'Per page: <a href="?q=x&limit=20">20</a> <a href="?q=x&limit=50">50</a>'
SORTS = 'Sort: <a href="?q=x&sort=year">Year</a> <a href="?q=x&sort=price">Price ›</a>'
SIDE_PAGER = """<aside><h3>News</h3><p>We have moved.</p><div class="pager"><b>1</b>
    <a href="?q=x&news_page=2">2</a> <a href="?q=x&news_page=2">Next</a></div></aside>"""


def after(pager, more=""):
    return read_paging(page(LIST + pager, "x", more=more)).next


def numbers(present, last):
    return " ".join(
        f"<b>{n}</b>" if n == present else f'<a href="?q=x&page={n}">{n}</a>'
        for n in range(1, last + 1)
    )


@pytest.mark.parametrize(
    ("pager", "added"),
    [
        ('<a href="?q=x&page=2">Next</a>', "page=2"),
        ('<a href="?q=x&page=2">下一页</a><a href="?q=x&page=9">尾页</a>', "page=2"),
        ('<a href="?q=x&start=10">Weiter</a>', "start=10"),
        ('<a href="?q=x&page=2" aria-label="Next page"><i></i></a>', "page=2"),
        ('<a href="?q=x&page=2"><img src="/i/next.gif"></a>', "page=2"),
        ('<a href="?q=x&page=2">›</a> <a href="?q=x&page=9">»</a>', "page=2"),
        (f"<p>{numbers(1, 5)}</p>", "page=2"),
        ('<p>List: 1 - 10<br>Page: <b>[1]</b> <a href="?q=x&whence=10">[2]</a></p>', "whence=10"),
        ('<p><b>1-10</b> <a href="?q=x&o=10">11-20</a> <a href="?q=x&o=20">21-30</a></p>', "o=10"),
        ('<a rel="next" href="?q=x&cursor=aGk">Continue</a>', "cursor=aGk"),
        ('<button data-url="?q=x&after=74">Load more</button>', "after=74"),
        ('<a href="?q=x&page=2">← Older posts</a>', "page=2"),
        ('<div id="side-padding"><a href="?q=x&page=2">next ›</a></div>', "page=2"),
    ],
)
def test_the_next_page_is_found_beside_sizes_orders_and_a_second_pager(pager, added):
    assert after(f"<p>{SIZES}</p><p>{SORTS}</p>{pager}{SIDE_PAGER}").url == f"{SEARCH}&{added}"


@pytest.mark.parametrize(
    "pager",
    [
        SIZES,
        SORTS,
        SIDE_PAGER,
        f'<p><a href="?q=x&page=2">Previous</a> {numbers(3, 3)}</p>',
        '<li class="disabled"><a href="?q=x&page=4">Next</a></li>',
        '<a href="?q=x&page=3">Next</a>',
        '<a href="https://elsewhere.example/?page=4">Next</a>',
        '<div class="calendar"><a href="/events?month=5">Next</a></div>',
        '<a href="/book/5">The Next Day</a>',
        '<form method="post"><input type="password" name="p"><button>Next</button></form>',
    ],
)
def test_these_are_not_the_next_page(pager):
    assert after(pager, "&page=3") is None


@pytest.mark.parametrize(
    ("controls", "sent"),
    [
        (
            '<input type="submit" name="go" value="Previous">'
            '<input type="submit" name="go" value="Next">',
            {"go": "Next"},
        ),
        (
            '<input type="hidden" name="__VIEWSTATE" value="s">'
            '<input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">'
            "<p><span>1</span> <a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>"
            " <a href=\"javascript:__doPostBack('grid','Page$3')\">3</a></p>",
            {"__VIEWSTATE": "s", "__EVENTTARGET": "grid", "__EVENTARGUMENT": "Page$2"},
        ),
        (
            '<input type="hidden" name="pageNo" value="1"><a href="javascript:go(2)">下一页</a>',
            {"pageNo": "2"},
        ),
    ],
    ids=["button", "postback", "script"],
)
def test_paging_by_a_form_sends_what_a_browser_would(controls, sent):
    query = '<input type="hidden" name="q" value="x">'
    request = after(f'<form method="post" action="/search">{query}{controls}</form>')
    assert (request.method, request.url) == ("POST", f"{SITE}/search")
    assert dict(parse_qsl(request.body.decode())) == {"q": "x"} | sent


@pytest.mark.parametrize("has_word", [False, True], ids=["numbers", "next"])
def test_a_pager_walks_to_the_last_page_and_stops(has_word):
    pager, seen = Pager(), []
    for n in range(1, 6):
        word = f'<a href="?q=x&page={min(n + 1, 5)}">Next</a>' * has_word
        html = f"<p>Results {n}1 - {n}9 of 59</p>{LIST}<div>{numbers(n, 5)} {word}</div>"
        paging = pager.read(page(html, "x", more=f"&page={n}"))
        seen.append((paging.next and paging.next.url, paging.total))
    following = [f"{SEARCH}&page={n}" for n in range(2, 6)]
    assert seen == [(url, Total(59)) for url in (*following, None)]


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("Showing 1–10 of <b>1,234</b>", Total(1234)),
        ("1 result", Total(1)),
        ('Found 87 books for "catch 22"', Total(87)),
        ("1.234 Treffer", Total(1234)),
        ("共 356 条记录，每页 10 条", Total(356)),
        ("About 500 results (0.2 seconds)", Total(500, exact=False)),
        ("1-10 of more than 1,000 matches", Total(1000, exact=False)),
        ("10,000+ results", Total(10000, exact=False)),
        ("找到约 3.5万 条结果", Total(35000, exact=False)),
        ("Page 1 of 12", None),
        ("20 results per page", None),
        ("3 items in your cart", None),
        ("0 Artikel | € 0,00", None),
    ],
)
def test_a_total_is_read_and_a_rounded_or_capped_one_is_not_exact(line, total):
    assert read_paging(page(f"<p>{line}</p>{LIST}")).total == total


def test_sizes_and_orders_are_offers():
    shown = page(f"<p>{SIZES}</p><p>{SORTS}</p>{LIST}<p>{numbers(1, 30)}</p>", "x")
    assert [(size, request.url) for size, request in page_size_offers(shown)] == [
        (20, f"{SEARCH}&limit=20"),
        (50, f"{SEARCH}&limit=50"),
    ]
    assert [request.url for _, request in sort_offers(shown)] == [
        f"{SEARCH}&sort=year",
        f"{SEARCH}&sort=price",
    ]


def test_pictures_name_their_pages_and_semicolons_part_a_query():
    link = '<a href="/find?words=a;page={0}"><img src="/{1}.gif" alt="{1}"></a>'.format
    html = f'Pages: <img src="/1.gif" alt="1"> {link(2, 2)} {link(3, 3)} {link(2, "next")}'
    paging = read_paging(Page("http://site.example/find", html))
    assert paging.next.url == "http://site.example/find?words=a;page=2"


def test_a_bare_more_leads_on_only_if_it_lengthens_the_list():
    longer = after('<a href="?q=x&rowcount=5">less</a> <a href="?q=x&rowcount=20">more</a>')
    assert longer.url == f"{SEARCH}&rowcount=20"
    assert after('<a href="?q=x&id=20">more</a> <a href="?q=x&facet.limit=20">more</a>') is None


def test_a_next_chapter_leaves_the_search():
    paths = ("/usage.html", "/page/2", "/find/fog/2", "/more?id=7")
    left = [path for path in paths if leaves_the_search(f"{SITE}/", SITE + path, ["fog"])]
    assert left == ["/usage.html"]
