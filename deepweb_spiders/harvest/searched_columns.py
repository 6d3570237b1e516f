"""Which columns of the results a box searches. Words of the others would find nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeAlias

from deepweb_spiders.harvest.terms import shape_of

Fields: TypeAlias = Mapping[str, str | list[str]]

_MISSES_PER_FIND = 3
_HITS_READ, _RECORDS_SCANNED = 10, 400


class SearchedColumns:
    def __init__(self) -> None:
        self.ignored: set[str] = set()
        self._finds: Counter[str] = Counter()
        self._misses: Counter[str] = Counter()

    def note_hits(self, term: str, hits: Sequence[Fields]) -> None:
        read = hits[:_HITS_READ]
        holders = Counter(column for fields in read for column in _holding(term, fields))
        self._finds.update(column for column, count in holders.items() if 2 * count >= len(read))

    def note_miss(self, term: str, held: Iterable[Fields]) -> bool:
        """Blame the columns that show a term which found nothing. True if more are now ignored."""
        kind, length = shape_of(term)
        if kind != "unspaced" and length < 4:  # it may have been too short
            return False
        scanned = islice(held, _RECORDS_SCANNED)
        self._misses.update({column for fields in scanned for column in _holding(term, fields)})
        useless = {
            column
            for column, misses in self._misses.items()
            if misses >= _MISSES_PER_FIND * (self._finds[column] + 1)
        }
        if useless <= self.ignored or not self._finds.keys() - useless - self.ignored:
            return False
        self.ignored |= useless
        return True


def _holding(term: str, fields: Fields) -> list[str]:
    stem = term.rstrip("*")
    return [column for column, cell in fields.items() if stem in str(cell).lower()]
