"""The Scrapy crawlers that ours is measured against.

python -m benchmarks.speed.scrapy_peers NAME REDIS_URL MONGO_URL PAGES SEED...
"""

from __future__ import annotations

import sys

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor

from benchmarks.speed.reading import (
    BATCH,
    Rows,
    by_bare_xpath,
    by_selectors,
    origin_of,
    row_by_selectors,
)


class Pipeline:
    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.rows = Rows(crawler.settings["MONGO_URL"], crawler.spider.batch)
        return pipeline

    def process_item(self, item):
        self.rows.add(item.get("rows", [item]))
        return item

    def close_spider(self) -> None:
        self.rows.flush()


class Ordinary(scrapy.Spider):
    """As the tutorials have it: selectors, LinkExtractor, an item and a write for each record."""

    name, batch = "ordinary", 1
    links = LinkExtractor(allow="/search")

    def parse(self, response):
        for book in response.css("li.result"):
            yield row_by_selectors(book, origin_of(response.url))
        for link in self.links.extract_links(response):
            yield scrapy.Request(link.url)


class Tuned(scrapy.Spider):
    """A local seen-set, no LinkExtractor, an item for each page and bulk writes."""

    name, batch = "tuned", BATCH
    read = staticmethod(by_selectors)

    def __init__(self, **arguments) -> None:
        super().__init__(**arguments)
        self.seen: set[str] = set()

    def parse(self, response):
        rows, links = self.read(response.selector, origin_of(response.url), self.seen)
        yield {"rows": rows}
        yield from map(scrapy.Request, links)


class Bare(Tuned):
    name = "bare"
    read = staticmethod(by_bare_xpath)


class Download(scrapy.Spider):
    name, batch = "download", BATCH

    async def start(self):
        for page in range(1, self.pages + 1):
            for seed in self.start_urls:
                yield scrapy.Request(f"{seed}search?q=&page={page}")

    def parse(self, response) -> None:
        pass


def main(name: str, redis_url: str, mongo_url: str, pages: str, *seeds: str) -> None:
    settings = {
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "CONCURRENT_REQUESTS": 32,
    }
    if name != "download":
        settings |= {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "REDIS_URL": redis_url,
            "MONGO_URL": mongo_url,
            "ITEM_PIPELINES": {Pipeline: 100},
        }
    process = AsyncCrawlerProcess(settings)
    spider = {spider.name: spider for spider in (Ordinary, Tuned, Bare, Download)}[name]
    process.crawl(spider, start_urls=list(seeds), pages=int(pages))
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
