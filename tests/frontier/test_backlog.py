from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from deepweb_spiders.crawl.sharing import fair_share
from deepweb_spiders.frontier import backlog as module
from deepweb_spiders.frontier.backlog import Backlog, body_of, position_of, task_of
from deepweb_spiders.frontier.base import Queued, Survey
from deepweb_spiders.frontier.seen import SeenKeys
from deepweb_spiders.frontier.task import Task


def entry(number, priority=0, lane="", **data):
    task = Task("a", "link", "http://a/", str(number), data, priority, lane)
    return Queued(position_of(task, number), body_of(task))


@given(st.lists(st.one_of(st.integers(-3, 3), st.none()), max_size=60))
def test_tasks_run_by_priority_then_age_however_small_the_window(steps):
    backlog, waiting = Backlog(), []
    with patch.object(module, "MAX_TASKS", 3):
        for number, priority in enumerate([*steps, *[None] * len(steps)]):
            if priority is not None:
                waiting.append((-priority, number, entry(number, priority)))
                backlog.add(waiting[-1][2], "")
            elif waiting:
                if not (taken := backlog.take()):
                    backlog.refill(sorted(queued for *_, queued in waiting))
                    taken = backlog.take()
                waiting.sort()
                assert taken == waiting.pop(0)[2]
                backlog.finish(taken)
    assert backlog.take() is None


def test_a_lane_runs_one_task_and_lower_priorities_wait_for_it():
    backlog = Backlog()
    first, second, free, low = entry(0, 5, "q"), entry(1, 5, "q"), entry(2, 5), entry(3)
    backlog.refill([first, second, free, low])
    assert [backlog.take() for _ in range(3)] == [first, free, None]
    backlog.finish(first)
    backlog.finish(free)
    assert [backlog.take() for _ in range(2)] == [second, None]
    backlog.finish(second)
    assert backlog.take() == low


def test_large_view_states_are_left_in_the_frontier():
    backlog = Backlog()
    for number in range(100):
        backlog.add(entry(number, state="x" * 200_000), "")
    held = list(iter(backlog.take, None))
    assert [task_of("a", queued).key for queued in held] == ["0", "1", "2", "3", "4"]
    assert backlog.beyond == entry(5).position


@given(st.lists(st.text(max_size=2)), st.text(max_size=2))
def test_seen_keys_are_a_set_that_survives_saving(keys, other):
    seen = SeenKeys()
    marks = [seen.add(key) for key in keys]
    assert sum(map(bool, marks)) == len(set(keys))
    for copy in (seen, SeenKeys(marks), SeenKeys([seen.to_bytes()])):
        assert all(key in copy for key in keys)
        assert (other in copy) == (other in keys)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6), st.integers(0, 20))
def test_shares_are_even_and_cover_every_job(held, waiting):
    survey = Survey(waiting, 0, {str(worker): count for worker, count in enumerate(held)})
    shares = [fair_share(survey, worker) for worker in survey.holdings]
    assert sum(shares) == waiting + sum(held)
    assert max(shares) - min(shares) <= 1
    assert waiting or max(held) - min(held) > 1 or shares == held
