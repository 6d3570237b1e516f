"""One suite over both frontiers."""

import time
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deepweb_spiders.errors import StoreError, StoreUnavailable
from deepweb_spiders.frontier.base import Change, Claim, LeaseLost, Queued
from deepweb_spiders.frontier.redis import Keys, RedisFrontier
from deepweb_spiders.frontier.redis_server import connect
from deepweb_spiders.frontier.sqlite import SqliteFrontier
from tests.support import services


@pytest.fixture(params=["sqlite", "redis"])
def join(request, tmp_path):
    """Makes a worker that has ordered the given sites."""
    url = request.getfixturevalue("redis_url") if request.param == "redis" else None
    with ExitStack() as stack:

        def joined(*sites, lease=60, name="job", order=b"go"):
            if url:
                frontier = RedisFrontier(connect(url), name, Keys.default(name))
            else:
                frontier = SqliteFrontier(tmp_path / "store.db", name)
            stack.enter_context(closing(frontier))
            frontier.submit(dict.fromkeys(sites, order))
            frontier.join(lease)
            return frontier

        yield joined


def task(number, body=b"{}"):
    return Queued(f"{number:018x}", body)


def test_a_job_has_one_owner(join):
    first, second = join("a", "b"), join("a", "b", order="ещё".encode())
    assert first.claim(1) == [Claim("a", b"", "go\nещё\n".encode())]
    assert [claim.site for claim in second.claim(5)] == ["b"]
    assert first.claim(5) == []
    survey = first.beat({})
    assert (survey.waiting, survey.unfinished, survey.holdings[first.worker]) == (0, 2, 1)


def test_tasks_stay_until_they_are_acknowledged(join):
    first = join("a", "a.b")
    first.claim(2)
    queued = dict(task(number) for number in (3, 1, 2))
    first.commit(
        {
            "a": Change(b"record", b"go\n", seen=bytearray(b"\x00\xff \n1234"), queued=queued),
            "a.b": Change(b"other", queued=dict([task(9)])),
        }
    )
    first.commit({"a": Change(b"later", done=[task(2)])})
    first.leave()
    second = join("a", order=b"again")
    assert Claim("a", b"later", b"again\n") in second.claim(2)
    assert list(second.tasks("a")) == [task(1), task(3)]
    assert second.seen("a") == [b"\x00\xff \n1234"]


def test_a_long_queue_is_read_whole_and_wiped_alone(join):
    worker = join("a", "ab")
    worker.claim(2)
    tasks = [task(number) for number in range(9000)]
    worker.commit({"a": Change(queued=dict(tasks)), "ab": Change(queued=dict(tasks[:1]))})
    assert list(worker.tasks("a")) == tasks
    worker.commit({"a": Change(wipe=True, seen=bytearray(b"12345678"))})
    assert (list(worker.tasks("a")), worker.seen("a")) == ([], [b"12345678"])
    assert list(worker.tasks("ab")) == tasks[:1]


def test_a_closed_job_opens_only_for_an_order(join):
    worker = join("a", "b", "c")
    worker.claim(3)
    worker.submit({"b": b"late"})
    assert worker.orders(["b", "z"]) == {"b": b"go\nlate\n"}
    closing_change = Change(b"done", b"go\n", release=True, close=True)
    worker.commit(
        {"a": closing_change, "b": closing_change, "c": Change(b"", b"go\n", release=True)}
    )
    assert sorted(worker.claim(9)) == [Claim("b", b"done", b"late\n"), Claim("c", b"", b"")]
    worker.submit({"a": b"again"})
    assert worker.claim(9) == [Claim("a", b"done", b"again\n")]


def test_a_worker_past_its_lease_can_change_nothing(join):
    stalled, other = join("a", lease=0.01), join("a")
    stalled.claim(1)
    stalled.commit({"a": Change(b"kept", queued=dict([task(1)]))})
    time.sleep(0.03)
    assert other.beat({}).waiting == 1
    assert other.claim(1)[0].record == b"kept"
    for call in (
        lambda: stalled.commit({"a": Change(b"stale", done=[task(1)])}),
        lambda: stalled.claim(1),
        lambda: stalled.beat({}),
    ):
        with pytest.raises(LeaseLost):
            call()
    stalled.join(60)
    assert (stalled.claim(1), list(other.tasks("a"))) == ([], [task(1)])


def test_spiders_do_not_share_jobs_and_reports_are_shown(join):
    mine, other = join("a", "b"), join(name="other")
    mine.claim(1)
    mine.beat({"rate": 2})
    assert other.claim(1) == []
    assert mine.overview() == (1, {mine.worker: {"rate": 2}})


STEPS = st.lists(
    st.tuples(st.sampled_from(["queue", "done", "commit", "crash"]), st.integers(0, 99)),
    max_size=40,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(steps=STEPS)
def test_a_crash_leaves_the_queue_as_last_committed(join, steps):
    worker = join("a", name=f"job{time.monotonic_ns()}")
    worker.claim(1)
    committed, pending, change = set(), set(), Change()
    for count, (action, number) in enumerate(steps):
        if action == "queue":
            new = task(number << 8 | count, bytes([number]))
            pending.add(new)
            change.queued[new.position] = new.body
        elif action == "done" and pending:
            change.acknowledge(done := sorted(pending)[number % len(pending)])
            pending.remove(done)
        elif action == "commit":
            worker.commit({"a": change})
            committed, change = set(pending), Change()
        elif action == "crash":
            worker.join(60)
            assert len(worker.claim(1)) == 1
            pending, change = set(committed), Change()
        assert list(worker.tasks("a")) == sorted(committed)


def redis_worker(url):
    frontier = RedisFrontier(connect(url), "job", Keys.default("job"))
    frontier.join(60)
    return frontier


@pytest.mark.parametrize("push", [["LPUSH"], ["SADD"], ["ZADD", 0]])
def test_pushed_seeds_become_orders_once(redis_url, push):
    first, second = redis_worker(redis_url), redis_worker(redis_url)
    connect(redis_url).execute_command(push[0], "job:start_urls", *push[1:], "a")
    for worker, survey in [(worker, worker.beat({})) for worker in (first, second)]:
        assert survey.pushed == [b"a"]
        worker.submit({"a": b"go"}, survey.pushed)
    assert (first.claim(9), first.beat({}).pushed) == ([Claim("a", b"", b"go\n")], [])


def test_a_redis_that_forgot_is_noticed(redis_url):
    worker, server = redis_worker(redis_url), connect(redis_url)
    earlier = server.dump("job:requests:workers")
    worker.claim(1)
    server.restore("job:requests:workers", 0, earlier, replace=True)
    with pytest.raises(LeaseLost):
        worker.commit({})
    server.flushall()
    redis_worker(redis_url)
    with pytest.raises(StoreError, match="came back empty"):
        worker.beat({})


def test_a_redis_that_is_down_is_an_outage(tmp_path):
    with services.redis_server(tmp_path) as server:
        worker = redis_worker(server.url)
    with pytest.raises(StoreUnavailable, match="does not answer"):
        worker.beat({})
