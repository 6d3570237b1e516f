"""The unit of work."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from deepweb_spiders.page.urls import canonical


@dataclass(frozen=True, slots=True)
class Task:
    """A link or a page of a query, as JSON data with no cookie, token or secret."""

    site: str  # the job that it belongs to
    kind: str  # tells the spider what to do with it
    url: str
    key: str  # a pass runs each key once
    data: dict[str, Any] = field(default_factory=dict)
    priority: int = 0  # higher runs sooner; equals run in the order queued
    lane: str = ""  # a job's tasks that share a named lane run one at a time


def link_task(site: str, url: str, kind: str = "link", priority: int = 0, **data: Any) -> Task:
    return Task(site, kind, url, link_key(url, kind), data, priority)


@lru_cache(maxsize=8192)  # a site's menus repeat on every page
def link_key(url: str, kind: str = "link") -> str:
    """The key that `link_task` gives, for asking `Job.is_new` before a task is built."""
    return canonical(url) if kind == "link" else f"{kind} {canonical(url)}"
