"""Does a fault lose or repeat a row? Three workers and many hosts, on real Redis and MongoDB.

python -m benchmarks.faults [--spider NAME] [FAULT...]

Leases and flushes are as in production. Each run's rows are compared with an undisturbed run's, by
key and content, so a row that differs counts as both lost and extra.
"""

from __future__ import annotations

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from signal import SIGKILL, SIGTERM
from typing import NamedTuple

from deepweb_spiders.cli.output import print_table
from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.catalogs import demo_sites, make_items
from deepweb_spiders.demo.server import Server, Site
from deepweb_spiders.demo.video import VideoSite
from deepweb_spiders.store.open import open_store
from tests.support import services
from tests.support.fleet import Fleet, gaps, hosts
from tests.support.walker import tree

Rows = set[str]
DELAY = 0.1
SPIDERS = ("harvester", "form_finder", "video", "script", "walker")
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


class Work(NamedTuple):
    sites: list[Site]
    compared: dict[str, tuple[str, ...]]  # collection -> the fields that every run must agree on
    arguments: tuple[str, ...] = ()


def work_of(spider: str) -> Work:
    catalogs: list[Site] = [
        replace(site, items=make_items(600, language=site.language))
        for site in [*demo_sites().values()] * 2
    ]
    return {
        "harvester": Work(catalogs, {"records": ("url", "title", "fields", "gone_at")}),
        "form_finder": Work(catalogs * 3, {"interfaces": ("kind", "verdict")}),
        "video": Work([VideoSite(100)] * 9, {"videos": ("url", "title", "hits")}),
        "script": Work(
            [Archive(60)] * 9,
            {"objects": ("class", "fields", "gone_at"), "relations": ("container", "element")},
            ("-a", f"script={ARCHIVE_SCRIPT}"),
        ),
        "walker": Work([tree(100, rows=20)] * 12, {"records": ("text",)}),
    }[spider]


def run(
    servers: Sequence[Server], spider: str, work: Work, fault: str = "", after: int = 0
) -> Rows:
    """The stored rows of one crawl, with the fault after that many requests."""
    for server in servers:
        server.log.clear()
    with (
        tempfile.TemporaryDirectory() as folder,
        services.mongod(Path(folder)) as mongod,
        services.redis_server(Path(folder)) as redis,
        Fleet(servers, f"{mongod.url}/crawl", redis, mongod, spider, DOWNLOAD_DELAY=DELAY) as fleet,
    ):
        fleet.arguments = work.arguments
        fleet.start(3, seeded=True)
        if fault:
            fleet.let_run(after)
            FAULTS[fault](fleet)
        fleet.finish()
        with open_store(f"{mongod.url}/crawl") as store:
            return {
                json.dumps([row["_id"], *map(row.get, fields)], sort_keys=True, default=str)
                for collection, fields in work.compared.items()
                for row in store.find(collection)
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help=", ".join(FAULTS))
    parser.add_argument("--spider", default="harvester", choices=SPIDERS)
    arguments = parser.parse_args()
    work = work_of(arguments.spider)
    with hosts(work.sites) as servers:
        expected = run(servers, arguments.spider, work)
        usual = sum(len(server.log) for server in servers)
        table = []
        for fault in arguments.faults or FAULTS:
            began = time.monotonic()
            found = run(servers, arguments.spider, work, fault, usual // 3)
            repeated = sum(len(server.log) for server in servers) - usual
            lost, extra = sorted(expected - found), sorted(found - expected)
            for sign, rows in (("lost", lost), ("extra", extra)):
                for row in rows[:3]:
                    print(f"{fault}, {sign}: {row}")
            seconds, gap = round(time.monotonic() - began), f"{gaps(servers)[0]:.3f}"
            table.append([fault, len(lost), len(extra), repeated, gap, seconds])
    print_table(
        ["fault", "rows lost", "rows extra", "more requests", "least gap (s)", "seconds"],
        table,
        f"{len(expected):,} rows, {usual:,} requests, {len(servers)} hosts, delay {DELAY} s",
    )


if __name__ == "__main__":
    main()
