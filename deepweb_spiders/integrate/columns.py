"""Which columns of different sources hold the same thing, whatever they are called."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from deepweb_spiders.integrate.grouping import group_by_likeness
from deepweb_spiders.integrate.rows import Row, is_date
from deepweb_spiders.integrate.tokens import plain_words, stem
from deepweb_spiders.integrate.vectors import Numbers, all_cosines, tfidf

SAMPLE_ROWS = 300
_PAIRS_PER_SOURCE = 400
_MOST_HOLDERS = 20  # a term in more cells of one row, such as 0, tells no column apart
_LEAST_LIKENESS = 0.3
_NAMELESS = re.compile(r"(?:column|col|field|text|number|value|unnamed:?)?[\W_]*\d*", re.I)
_NUMBERED = re.compile(r"[\W_]\d+$")
_SHAPE = re.compile(r"([^\W\d]+)|(\d)")


class Column(NamedTuple):
    source: str
    name: str


class SharedColumn(NamedTuple):
    name: str
    members: dict[str, str]  # by source


def is_nameless(name: str) -> bool:
    return _NAMELESS.fullmatch(name) is not None


def spread(rows: Sequence[Row], most: int = SAMPLE_ROWS) -> Sequence[Row]:
    """At most so many rows, taken at even steps."""
    return rows[:: max(1, -(-len(rows) // most))]


def match_columns(
    sources: Mapping[str, Sequence[Row]], same: Iterable[tuple[Row, Row]] = ()
) -> list[SharedColumn]:
    """Every column in one group. `same` holds pairs of rows that are probably one entity."""
    samples: dict[Column, list[Row]] = defaultdict(list)
    for source, rows in sources.items():
        for row in rows:
            for name in row.fields:
                if len(sample := samples[Column(source, name)]) < SAMPLE_ROWS and row.known(name):
                    sample.append(row)
    columns = list(samples)
    if not columns:
        return []
    agreement, pairs = _agreements(columns, same)
    likeness = _profile_likeness(samples) + (1.5 * agreement - 0.1 * pairs) / (pairs + 2)
    groups = group_by_likeness(likeness, _LEAST_LIKENESS, [column.source for column in columns])
    return _named([[columns[index] for index in group] for group in groups])


def _profile_likeness(samples: Mapping[Column, list[Row]]) -> Numbers:
    texts = [[row.text(c.name)[:200] for row in rows] for c, rows in samples.items()]
    names = all_cosines(tfidf(_name_terms(column.name) for column in samples))
    words = all_cosines(tfidf(plain_words(" ".join(cells)) for cells in texts))
    shapes = all_cosines(tfidf(map(_shape, cells) for cells in texts))
    kinds = np.array([_kind(column.name, rows) for column, rows in samples.items()])
    same_kind = kinds[:, None] == kinds[None, :]
    telling = same_kind & np.isin(kinds, ("price", "date", "title"))[:, None]
    likeness = 0.55 * names + np.where(same_kind, 0.6 * words + 0.12 * shapes, -0.08)
    return np.asarray(likeness + 0.3 * telling)


def _name_terms(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition("/")[2] or name)
    return [] if is_nameless(name) else [stem(word) for word in plain_words(spaced)]


def _shape(text: str) -> str:
    return _SHAPE.sub(lambda found: "a" if found[1] else "9", text[:30])


def _kind(name: str, rows: list[Row]) -> str:
    def kind(row: Row) -> str:
        value = row.values.get(name)
        if isinstance(value, dict):
            return "price"
        if row.amount(name) is not None:
            return "date" if is_date(value) or is_date(str(value)) else "number"
        return "title" if row.title and row.title == row.text(name) else "text"

    return Counter(map(kind, rows)).most_common(1)[0][0] if rows else ""


def _agreements(columns: list[Column], same: Iterable[tuple[Row, Row]]) -> tuple[Numbers, Numbers]:
    """For every two columns, their summed agreement on rows that are one entity, and how many."""
    number = {column: index for index, column in enumerate(columns)}
    used: Counter[str] = Counter()
    agreement, pairs = np.zeros((2, len(columns), len(columns)), np.float32)
    for rows in same:
        if min(used[row.source] for row in rows) >= _PAIRS_PER_SOURCE:
            continue
        used.update(row.source for row in rows)
        firsts, seconds = (
            {
                number[column]: _cell_terms(row, name)
                for name in row.fields
                if (column := Column(row.source, name)) in number and row.known(name)
            }
            for row in rows
        )
        pairs[np.ix_(list(firsts), list(seconds))] += 1
        holders: dict[object, list[int]] = defaultdict(list)
        for other, terms in seconds.items():
            for term in terms:
                holders[term].append(other)
        for one, terms in firsts.items():
            others = (other for term in terms for other in holders[term][:_MOST_HOLDERS])
            for other, shared in Counter(others).items():
                agreement[one, other] += 2 * shared / (len(terms) + len(seconds[other]))
    return agreement + agreement.T, pairs + pairs.T


def _cell_terms(row: Row, name: str) -> set[object]:
    amount = row.amount(name)
    if amount is None:
        return set(plain_words(row.text(name)[:300]))
    return {amount // 10_000 if is_date(row.values[name]) else amount}


def _named(groups: list[list[Column]]) -> list[SharedColumn]:
    """Name each group as most of its sources do. A real name beats a made-up one."""
    shared: dict[str, SharedColumn] = {}
    for group in sorted(groups, key=len, reverse=True):
        uses = Counter(column.name for column in group)
        wanted = max(uses, key=lambda n: (not is_nameless(n), not _NUMBERED.search(n), uses[n]))
        name, copy = wanted, 1
        while name in shared:
            copy += 1
            name = f"{wanted} ({copy})"
        shared[name] = SharedColumn(name, dict(group))
    order = {column: index for index, group in enumerate(groups) for column in group}
    return sorted(shared.values(), key=lambda s: order[Column(*next(iter(s.members.items())))])
