"""Paid rows among the results, which look like records but lead through a counter of clicks."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deepweb_spiders.records.model import Row

_MARKS = frozenset(
    "ad ads advert advertisement sponsored promoted anzeige gesponsert werbung sponsorisé "
    "publicité patrocinado anuncio sponsorizzato реклама 广告 廣告 推广 赞助 広告 pr 광고".split()
)
_PLACE = re.compile(r"https?://[^/]*(?:/[^/?]*(?=[/?]))?")


def without_adverts(rows: list[Row]) -> list[Row]:
    """A promoted record with an ordinary link stays, since it may be listed nowhere else."""
    if len(_places(rows)) < 2:
        return rows
    usual = _places([row for row in rows if not _is_marked(row)]) or _places(rows)
    return [row for row in rows if not _is_marked(row) or _places([row]) <= usual]


def _is_marked(row: Row) -> bool:
    cells = (cell for cell in row.fields.values() if isinstance(cell, str) and len(cell) < 18)
    return any(cell.lower().strip("[]() ") in _MARKS and cell != row.title for cell in cells)


def _places(rows: Sequence[Row]) -> set[str]:
    return {found[0] if (found := _PLACE.match(row.url or "")) else "" for row in rows}
