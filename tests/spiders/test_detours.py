"""Sites that put something between a query and its records."""

from collections import Counter
from string import ascii_uppercase

import pytest

from deepweb_spiders.demo.catalogs import make_items
from deepweb_spiders.demo.server import Response, serve

BOOKS = sorted(make_items(60), key=lambda book: book.title)
FORM = '<form action="/find"><input name="q"><button>Search</button></form>'


def table(books):
    rows = (f'<tr><td><a href="/b/{BOOKS.index(b)}">{b.title}</a><td>{b.author}' for b in books)
    return f"<table><tr><th>Title<th>Author{''.join(rows)}</table>" if books else "No results found"


def test_a_count_a_frame_a_wait_and_a_busy_page_lose_nothing(harvest):
    asked = Counter()

    def site(request):
        asked[request.target] += 1
        words, page = request.parameters().get("q", ""), int(request.parameters().get("page", 1))
        if request.path == "/find":
            inner = f"/hits?q={words}"
            way = (
                f'<iframe src="{inner}"></iframe>'
                if words
                else f'<a href="{inner}">Show records</a>'
            )
            return Response(way)
        if request.path != "/hits":
            return Response(FORM)
        if asked[request.target] == 1 and page < 3:
            waiting = '<meta http-equiv="refresh" content="0">Please wait'
            return Response(waiting if page == 1 else "The database is busy.")
        found = [book for book in BOOKS if not words]
        onward = f'<a href="/hits?q=&page={page + 1}">Next</a>' * (page * 20 < len(found))
        return Response(table(found[page * 20 - 20 : page * 20]) + onward)

    with serve(site) as server:
        _, rows = harvest(server)
    assert sorted(row["title"] for row in rows) == [book.title for book in BOOKS]


def test_a_site_with_only_an_index_from_a_to_z_is_harvested(harvest):
    index = " ".join(f'<a href="/list?by={letter}">{letter}</a>' for letter in ascii_uppercase)

    def site(request):
        letter = request.parameters().get("by")
        return Response(f"<p>{index}</p>" + table([b for b in BOOKS if b.title[0] == letter]))

    with serve(site) as server:
        _, rows = harvest(server, "--pages", 2)
    assert sorted(row["title"] for row in rows) == [book.title for book in BOOKS]


def test_a_paged_list_stands_in_for_a_form_that_only_scripts_can_fill(harvest):
    builder = "<form><div class=filters></div><button>Search</button></form>"

    def site(request):
        page = int(request.parameters().get("page", 1))
        onward = f'<a href="/?page={page + 1}">Next</a>' * (page < 3)
        return Response(builder + table(BOOKS[page * 20 - 20 : page * 20]) + onward)

    with serve(site) as server:
        _, rows = harvest(server)
    assert sorted(row["title"] for row in rows) == [book.title for book in BOOKS]


@pytest.mark.parametrize("hidden", ["", "<input type=hidden name=state value=open>"])
def test_records_behind_a_closed_tab_are_harvested(harvest, hidden):
    tabs = '<a href="/find?state=open">Open</a> <a href="/find?state=closed">Closed</a>'
    top = FORM.replace("<button>", f"{hidden}<button>") + f"<nav>{tabs}</nav>"

    def site(request):
        given = request.parameters()
        shown = BOOKS[40:] if given.get("state") == "closed" else BOOKS[:40]
        found = [book for book in shown if given.get("q", "") in book.title.lower()]
        return Response(top + table(found) * (request.path == "/find"))

    with serve(site) as server:
        _, rows = harvest(server)
    assert sorted(row["title"] for row in rows) == [book.title for book in BOOKS]
