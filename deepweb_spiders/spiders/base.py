"""The base of every spider: seeds, a store, and jobs that survive a crash."""

from __future__ import annotations

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

import scrapy
from scrapy.crawler import Crawler

from deepweb_spiders.crawl.config import Config
from deepweb_spiders.crawl.credentials import Credentials
from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.scheduler import Scheduler
from deepweb_spiders.crawl.worker import NO_SEEDS
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.form_model import load_form_model
from deepweb_spiders.files.seeds import by_site, listed_seeds, read_seeds
from deepweb_spiders.forms.classifier import FormModel
from deepweb_spiders.spiders.arguments import flag_argument
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.open import open_store

_REDIS_SCHEDULER = "deepweb_spiders.crawl.redis_scheduler.RedisScheduler"


class JobSpider(JobHooks, scrapy.Spider):
    """A subclass sets `output_collection` and overrides the methods of `JobHooks` that it needs.

    It takes an argument by naming it in its `__init__` or as a class attribute.
    """

    def __init__(
        self,
        name: str | None = None,
        start_urls: str | list[str] = "",
        seeds: str = "",
        wait: str | bool = False,
        **arguments: Any,
    ) -> None:
        for argument in arguments:
            if not hasattr(type(self), argument):
                raise InputError(f"the spider {name or self.name} takes no argument {argument!r}")
        super().__init__(name, **arguments)
        given = [start_urls] if isinstance(start_urls, str) else start_urls
        self.start_urls = [seed for text in given for seed in listed_seeds(text)]
        self.start_urls += read_seeds(seeds) if seeds else []
        self.waits = flag_argument("wait", wait)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        config = Config.read(crawler.settings)
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.config, spider.credentials = config, Credentials.read(crawler.settings)
        if spider.waits and not config.uses_redis:
            raise InputError("wait=true waits for seeds pushed to Redis, so it needs REDIS_URL")
        crawler.settings.set(
            "SCHEDULER", _REDIS_SCHEDULER if config.uses_redis else Scheduler, "spider"
        )
        return spider

    @cached_property
    def sites(self) -> dict[str, list[str]]:  # type: ignore[override]
        # A worker that waits for pushed seeds must not restart its own each time it comes up.
        defaults = [] if self.start_urls or self.waits else self.default_seeds()
        seeds = self.start_urls + [seed for text in defaults for seed in listed_seeds(text)]
        if not seeds and not self.config.uses_redis:
            raise InputError(NO_SEEDS)
        return by_site(seeds)

    @cached_property
    def store(self) -> Store:  # type: ignore[override]
        return open_store(self.config.store)

    @cached_property
    def form_model(self) -> FormModel | None:
        """The user's own form classifier, if any."""
        path = self.settings.get("DEEPWEB_FORM_MODEL")
        return load_form_model(path) if path else None

    async def start(self) -> AsyncIterator[Any]:
        scheduler = self.crawler.engine.scheduler
        assert isinstance(scheduler, Scheduler)
        await scheduler.work()
        return
        yield  # the tasks come from the frontier, but Scrapy wants a generator
