"""`deepweb integrate` and `deepweb search` on demo sites."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from deepweb_spiders.demo.catalogs import Catalog, demo_sites, make_items
from deepweb_spiders.demo.scripted_sites import ScriptedSite
from deepweb_spiders.demo.server import Response, serve
from tests.support.commands import deepweb, json_lines

BOOKS = make_items(400)


class Switch:
    """A site whose answers a test can take over."""

    def __init__(self, site):
        self.site, self.instead = site, None

    def __call__(self, request):
        return (self.instead or self.site)(request)


@pytest.fixture(scope="module")
def harvested(tmp_path_factory):
    store = tmp_path_factory.mktemp("harvested") / "deepweb.db"
    with ExitStack() as stack:
        servers = {n: stack.enter_context(serve(Switch(site))) for n, site in demo_sites().items()}
        deepweb("harvest", *(s.url for s in servers.values()), "--delay=0", "--store", store)
        yield servers, store


@pytest.fixture
def servers(harvested):
    servers, store = harvested
    shutil.copy(store, "deepweb.db")
    yield servers
    for server in servers.values():
        server.site.instead = None
        assert not server.site.site.writes


def search(*arguments, **options):
    """The titles found, and the report on each source."""
    events = json_lines(deepweb("search", *arguments, "--delay=0", "--events", **options).stdout)
    titles = [event["title"] for event in events if event["event"] == "entity"]
    return titles, {e["url"].rpartition("/")[0] + "/": e for e in events if e["event"] == "source"}


def true_titles(is_wanted, books=BOOKS):
    return sorted(book.title for book in books if is_wanted(book))


def subjects(*options):
    return {s["domain"]: s for s in json_lines(deepweb("integrate", "--json", *options).stdout)}


@pytest.mark.parametrize("options", [[], ["--all"], ["--offline"]])
def test_a_range_gives_exactly_the_true_entities(servers, options):
    before = sum(len(server.log) for server in servers.values())
    titles, reports = search("books", "price=10..30", *options)
    assert sorted(titles) == true_titles(lambda book: 10 <= book.price <= 30)
    sent = sum(len(server.log) for server in servers.values()) - before
    assert sent == sum(report["requests"] for report in reports.values())
    states = {"--all": {"asked"}, "--offline": {"stored"}}.get(
        "".join(options), {"asked", "stored"}
    )
    assert {report["state"] for report in reports.values()} == states


def test_a_live_search_sees_a_new_book_and_ranks_the_closest_title_first(servers):
    library = demo_sites()["library"]
    new = BOOKS[0]._replace(id=999, title="The River", year=2024)
    library = Catalog(**{**_design(library), "items": [*library.items, new]})
    servers["library"].site.instead = library
    titles, _ = search("books", "title=river", "published>=1990")
    assert titles[0] == "The River"
    assert sorted(titles[1:]) == true_titles(lambda b: "River" in b.title and b.year >= 1990)


def _design(site):
    return {name: getattr(site, name) for name in site.__dataclass_fields__}


def test_the_table_shows_the_top_few_in_the_order_asked_for(servers):
    done = deepweb("search", "books", "genre=art", "--offline", "--sort=-price", "--top=2")
    art = sorted((book for book in BOOKS if book.subject == "Art"), key=lambda book: -book.price)
    assert [line.split("   ")[0].strip() for line in done.stdout.splitlines() if "$" in line] == [
        book.title for book in art[:2]
    ]
    assert f"the best 2 of {len(art)} results" in done.stderr


def test_a_slow_source_and_a_broken_one_do_not_hold_up_the_rest(servers):
    released = threading.Event()

    def stalling(request):
        released.wait(60)
        return Response(status=503)

    servers["press"].site.instead = stalling
    servers["library"].site.instead = lambda r: Response(status=500 if r.method == "POST" else 404)
    arguments = ["search", "books", "genre=art", "--delay=0", "--events", "--timeout=600"]
    command = [sys.executable, "-m", "deepweb_spiders", *arguments, "-s", "RETRY_TIMES=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        events = []
        for event in map(json.loads, process.stdout):
            events.append(event)
            if sum(event["event"] == "source" for event in events) == 3:
                released.set()
    states = [(e["url"], e["state"]) for e in events if e["event"] == "source"]
    assert states[-1] == (servers["press"].url + "search", "failed")
    assert sorted(state for _, state in states) == ["asked", "asked", "failed", "failed"]
    found = sorted(event["title"] for event in events if event["event"] == "entity")
    assert found == true_titles(lambda book: book.subject == "Art", BOOKS[:150] + BOOKS[180:340])


def test_a_silent_source_is_given_up_and_no_answer_at_all_is_an_error(servers):
    released = threading.Event()
    servers["shudian"].site.instead = lambda request: Response(str(released.wait(60)))
    done = deepweb("search", "图书", "分类=历史", "--delay=0", "--timeout=0.3", check=False)
    released.set()
    assert done.returncode == 1
    assert "no answer within 0.3 seconds" in done.stderr and "no source answered" in done.stderr


def test_the_budget_and_robots_txt_hold(servers):
    market, press = servers["market"], servers["press"]
    press.site.instead = Catalog(
        **{**_design(press.site.site), "robots": "User-agent: *\nDisallow: /"}
    )
    market.log.clear(), press.log.clear()
    _, reports = search("books", "price=5..60", "--max-requests=3")
    assert (reports[market.url]["state"], len(market.log)) == ("partial", 3)
    assert "robots.txt" in reports[press.url]["reason"]
    assert [request.path for request in press.log] == ["/robots.txt"]


def test_sources_that_were_only_probed_are_searched_past_their_caps_and_probed_for_words():
    sites = [
        Catalog(
            "Capped",
            BOOKS[:150],
            asks=("title", "price_range"),
            cap=20,
            shows_total=False,
            lists_all=True,
        ),
        Catalog(
            "Banded",
            BOOKS[100:300],
            asks=("subject", "price"),
            cap=30,
            layout="cards",
            price_bands=(8, 25),
        ),
    ]
    with ExitStack() as stack:
        urls = [stack.enter_context(serve(site)).url for site in sites]
        deepweb("find", *urls, "--delay=0")
        titles, reports = search("books", "price=10..30")
        assert sorted(titles) == true_titles(lambda book: 10 <= book.price <= 30, BOOKS[:300])
        assert {report["state"] for report in reports.values()} == {"asked"}
        rare = "--subject=rare=" + ",".join(book.title.split()[-1] for book in BOOKS[95:98])
        assert "rare" not in subjects(rare, "--offline")
        assert subjects("--delay=0")["rare"]["sources"] == [urls[0]]


def test_a_site_that_needs_javascript_is_searched_too(chromium):
    site = ScriptedSite("app", 40)
    with serve(site) as server:
        deepweb("find", server.url, "--delay=0")
        titles, _ = search("birds", "wren", "wingspan=50..")
    wrens = [
        bird["name"] for bird in site.items if "wren" in bird["name"] and bird["wingspan"] >= 50
    ]
    assert sorted(titles) == sorted(wrens) != []


def test_corrections_last_and_choose_what_is_exported(servers, mongo_url):
    deepweb("copy", "deepweb.db", mongo_url)
    store, press = f"--store={mongo_url}", servers["press"].url + "search"
    subjects(
        store, "--rename=books=reading", f"--match={servers['library'].url}search:Author name=who"
    )
    subjects(store, f"--move={press}=presses")
    deepweb("find", servers["market"].url, "--delay=0", store)
    found = subjects(store)
    assert {name: len(s["sources"]) for name, s in found.items()} == {
        "reading": 3,
        "presses": 1,
        "图书": 1,
    }
    (who,) = (a["members"] for a in found["reading"]["attributes"] if a["name"] == "who")
    assert [(member["controls"], member["column"]) for member in who] == [
        (["author"], "author_name")
    ]
    deepweb("export", "records", "--subject=presses", "-o", "out.jsonl", store)
    exported = json_lines(Path("out.jsonl").read_text())
    assert sorted(record["title"] for record in exported) == true_titles(bool, BOOKS[300:])
    assert len(subjects(store, "--forget=presses")["reading"]["sources"]) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "films", "title=x"], "there is no subject 'films'; the subjects are books"),
        (["search", "books", "colour=red"], "books has no attribute 'colour'"),
        (["search", "books"], "give something to search for"),
        (["integrate", "--rename=books=x", "--move=nowhere=y"], "there is no source 'nowhere'"),
    ],
)
def test_bad_input_gets_one_line(servers, arguments, message):
    done = deepweb(*arguments, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr
