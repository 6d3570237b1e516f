"""The latest records of a harvest, as a source of things to type."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, takewhile
from typing import Literal

from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.searched_columns import Fields, SearchedColumns
from deepweb_spiders.harvest.terms import shape_of, terms_of
from deepweb_spiders.harvest.vocabulary import Vocabulary
from deepweb_spiders.page.text import UNSPACED, words
from deepweb_spiders.records.model import Record

_KEPT_RECORDS = 4000
# Beyond this many, a sample of each page tells the frequencies as well as all of it.
_FULLY_READ, _READ_PER_QUERY = 5000, 20
_READ_AT_FIRST = 400  # enough for the few random queries that check a long list
# Addresses, dates and quantities, which result pages add and engines seldom index.
_DECORATION = re.compile(rf"https?://\S*|(?<!\S)/\S+|\d+(?:(?:[-/:.,]\d+)+|[{UNSPACED}]{{1,2}})")
_LONGEST_VALUE = 60


class Findings:
    """Terms are read only when a plan asks for them, so a plain listing costs next to nothing."""

    def __init__(self) -> None:
        # How the engine matches parts of words, once that is known.
        self.fragments: Literal["", "prefix", "prefix*", "substring"] = ""
        self._latest: deque[Fields] = deque(maxlen=_KEPT_RECORDS)
        self._count = 0
        self._typed: dict[str, str] = {}  # column to "number" or "date"
        self._vocabularies: dict[str, Vocabulary] = {}
        # Words of every record are often labels, whose parts would seem as common as they do.
        self._fixed: set[str] = set()
        self._read_up_to: dict[str, int] = {}
        self._searched: defaultdict[str, SearchedColumns] = defaultdict(SearchedColumns)

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self._latest.append(record.fields)
            self._count += 1
            if self._count <= _KEPT_RECORDS:
                for column, value in record.values.items():
                    if value is not None and value != record.fields.get(column):
                        self._typed[column] = "date" if isinstance(value, str) else "number"

    def forget_first(self, count: int) -> None:
        for _ in range(min(count, len(self._latest))):
            self._latest.popleft()

    def vocabulary(self, box: Box) -> Vocabulary:
        if box.name not in self._vocabularies:
            self._vocabularies[box.name] = Vocabulary()
        vocabulary = self._vocabularies[box.name]
        unread = self._count - self._read_up_to.get(box.name, 0)
        if unread:
            self._read_up_to[box.name] = self._count
            most = _READ_PER_QUERY if vocabulary.records > _FULLY_READ else unread
            most = most if vocabulary.records else _READ_AT_FIRST
            newest = list(islice(reversed(self._latest), min(unread, most)))
            columns = self._columns_for(box)
            vocabulary.add(self.terms(fields, box, columns) for fields in reversed(newest))
        return vocabulary

    def note_term(self, box: Box, term: str, shown: list[Fields], hits: int, whole: bool) -> None:
        """Learn from a query of one term that was read to its end. `shown` is its first hits."""
        vocabulary, searched = self.vocabulary(box), self._searched[box.name]
        if not hits:
            if searched.note_miss(term, reversed(self._latest)):
                self._count_again(box)
        elif shown:
            searched.note_hits(term, shown)
            if whole:
                columns = self._columns_for(box)
                read = shown if vocabulary.records <= _FULLY_READ else ()
                vocabulary.note_exhausted(term, [self.terms(f, box, columns) for f in read], hits)

    def read_again(self, box: Box) -> None:
        """Count the kept records once more, now that fragments of words are terms too."""
        vocabulary = self.vocabulary(box)
        self._fixed = set(takewhile(lambda t: vocabulary.share(t) > 0.9, vocabulary.commonest()))
        self._count_again(box)

    def _count_again(self, box: Box) -> None:
        vocabulary, columns = self.vocabulary(box), self._columns_for(box)
        vocabulary.forget_counts()
        vocabulary.add(self.terms(fields, box, columns) for fields in self._latest)

    def terms(self, fields: Fields, box: Box, columns: list[str] | None = None) -> set[str]:
        """What could be typed into a box to find a record."""
        ignored = self._searched[box.name].ignored
        chosen = columns or [c for c in fields if c not in self._typed and c not in ignored]
        texts = [text for column in chosen for text in _texts(fields.get(column, ""))]
        if box.type != "text":
            values = {text for text in texts if len(text) <= _LONGEST_VALUE} if columns else set()
            # The records of one year show no other year, so its neighbours are tried too.
            whole = [int(value) for value in values if value.isdecimal() and value[0] != "0"]
            return values.union(str(number + by) for number in whole for by in (-2, -1, 1, 2))
        terms = terms_of(_DECORATION.sub(" ", " ".join(texts)))
        if self.fragments:
            star = "*" if self.fragments == "prefix*" else ""
            spelled = [term for term in terms - self._fixed if shape_of(term)[0] == "word"]
            terms.update(word[:size] + star for word in spelled for size in (1, 2, 3))
            if self.fragments == "substring":
                terms.update(*spelled, *map(_inner_parts, spelled))
        return terms

    def _columns_for(self, box: Box) -> list[str]:
        """The columns that show what a box searches, by name or else by type."""
        if box.general or not self._latest:
            return []
        names = set(words(f"{box.label} {box.name}"))
        named = [column for column in self._latest[-1] if names.intersection(words(column))]
        return named or [column for column, kind in self._typed.items() if kind == box.type]


@lru_cache(maxsize=20_000)
def _inner_parts(word: str) -> tuple[str, ...]:
    return tuple(word[at : at + size] for size in (2, 3) for at in range(1, len(word) - size + 1))


def _texts(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
