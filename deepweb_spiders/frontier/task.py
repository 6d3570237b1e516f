"""The unit of work."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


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
