"""What the gate tells the middlewares and the download handler about one request."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias
from urllib.parse import SplitResult

from scrapy import Request

from deepweb_spiders.crawl.job import Job

# A page's body is read only if it is text. robots.txt is cut short instead of being refused.
Purpose: TypeAlias = Literal["page", "robots", "resource"]


@dataclass(slots=True)
class Trip:
    job: Job
    address: SplitResult
    host_site: str  # the host, spelled as a site is
    session: str
    purpose: Purpose
    is_paid: bool = False  # counted against the budget
    asked_to_wait: bool = False
    when_over: list[Callable[[], object]] = field(default_factory=list)

    @property
    def origin(self) -> str:
        return f"{self.address.scheme}://{self.address.netloc}"


def trip_of(request: Request) -> Trip | None:
    """None for a request that is no part of a job, such as one typed into `scrapy shell`."""
    trip: Trip | None = request.meta.get("trip")
    return trip
