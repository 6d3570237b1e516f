import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from deepweb_spiders.demo.catalogs import Catalog, demo_sites, make_items
from deepweb_spiders.demo.server import Response, serve
from tests.support.commands import deepweb, json_lines
from tests.support.fleet import slow, wait_until

BOOKS = make_items(200)


def titles(rows):
    return sorted(row["title"] for row in rows)


def all_of(items):
    return sorted(item.title for item in items)


def test_the_demo_harvests_every_site_whole_and_writes_to_none(stored):
    shown = deepweb("demo").stdout
    sites = demo_sites().values()
    assert titles(stored("records", "deepweb-demo.db")) == all_of(i for s in sites for i in s.items)
    for site in sites:
        totals = next(line for line in shown.splitlines() if site.name in line and "http" in line)
        holds, harvested, _, writes = totals.split()[-4:]
        assert (holds, harvested, writes) == (str(len(site.items)), holds, "0")


def test_both_stores_get_the_same_named_and_typed_rows(harvest, mongo_url):
    with serve(Catalog("Shop", BOOKS[:60], layout="cards", lists_all=True)) as server:
        summary, in_sqlite = harvest(server)
        _, in_mongodb = harvest(server, "--store", mongo_url)
    for row in in_sqlite + in_mongodb:
        del row["first_seen"], row["last_seen"]
    assert in_sqlite == in_mongodb
    assert "60 records, 100.0% of 60" in summary
    first, book = in_sqlite[0], BOOKS[0]
    assert first["url"] == f"{server.url}book/1"
    assert first["fields"]["author"] == book.author
    assert first["values"]["price"] == {"amount": book.price, "currency": "USD"}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
@pytest.mark.parametrize("session", [False, True], ids=["plain", "session"])
def test_a_stopped_harvest_resumes_and_loses_nothing(harvest, how, session):
    site = Catalog("Shop", BOOKS, page_size=5, lists_all=True, session=session)
    with serve(slow(site, 0.03)) as server:
        options = ["--delay", "0", "-s", "DEEPWEB_FLUSH_SECONDS=0.1"]
        command = [sys.executable, "-m", "deepweb_spiders", "harvest", server.url, *options]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
            wait_until(lambda: len(server.log) > 30)
            first.send_signal(how)
        before = len(server.log)
        summary, rows = harvest(server)
    assert titles(rows) == all_of(BOOKS)
    assert "pass 2" not in summary
    # A query that lives in a session has to begin again; any other goes on from its page.
    assert session or len(server.log) - before < 40


def test_a_budget_is_exact_and_the_next_run_goes_on(harvest):
    site = Catalog("Shop", BOOKS, asks=("subject", "price_range"), lists_all=True, cap=30)
    with serve(site) as server:
        summary, some = harvest(server, "--max-requests", 20)
        assert len(server.log) == 20
        _, rows = harvest(server)
    assert 0 < len(some) < len(BOOKS)
    assert "budget" in summary
    assert titles(rows) == all_of(BOOKS)


def test_a_session_that_ends_in_the_middle_is_begun_again(harvest):
    site = Catalog("Shop", BOOKS[:80], session=True, lists_all=True, paging="postback")

    def forgetful(request):
        if len(server.log) == 13:
            site._sessions.clear()
        return site(request)

    with serve(forgetful) as server:
        _, rows = harvest(server)
    assert titles(rows) == all_of(site.items)
    assert not site.writes


def test_a_second_pass_finds_what_is_new_changed_and_gone(harvest):
    later = [BOOKS[0]._replace(price=1.0), *BOOKS[2:41]]
    sites = [Catalog("Shop", books, lists_all=True) for books in (BOOKS[:40], later)]
    with serve(lambda request: sites[0](request)) as server:
        harvest(server)
        del sites[0]
        summary, rows = harvest(server)
    assert "1 new, 1 changed, 1 gone" in summary
    assert titles(rows) == all_of(later)
    deepweb("export", "records", "--changes", "-o", "changes.jsonl")
    with open("changes.jsonl", encoding="utf-8") as changes:
        assert titles(json_lines(changes.read())) == all_of([*BOOKS[:2], BOOKS[40]])


def test_details_add_the_fields_of_each_records_page(harvest):
    with serve(Catalog("Shop", BOOKS[:25], lists_all=True)) as server:
        _, rows = harvest(server, "--details")
    for row, book in zip(sorted(rows, key=lambda row: int(row["url"].split("/")[-1])), BOOKS):  # noqa: B905
        assert {book.summary, f"B-{book.id:05}", book.author} <= set(row["fields"].values())
    assert len(rows) == 25


def test_it_stops_at_the_target_coverage(harvest):
    with serve(Catalog("Shop", BOOKS, page_size=5, lists_all=True)) as server:
        summary, rows = harvest(server, "--target-coverage", 0.5)
    assert 100 <= len(rows) < 150
    assert "target coverage" in summary


def test_the_largest_page_on_offer_is_used_from_then_on(harvest):
    with serve(Catalog("Shop", BOOKS, lists_all=True, page_sizes=(10, 25, 100))) as server:
        _, rows = harvest(server)
    assert titles(rows) == all_of(BOOKS)
    assert server.log[-1].parameters()["per_page"] == "100"
    assert len(server.log) < 20


def test_two_forms_of_one_database_are_harvested_once(harvest, stored):
    site = Catalog("Shop", BOOKS[:90], asks=("keyword", "subject"), form_at="link", lists_all=True)
    quick = '<form action="/results"><input type="search" name="q"><button>Search</button></form>'

    def with_a_quick_search(request):
        response = site(request)
        return replace(response, body=response.body.replace("</header>", f"{quick}</header>"))

    with serve(with_a_quick_search) as server:
        summary, rows = harvest(server)
    assert titles(rows) == titles(stored("records")) == all_of(site.items)
    assert "another form has given" in summary
    assert len(server.log) < 30


def test_tips_shown_for_an_empty_query_are_no_records(harvest):
    site = Catalog("Shop", BOOKS[:40])
    tips = "".join(
        f'<li><h3><a href="/help/{n}">Tip {n}</a></h3><p>{advice} to find more books.</p></li>'
        for n, advice in enumerate(["Spell with care", "Use fewer words", "Try an author"])
    )

    def helpful(request):
        if request.path == "/results" and not request.parameters().get("q"):
            return Response(f'<main><ol class="results">{tips}</ol></main>')
        return site(request)

    with serve(helpful) as server:
        _, rows = harvest(server)
    assert titles(rows) == all_of(site.items)


def test_a_page_that_fails_is_recorded_and_the_rest_goes_on(harvest, stored):
    site = Catalog("Shop", BOOKS[:30], lists_all=True)
    with serve(lambda r: Response("", 410) if r.path == "/book/3" else site(r)) as server:
        summary, rows = harvest(server, "--details")
    assert titles(rows) == all_of(site.items)
    assert [failure["url"] for failure in stored("failures")] == [f"{server.url}book/3"]
    assert "1 page failed" in summary
