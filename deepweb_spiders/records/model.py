"""A record mined from a result page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

Text: TypeAlias = str | list[str]


@dataclass(slots=True)
class Record:
    url: str | None  # its detail page
    text: str
    fields: dict[str, Text]  # as shown
    values: dict[str, Any]  # typed
    title: str
    identity: str  # the same whichever query or page of its source shows the record


class Row(NamedTuple):
    """A record before it is typed and identified, whether from markup or from JSON."""

    url: str | None
    title: str
    text: str
    fields: dict[str, Text]
