"""Queue failed tasks again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from deepweb_spiders.crawl.frontiers import open_frontiers
from deepweb_spiders.crawl.run import Order
from deepweb_spiders.errors import InputError
from deepweb_spiders.store.base import Store


def queue_failures(
    store: Store, redis_url: str | None = None, sites: Sequence[str] = ()
) -> Counter[tuple[str, str]]:
    """Order each job's next owner to run its failures, and count them by job name and site."""
    where = {"site": {"$in": list(sites)}} if sites else None
    counts = Counter((row["job"], row["site"]) for row in store.find("failures", where))
    names = {name for name, _ in counts}
    with open_frontiers(store, redis_url, names) as frontiers:
        if missing := sorted(names - frontiers.keys()):
            raise InputError(
                f"the queue of {missing[0]} is not here: use the REDIS_URL or the folder that "
                "its crawl used, or run that crawl again"
            )
        for name in names:
            order = Order(frontiers[name].now(), []).to_bytes()
            frontiers[name].submit({site: order for job, site in counts if job == name})
    return counts
