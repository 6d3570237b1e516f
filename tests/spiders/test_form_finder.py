import os
import subprocess
import sys
from pathlib import Path

import pytest

from deepweb_spiders.demo.catalogs import Catalog, make_items
from deepweb_spiders.demo.server import Response, serve
from tests.support.commands import deepweb, json_lines
from tests.support.fleet import ROOT, hosts

BOOKS = make_items(40)


def search_form(action):
    return f'<form action="{action}"><input type="search" name="q"><button>Search</button></form>'


def plain_site(body):
    return lambda request: Response("", 404) if request.path == "/robots.txt" else Response(body)


def pages_of_a_site(request):
    places = ["about/us", "news/spring", "help/loans", "events/talks", "visit/hours", "jobs/open"]
    hits = "".join(
        f'<li><h3><a href="/{place}">Our {place} page</a></h3><p>Read all the words on {place}.</p>'
        for place in places
    )
    has_hits = request.parameters().get("q") in ("the", "town", "museum")
    found = f'<ol class="results">{hits}</ol>' if has_hits else "<p>No results.</p>"
    return Response(f"<title>Town museum</title>{search_form('/find')}<main>{found}</main>")


def test_each_form_gets_its_verdict(stored):
    sites = {
        "database": Catalog("Shop", BOOKS, form_at="frame"),
        "site_search": pages_of_a_site,
        "search_elsewhere": plain_site(search_form("https://search.example/find")),
        "no_answer": plain_site(search_form("/find")),
        "forbidden": Catalog("Shop", BOOKS, robots="User-agent: *\nDisallow: /results\n"),
    }
    with hosts(sites.values()) as servers:
        summary = deepweb(
            "find", *(s.url for s in servers), "--delay", 0, "-o", "forms.jsonl"
        ).stdout
    forms = json_lines(Path("forms.jsonl").read_text("utf-8"))
    for verdict, server in zip(sites, servers, strict=True):
        searches = [f for f in forms if f["kind"] == "search" and f["url"].startswith(server.url)]
        assert [form["verdict"] for form in searches] == [verdict]
    others = {form["kind"]: form for form in forms if form["kind"] != "search"}
    assert others.keys() == {"login", "contact"}
    assert all(form["verdict"] == "not_sent" and form["reason"] for form in others.values())
    assert not sites["database"].writes
    assert not any(request.path == "/results" for request in servers[-1].log)
    assert "forbidden by robots.txt" in summary
    assert "Ask the site's owner" in summary
    assert {query["purpose"] for query in stored("queries")} == {"no results", "probe"}
    assert BOOKS[0].title in {record["title"] for record in stored("records")}


@pytest.mark.parametrize(("depth", "found"), [(1, False), (2, True)])
def test_scrapy_crawl_looks_as_deep_as_it_is_told(tmp_path, depth, found):
    with serve(Catalog("Shop", BOOKS, form_at="two links")) as server:
        arguments = ["-a", f"start_urls={server.url}", "-a", f"depth={depth}"]
        subprocess.run(
            [sys.executable, "-m", "scrapy", "crawl", "form_finder", *arguments],
            cwd=ROOT,
            env={
                **os.environ,
                "DOWNLOAD_DELAY": "0",
                "DEEPWEB_STORE": str(tmp_path / "deepweb.db"),
            },
            check=True,
        )
    count = deepweb("query", "interfaces", "verdict=database", "--count").stdout
    assert int(count) == found


def test_calendars_and_facets_end_and_a_site_without_a_form_is_told_so():
    def endless(request):
        n = len(server.log)
        days = "".join(f'<a href="/calendar/{n}/{day}?sid={n}x">{day}</a>' for day in range(30))
        return Response(f'{days}<a href="{request.target}&f{n}=1">Narrow</a>')

    with serve(endless) as server:
        summary = deepweb("harvest", server.url, "--delay", 0).stdout
    assert len(server.log) <= 62
    assert "No search form was found" in summary
