"""Rows among the results that are no records: paid ones, headings and page numbers."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from deepweb_spiders.records.model import Row

_MARKS = frozenset(
    "ad ads advert advertisement sponsored promoted anzeige gesponsert werbung sponsorisé "
    "publicité patrocinado anuncio sponsorizzato реклама 广告 廣告 推广 赞助 広告 pr 광고".split()
)
_PAGE_NUMBERS = re.compile(r"(?:(?:[0-9]{1,4}|\.\.\.|[…<>«»]+|First|Last|Next|Prev\w*)(?: |$))+")
_PLACE = re.compile(r"https?://[^/]*(?:/[^/?]*(?=[/?]))?")


def is_heading_or_pager(text: str, headings: Collection[str]) -> bool:
    if text in headings:
        return True
    if not _PAGE_NUMBERS.fullmatch(text):
        return False
    numbers = [int(word) for word in text.split() if word.isdecimal()]
    return len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def without_adverts(rows: list[Row]) -> list[Row]:
    """A promoted record with an ordinary link stays, since it may be listed nowhere else."""
    usual_place = _PLACE.match(rows[0].url or "") if rows else None
    if usual_place and all((row.url or "").startswith(f"{usual_place[0]}/") for row in rows):
        return rows
    usual = _places([row for row in rows if not _is_marked(row)]) or _places(rows)
    return [row for row in rows if not _is_marked(row) or _places([row]) <= usual]


def _is_marked(row: Row) -> bool:
    cells = (cell for cell in row.fields.values() if isinstance(cell, str) and len(cell) < 18)
    return any(cell.lower().strip("[]() ") in _MARKS and cell != row.title for cell in cells)


def _places(rows: Sequence[Row]) -> set[str]:
    return {found[0] if (found := _PLACE.match(row.url or "")) else "" for row in rows}
