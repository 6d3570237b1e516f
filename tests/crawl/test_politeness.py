from email.utils import formatdate

import pytest

from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.errors import DeepwebError
from tests.support.fleet import gaps
from tests.support.walker import pages, paths, redirect, tree


def in_turn(*answers):
    remaining = list(answers)
    return lambda request: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def test_robots_txt_is_obeyed_through_redirects_with_its_delay(crawl, stored):
    rules = "\ufeffUser-agent: deepweb-spiders\nDisallow: /private\nCrawl-delay: 0.05\n"
    site = {"/robots.txt": Response(rules), "/private": Response(), "/a": redirect("/private/b")}
    with serve(pages(site | {"/b": Response(), "/c": Response()})) as server:
        crawl(server.url)
    assert sorted(paths(server)) == ["/", "/a", "/b", "/c", "/robots.txt"]
    assert gaps([server])[0] >= 0.05
    assert all("robots.txt forbids it" in row["reason"] for row in stored("failures"))
    assert server.log[0].headers["user-agent"].startswith("deepweb-spiders")


def test_a_robots_txt_that_cannot_be_read_forbids_everything(crawl):
    site = pages({"/robots.txt": Response("", 503)})
    with serve(site) as server, pytest.raises(DeepwebError, match=r"robots.txt .*HTTP 503"):
        crawl(server.url)
    assert set(paths(server)) == {"/robots.txt"}


def test_a_robots_txt_that_leads_off_the_site_counts_as_missing(crawl):
    with serve(tree(1)) as other, serve(pages({"/robots.txt": redirect(other.url)})) as server:
        crawl(server.url)
    assert (paths(server), other.log) == (["/robots.txt", "/"], [])


def test_the_delay_holds_within_a_run_and_across_a_resumption(crawl):
    with serve(tree(4)) as server:
        crawl(server.url, delay=0.1, max_requests=3)
        crawl(server.url, delay=0.1)
    assert gaps([server])[0] >= 0.1


@pytest.mark.parametrize(
    "headers", [{"Retry-After": "1"}, {"Retry-After": formatdate(61), "Date": formatdate(60)}]
)
def test_retry_after_is_waited_out(crawl, headers):
    with serve(pages({"/a": in_turn(Response("", 429, headers), Response("<li>late"))})) as server:
        assert crawl(server.url, RETRY_TIMES=0).rows == 1
    assert server.log[-1].received_at - server.log[-2].received_at >= 1


def test_a_long_retry_after_stops_the_job_and_holds_for_the_next_run(crawl):
    with serve(pages({"/a": Response("", 503, {"Retry-After": "86400"})})) as server:
        for _ in range(2):
            (job,) = crawl(server.url).jobs
            assert "asks for no requests until" in job.run.reason
    assert paths(server) == ["/robots.txt", "/", "/a"]


@pytest.mark.parametrize("budget", [1, 4, 7, 13])
def test_the_budget_counts_robots_redirects_and_retries_exactly(crawl, budget):
    def dropped(request):
        raise ConnectionResetError

    site = {"/drop": dropped, "/loop": redirect("/loop"), "/error": Response("", 500)}
    with serve(pages(site)) as server:
        (job,) = crawl(server.url, max_requests=budget).jobs
    assert len(server.log) == job.requests == budget
