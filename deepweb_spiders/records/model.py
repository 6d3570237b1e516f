"""A record mined from a result page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Record:
    url: str | None  # its detail page
    text: str
    fields: dict[str, str | list[str]]  # as shown
    values: dict[str, Any]  # typed
    title: str
    identity: str  # the same whichever query or page of its source shows the record
