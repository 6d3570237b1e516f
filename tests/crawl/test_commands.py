import os
import pty
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from deepweb_spiders.cli.crawling import run_crawl
from deepweb_spiders.crawl.retry import queue_failures
from deepweb_spiders.crawl.status import read_status
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.errors import DeepwebError
from deepweb_spiders.store.open import open_store
from tests.support.commands import deepweb, json_lines
from tests.support.fleet import ROOT, start_worker, wait_until
from tests.support.walker import Walker, pages, paths, tree

SEED = {"start_urls": "never-fetched.invalid"}


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ({}, {}, "no site to crawl"),
        ({"start_urls": "ftp://example.com"}, {}, "must be http or https"),
        ({"seeds": "none.txt"}, {}, "cannot read none.txt"),
        ({"start_url": "example.com"}, {}, "takes no argument 'start_url'"),
        ({"wait": "true"}, {}, "needs REDIS_URL"),
        (SEED, {"store": "none/store.db"}, "no folder none"),
        (SEED, {"output": Path("none/out.csv")}, "none/out.csv"),
        (SEED, {"settings": ["DOWNLOAD_DELAY"]}, "NAME=VALUE"),
        (SEED, {"settings": ["DOWNLOAD_DELAY=soon"]}, "DOWNLOAD_DELAY must be a number"),
        (SEED, {"settings": ["ROBOTSTXT_OBEY=maybe"]}, "ROBOTSTXT_OBEY must be true or false"),
        (SEED, {"settings": ["DEEPWEB_MAX_REQUEST=5"]}, "did you mean DEEPWEB_MAX_REQUESTS"),
        (SEED, {"settings": ["REDIS_URL=redis://unused.invalid"]}, "store that all workers share"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(arguments, options, message):
    with pytest.raises(DeepwebError, match=message):
        run_crawl(Walker, arguments, **options)
    assert list(Path().iterdir()) == []


def test_scrapy_crawl_says_it_in_one_line():
    worker = start_worker("-a", "start_urls=http://")
    assert worker.communicate()[0].splitlines() == [
        "scrapy crawl: 'http://' is not a web address: it has no valid host"
    ]
    assert worker.returncode == 1


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_resumes_and_loses_nothing(crawl, stored, how, code):
    site, released = tree(30), threading.Event()

    def holding(request):
        if request.path == "/9":
            released.wait()
        return site(request)

    with serve(holding) as server:
        settings = {"DOWNLOAD_DELAY": 0, "DEEPWEB_FLUSH_SECONDS": 0.02}
        worker = start_worker("-a", f"start_urls={server.url}", **settings)
        wait_until(lambda: "/9" in paths(server) and len(stored("pages")) > 20)
        worker.send_signal(how)
        output = worker.communicate()[0]
        released.set()
        assert worker.returncode == code, output
        with open_store("deepweb.db") as store:
            assert read_status(store).states == {"interrupted": 1}
        outcome = crawl(server.url)
    assert (outcome.rows, outcome.jobs[0].pass_number, paths(server).count("/")) == (60, 1, 1)


def test_two_processes_on_one_file_do_a_job_once(crawl):
    site = tree(20)

    def waiting_for_both(request):
        with open_store("deepweb.db") as store:
            wait_until(lambda: request.path != "/" or len(read_status(store).workers) == 2)
        return site(request)

    with serve(waiting_for_both) as server:
        other = start_worker("-a", f"start_urls={server.url}", "-O", "out.jsonl", DOWNLOAD_DELAY=0)
        assert crawl(server.url).rows == 40
        assert "40 records" in other.communicate()[0]
    assert len(server.log) == 21
    assert len(Path("out.jsonl").read_text().splitlines()) == 40


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    with serve(tree(4)) as server:
        command = [
            "-m",
            "tests.support.walker",
            "crawl",
            "walker",
            "-a",
            f"start_urls={server.url}",
        ]
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "DOWNLOAD_DELAY": "0.15"}
        subprocess.run([sys.executable, *command], stderr=theirs, env=environment, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", 0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert b"0/1 site | " in shown
    assert b" records | " in shown


def test_failures_are_shown_and_queued_again(crawl, stored):
    site = {"/a": Response("", 500), "/b": Response("<li>b"), "/c": Response("", 404)}
    with serve(pages(site)) as server:
        crawl(server.url)
        (status,) = json_lines(deepweb("status", "--json").stdout)
        assert (status["collections"]["records"], status["jobs"][0]["failures"]) == (1, 2)
        assert "HTTP 500 Internal Server Error" in deepweb("status").stdout
        assert json_lines(deepweb("retry", "--json").stdout)[0]["queued"] == 2
        site["/a"] = Response("<li>a</li><a href=/b>seen before</a>")
        server.log.clear()
        outcome = crawl(server.url)
    assert sorted(paths(server)) == ["/a", "/c", "/robots.txt"]
    assert (outcome.rows, outcome.jobs[0].pass_number) == (2, 1)
    assert [row["status"] for row in stored("failures")] == [404]
    with open_store("deepweb.db") as store:
        assert not queue_failures(store, sites=["other.example"])
