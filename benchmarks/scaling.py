"""How the rate grows with workers, and what a page and a site cost Redis and MongoDB.

python -m benchmarks.scaling

The sites are slow and a worker has few connections, so that those and not the CPU are its limit.
"""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from pymongo import MongoClient

from deepweb_spiders.cli.output import print_table
from tests.support import services
from tests.support.fleet import Fleet, hosts, slow, wait_until
from tests.support.services import Service
from tests.support.walker import tree

HOSTS, ANSWER_SECONDS, CONNECTIONS, WINDOW_SECONDS = 16, 1.0, 8, 30


def commands(fleet: Fleet) -> int:
    """Every command that Redis has run, those inside scripts too."""
    with fleet.client() as client:
        return sum(entry["calls"] for entry in client.info("commandstats").values())


def window(fleet: Fleet) -> tuple[float, float]:
    """Pages a second and Redis commands a page, once every worker has its share."""
    wait_until(lambda: len(fleet.holders()) == len(fleet.workers))
    time.sleep(6)
    pages, before = fleet.requests, commands(fleet)
    time.sleep(WINDOW_SECONDS)
    pages = fleet.requests - pages
    return pages / WINDOW_SECONDS, (commands(fleet) - before) / pages


def scaling(store: str, redis: Service) -> None:
    settings = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS": CONNECTIONS}
    with (
        hosts([slow(tree(10**6, rows=20), ANSWER_SECONDS)] * HOSTS) as servers,
        Fleet(servers, store, redis, **settings) as fleet,
    ):
        fleet.start(seeded=True)
        measured = {1: window(fleet)}
        fleet.start(3)
        measured[4] = window(fleet)
    print_table(
        ["workers", "pages a second", "times one worker", "Redis commands a page"],
        [
            [count, f"{rate:.1f}", f"{rate / measured[1][0]:.2f}", f"{cost:.2f}"]
            for count, (rate, cost) in measured.items()
        ],
        f"{HOSTS} hosts that answer in {ANSWER_SECONDS} s; three of the workers join late",
    )


def costs(store: str, redis: Service) -> None:
    """At the default pace, where batches are smallest and so dearest."""
    sites, size = 192, 40
    with hosts([tree(size, rows=20)] * sites) as servers, Fleet(servers, store, redis) as fleet:
        client, mongo = fleet.client(), MongoClient[dict[str, object]](store)

        def memory(*parts: str) -> int:
            return sum(client.memory_usage(f"walker:{part}", samples=0) or 0 for part in parts)

        client.flushall()
        fleet.push_seeds()
        first, operations = commands(fleet), mongo.admin.command("serverStatus")["opcounters"]
        fleet.start(3)
        fleet.let_run(sites * size // 2)
        queued = memory("requests") / client.zcard("walker:requests")
        pieces = memory("dupefilter") / client.zcard("walker:dupefilter")
        fleet.finish()
        pages, last = sites * size, mongo.admin.command("serverStatus")["opcounters"]
        written = sum(last[kind] - operations[kind] for kind in ("insert", "update"))
        figures = {
            "Redis commands a page": (commands(fleet) - first) / pages,
            "Redis bytes a queued task": queued,
            "Redis bytes a page of a running site": pieces,
            f"Redis bytes a finished site of {size} pages": memory("dupefilter", "requests:jobs")
            / sites,
            "MongoDB documents written a page of 20 records": written / pages,
        }
    rows = [[name, f"{value:,.2f}"] for name, value in figures.items()]
    print_table(["cost", ""], rows, f"3 workers, {sites} hosts, default settings")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        services.mongod(Path(folder)) as mongod,
        services.redis_server(Path(folder)) as redis,
    ):
        scaling(f"{mongod.url}/scaling", redis)
        costs(f"{mongod.url}/costs", redis)


if __name__ == "__main__":
    main()
