"""Run a spider in this process, and gather what came of it."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from deepweb_spiders.crawl.hooks import JobHooks
from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.run import Run, State
from deepweb_spiders.errors import DeepwebError
from deepweb_spiders.files.export import check_output, export
from deepweb_spiders.store.views import current_rows, still_there

SITES_DESCRIBED = 20


@dataclass
class Outcome:
    store: str
    collection: str
    rows: int  # of the command's own sites, as the store holds them
    requests: int  # sent by this process
    failures: int
    jobs: list[Job]
    summaries: dict[str, list[str]]  # the spider's lines for the first few sites
    was_interrupted: bool


def project_settings(overrides: Mapping[str, Any]) -> Settings:
    """The project's settings with no need of a scrapy.cfg."""
    settings = Settings()
    settings.setmodule("deepweb_spiders.settings", "project")
    settings.setdict(dict(overrides), "cmdline")
    return settings


def crawl(
    process: AsyncCrawlerProcess,
    spider: str | type[Spider],
    arguments: Mapping[str, Any],
    outputs: Sequence[Path] = (),
    watch: Callable[[Crawler], object] | None = None,
) -> Outcome:
    """Crawl to the end or to Ctrl-C, and write the outputs. Raises if no site could be read."""
    for path in outputs:
        check_output(path)
    crawler = process.create_crawler(spider)
    if watch:
        watch(crawler)
    try:
        _run(process, crawler, arguments)
        assert isinstance(crawler.spider, JobHooks)
        return _conclude(crawler.spider, outputs)
    finally:
        if crawler.spider and "store" in vars(crawler.spider):
            vars(crawler.spider)["store"].close()


def _run(process: AsyncCrawlerProcess, crawler: Crawler, arguments: Mapping[str, Any]) -> None:
    crawling = process.crawl(crawler, **arguments)
    takes_signals = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    crawling.add_done_callback(lambda task: task.cancelled() or task.exception())
    try:
        process.start(install_signal_handlers=takes_signals)
    finally:
        for number, handler in handlers.items() if takes_signals else ():
            signal.signal(number, handler)
    if crawling.cancelled():
        raise KeyboardInterrupt
    crawling.result()


def _conclude(spider: JobHooks, outputs: Sequence[Path]) -> Outcome:
    worker, store, collection = spider.worker, spider.store, spider.output_collection
    if worker.error:
        raise worker.error
    sites = list(worker.sites)
    own = {"site": {"$in": sites}, "job": spider.job_name}
    runs = {run["site"]: Run.from_fields(run) for run in store.find("runs", own)}
    jobs = [Job(site, runs[site]) for site in sites if site in runs]
    unread = [job for job in jobs if job.run.state is State.FAILED or job.site in worker.broken]
    if spider.sites and len(unread) == len(sites):
        others = f" (and {len(sites) - 1} more sites failed)" if len(sites) > 1 else ""
        raise DeepwebError(f"cannot crawl {_cause(unread[0])}{others}")
    where = spider.output_where(sites)
    for path in outputs:
        export(lambda: current_rows(store, collection, where), path, collection)
    return Outcome(
        store=store.name,
        collection=collection,
        rows=store.count(collection, still_there(collection, where)),
        requests=worker.tally.requests,
        failures=store.count("failures", own),
        jobs=jobs,
        summaries={j.site: spider.summary(j) for j in jobs[:SITES_DESCRIBED] if j not in unread},
        was_interrupted=worker.is_stopping,
    )


def _cause(job: Job) -> str:
    reason = job.run.reason
    if job.run.state is not State.FAILED:
        return f"{job.site}: {reason}"
    may_lack_tls = reason.startswith("https:") and ("refused" in reason or "speak TLS" in reason)
    return f"{reason}; if the site has no HTTPS, begin with http://" if may_lack_tls else reason
