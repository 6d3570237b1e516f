"""Run a spider that leaves no job in the user's store, and joins no shared one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

from deepweb_spiders.cli.crawling import run_crawl

if TYPE_CHECKING:
    from deepweb_spiders.crawl.launch import Outcome
    from deepweb_spiders.spiders.asking import AskingSpider


class Manners(NamedTuple):
    delay: float | None
    max_requests: int | None
    settings: Sequence[str] | None


def run_asking(
    spider: type[AskingSpider], arguments: Mapping[str, Any], manners: Manners
) -> Outcome:
    with TemporaryDirectory() as folder:
        own = [f"DEEPWEB_STORE={Path(folder, 'job.db')}", "REDIS_URL=", "REDIS_HOST="]
        return run_crawl(
            spider,
            arguments,
            delay=manners.delay,
            max_requests=manners.max_requests,
            settings=[*(manners.settings or ()), *own],
            quiet=True,
        )
