"""Rows among the results that are no records: paid ones, headings and page numbers."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from deepweb_spiders.records.model import Row
from deepweb_spiders.records.paging.steps import keeps_the_query, step

_MARKS = frozenset(
    "ad ads advert advertisement sponsored promoted anzeige gesponsert werbung sponsorisé "
    "publicité patrocinado anuncio sponsorizzato реклама 广告 廣告 推广 赞助 広告 pr 광고".split()
)
_PAGE_NUMBERS = re.compile(r"(?:(?:[0-9]{1,4}|\.\.\.|[…<>«»]+|First|Last|Next|Prev\w*)(?: |$))+")
_TURNS = ("forward", "back")
_PLACE = re.compile(r"https?://[^/]*(?:/[^/?]*(?=[/?]))?")


def is_heading_or_pager(text: str, headings: Collection[str]) -> bool:
    if text in headings:
        return True
    if not _PAGE_NUMBERS.fullmatch(text):
        return False
    numbers = [int(word) for word in text.split() if word.isdecimal()]
    return len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def without_page_links(rows: list[Row], address: str) -> list[Row]:
    """Leave out the odd row that only leads to another page of its own list."""
    start = address.partition("?")[0] + "?"
    own = {row.url for row in rows if row.url and row.url.startswith(start)}
    # Where the list has no query, a link such as `?p=7` may well be a record.
    if not own or len(own) > 2 or len(rows) < 3 * len(own) or not address.startswith(start):
        return rows
    turns = {u for u in own if keeps_the_query(address, u) and step(address, u) in _TURNS}
    return [row for row in rows if row.url not in turns]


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
