"""scrapy-redis's scheduler, with one frontier in the place of its queue and duplicate filter."""

from __future__ import annotations

from typing import Self

from scrapy.crawler import Crawler
from scrapy_redis import connection, defaults
from scrapy_redis.scheduler import Scheduler as StockScheduler

from deepweb_spiders.crawl.scheduler import Scheduler, checked_spider
from deepweb_spiders.frontier.redis import Keys, RedisFrontier
from deepweb_spiders.frontier.redis_server import CONNECTION, checking_address


class RedisScheduler(Scheduler, StockScheduler):  # type: ignore[misc]
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings.copy()
        settings.frozen = False
        settings["REDIS_PARAMS"] = CONNECTION | settings.getdict("REDIS_PARAMS")
        with checking_address(settings["REDIS_URL"] or ""):
            server = connection.from_settings(settings)
        StockScheduler.__init__(
            self,
            server,
            persist=True,  # the queue is every worker's, so none may wipe it as it leaves
            flush_on_start=settings.getbool("SCHEDULER_FLUSH_ON_START"),
            queue_key=settings.get("SCHEDULER_QUEUE_KEY", defaults.SCHEDULER_QUEUE_KEY),
            dupefilter_key=settings.get(
                "SCHEDULER_DUPEFILTER_KEY", defaults.SCHEDULER_DUPEFILTER_KEY
            ),
        )
        spider = checked_spider(crawler)
        names = {"spider": spider.job_name, "name": spider.name}
        pushed_key = settings.get("REDIS_START_URLS_KEY", defaults.START_URLS_KEY)
        keys = Keys(self.queue_key % names, self.dupefilter_key % names, pushed_key % names)
        self.queue = self.df = RedisFrontier(server, spider.job_name, keys)
        if self.flush_on_start:
            self.flush()
        reports = self.queue.overview().reports.values()
        if not spider.start_urls and any(report.get("sites") for report in reports):
            spider.sites = {}  # it joins: the spider's default seeds would restart finished sites
        Scheduler.__init__(self, crawler, self.queue)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def __len__(self) -> int:
        return self._worker.survey.unfinished
