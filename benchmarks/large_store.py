"""Table pages, exports and writes on a store of many records, on SQLite and on MongoDB.

    python -m benchmarks.large_store [--records 1000000] [--store sqlite] [--format csv]

It starts its own mongod from PATH and its own console, both on loopback.
"""

from __future__ import annotations

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import psutil

from benchmarks.timing import measure
from deepweb_spiders.files.export import FORMATS
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.open import open_store
from tests.support import services

DEEPWEB = [sys.executable, "-m", "deepweb_spiders"]
BATCH = 1000
PAGES = {
    "first page": "",
    "page 1,000": "&page=1000",
    "sorted by price": "&sort=-price",
    "sorted by title": "&sort=title",
    "sorted, page 20": "&sort=-price&page=20",
    "narrow price range": "&f.price=10..10.02",
    "common word": "&search=word17",
    "absent word": "&search=nowhere",
}


def record(number: int, rng: random.Random, now: datetime) -> Write:
    title = " ".join(f"word{rng.randrange(2000)}" for _ in range(5))
    price, year = rng.randrange(100, 50_000) / 100, rng.randrange(1900, 2025)
    fields = {
        "title": title,
        "author": f"作者 {number % 9973}",
        "price": f"${price:,.2f}",
        "year": str(year),
    }
    document = {
        "site": "shop.example",
        "source": "shop",
        "url": f"https://shop.example/item/{number}",
        "title": title,
        "text": " ".join(fields.values()),
        "fields": fields,
        "values": {"price": {"amount": price, "currency": "USD"}, "year": year},
        "last_seen": now,
    }
    return Write("records", digest(number), document, {"first_seen": now})


def fill(address: str, size: int) -> None:
    rng, now, spent = random.Random(1), datetime.now(UTC), 0.0
    with open_store(address) as store:
        for start in range(0, size, BATCH):
            batch = [record(number, rng, now) for number in range(start, min(size, start + BATCH))]
            began = time.perf_counter()
            store.write(batch)
            spent += time.perf_counter() - began
    print(f"  {'writes':20} {size / spent:8,.0f} records a second")


@contextmanager
def console(address: str) -> Iterator[str]:
    command = [*DEEPWEB, "serve", "--port", "0", "--store", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def servers_cpu() -> float:
    """Of the console and mongod, which other work on the machine does not stretch."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def time_pages(address: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with console(address) as url:
        opener.open(f"{url}sources").read()
        for name, query in PAGES.items():
            times, cpu = [], []
            for _ in range(4):
                began, spent = time.perf_counter(), servers_cpu()
                opener.open(f"{url}data/records?source=shop{query}").read()
                times.append(1000 * (time.perf_counter() - began))
                cpu.append(1000 * (servers_cpu() - spent))
            print(
                f"  {name:20} {statistics.median(times[1:]):8,.0f} ms, "
                f"{statistics.median(cpu[1:]):,.0f} of CPU "
                f"(first time {times[0]:,.0f} ms, {cpu[0]:,.0f} of CPU)"
            )


def time_export(address: str, path: Path) -> None:
    cpu, peak = measure("export", "records", "-o", path, "--store", address)
    print(f"  {'export ' + path.suffix:20} {cpu:8.1f} CPU s, {peak:.0f} MB at most")
    path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--store", action="append", choices=["sqlite", "mongodb"])
    parser.add_argument("--format", action="append", choices=FORMATS)
    options = parser.parse_args()
    for kind in options.store or ["sqlite", "mongodb"]:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            address = str(folder / "large.db")
            if kind == "mongodb":
                address = stack.enter_context(services.mongod(folder)).url + "/large"
            print(f"{kind}, {options.records:,} records")
            # In a process of its own, as a child's peak memory counts from its parent's size.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(fill, address, options.records).result()
            time_pages(address)
            for extension in options.format or FORMATS:
                time_export(address, folder / f"records.{extension}")


if __name__ == "__main__":
    main()
