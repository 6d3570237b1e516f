"""Does a fault lose or repeat a row? Three workers and many hosts, on real Redis and MongoDB.

python -m benchmarks.faults [--spider harvester] [FAULT...]

Leases and flushes are as in production. Each run's rows are compared with an undisturbed run's.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from signal import SIGKILL, SIGTERM

from deepweb_spiders.cli.output import print_table
from deepweb_spiders.demo.server import Server, Site
from deepweb_spiders.store.open import open_store
from tests.support import services
from tests.support.fleet import Fleet, hosts, least_gap
from tests.support.walker import tree

DELAY = 0.1
FAULTS: dict[str, Callable[[Fleet], object]] = {
    "kill-one": Fleet.kill_one,
    "kill-all": Fleet.kill_all,
    "stall": Fleet.stall_one,
    "ctrl-c": Fleet.interrupt_one,
    "redis-restart": lambda fleet: fleet.take_down(fleet.redis, SIGTERM, 5),
    "redis-kill": lambda fleet: fleet.take_down(fleet.redis, SIGKILL, 5),
    "mongodb-down": lambda fleet: fleet.take_down(fleet.mongod, SIGTERM, 40),
    "mongodb-kill": lambda fleet: fleet.take_down(fleet.mongod, SIGKILL, 5),
}


def sites_for(spider: str) -> list[Site]:
    if spider == "walker":
        return [tree(100, rows=20)] * 12
    from deepweb_spiders.demo.catalogs import demo_sites

    return [*demo_sites().values(), *demo_sites().values()]


def run(
    servers: Sequence[Server], spider: str, fault: str = "", after: int = 0
) -> Counter[tuple[str, str]]:
    """The stored rows of one crawl, with the fault after that many requests."""
    for server in servers:
        server.log.clear()
    with (
        tempfile.TemporaryDirectory() as folder,
        services.mongod(Path(folder)) as mongod,
        services.redis_server(Path(folder)) as redis,
        Fleet(servers, f"{mongod.url}/crawl", redis, mongod, spider, DOWNLOAD_DELAY=DELAY) as fleet,
    ):
        fleet.push_seeds()
        fleet.start(3)
        if fault:
            fleet.let_run(after)
            FAULTS[fault](fleet)
        fleet.finish()
        with open_store(f"{mongod.url}/crawl") as store:
            return Counter((row["site"], row["text"]) for row in store.find("records"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help=", ".join(FAULTS))
    parser.add_argument("--spider", default="walker")
    arguments = parser.parse_args()
    with hosts(sites_for(arguments.spider)) as servers:
        expected = run(servers, arguments.spider)
        usual = sum(len(server.log) for server in servers)
        table = []
        for fault in arguments.faults or FAULTS:
            began = time.monotonic()
            found = run(servers, arguments.spider, fault, usual // 3)
            repeated = sum(len(server.log) for server in servers) - usual
            lost, extra = (expected - found).total(), (found - expected).total()
            seconds = round(time.monotonic() - began)
            table.append([fault, lost, extra, repeated, f"{least_gap(servers):.3f}", seconds])
    print_table(
        ["fault", "rows lost", "rows extra", "more requests", "least gap (s)", "seconds"],
        table,
        f"{expected.total():,} rows, {usual:,} requests, {len(servers)} hosts, delay {DELAY} s",
    )


if __name__ == "__main__":
    main()
