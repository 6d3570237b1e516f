"""A wrapper: where one list stands on a source's pages, and how its records are laid out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.records.layout import Layout, Reading
from deepweb_spiders.records.locator import Locator

LONG_ENOUGH = 3  # records that show a list's form; fewer may have been cut out wrongly
_CONFIRMATIONS = 2
_MOST_STRANGERS = 200
# One list may hold books, people and videos, which share only such a class.
_NAMES_A_HIT = re.compile(r"(?:search[-_]?)?(?:result|hit|record)(?:[-_]?(?:item|row))?", re.I)


@dataclass
class Wrapper:
    locator: Locator
    layout: Layout
    # Digests of the different lists in which mining found the same records.
    confirmed_by: list[str] = field(default_factory=list)
    # Digests of what stands in the records' place and fits, but is none: a row of headings.
    strangers: list[str] = field(default_factory=list)

    @property
    def is_trusted(self) -> bool:
        return len(self.confirmed_by) >= _CONFIRMATIONS

    @property
    def is_credible(self) -> bool:
        """A help page's paragraphs form a list too, but one without links that never changes."""
        layout = self.layout
        return self.is_trusted or bool(self.confirmed_by and (layout.link_path or layout.headers))

    def read(self, page: Page) -> list[Reading]:
        readings = list(filter(self._is_record, map(self.layout.read, self.locator.spans(page))))
        if self.strangers:
            return [r for r in readings if digest(r.text) not in self.strangers]
        return readings

    def _is_record(self, reading: Reading) -> bool:
        """The less that its class says, the more its form must."""
        layout, name = self.layout, self.locator.name
        if not name:
            return layout.fits(reading)
        if reading.first is not None and name in reading.first.get("class", ""):
            is_other_type = (
                _NAMES_A_HIT.fullmatch(name)
                and name in reading.first.get("class", "").split()
                and len(reading.cells.texts) > 1
                and any(link and not text.isdigit() for _, text, link in reading.cells.texts[:2])
            )
            return layout.fits(reading) or layout.resembles(reading) or bool(is_other_type)
        return layout.is_whole(reading)

    def confirm(self, readings: Sequence[Reading]) -> None:
        content = _content(readings)
        if (
            len(readings) >= LONG_ENOUGH
            and not self.is_trusted
            and content not in self.confirmed_by
        ):
            self.confirmed_by.append(content)

    def has_shown(self, readings: Sequence[Reading]) -> bool:
        return _content(readings) in self.confirmed_by

    def shun(self, reading: Reading) -> None:
        if len(self.strangers) < _MOST_STRANGERS:
            self.strangers.append(digest(reading.text))

    def to_data(self) -> dict[str, Any]:
        return {
            "locator": self.locator.to_data(),
            "layout": self.layout.to_data(),
            "confirmed_by": list(self.confirmed_by),
            "strangers": list(self.strangers),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Wrapper:
        locator, layout = Locator.from_data(data["locator"]), Layout.from_data(data["layout"])
        return cls(locator, layout, list(data["confirmed_by"]), list(data["strangers"]))


def _content(readings: Sequence[Reading]) -> str:
    return digest(sorted(reading.text for reading in readings))
