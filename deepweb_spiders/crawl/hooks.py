"""What a worker asks of a spider, and what happens when the spider has no answer of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.frontier.task import Task, link_task
from deepweb_spiders.page.request import HttpRequest

if TYPE_CHECKING:
    from deepweb_spiders.crawl.config import Config
    from deepweb_spiders.crawl.credentials import Credentials
    from deepweb_spiders.crawl.gate import Gate
    from deepweb_spiders.crawl.job import Job
    from deepweb_spiders.crawl.worker import Worker
    from deepweb_spiders.page.page import Page
    from deepweb_spiders.store.base import Store, Where, Write

T = TypeVar("T")


class JobHooks:
    name: str
    start_urls: list[str]
    output_collection = "records"

    # Set before any hook but `default_seeds` is called.
    config: Config
    credentials: Credentials
    store: Store
    sites: dict[str, list[str]]  # the command's own seeds
    waits: bool
    gate: Gate
    worker: Worker

    @property
    def job_name(self) -> str:
        """Runs under the same name on the same site are one job."""
        return self.name

    async def fetch(
        self, job: Job, request: HttpRequest, *, session: str = "", retries: int | None = None
    ) -> Page:
        """Fetch through the gate, following redirects. Raises `FetchFailed`."""
        return await self.gate.fetch(job, request, session, retries)

    async def read_store(self, read: Callable[[], T]) -> T:
        """Read the store without holding up other jobs' downloads, waiting out any outage."""
        return await self.worker.storing.call(read)

    def default_seeds(self) -> list[str]:
        """The seeds when the command gives none."""
        return []

    def seed_tasks(self, job: Job, seed: str) -> Iterable[Task]:
        return [link_task(job.site, seed)]

    async def open_job(self, job: Job) -> None:
        """This worker now owns the site: rebuild `job.state` from the store."""

    async def visit(self, job: Job, task: Task) -> Visit:
        """Do a task's fetching. An exception becomes a failed visit and a row in `failures`."""
        return Visit(task, await self.fetch(job, HttpRequest(task.url)))

    def advance(self, job: Job, visit: Visit) -> None:
        """Add to `visit.writes` and `visit.follow`, after the pipelines. Failed visits come too."""

    async def drained(self, job: Job) -> Visit | None:
        """No task is left and all rows are stored. New tasks in the answer keep the job going."""
        return None

    async def stopped(self, job: Job) -> list[Write]:
        """The last writes of a job that ends unfinished, or moves to another worker."""
        return []

    def summary(self, job: Job) -> list[str]:
        """Closing lines, read from the store: another worker may have done the job."""
        return []

    def progress(self, job: Job) -> str:
        """A few words for the live display."""
        return ""

    def output_where(self, sites: Sequence[str]) -> Where:
        """The rows of `output_collection` that `-o` writes."""
        return {"site": {"$in": list(sites)}}
