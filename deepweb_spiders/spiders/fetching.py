"""The child process that fetches single pages through the gate, for `spiders.inputs`.

It takes a scratch folder as its argument and a JSON list of addresses on standard input, and
prints a JSON object with each address's page, or the reason why there is none.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
from scrapy.crawler import AsyncCrawlerProcess

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.crawl.launch import crawl, project_settings
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import DeepwebError
from deepweb_spiders.frontier.task import Task
from deepweb_spiders.spiders.base import JobSpider


def fetch_pages(addresses: list[str], folder: Path) -> dict[str, Any]:
    answers: dict[str, Any] = {}

    class Fetcher(JobSpider):
        name = "fetch"

        def __init__(self) -> None:
            super().__init__()
            self.start_urls = addresses

        def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
            return [Task(job.site, "link", seed, seed)]

        def advance(self, job: Job, visit: Visit) -> None:
            page = visit.page
            if page is not None and not page.html and "html" not in page.content_type:
                answers[visit.task.url] = f"it is {page.content_type}, not a page"
            else:
                answers[visit.task.url] = asdict(page) if page else visit.failure

    # Looking at a page leaves nothing in the user's store, and joins no shared job.
    own = {"DEEPWEB_STORE": str(folder / "fetch.db"), "REDIS_URL": None, "REDIS_HOST": None}
    reason = "it was not requested"
    try:
        crawl(AsyncCrawlerProcess(project_settings(own)), Fetcher, {})
    except DeepwebError as error:
        reason = str(error)
    return {address: answers.get(address) or reason for address in addresses}


if __name__ == "__main__":
    pages = fetch_pages(orjson.loads(sys.stdin.buffer.read()), Path(sys.argv[1]))
    sys.stdout.buffer.write(orjson.dumps(pages))
