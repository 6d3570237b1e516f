"""The one item that a page travels as."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from deepweb_spiders.frontier.task import Task
from deepweb_spiders.page.page import Page
from deepweb_spiders.store.base import Write

if TYPE_CHECKING:
    from deepweb_spiders.crawl.job import Job
    from deepweb_spiders.forms.model import Interface
    from deepweb_spiders.records.model import Record
    from deepweb_spiders.templates.rows import Described


@dataclass(eq=False, repr=False)
class Visit:
    task: Task
    page: Page | None = None  # None when the task fetched nothing or failed
    failure: str | None = None

    # What the spider asks of the pipelines.
    detect_interfaces: bool = False
    read_records: Callable[[Page], list[Record]] | None = None
    describe: Callable[[Page], Described | None] | None = None

    # What the pipelines found.
    interfaces: list[Interface] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    described: Described | None = None

    # What is committed: the rows first, then the acknowledgement with the tasks that follow.
    writes: list[Write] = field(default_factory=list)
    follow: list[Task] = field(default_factory=list)

    context: Any = None  # the spider's own, carried from `visit` to `advance`
    status: int | None = None  # of the answer that made it fail
    job: Job = field(init=False)  # set before the pipelines run
