"""Finds a spider by name without importing all the others, which would slow every start."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Self

from scrapy import Request, Spider
from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader
from scrapy.utils.spider import iter_spider_classes

from deepweb_spiders.errors import InputError


class LazySpiderLoader:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(settings)

    def load(self, spider_name: str) -> type[Spider]:
        for spider in self._likely(spider_name):
            if spider.name == spider_name:
                return spider
        if spider_name not in self.list():
            names = ", ".join(sorted(self.list()))
            raise InputError(f"there is no spider {spider_name!r}: choose from {names}")
        return self._all.load(spider_name)

    def find_by_request(self, request: Request) -> list[str]:
        return self._all.find_by_request(request)

    def list(self) -> list[str]:
        return self._all.list()

    def _likely(self, name: str) -> Iterator[type[Spider]]:
        """The spiders of the modules that have this name."""
        for package in self._settings.getlist("SPIDER_MODULES") if name.isidentifier() else ():
            module = package if package.endswith(f".{name}") else f"{package}.{name}"
            if module == package or (
                hasattr(import_module(package), "__path__") and find_spec(module)
            ):
                yield from iter_spider_classes(import_module(module))

    @cached_property
    def _all(self) -> SpiderLoader:
        return SpiderLoader(self._settings)
