"""Turn a claim into a job: which pass it is, what it has seen, and what must be queued first."""

from __future__ import annotations

from typing import NamedTuple

from deepweb_spiders.crawl.failures import failed_task, failures_of
from deepweb_spiders.crawl.run import Order, Run, State, ask_to_stop, read_orders, run_key
from deepweb_spiders.frontier.base import Claim
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.store.base import Store


class Opening(NamedTuple):
    run: Run
    is_fresh: bool
    has_work: bool
    retries: list[Task]
    failures: dict[str, list[str]]  # a task's key -> the keys of its rows in `failures`


def open_claim(claim: Claim, job_name: str, store: Store, now: float) -> Opening:
    orders = read_orders(claim.orders)
    opening = _follow(claim, [order for order in orders if not order.stops], job_name, store, now)
    if not (opening.has_work and ask_to_stop(orders)):
        return opening
    run = opening.run
    run.state, run.reason = State.STOPPED, "it was told to stop"
    run.saved_at = max(order.placed_at for order in orders)
    return opening._replace(has_work=False)


def _follow(claim: Claim, orders: list[Order], job_name: str, store: Store, now: float) -> Opening:
    earlier = Run.from_bytes(claim.record) if claim.record else None
    stored = store.get("runs", run_key(job_name, claim.site))
    where = failures_of(job_name, claim.site)
    # A queue is of no use without the rows that went with it, as when the store was emptied.
    if earlier and stored and not earlier.is_over_for(orders):
        has_work = earlier.follow(orders)
        wants_retry = any(not order.seeds for order in orders)
        failures: dict[str, list[str]] = {}
        retries = []
        for failure in store.find("failures", where):
            task = failed_task(failure)
            if wants_retry and task.key not in failures:
                retries.append(task)
            failures.setdefault(task.key, []).append(failure["_id"])
        return Opening(earlier, False, has_work, retries, failures)

    last = earlier or (Run.from_fields(stored) if stored else Run(0, now))
    run = last.next_pass(now)
    if not stored:
        run.pass_number = 1
    elif not earlier and last.state is State.RUNNING:
        run.pass_number = last.pass_number  # its owner died before the frontier heard of it
    if not any(order.seeds for order in orders):
        run.seeds, run.max_requests = last.seeds, last.max_requests
        run.budget = run.max_requests
    run.follow(orders)
    store.delete("failures", where)
    return Opening(run, True, True, [], {})
