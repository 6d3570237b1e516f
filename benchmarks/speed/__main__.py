"""Pages per CPU second, side by side, on the same loopback sites, Redis and MongoDB.

python -m benchmarks.speed [--sites N] [--pages N] [--only NAME...]
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import psutil
import redis
from pymongo import MongoClient

from benchmarks.speed.site import PAGE_SIZE, Catalogue
from deepweb_spiders.cli.output import print_table
from deepweb_spiders.demo.server import serve
from tests.support import services

COMPARED = {"_id": 0, "url": 1, "title": 1, "text": 1, "fields": 1, "values": 1}
PEERS = {
    "ordinary": "(a) Scrapy and scrapy-redis, ordinary",
    "tuned": "(b) the same, hand-tuned",
    "crawlee": "(c) Crawlee ParselCrawler, hand-tuned",
    "download": "(d) Scrapy, only downloading",
    "bare": "(e) as (b), with compiled XPath for selectors",
    "ours": "deepweb harvest, no selectors",
}


def command(name: str, redis_url: str, mongo_url: str, pages: int, seeds: list[str]) -> list[str]:
    if name == "ours":
        options = ["--delay", "0", "--store", mongo_url, "-s", f"REDIS_URL={redis_url}"]
        return ["deepweb_spiders", "harvest", *seeds, *options]
    if name == "crawlee":
        return ["benchmarks.speed.crawlee_peer", mongo_url, *seeds]
    return ["benchmarks.speed.scrapy_peers", name, redis_url, mongo_url, str(pages), *seeds]


def cpu_seconds(servers: list[services.Service]) -> list[float]:
    """So far, of the crawlers that have ended and of each server."""
    crawlers = resource.getrusage(resource.RUSAGE_CHILDREN)
    times = [psutil.Process(server.process.pid).cpu_times() for server in servers]
    return [crawlers.ru_utime + crawlers.ru_stime, *(t.user + t.system for t in times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=4)
    parser.add_argument("--pages", type=int, default=1000, help="result pages a site")
    parser.add_argument("--only", nargs="+", choices=PEERS, default=list(PEERS))
    args = parser.parse_args()
    costs = {}
    with ExitStack() as stack:
        queue, store = (
            stack.enter_context(start(stack.enter_context(tempfile.TemporaryDirectory())))
            for start in (services.redis_server, services.mongod)
        )
        sites = [Catalogue(args.pages, seed) for seed in range(args.sites)]
        seeds = [stack.enter_context(serve(s, f"127.0.0.{n + 1}")).url for n, s in enumerate(sites)]
        size, first_rows = args.sites * args.pages * PAGE_SIZE, None
        for name in args.only:
            mongo_url = f"{store.url}/{name}"
            before = cpu_seconds([queue, store])
            arguments = command(name, queue.url, mongo_url, args.pages, seeds)
            subprocess.run(
                [sys.executable, "-m", *arguments], check=True, stdout=subprocess.DEVNULL
            )
            spent = zip(cpu_seconds([queue, store]), before, strict=True)
            costs[name] = [1000 * (a - b) / (args.sites * args.pages) for a, b in spent]
            with MongoClient(mongo_url) as client:
                rows = list(client[name].records.find({}, COMPARED).sort("url"))
                client.drop_database(name)
            if name != "download":
                first_rows = first_rows or rows
                if len(rows) != size or rows != first_rows:
                    sys.exit(f"{name} stored {len(rows)} rows that differ from the others' {size}")
            redis.from_url(queue.url).flushall()
    ours = sum(costs.get("ours", [0]))
    print_table(
        ["crawler", "crawler ms", "Redis ms", "MongoDB ms", "ms a page", "pages/CPU s", "ours is"],
        (
            [
                PEERS[name],
                *(f"{part:.2f}" for part in (*parts, sum(parts))),
                round(1000 / sum(parts)),
                f"{sum(parts) / ours:.2f}x" if ours else "",
            ]
            for name, parts in costs.items()
        ),
    )


if __name__ == "__main__":
    main()
