"""One line on the terminal that says how a crawl is going."""

from __future__ import annotations

import asyncio
import logging
import shutil
import sys

from scrapy import Spider, signals
from scrapy.crawler import Crawler

from deepweb_spiders.cli.crawling import counted
from deepweb_spiders.cli.output import printable
from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.worker import Worker

_CLEAR = "\r\x1b[K"
_REDRAW_SECONDS = 0.25


class Progress:
    def watch(self, crawler: Crawler) -> None:
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def _start(self, spider: Spider) -> None:
        assert isinstance(spider, JobHooks)
        self._drawing = asyncio.create_task(_draw(spider.worker))
        for handler in logging.root.handlers:
            handler.addFilter(_make_room)

    def _stop(self) -> None:
        self._drawing.cancel()
        for handler in logging.root.handlers:
            handler.removeFilter(_make_room)
        sys.stderr.write(_CLEAR)
        sys.stderr.flush()


def progress_line(worker: Worker) -> str:
    tally = worker.tally
    jobs = [runner.job for runner in worker.runners.values() if runner.is_open]
    sites = tally.jobs_closed + max(worker.survey.unfinished, len(jobs))
    parts = [
        f"{tally.jobs_closed:,}/{counted(len(worker.spider.sites) or sites, 'sites')}",
        counted(tally.requests, "requests"),
        counted(tally.rows, worker.spider.output_collection),
        f"{tally.rate():.1f}/s",
        f"{tally.failures:,} failed" if tally.failures else "",
    ]
    if worker.note or not jobs:
        parts.append(worker.note)
    elif (wait := jobs[0].run.not_before - jobs[0].clock()) > 2:
        parts.append(f"{jobs[0].site} asks for a pause of {wait:.0f} s")
    else:
        parts.append(worker.spider.progress(jobs[0]))
    return " | ".join(filter(None, parts))


async def _draw(worker: Worker) -> None:
    from rich.cells import set_cell_size

    while True:
        await asyncio.sleep(_REDRAW_SECONDS)
        line = " ".join(printable(progress_line(worker)).split())
        sys.stderr.write(
            _CLEAR + set_cell_size(line, shutil.get_terminal_size().columns - 1).rstrip()
        )
        sys.stderr.flush()


def _make_room(record: logging.LogRecord) -> bool:
    sys.stderr.write(_CLEAR)
    return True
