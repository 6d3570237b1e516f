"""What a source holds, in little space: term counts, histograms and a sample that shows overlap."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from heapq import heappush, heappushpop
from typing import Any
from zlib import crc32

from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.tokens import plain_words

SAMPLE_SIZE = 1000
_MOST_TERMS, _MOST_BINS, _MOST_COLUMNS = 2000, 500, 100


@dataclass
class ColumnSummary:
    terms: list[tuple[str, int]]  # how many records hold each of the commonest words
    rarer: int  # the most records that hold a word which is not listed
    bins: list[tuple[float, float, int]]  # the least and the greatest amount, and how many
    is_date: bool


@dataclass
class Summary:
    held: int  # the records that were summarised
    columns: dict[str, ColumnSummary]
    # The records with the least `entity_key`. All sources thus sample the same entities.
    sample: list[str]

    def to_data(self) -> dict[str, Any]:
        columns = [{"name": name, **asdict(column)} for name, column in self.columns.items()]
        return {"held": self.held, "columns": columns, "sample": self.sample}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Summary:
        columns = {
            c["name"]: ColumnSummary(c["terms"], c["rarer"], c["bins"], c["is_date"])
            for c in data["columns"]
        }
        return cls(data["held"], columns, data["sample"])


def entity_key(row: Row) -> int:
    """A quick stand-in for merging: equal for records with the same title."""
    text = row.title or " ".join(map(row.text, row.fields))
    return crc32(" ".join(sorted(plain_words(text))).encode())


def summarise(rows: Iterable[Row]) -> Summary:
    terms: dict[str, Counter[str]] = defaultdict(Counter)
    dropped: Counter[str] = Counter()
    amounts: dict[str, Counter[float]] = defaultdict(Counter)
    dates: set[str] = set()
    sample: list[tuple[int, str]] = []
    held = 0
    for row in rows:
        held += 1
        (heappush if held <= SAMPLE_SIZE else heappushpop)(sample, (-entity_key(row), row.id))
        for column in row.fields:
            if column not in terms and len(terms) == _MOST_COLUMNS:
                continue
            counts = terms[column]
            counts.update(dict.fromkeys(plain_words(row.text(column)), 1))
            if len(counts) > 20 * _MOST_TERMS:
                *kept, (_, next_count) = counts.most_common(5 * _MOST_TERMS)
                terms[column] = Counter(dict(kept))
                dropped[column] = max(dropped[column], next_count)
            if (amount := row.amount(column)) is not None:
                amounts[column][amount] += 1
                if isinstance(row.values[column], str):
                    dates.add(column)
    columns = {}
    for column, counts in terms.items():
        ranked = counts.most_common(_MOST_TERMS + 1)
        rarer = ranked.pop()[1] if len(ranked) > _MOST_TERMS else dropped[column]
        columns[column] = ColumnSummary(ranked, rarer, _histogram(amounts[column]), column in dates)
    return Summary(held, columns, [key for _, key in sorted(sample, reverse=True)])


def _histogram(amounts: Counter[float]) -> list[tuple[float, float, int]]:
    """Bins of equal depth, or one for each amount where they are few."""
    depth = amounts.total() / _MOST_BINS if len(amounts) > _MOST_BINS else 0
    bins: list[tuple[float, float, int]] = []
    for amount, count in sorted(amounts.items()):
        if bins and bins[-1][2] < depth:
            bins[-1] = (bins[-1][0], amount, bins[-1][2] + count)
        else:
            bins.append((amount, amount, count))
    return bins
