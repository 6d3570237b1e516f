"""The first page: start a harvest, watch it, stop it; workers and failures."""

from __future__ import annotations

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from deepweb_spiders.child import harvest_options
from deepweb_spiders.crawl.status import read_status
from deepweb_spiders.crawl.stopping import stop_jobs
from deepweb_spiders.page.urls import seed_address, site_of
from deepweb_spiders.web.console import UsedConsole
from deepweb_spiders.web.rendering import go_to, render

SOURCES_SHOWN = 8
router = APIRouter()


@router.get("/")
def overview(request: Request, console: UsedConsole) -> Response:
    store = console.store
    status = read_status(store, console.redis_url, with_counts=False)
    jobs = {(job.site, job.job): job for job in status.jobs}
    started = [
        (site, command, jobs.pop((site, "harvester"), None))
        for (subcommand, site), command in console.commands.items()
        if subcommand == "harvest"
    ]
    sites = [*(site for site, _, _ in started), *(site for site, _ in jobs)]
    sources = list(store.find("interfaces", {"site": {"$in": sites}}, sort=["-records"], limit=100))
    records: Counter[str] = Counter()
    for source in sources:
        records[source["site"]] += source.get("records") or 0
    return render(
        request,
        "harvests",
        status=status,
        started=started[::-1],
        jobs=list(jobs.values()),
        records=records,
        sources=sources[:SOURCES_SHOWN],
    )


@router.post("/harvests")
def start(
    console: UsedConsole,
    address: Annotated[str, Form()] = "",
    delay: Annotated[float | None, Form()] = None,
    max_requests: Annotated[int | None, Form()] = None,
) -> Response:
    seed = seed_address(address)
    console.start("harvest", site_of(seed), [*harvest_options(delay, max_requests), seed])
    return go_to("/")


@router.post("/harvests/stop")
def stop(
    console: UsedConsole, site: Annotated[str, Form()], job: Annotated[str, Form()]
) -> Response:
    if job == "harvester":
        console.stop("harvest", site)
    # Another process may hold the job, or take it over from ours.
    stop_jobs(console.store, console.redis_url, [site], job)
    return go_to("/")
