"""What every crawling command does: settings, live progress, outputs and the closing summary."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deepweb_spiders.cli.output import printable
from deepweb_spiders.errors import InputError

if TYPE_CHECKING:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    from deepweb_spiders.crawl.launch import Outcome

_ALLOCATIONS_PER_COLLECTION = 50_000
INTERRUPTED = 130  # the shell's own exit status for Ctrl-C


def run_crawl(
    spider_name: str | type[Spider],
    arguments: Mapping[str, Any],
    *,
    store: str | None = None,
    output: Path | None = None,
    delay: float | None = None,
    max_requests: int | None = None,
    settings: Sequence[str] | None = None,
    quiet: bool = False,
) -> Outcome:
    """Run a spider with a command's options. `settings` holds its NAME=VALUE pairs."""
    from scrapy.crawler import AsyncCrawlerProcess

    from deepweb_spiders.crawl.launch import project_settings

    options = {
        "DEEPWEB_STORE": store,
        "DOWNLOAD_DELAY": delay,
        "DEEPWEB_MAX_REQUESTS": max_requests,
    }
    overrides: dict[str, Any] = {
        name: value for name, value in options.items() if value is not None
    }
    for pair in settings or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"-s takes NAME=VALUE, not {pair!r}")
        overrides[name.strip()] = value
    process = AsyncCrawlerProcess(project_settings(overrides))
    given = {name: value for name, value in arguments.items() if value is not None}
    return crawl_and_report(process, spider_name, given, [output] if output else [], quiet)


def crawl_and_report(
    process: AsyncCrawlerProcess,
    spider: str | type[Spider],
    arguments: Mapping[str, Any],
    outputs: Sequence[Path],
    quiet: bool = False,
) -> Outcome:
    from deepweb_spiders.cli.progress import Progress
    from deepweb_spiders.crawl.launch import crawl

    # Batches hold thousands of rows and no cycles, which the collector would scan again and again.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    progress = Progress()
    outcome = crawl(
        process, spider, arguments, outputs, progress.watch if sys.stderr.isatty() else None
    )
    if not quiet:
        for line in summary_lines(outcome, outputs):
            print(printable(line))
    if outcome.was_interrupted:
        sys.exit(INTERRUPTED)
    return outcome


def summary_lines(outcome: Outcome, outputs: Sequence[Path]) -> Iterator[str]:
    from deepweb_spiders.crawl.launch import SITES_DESCRIBED
    from deepweb_spiders.crawl.run import State

    for job in outcome.jobs[:SITES_DESCRIBED]:
        run = job.run
        reason = f": {run.reason}" if run.reason else ""
        again = f" (pass {run.pass_number})" if run.pass_number > 1 else ""
        yield f"{job.site}: {run.state} after {counted(run.requests, 'requests')}{again}{reason}"
        yield from (f"  {line}" for line in outcome.summaries.get(job.site, ()))
    if len(outcome.jobs) > SITES_DESCRIBED:
        yield f"and {len(outcome.jobs) - SITES_DESCRIBED:,} more: see `deepweb status`"
    places = " and ".join([outcome.store, *map(str, outputs)])
    yield f"{counted(outcome.rows, outcome.collection)} in {places}"
    if outcome.failures:
        pages = counted(outcome.failures, "pages")
        yield f"{pages} failed: `deepweb status` says why, and `deepweb retry` queues them again"
    if any(job.run.state not in (State.FINISHED, State.FAILED) for job in outcome.jobs):
        yield "Run the same command again to go on from here."


def counted(number: int, plural: str) -> str:
    singular = plural[:-3] + "y" if plural.endswith("ies") else plural.removesuffix("s")
    return f"{number:,} {singular if number == 1 else plural}"
