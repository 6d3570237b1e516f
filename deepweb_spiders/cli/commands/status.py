"""deepweb status: the jobs, the workers, and what the store holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from deepweb_spiders.cli.options import DEFAULT_STORE, JsonOption, RedisOption, StoreOption
from deepweb_spiders.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from deepweb_spiders.crawl.status import Status


def command(
    site: Annotated[str | None, Argument(help="Only this site.")] = None,
    store: StoreOption = DEFAULT_STORE,
    redis: RedisOption = None,
    limit: Annotated[int, Option("--limit", min=1, help="The most jobs to list.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Show the jobs, their workers and failures, and what the store holds."""
    from deepweb_spiders.crawl.status import read_status
    from deepweb_spiders.files.seeds import checked_seed
    from deepweb_spiders.page.urls import site_of
    from deepweb_spiders.store.open import open_store

    with open_store(store, create=False) as opened:
        status = read_status(opened, redis, site=site and site_of(checked_seed(site)), limit=limit)
    if as_json:
        print_json(status)
    else:
        _print(status)


def _print(status: Status) -> None:
    held = ", ".join(f"{name} {count:,}" for name, count in status.collections.items() if count)
    states = ", ".join(f"{count:,} {state}" for state, count in status.states.items())
    print(printable(f"{status.store} holds: {held or 'nothing yet'}"))
    print(f"Jobs: {states or 'none'}")
    if status.workers or status.sites_waiting or status.queued:
        print(
            f"Workers: {len(status.workers)}, at {status.rate:g} requests a second. "
            f"Tasks queued: {status.queued:,}. Sites waiting for a worker: {status.sites_waiting:,}"
        )
    if status.jobs:
        print_table(
            ["site", "job", "pass", "state", "requests", "queued", "failed", "updated"],
            (
                [
                    job.site,
                    job.job,
                    job.pass_number,
                    f"{job.state}: {job.reason}" if job.reason else job.state,
                    *(f"{count:,}" for count in (job.requests, job.queued, job.failures)),
                    f"{job.updated_at.astimezone():%Y-%m-%d %H:%M}",
                ]
                for job in status.jobs
            ),
        )
    if status.workers:
        print_table(
            ["worker", "job", "sites", "requests", "a second", "failed", "doing"],
            (
                [
                    w.worker,
                    w.job,
                    len(w.sites),
                    w.requests,
                    w.rate,
                    w.failures,
                    w.note or w.sites[:3],
                ]
                for w in status.workers
            ),
        )
    if status.failures:
        print_table(
            ["failed", "why", "for example"],
            ([f"{entry.count:,}", entry.reason, entry.example] for entry in status.failures),
        )
