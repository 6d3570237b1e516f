"""Stop jobs from outside, whichever worker holds them."""

from __future__ import annotations

from collections.abc import Sequence

from deepweb_spiders.crawl.frontiers import open_frontiers
from deepweb_spiders.crawl.run import Order, State
from deepweb_spiders.store.base import Store


def stop_jobs(
    store: Store, redis_url: str | None, sites: Sequence[str], job_name: str | None = None
) -> list[tuple[str, str]]:
    """Order the sites' unfinished jobs to stop, and return each one's site and name."""
    runs = store.find("runs", {"site": {"$in": list(sites)}})
    begun = {(run["site"], run["job"]) for run in runs if not State(run["state"]).is_closed}
    stopped = []
    with open_frontiers(store, redis_url, (name for _, name in begun)) as frontiers:
        for name, frontier in frontiers.items():
            if job_name in (None, name):
                ordered = frontier.orders(sites)
                its_sites = [site for site in sites if (site, name) in begun or site in ordered]
                order = Order(frontier.now(), [], stops=True).to_bytes()
                frontier.submit(dict.fromkeys(its_sites, order))
                stopped += [(site, name) for site in its_sites]
    return stopped
