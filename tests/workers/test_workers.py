"""Several workers on real Redis and MongoDB. benchmarks/faults.py has each fault in full."""

import signal
import threading
import time

import pytest

from deepweb_spiders.crawl.retry import queue_failures
from deepweb_spiders.crawl.status import read_status
from deepweb_spiders.demo.catalogs import demo_sites
from deepweb_spiders.demo.server import Response
from deepweb_spiders.store.open import open_store
from tests.support import services
from tests.support.commands import deepweb
from tests.support.fleet import Fleet, closed_port, gaps, hosts, start_worker, wait_until
from tests.support.walker import pages, paths, tree

QUICK = {"DEEPWEB_LEASE_SECONDS": 2, "DEEPWEB_FLUSH_SECONDS": 0.1, "DOWNLOAD_DELAY": 0.05}


@pytest.fixture
def redis(tmp_path_factory):
    with services.redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server


def held_open(site, released):
    """A site with one more row of pages for as long as the test needs its job to run."""

    def answer(request):
        if not request.path.startswith("/more"):
            page = site(request)
            return Response(page.body + "<a href=/more0>more</a>", page.status)
        following = int(request.path.removeprefix("/more")) + 1
        return Response("" if released.is_set() else f"<a href=/more{following}>more</a>")

    return answer


def assert_whole(address, servers, size):
    with open_store(address) as store:
        found = sorted((row["site"], row["text"]) for row in store.find("records"))
        runs = [(run["state"], run["pass"]) for run in store.find("runs")]
        assert store.count("failures") == 0
    sites = [server.url.split("/")[2] for server in servers]
    assert found == sorted((s, f"row {n}.{r}") for s in sites for n in range(size) for r in (0, 1))
    assert runs == [("finished", 1)] * len(servers)


def test_workers_that_die_stall_or_are_stopped_lose_nothing(mongo_url, redis):
    released = threading.Event()
    with (
        hosts([held_open(tree(80), released)] * 6) as servers,
        Fleet(servers, mongo_url, redis, **QUICK) as fleet,
    ):
        fleet.start(seeded=True)
        fleet.let_run(10)
        fleet.start(2)
        wait_until(lambda: len(fleet.holders()) == 3)  # those that joined late get their share
        for fault in (fleet.stall_one, fleet.kill_one, fleet.interrupt_one, fleet.kill_all):
            fault()
            fleet.let_run(10)
        released.set()
        fleet.finish()
    assert_whole(mongo_url, servers, 80)
    # A worker frozen in the act of sending still sends that one request, between two others.
    assert gaps(servers)[2] >= 0.05
    assert "lease ran out" in fleet.output
    assert "Traceback" not in fleet.output


def test_a_harvest_goes_on_when_a_worker_is_killed(mongo_url, redis):
    catalogs = list(demo_sites().values())
    with (
        hosts(catalogs) as servers,
        Fleet(servers, mongo_url, redis, spider="harvester", **QUICK) as fleet,
        open_store(mongo_url) as store,
    ):
        fleet.start(3, seeded=True)
        fleet.let_run(50)
        fleet.kill_one()
        fleet.finish()
        found = sorted(row["url"] for row in store.find("records"))
    assert found == sorted(f"{s.url}book/{item.id}" for s in servers for item in s.site.items)
    assert gaps(servers)[0] >= 0.05


def test_outages_pause_the_work_and_lose_nothing(redis, tmp_path):
    released = threading.Event()
    with services.mongod(tmp_path) as mongod, hosts([held_open(tree(80), released)] * 4) as servers:
        store = f"{mongod.url}/crawl?serverSelectionTimeoutMS=500"
        with Fleet(servers, store, redis, **QUICK) as fleet:
            fleet.push_seeds()
            fleet.start(2)
            wait_until(lambda: len(fleet.holders()) == 2)
            for service, how in [
                (redis, signal.SIGTERM),
                (redis, signal.SIGKILL),
                (mongod, signal.SIGKILL),
            ]:
                fleet.let_run(20)
                fleet.take_down(service, how, 0.6)
            released.set()
            fleet.finish()
        assert_whole(store, servers, 80)
    assert gaps(servers)[0] >= 0.05
    assert f"Redis at 127.0.0.1:{redis.port} does not answer: paused" in fleet.output
    assert "MongoDB does not answer" in fleet.output


def test_budget_and_retry_after_hold_across_a_death(mongo_url, redis):
    site, pauses = tree(200), [Response("", 429, {"Retry-After": "4"})]

    def asking(request):
        return pauses.pop() if request.path == "/5" and pauses else site(request)

    with (
        hosts([asking, site]) as servers,
        Fleet(servers, mongo_url, redis, DEEPWEB_MAX_REQUESTS=20, **QUICK) as fleet,
        open_store(mongo_url) as store,
    ):
        fleet.start(seeded=True)
        wait_until(lambda: any("pause" in job.reason for job in read_status(store, redis.url).jobs))
        fleet.kill_all()
        fleet.finish()
    log, asked = servers[0].log, paths(servers[0]).index("/5")
    assert log[asked + 1].received_at - log[asked].received_at >= 4
    assert all(10 < len(server.log) <= 20 for server in servers)


def test_all_workers_wait_for_a_slow_last_page(mongo_url, redis):
    released = threading.Event()

    def last(request):
        released.wait()
        return Response("<li>last")

    with (
        hosts([pages({"/last": last, "/bad": Response("", 404)})]) as servers,
        Fleet(servers, mongo_url, redis, DOWNLOAD_DELAY=0, DEEPWEB_LEASE_SECONDS=5) as fleet,
        open_store(mongo_url) as store,
    ):
        fleet.push_seeds()
        fleet.start(3)
        try:
            wait_until(
                lambda: (
                    sum("one worker" in w.note for w in read_status(store, redis.url).workers) == 2
                )
            )
            wait_until(lambda: queue_failures(store, redis.url))
            time.sleep(0.6)
            assert [worker.poll() for worker in fleet.workers] == [None] * 3
        finally:
            released.set()
        fleet.finish()
        assert store.count("records") == 1
    assert paths(servers[0]).count("/bad") == 2


def test_a_site_that_is_told_to_stop_is_left_alone_until_it_is_seeded_again(mongo_url, redis):
    released = threading.Event()
    with (
        hosts([held_open(tree(30), released)] * 3) as servers,
        Fleet(servers, mongo_url, redis, DEEPWEB_SITES_PER_WORKER=2, **QUICK) as fleet,
        open_store(mongo_url) as store,
    ):
        fleet.start(seeded=True)
        wait_until(lambda: all(server.log for server in servers[:2]))
        running, kept, waiting = servers
        deepweb("stop", running.url, waiting.url, "--store", mongo_url, "--redis", redis.url)
        wait_until(lambda: store.count("runs", {"state": "stopped"}) == 2)
        sent, others = len(running.log), len(kept.log)
        wait_until(lambda: len(kept.log) > others + 5)
        assert (len(running.log), waiting.log) == (sent, [])
        fleet.push_seeds()
        wait_until(lambda: len(running.log) > sent)
        released.set()
        fleet.finish()
    assert_whole(mongo_url, servers, 30)


def test_a_redis_that_comes_back_empty_is_not_a_finished_job(mongo_url, redis):
    with hosts([tree(500)]) as servers, Fleet(servers, mongo_url, redis, **QUICK) as fleet:
        fleet.start(seeded=True)
        fleet.let_run(3)
        fleet.client().flushall()
        assert fleet.end(fleet.workers[0]) == 1
    assert "came back empty" in fleet.output


def test_a_redis_that_cannot_be_reached_is_one_line_without_its_password(mongo_url):
    with closed_port() as port:
        worker = start_worker(
            DEEPWEB_STORE=mongo_url, REDIS_URL=f"redis://:secret@127.0.0.1:{port}"
        )
        output = worker.communicate()[0]
    assert output == f"scrapy crawl: Redis at 127.0.0.1:{port} does not answer\n"
