"""The CPU seconds of every command, on both stores, at one size and at ten times that.

python -m benchmarks.commands [RECORDS]
"""

from __future__ import annotations

import sys
import tempfile
from contextlib import ExitStack, chdir
from pathlib import Path

from benchmarks.timing import measure
from deepweb_spiders.cli.output import print_table
from deepweb_spiders.demo.archive import ARCHIVE_SCRIPT, Archive
from deepweb_spiders.demo.catalogs import Catalog, make_items
from deepweb_spiders.demo.server import serve
from deepweb_spiders.demo.video import TEMPLATE, VideoSite
from deepweb_spiders.store.open import open_store
from tests.support import services


def measure_all(size: int, store: str) -> dict[str, float]:
    """Two overlapping catalogues hold `size` records; other sites have a tenth as many pages."""
    books = make_items(size * 3 // 4, seed=size)
    sites = [
        Catalog("North", books[: size // 2], ("subject", "price_range"), cap=200, page_size=50),
        Catalog("South", books[size // 4 :], layout="cards", lists_all=True, page_size=20),
        VideoSite(size // 10),
        Archive(papers=size * 3 // 40),
    ]
    costs = {}

    def run(name: str, *arguments: object) -> None:
        costs[name] = measure(*arguments, "--store", store)[0]

    with ExitStack() as stack:
        *shops, videos, archive = (stack.enter_context(serve(site)).url for site in sites)
        unpaced = ("--delay", 0)
        run("find", "find", *shops, *unpaced)
        run("harvest", "harvest", *shops, *unpaced)
        run("harvest, second pass", "harvest", *shops, *unpaced)
        run("integrate", "integrate")
        with open_store(store) as opened:
            subject = next(opened.find("subjects"))["_id"]
        run("search", "search", subject, "price=10..12", *unpaced)
        run("search --offline", "search", subject, "price=10..12", "--offline")
        run("video", "video", videos, "--templates", TEMPLATE, *unpaced)
        run("run", "run", ARCHIVE_SCRIPT, "--url", archive, *unpaced)
        run("coverage", "coverage", "--sample", archive, "--size", size // 100, *unpaced)
    run("merge", "merge")
    run("merge, again", "merge")
    run("query", "query", "records", "price<10", "--sort", "price")
    run("objects", "objects", "Paper", "MainCat=Databases")
    run("status", "status")
    for extension in ("csv", "xlsx"):
        run(f"export .{extension}", "export", "records", "-o", f"out.{extension}")
    costs["copy"] = measure("copy", store, "copy.db")[0]
    return costs


def main(records: str = "3000") -> None:
    sizes, columns = (int(records), 10 * int(records)), {}
    with tempfile.TemporaryDirectory() as data, services.mongod(Path(data)) as mongod:
        for kind, address in (("SQLite", "store{}.db"), ("MongoDB", mongod.url + "/store{}")):
            for size in sizes:
                with tempfile.TemporaryDirectory() as folder, chdir(folder):
                    columns[f"{kind}, {size:,}"] = measure_all(size, address.format(size))
    names = next(iter(columns.values()))
    rows = ([name, *(f"{costs[name]:.1f}" for costs in columns.values())] for name in names)
    print_table(["command", *columns], rows, "CPU seconds, the database server aside")
    print(f"--help: {min(measure('--help')[0] for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
