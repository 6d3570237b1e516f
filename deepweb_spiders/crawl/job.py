"""One spider on one site, as the spider and the middlewares see it."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from deepweb_spiders.crawl.run import Run, moment
from deepweb_spiders.frontier.seen import SeenKeys

if TYPE_CHECKING:
    from scrapy.http.cookies import CookieJar

    from deepweb_spiders.crawl.runner import JobRunner


class Job:
    runner: JobRunner  # set while a worker owns the job

    def __init__(self, site: str, run: Run, clock: Callable[[], float] = time.time) -> None:
        self.site, self.run, self.clock = site, run, clock
        self.state: Any = None  # the spider's own
        self.seen = SeenKeys()
        self.sessions: dict[str, CookieJar] = {}

    @property
    def seeds(self) -> list[str]:
        return self.run.seeds

    @property
    def pass_number(self) -> int:
        return self.run.pass_number

    @property
    def started_at(self) -> datetime:
        return moment(self.run.started_at)

    @property
    def requests(self) -> int:
        """How many requests this pass has sent, before any resumption too."""
        return self.run.requests

    @property
    def budget(self) -> int | None:
        """The number that `requests` may reach."""
        return self.run.budget

    def now(self) -> datetime:
        return moment(self.clock())

    def is_new(self, key: str) -> bool:
        """Whether this pass has yet to queue a task with this key."""
        return key not in self.seen

    def forget_session(self, name: str) -> None:
        self.sessions.pop(name, None)

    async def flush(self) -> None:
        """Wait until the rows of every visit so far can be read from the store."""
        await self.runner.save()
