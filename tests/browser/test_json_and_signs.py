import json

import pytest

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.scripted import scripted_refusal
from deepweb_spiders.harvest.script_signs import (
    hides_forms,
    hides_results,
    more_buttons,
    search_openers,
)
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.records.json_api import Exchange, JsonApi
from deepweb_spiders.records.json_calls import Call
from deepweb_spiders.records.json_index import learn_index
from deepweb_spiders.records.json_records import learn_layout

SITE = "http://site.example"
PROSE = "<p>" + "Words about our work. " * 10 + "</p><script src=/site.js></script>"
ROWS = [{"id": n, "name": f"Thing {n}"} for n in range(10)]


def get(target):
    return Call(HttpRequest(SITE + target))


def page(html):
    return Page(f"{SITE}/", html)


@pytest.mark.parametrize(
    ("method", "target", "body", "is_sent"),
    [
        ("GET", "/api/items?q=delete", "", True),
        ("POST", "/api/search", '{"text": "add to cart"}', True),
        ("POST", "/books/_search", "{}", True),
        ("POST", "/graphql", '{"query": "query Books { books { id } }"}', True),
        ("POST", "/graphql", '{"query": "{ books { id } }"}', True),
        ("POST", "/ajax.php", "action=search_books&page=2", True),
        ("POST", "/data", '{"text": "owl"}', True),
        ("POST", "/data", '{"text": "other"}', False),
        ("POST", "/graphql", '{"query": "\\n mutation { like(q: \\"owl\\") }"}', False),
        ("POST", "/search/history", '{"text": "owl"}', False),
        ("POST", "/analytics/events", '{"text": "owl"}', False),
        ("POST", "/ajax.php", "action=delete&q=owl", False),
        ("PUT", "/api/search", "{}", False),
        ("GET", "/cart/add?id=1", "", False),
    ],
)
def test_a_pages_script_may_only_read(method, target, body, is_sent):
    request = HttpRequest(SITE + target, method, body.encode())
    assert (scripted_refusal(request, ["owl"]) is None) == is_sent


@pytest.mark.parametrize(
    ("html", "hides"),
    [
        ("<div id=root></div><script src=/a.js></script>", True),
        (PROSE + "<input placeholder='Search'>", True),
        (PROSE + "<div id=site-search></div>", True),
        (PROSE + "<form role=search><input type=search><button>Search</button></form>", True),
        (PROSE + "<div id=fb-root></div>", False),
        (PROSE + "<form action=/search><input name=q><button>Search</button></form>", False),
    ],
)
def test_signs_of_a_hidden_form(html, hides):
    assert hides_forms(page(html), detect_interfaces(page(html))) == hides


def test_only_a_button_that_says_search_may_open_a_box():
    buttons = (
        "<button>Menu</button><button aria-label=Search id=go></button><button>Save search</button>"
    )
    in_form = "<form><button>Search</button></form>"
    assert [one.get("id") for one in search_openers(page(buttons + in_form))] == ["go"]


def test_signs_of_hidden_results():
    assert hides_results(page(PROSE + "<p class=later>No results found</p>"), "zzqx")
    assert not hides_results(page(PROSE + "<p>No results found for zzqx</p>"), "zzqx")
    assert not hides_results(page("<p>Nothing runs here</p>"), "zzqx")


def test_only_the_button_for_more_results_counts():
    rows = "<li>Row <button>Show more</button></li>" * 3
    others = "<div class=facets><button>More</button></div><button disabled>Next</button>"
    found = more_buttons(page(f"<ul>{rows}</ul>{others}<a href=#>Load more</a><a href=/2>Next</a>"))
    assert [element.text for element in found] == ["Load more"]


@pytest.mark.parametrize(
    ("first", "notes", "second", "later_notes", "third"),
    [
        ("?q=a", {}, "?q=a&page=2", {}, "?q=a&page=3"),
        ("?q=a&page=0", {}, "?q=a&page=1", {}, "?q=a&page=2"),
        ("?q=a&_=1700", {}, "?q=a&_=1755&start=10", {}, "?q=a&_=1755&start=20"),
        ("?q=a", {"cursor": "x"}, "?q=a&after=x", {"cursor": "y"}, "?q=a&after=y"),
        ("?q=a", {"cursor": "x"}, "?q=a&after=x", {"cursor": None}, None),
        ("?q=a", {"links": {"next": "/api?t=2"}}, "?t=2", {"links": {"next": "/api?t=9"}}, "?t=9"),
        ("?q=a", {}, "?q=a&page=2", {"total": 20}, None),
        ("?q=a", {"count": 10}, "?q=a&page=2", {"count": 10}, "?q=a&page=3"),
        ("?q=a", {}, "?q=a&page=2", {"hasMore": False}, None),
    ],
)
def test_paging_is_learned_from_the_pages_second_call(first, notes, second, later_notes, third):
    api = JsonApi()
    api.learn_paging(
        Exchange(get(f"/api{first}"), {"rows": ROWS, **notes}, ("rows",)), get(f"/api{second}")
    )
    last = Exchange(get(f"/api{second}"), {"rows": ROWS, **later_notes}, ("rows",))
    assert api.next_call(last, 2) == (third and get(f"/api{third}"))


def test_values_go_where_the_page_put_them_and_stay_text():
    api = JsonApi()
    body = {"query": {"text": "name:owl*"}, "year": 2001, "size": 10}
    api.learn_search(
        {"q": "owl", "y": "2001"}, Call(HttpRequest(SITE, "POST", json.dumps(body).encode()))
    )
    sent = api.search({"q": 'a"b', "y": "1999"}).request.body
    assert json.loads(sent) == {"query": {"text": 'name:a"b*'}, "year": 1999, "size": 10}
    assert api.search({"q": "owl"}) is None
    api.learn_search({"q": "owl"}, get("/find/owl?n=1"))
    assert api.search({"q": "a/b&c"}) == get("/find/a%2Fb%26c?n=1")
    api.learn_search({"kind": "1"}, get("/find?kind=1&page=1"))
    assert api.search({"kind": "2"}) is None


def test_the_list_that_the_page_shows_is_the_results():
    hits = [
        {"_score": 2, "_source": {**row, "slug": f"t-{row['id']}x", "tags": ["a", "<b>b</b> c"]}}
        for row in ROWS
    ]
    answer = {"facets": [{"label": f"Unseen {n}"} for n in range(30)], "hits": {"hits": hits}}
    shown = page("".join(f"<li><a href=/things/{n}/t-{n}x>Thing {n}</a>" for n in range(10)))
    layout = learn_layout(get("/api"), answer, shown)
    assert layout.place == ("hits", "hits")
    row = layout.rows(hits)[3]
    assert (row.url, row.title) == (f"{SITE}/things/3/t-3x", "Thing 3")
    assert row.fields == {"id": "3", "name": "Thing 3", "slug": "t-3x", "tags": ["a", "b c"]}
    assert learn_layout(get("/api"), answer, page(PROSE)) is None


def test_the_list_that_a_page_searches_is_the_whole_database():
    names = "ash beech cedar elm fir hazel".split()
    trees = [{"at": f"trees/{n}/", "title": n.title(), "text": f"Tall {n}wood"} for n in names]
    first_sections = [{**tree, "at": tree["at"] + "#top", "text": "Tall"} for tree in trees]
    tags = [{"label": label} for label in ("Ash", "Red", "Green", "Old", "Young")]
    answers = [(get("/tags"), tags), (get("/all"), {"docs": trees + first_sections})]
    menu = "<a href=/trees/fir/>Fir</a>"
    hit = "<li><a href=/trees/{0}/?mark=tall><h2>{1}</h2> Tall {0}wood</a>"
    shown = page(menu + hit.format("ash", "Ash") + hit.format("elm", "Elm"))
    index = learn_index(answers, shown, page(menu), ["tall"])
    assert [row.url for row in index.rows] == [f"{SITE}/trees/{name}/" for name in names]
    assert [row.title for row in index.rows_on(shown, ["tall"])] == ["Ash", "Elm"]
    assert learn_index(answers[:1], shown, page(menu), ["tall"]) is None
