"""How many true answers `deepweb search` finds on 20 demo shops, and how many shops it asks.

python -m benchmarks.searching [--seed N] [--learn harvest|find] [--max-requests N]
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from deepweb_spiders.demo.items import Item
from deepweb_spiders.demo.server import serve
from deepweb_spiders.demo.shops import shops

REQUESTS: dict[str, Callable[[Item], bool]] = {
    "price=10..30": lambda book: 10 <= book.price <= 30,
    "price=..9": lambda book: book.price <= 9,
    "price=40..": lambda book: book.price >= 40,
    "price=17.5..21": lambda book: 17.5 <= book.price <= 21,
    "year=1990..2000": lambda book: 1990 <= book.year <= 2000,
    "genre=poetry price=5..25": lambda book: book.subject == "Poetry" and 5 <= book.price <= 25,
    "title=river": lambda book: "River" in book.title,
    "author=marlow year=2000..": lambda book: "Marlow" in book.author and book.year >= 2000,
}


def deepweb(folder: str, *arguments: str) -> list[Any]:
    command = [sys.executable, "-m", "deepweb_spiders", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--books", type=int, default=600)
    parser.add_argument("--learn", choices=("harvest", "find"), default="harvest")
    parser.add_argument("--max-requests", default="10000", help="for learning each shop")
    options = parser.parse_args()
    sites = shops(20, options.books, options.seed)
    books = {book for site in sites for book in site.items}
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        servers = [stack.enter_context(serve(site)) for site in sites]
        urls = [server.url for server in servers]
        deepweb(folder, options.learn, *urls, "--delay=0", f"--max-requests={options.max_requests}")
        subjects = deepweb(folder, "integrate", "--json")
        print("subjects:", {s["domain"]: len(s["sources"]) for s in subjects})
        print("attributes:", {a["name"]: len(a["members"]) for a in subjects[0]["attributes"]})
        recalls, used = [], []
        for request, is_wanted in REQUESTS.items():
            before = sum(len(server.log) for server in servers)
            arguments = [subjects[0]["domain"], *request.split(), "--delay=0", "--events"]
            events = deepweb(folder, "search", *arguments)
            titles = [event["title"] for event in events if event["event"] == "entity"]
            true = {book.title for book in books if is_wanted(book)}
            recalls.append(len(true & set(titles)) / len(true))
            used.append(sum(e["event"] == "source" and e["state"] != "skipped" for e in events))
            print(
                f"{request:28} answers={len(true)} recall={recalls[-1]:.3f} "
                f"wrong_or_repeated={len(titles) - len(true & set(titles))} sources={used[-1]} "
                f"requests={sum(len(server.log) for server in servers) - before}"
            )
        print(
            f"recall: mean {fmean(recalls):.3f}, least {min(recalls):.3f}; most sources {max(used)}"
        )


if __name__ == "__main__":
    main()
