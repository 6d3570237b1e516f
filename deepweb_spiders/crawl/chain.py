"""Runs a request through the downloader middlewares and the download handler.

Scrapy's downloader would add its own queue and slots, whose work politeness does, and a pause of
a tenth of a second to every refusal.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from inspect import isawaitable
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.deprecate import argument_is_required

from deepweb_spiders.crawl.errors import FetchFailed


class MiddlewareChain:
    def __init__(self, crawler: Crawler) -> None:
        downloader = crawler.engine.downloader

        def methods(name: str) -> list[Callable[..., Any]]:
            return [
                partial(m, spider=crawler.spider) if argument_is_required(m, "spider") else m
                for m in downloader.middleware.methods[name]
                if callable(m)
            ]

        self._before = [*methods("process_request"), downloader.handlers.download_request_async]
        self._on_error = methods("process_exception")
        self._after = methods("process_response")

    async def __call__(self, request: Request) -> Response:
        try:
            answer = await _first_answer(self._before, request)
        except Exception as error:
            if (answer := await _first_answer(self._on_error, request, error)) is None:
                raise
        for method in self._after:
            if isinstance(answer, Response):
                answer = await _first_answer([method], request, answer)
        if not isinstance(answer, Response):
            raise FetchFailed("a downloader middleware gave no response")
        return answer


async def _first_answer(methods: list[Callable[..., Any]], *arguments: object) -> object:
    for method in methods:
        answer = method(*arguments)
        if answer is not None and isawaitable(answer):
            answer = await answer
        if answer is not None:
            return answer
    return None
