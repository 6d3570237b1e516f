import json
import sqlite3
import threading
import time
from pathlib import Path

import pytest

from deepweb_spiders.crawl import commits
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.demo.server import Response, serve
from deepweb_spiders.errors import DeepwebError, StoreError, StoreUnavailable
from deepweb_spiders.frontier.task import Task, link_task
from deepweb_spiders.store import sqlite_file
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store
from deepweb_spiders.store.sqlite import SqliteStore
from tests.support.fleet import closed_port
from tests.support.services import free_port
from tests.support.walker import Walker, pages, paths, tree


def test_a_job_run_twice_makes_a_second_pass_and_no_duplicates(crawl, stored, store_url, capsys):
    with serve(tree(15)) as server:
        for number in (1, 2):
            outcome = crawl(server.url, store=store_url, output=Path("out.jsonl"))
            (run,) = stored("runs", store_url)
            assert (run["pass"], run["state"], run["requests"]) == (number, "finished", 16)
            assert outcome.rows == len(stored("records", store_url)) == 30
            assert "30 records in" in capsys.readouterr().out
    assert len(Path("out.jsonl").read_text().splitlines()) == 30
    assert (len(server.log), len(stored("pages", store_url))) == (32, 15)


def test_a_stopped_job_resumes_with_a_new_budget(crawl, stored):
    with serve(tree(20)) as server:
        for sent in (8, 16):
            (job,) = crawl(server.url, max_requests=8).jobs
            assert (len(server.log), job.run.state, job.pass_number) == (sent, "stopped", 1)
        assert crawl(server.url).rows == 40
    assert len(server.log) == 20 + 3  # robots.txt each time, and no page twice


def test_the_output_covers_the_commands_own_sites(crawl):
    with serve(tree(3)) as first, serve(tree(9)) as second:
        crawl(second.url, max_requests=3)
        crawl(first.url, output=Path("out.json"))
    assert len(json.loads(Path("out.json").read_text())) == 6
    assert len(second.log) == 3


def test_a_queue_is_not_resumed_into_a_store_that_lost_its_rows(crawl):
    with serve(tree(9)) as server:
        crawl(server.url, max_requests=5)
        with open_store("deepweb.db") as store:
            for collection in store.collections():
                store.delete(collection, {})
        assert crawl(server.url).rows == 18


def test_a_chain_of_high_priority_is_not_overtaken_by_links(crawl):
    class Chain(Walker):
        def advance(self, job, visit):
            step = visit.task.data.get("step", 0)
            if visit.task.url == job.seeds[0]:
                visit.follow += [link_task(job.site, f"{job.seeds[0]}{n}") for n in range(50, 60)]
            if step or visit.task.url == job.seeds[0]:
                url = f"{job.seeds[0]}{step + 1}"
                visit.follow.append(Task(job.site, "query", url, url, {"step": step + 1}, 9, "q"))

    with serve(tree(99)) as server:
        crawl(server.url, Chain, max_requests=8)
    assert paths(server) == ["/robots.txt", "/", *(f"/{n}" for n in range(1, 7))]


def test_hooks_see_stored_rows_and_may_add_work(crawl, stored):
    class Counting(Walker):
        async def drained(self, job):
            note = Write("notes", str(self.store.count("records")), {})
            task = link_task(job.site, f"{job.seeds[0]}7")
            return Visit(task, writes=[note], follow=[task])

        async def stopped(self, job):
            return [Write("notes", f"stopped at {self.store.count('records')}", {})]

    with serve(tree(3)) as server:
        crawl(server.url, Counting, max_requests=3)
        crawl(server.url, Counting)
    assert [note["_id"] for note in stored("notes")] == ["stopped at 4", "6", "8"]


def test_more_tasks_than_the_window_holds_each_run_once(crawl):
    visited = []

    class Wide(Walker):
        async def visit(self, job, task):
            visited.append(task.key)
            more = range(2500) if len(visited) == 1 else range(2)
            return Visit(
                task, follow=[Task(job.site, "n", "", str(n), priority=n % 3) for n in more]
            )

    crawl("never-fetched.invalid", Wide)
    assert len(visited) == len(set(visited)) == 2501


def test_a_page_that_fails_in_any_stage_is_recorded_and_the_rest_goes_on(crawl, stored):
    class Clumsy(Walker):
        def advance(self, job, visit):
            if visit.task.url.endswith("bug"):
                raise KeyError("oops")
            if visit.task.url.endswith("row"):
                visit.writes.append(Write("records", "odd", {"value": {1}}))
            if visit.task.url.endswith("task") and visit.page:
                visit.follow.append(link_task(job.site, f"{job.seeds[0]}x", odd={1}))
            super().advance(job, visit)

    answers = {path: Response(f"<li>{path}") for path in ("/bug", "/row", "/task", "/fine")}
    with serve(pages({**answers, "/error": Response("", 500)})) as server:
        crawl(server.url, Clumsy)
    failures = {row["url"].rpartition("/")[2]: row for row in stored("failures")}
    assert failures.keys() == {"bug", "row", "task", "error"}
    assert (failures["error"]["status"], paths(server).count("/error")) == (500, 3)
    assert {row["text"] for row in stored("records")} == {"/row", "/fine"}


def test_a_host_that_is_down_is_an_error_unless_others_answer(crawl):
    with closed_port() as port, serve(tree(1)) as server:
        down = f"http://127.0.0.1:{port}/"
        with pytest.raises(DeepwebError, match=f"cannot crawl {down}: .*connection refused"):
            crawl(down)
        outcome = crawl(f"{down},{server.url}")
    assert [job.run.state for job in outcome.jobs] == ["failed", "finished"]


def test_a_site_that_goes_down_keeps_its_queue(crawl, stored):
    port, site = free_port(), tree(9)

    def dying(request):
        if request.path == "/2":
            server.shutdown()
            server.server_close()
        return Response(site(request).body, headers={"Connection": "close"})

    with serve(dying, port=port) as server:
        (job,) = crawl(server.url, CONCURRENT_REQUESTS_PER_DOMAIN=1).jobs
    assert "stopped answering" in job.run.reason
    with serve(site, port=port) as server:
        assert crawl(server.url).rows == 18
    assert stored("failures") == []


def test_a_full_disk_is_an_error_and_loses_nothing(crawl, monkeypatch):
    connect = sqlite_file.connect

    def cramped(path):
        connection = connect(path)
        connection.execute("PRAGMA max_page_count = 60")
        return connection

    with serve(tree(40, rows=100)) as server:
        with monkeypatch.context() as patch, pytest.raises(StoreError, match=r"disk .* is full"):
            patch.setattr("deepweb_spiders.store.sqlite.connect", cramped)
            crawl(server.url)
        assert crawl(server.url).rows == 4000


@pytest.mark.parametrize("patience", [0, 60])
def test_a_locked_store_pauses_the_work_and_loses_nothing(crawl, monkeypatch, caplog, patience):
    monkeypatch.setattr(sqlite_file, "LOCK_WAIT_SECONDS", 0.05)
    site, locker = tree(9), sqlite3.connect("deepweb.db", check_same_thread=False)
    unlocking = threading.Timer(0.4, locker.close)

    def locking(request):
        if request.path == "/3" and not unlocking.ident:
            locker.execute("BEGIN IMMEDIATE")
            unlocking.start()
        return site(request)

    with serve(locking) as server:
        if not patience:
            with pytest.raises(StoreError, match="locked by another program"):
                crawl(server.url, DEEPWEB_OUTAGE_SECONDS=0, DEEPWEB_LEASE_SECONDS=1)
            unlocking.join()
        assert crawl(server.url).rows == 18
    assert not patience or "locked by another program: paused" in caplog.text


def test_an_outage_inside_the_spider_is_no_failure_of_the_page(crawl, stored):
    outages = [StoreUnavailable("down")]

    class Reading(Walker):
        def advance(self, job, visit):
            if visit.task.url.endswith("/2") and outages:
                raise outages.pop()
            super().advance(job, visit)

    with serve(tree(9)) as server:
        assert crawl(server.url, Reading).rows == 18
    assert (outages, stored("failures")) == ([], [])


def test_a_slow_store_slows_the_crawl(crawl, monkeypatch):
    batches, write = [], SqliteStore.write

    def slow_write(store, writes):
        batches.append(len(writes))
        time.sleep(0.05)
        write(store, writes)

    monkeypatch.setattr(SqliteStore, "write", slow_write)
    monkeypatch.setattr(commits, "BATCH_WEIGHT", 20)
    with serve(tree(60, rows=9)) as server:
        assert crawl(server.url).rows == 540
    assert max(batches) <= 2 * 20 + 4 * 10 + 1  # a full batch, and the pages then under way
