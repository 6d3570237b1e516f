"""Crawlee's ParselCrawler, with the hand-tuned reader and its queue in memory.

python -m benchmarks.speed.crawlee_peer MONGO_URL SEED...
"""

from __future__ import annotations

import asyncio
import sys

from crawlee.configuration import Configuration
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import MemoryStorageClient

from benchmarks.speed.reading import BATCH, Rows, by_selectors, origin_of


async def main(mongo_url: str, *seeds: str) -> None:
    rows, seen = Rows(mongo_url, BATCH), set()
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        configuration=Configuration(log_level="ERROR"),
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def read(context: ParselCrawlingContext) -> None:
        found, links = by_selectors(context.selector, origin_of(context.request.url), seen)
        rows.add(found)
        await context.add_requests(links)

    await crawler.run(list(seeds))
    rows.flush()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
