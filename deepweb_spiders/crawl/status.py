"""What a store holds and how its jobs are going, as plain data."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from deepweb_spiders.crawl.frontiers import open_frontiers
from deepweb_spiders.crawl.run import State
from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.views import still_there

_FAILURES_READ = 10_000


@dataclass
class JobStatus:
    site: str
    job: str
    state: str
    reason: str
    pass_number: int
    requests: int
    queued: int
    failures: int
    worker: str | None
    updated_at: datetime


@dataclass
class WorkerStatus:
    worker: str
    job: str
    sites: list[str]
    requests: int
    failures: int
    rate: float  # requests a second
    note: str  # why it is idle or paused


@dataclass
class FailureCount:
    reason: str
    count: int
    example: str


@dataclass
class Status:
    store: str
    collections: dict[str, int]
    states: dict[str, int]  # how many jobs are in each
    jobs: list[JobStatus]  # running ones first, then the latest
    workers: list[WorkerStatus]
    sites_waiting: int  # ordered, and with no worker yet
    queued: int
    rate: float
    failures: list[FailureCount]  # the commonest reasons


def read_status(
    store: Store,
    redis_url: str | None = None,
    *,
    site: str | None = None,
    limit: int = 20,
    with_counts: bool = True,
) -> Status:
    """`limit` bounds the lists of jobs and of reasons; the totals cover everything.

    Counting the collections reads them through, so a caller that polls may go without.
    """
    where = {"site": site} if site else {}
    finished = {**where, "state": State.FINISHED.value}
    runs = list(store.find("runs", {**where, "state": {"$ne": State.FINISHED.value}}))
    latest = list(store.find("runs", finished, sort=["-updated_at"], limit=limit))
    unlisted = store.count("runs", finished) - len(latest)
    runs += latest
    with open_frontiers(store, redis_url, (run["job"] for run in runs)) as frontiers:
        overviews = {name: frontier.overview() for name, frontier in frontiers.items()}
    workers, held = [], {}
    for name, overview in overviews.items():
        for worker, report in sorted(overview.reports.items()):
            if report:
                sites = report.pop("sites")
                workers.append(WorkerStatus(worker, name, list(sites), **report))
                held.update({(name, host): {"worker": worker, **sites[host]} for host in sites})
    jobs = [_job(run, held.get((run["job"], run["site"])), run["job"] in overviews) for run in runs]
    jobs.sort(key=lambda job: (job.worker is not None, job.updated_at), reverse=True)
    for job in jobs[:limit]:
        job.failures = store.count("failures", {"site": job.site, "job": job.job})
    names = store.collections() if with_counts else []
    return Status(
        store=store.name,
        collections={name: store.count(name, still_there(name, where)) for name in names},
        states=dict(Counter(job.state for job in jobs) + Counter(finished=unlisted)),
        jobs=jobs[:limit],
        workers=workers,
        sites_waiting=sum(overview.waiting for overview in overviews.values()),
        queued=sum(job.queued for job in jobs),
        rate=round(sum(worker.rate for worker in workers), 1),
        failures=_commonest(store, where, limit),
    )


def _job(run: Document, live: Document | None, knows_workers: bool) -> JobStatus:
    state, reason = run["state"], run["reason"]
    if live:
        state, waits = State.RUNNING.value, live.get("waits", 0)
        reason = f"the site asks for a pause of {waits} s" if waits > 2 else ""
    elif state == State.RUNNING and knows_workers:
        state, reason = State.INTERRUPTED.value, "its worker is gone"
    latest = run | (live or {})
    return JobStatus(
        site=run["site"],
        job=run["job"],
        state=state,
        reason=reason,
        pass_number=run["pass"],
        requests=latest["requests"],
        queued=latest["queued"],
        failures=0,
        worker=latest.get("worker"),
        updated_at=run["updated_at"],
    )


def _commonest(store: Store, where: Document, limit: int) -> list[FailureCount]:
    counts: dict[str, FailureCount] = {}
    for failure in store.find("failures", where, limit=_FAILURES_READ):
        reason = failure["reason"]
        counts.setdefault(reason, FailureCount(reason, 0, failure["url"])).count += 1
    return sorted(counts.values(), key=lambda entry: -entry.count)[:limit]
