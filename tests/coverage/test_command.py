"""`deepweb coverage` on served webs."""

import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.files.seeds import read_seeds
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines
from tests.support.webs import crawled, generated_web, served_web, write_warc


def measured(*arguments):
    (report,) = json_lines(deepweb("coverage", *arguments, "--delay", 0, "--json").stdout)
    return report


def listed(urls, name="crawl.txt"):
    Path(name).write_text("\n".join(urls))
    return name


def test_a_list_is_measured_within_the_budget_and_the_files_are_written():
    with served_web("zipf", 3000, 5) as (web, server):
        held, truth = crawled(web, "breadth-first", 0.4, 5)
        outputs = ["-o", "report.html", "--missing", "missing.txt", "--max-requests", 300]
        report = measured("--sample", *web.seeds, "--crawled", listed(held), *outputs)
    quantity = report["quantity"]
    assert len(server.log) <= 300 and len({r.path for r in server.log}) == len(server.log)
    assert quantity["low"] <= truth <= quantity["high"] < quantity["breadth_first"]["estimate"]
    assert [sample["name"] for sample in quantity["breadth_first"]["samples"]] == web.seeds
    assert all(report["quality"][n]["pages"] > 9 for n in ("pagerank", "hubs", "authorities"))
    assert report["resources"] is None
    assert read_seeds("missing.txt") == [page["url"] for page in report["missing"]]
    assert f"{quantity['estimate']:.1%}" in Path("report.html").read_text("utf-8")


def test_the_store_is_measured_with_its_databases_and_gains_no_pages(store_url):
    with served_web("zipf", 60, 1) as (web, server), open_store(store_url) as store:
        site = server.url.split("/")[2]
        pages = [
            {"url": web.url(n), "site": site, "status": 200 + 300 * (n > 14)} for n in range(20)
        ]
        source = {"site": site, "url": server.url, "title": "Books", "records": 80, "coverage": 0.8}
        source["estimate"] = {"size": 100, "low": 90, "high": 160}
        store.write(
            [*(Write("pages", p["url"], p) for p in pages), Write("interfaces", "s", source)]
        )
        printed = deepweb("coverage", "--sample", web.url(0), "--store", store_url, "--delay", 0)
        lines = {" ".join(line.split()) for line in printed.stdout.splitlines()}
        assert "All pages 25.0% exact counted: all 60 pages" in lines
        assert "Books 80.0% 50.0% to 88.9% 80 of about 100 records" in lines
        assert [store.count(name) for name in ("pages", "coverage", "samples")] == [20, 1, 0]


def test_archives_give_embedded_resources_and_forbidden_pages_are_left_alone():
    def site(request):
        links = "".join(f"<a href='/{n}'>{n}</a>" for n in ("a", "b", "dead", "secret", "logout"))
        if request.path == "/robots.txt":
            return Response("User-agent: *\nDisallow: /secret")
        return Response(links, 404 if request.path == "/dead" else 200)

    with serve(site) as server:
        home, html = server.url, "text/html"
        write_warc("1.warc", [(home, 200, html, "<img src=1.png><script src=2.js></script>")])
        write_warc(
            "2.warc.gz", [(f"{home}a", 200, html, ""), (f"{home}1.png", 200, "image/png", "")]
        )
        report = measured("--sample", home, "--crawled", "1.warc", "2.warc.gz")
    assert report["quantity"]["estimate"] == round(2 / 3, 4)
    assert [page["url"] for page in report["missing"]] == [f"{home}b"]
    assert {"estimate": 0.5, "whole_pages": 1, "pages": 2}.items() <= report["resources"].items()
    assert not {"/secret", "/logout"} & {request.path for request in server.log}


@pytest.mark.parametrize("given_as", ["range", "list"])
def test_random_hosts_are_drawn_and_expanded(given_as):
    def site(request):
        if request.headers["host"].startswith("127.0.0.7"):
            return Response("", 404)
        return Response("".join(f"<a href='/{n}'>{n}</a>" for n in "abc"))

    with ExitStack() as stack:
        servers = [stack.enter_context(serve(site, "127.0.0.2"))]
        port = servers[0].server_port
        servers += [stack.enter_context(serve(site, f"127.0.0.{n}", port)) for n in range(3, 8)]
        held = listed(server.url + path for server in servers for path in ("", "a"))
        hosts = {
            "range": ["--range", "127.0.0.2-127.0.0.7", "--port", port],
            "list": ["--hosts", listed((s.url[7:-1] for s in servers), "hosts.txt"), "--draw", 4],
        }
        report = measured(*hosts[given_as], "--crawled", held, "-s", "DEEPWEB_SITES_PER_WORKER=2")
    drawn = {"range": 6, "list": 4}[given_as]
    assert sum(bool(server.log) for server in servers) == report["sample"]["hosts_drawn"] == drawn
    samples = report["quantity"]["random_hosts"]["samples"]
    assert len(samples) == drawn - bool(servers[-1].log)
    assert {(sample["held"], sample["pages"]) for sample in samples} == {(2, 4)}
    assert report["quantity"]["estimate"] == 0.5


def test_sites_that_link_to_each_other_are_one_web_and_each_keeps_its_budget():
    def site(request):
        return web(request)

    with serve(site) as one, serve(site) as other:
        web = generated_web("local", 1500, 3, [one.url, other.url])
        held, truth = crawled(web, "random", 0.6, 3)
        report = measured("--sample", *web.seeds, "--crawled", listed(held), "--max-requests", 90)
    assert max(len(one.log), len(other.log)) <= 90 and len(report["sites"]) == 2
    assert report["quantity"]["low"] <= truth <= report["quantity"]["high"]


def test_an_interrupted_sample_resumes():
    web, halfway = generated_web("zipf", 120, 1), threading.Event()

    def site(request):
        if len(server.log) > 60:
            halfway.set()
        return web(request)

    with serve(site) as server:
        web.origins = [server.url]
        arguments = ["--sample", web.url(0), "--crawled", listed(map(web.url, range(30)))]
        command = [sys.executable, "-m", "deepweb_spiders", "coverage", *arguments, "--delay=0.02"]
        with subprocess.Popen(command) as process:
            assert halfway.wait(60)
            process.send_signal(signal.SIGINT)
        assert process.returncode == 130
        assert measured(*arguments)["quantity"]["estimate"] == 0.25
    assert len(server.log) - len({request.path for request in server.log}) <= 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--crawled crawl.txt", "nothing to sample"),
        ("--sample SITE", "there is no store at deepweb.db"),
        ("--sample SITE crawl.txt", "put --crawled"),
        ("--sample SITE --crawled crawl.txt --missing crawl.txt", "names the same file"),
        ("--sample SITE --crawled crawl.txt -o no/report.html", "there is no folder"),
        ("--sample SITE --crawled crawl.txt --delay 0", "HTTP 404"),
    ],
)
def test_mistakes_get_one_line(arguments, message):
    with serve(lambda request: Response("", 404)) as server:
        listed([server.url])
        done = deepweb("coverage", *arguments.replace("SITE", server.url).split(), check=False)
    assert done.returncode == 1 and message in done.stderr and done.stderr.count("\n") == 1
    assert bool(server.log) == ("404" in message)
