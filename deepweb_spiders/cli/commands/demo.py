"""`deepweb demo`."""

from __future__ import annotations

import shlex
from contextlib import suppress
from threading import Event
from typing import TYPE_CHECKING, Annotated

from typer import Option

from deepweb_spiders.cli.output import print_table

if TYPE_CHECKING:
    from deepweb_spiders.demo.hosting import Demo

# With the same addresses each time, a second demo updates its rows instead of adding to them.
_FIRST_PORT = 8610
_SHOWN = 3


def command(
    serve: Annotated[
        bool, Option("--serve", help="Only serve the sites, to try other commands on them.")
    ] = False,
    store: Annotated[
        str, Option("--store", help="A SQLite file or mongodb://host/database.")
    ] = "deepweb-demo.db",
) -> None:
    """Serve a few small sites on this machine, harvest them and show the result."""
    from deepweb_spiders.demo.hosting import hosted_demo

    with hosted_demo(_FIRST_PORT) as demo:
        if serve:
            _wait(demo)
        else:
            _harvest(demo, store)


def _wait(demo: Demo) -> None:
    print("# Serving until Ctrl-C. Paste this into another shell to follow the docs:")
    for name, value in {**demo.variables, "DOWNLOAD_DELAY": "0"}.items():
        print(f"export {name}={shlex.quote(value)}", flush=True)
    with suppress(KeyboardInterrupt):
        Event().wait()


def _harvest(demo: Demo, store: str) -> None:
    from deepweb_spiders.cli.crawling import run_crawl
    from deepweb_spiders.page.urls import site_of
    from deepweb_spiders.store.display import overview
    from deepweb_spiders.store.open import open_store

    print(f"Harvesting {len(demo.catalogs)} sites, given only their home addresses.", flush=True)
    seeds = [server.url for _, server in demo.catalogs]
    # The sites exist only here, so no worker elsewhere may be handed them.
    run_crawl(
        "harvester",
        {"start_urls": seeds},
        store=store,
        delay=0,
        settings=["REDIS_URL="],
        quiet=True,
    )
    totals = []
    with open_store(store) as opened:
        for catalog, server in demo.catalogs:
            here = {"site": site_of(server.url)}
            first = list(opened.find("records", here, limit=_SHOWN))
            columns = list(first[0]["fields"])[:5] if first else []
            print_table(*overview("records", first, columns), title=catalog.name)
            counts = len(catalog.items), opened.count("records", here), len(server.log)
            totals.append([catalog.name, server.url, *counts, len(catalog.writes)])
    print_table(["site", "address", "it holds", "harvested", "requests", "writes"], totals)
    print(f"The records are in {store}. Next:")
    for example in ("query records 'price<10' --sort price", "export records -o books.xlsx"):
        print(f"  deepweb {example} --store {shlex.quote(store)}")
    print("  deepweb demo --serve      to try the other commands on these sites")
