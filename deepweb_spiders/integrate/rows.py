"""A record of any source: a harvested result or a line of a user's table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

ISO_DATE = re.compile(r"[12]\d{3}(?:-[01]\d(?:-[0-3]\d(?:T.*)?)?)?")

PLACEHOLDERS = frozenset(
    r"- -- — ? n/a N/A #N/A NA NaN nan null NULL None \N unknown Unknown".split()
)


@dataclass(slots=True)
class Row:
    source: str
    id: str
    fields: Mapping[str, Any]  # text or a list of texts, as shown
    values: Mapping[str, Any]  # typed
    title: str = ""  # where the source is known to have one
    url: str | None = None

    def text(self, column: str) -> str:
        cell = self.fields.get(column)
        return ", ".join(map(str, cell)) if isinstance(cell, list) else str(cell or "")

    def known(self, column: str) -> str:
        """The text, unless it only says that the value is missing."""
        text = self.text(column)
        return "" if text in PLACEHOLDERS else text

    def amount(self, column: str) -> float | None:
        return amount_of(self.values.get(column))


def amount_of(value: object) -> float | None:
    """A number or a price as itself, and an ISO date as a number like 20200403 or 20200400."""
    if isinstance(value, dict):
        value = value.get("amount")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    if is_date(value):
        return float(str(value)[:10].replace("-", "").ljust(8, "0"))
    return None


def is_date(value: object) -> bool:
    return isinstance(value, str) and ISO_DATE.fullmatch(value) is not None
