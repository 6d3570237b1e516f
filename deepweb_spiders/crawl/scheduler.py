"""Where Scrapy's engine meets the frontier.

The engine's scheduler calls are synchronous and know nothing of acknowledgement, so a worker runs
the tasks beside it. The scheduler starts that worker and keeps the engine open until it is done.
"""

from __future__ import annotations

import asyncio
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from deepweb_spiders.crawl.gate import Gate
from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.worker import Worker
from deepweb_spiders.frontier.base import Frontier
from deepweb_spiders.frontier.sqlite import SqliteFrontier, frontier_path


def checked_spider(crawler: Crawler) -> JobHooks:
    """The spider, with its seeds read before its store so that bad seeds leave no file behind."""
    spider = crawler.spider
    assert isinstance(spider, JobHooks)
    _ = spider.sites, spider.store
    return spider


class Scheduler(BaseScheduler):
    def __init__(self, crawler: Crawler, frontier: Frontier) -> None:
        assert isinstance(crawler.spider, JobHooks)
        self._crawler: Crawler = crawler
        crawler.spider.gate = Gate(crawler, crawler.spider.config)
        self._worker: Worker = Worker(crawler, crawler.spider, frontier)
        crawler.spider.worker = self._worker
        self._working: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = checked_spider(crawler)
        return cls(crawler, SqliteFrontier(frontier_path(spider.store), spider.job_name))

    async def work(self) -> None:
        """Run the worker to its end. Cancelling this, as a closing engine does, stops it."""
        self._working = asyncio.create_task(self._worker.run())
        try:
            await asyncio.wait([self._working])
        except asyncio.CancelledError:
            self._worker.stop()
            raise

    def open(self, spider: Spider) -> None:
        return None

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._close())

    async def _close(self) -> None:
        if self._working:
            await asyncio.wait([self._working])
            self._worker.error = self._working.exception()
        self._worker.frontier.close()
        tally, stats = self._worker.tally, self._crawler.stats
        stats.set_value("downloader/request_count", tally.requests)
        stats.set_value("item_scraped_count", tally.rows)

    def has_pending_requests(self) -> bool:
        return self._working is not None and not self._working.done()

    def enqueue_request(self, request: Request) -> bool:
        raise TypeError("a JobSpider queues tasks through Visit.follow, not requests")

    def next_request(self) -> None:
        return None
