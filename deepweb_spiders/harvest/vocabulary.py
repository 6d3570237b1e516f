"""The terms of the records found so far, and which of them promise most that is new."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray

from deepweb_spiders.harvest.terms import COMMON_WORDS, shape_of

_MOST_TERMS = 200_000
_SHORTLIST = 8000
# The newest records were the hardest to find, so they are most like those still missing.
_RECENT_RECORDS = 200
_PRIOR_WEIGHT = 1000  # in records: how far the frequencies of all outweigh those of the newest
# A term seen once may belong to that record alone.
_DISCOUNT = 0.8
_TIED, _CHANCE = 0.5, 3  # less than that share of a term is left, allowing for so many records
_STOP_WORDS = frozenset(COMMON_WORDS["latin"][:5]) | frozenset(
    "an are as at be but by for from if into is it no on such that their then there these they "
    "this to was will with which".split()
)


class Vocabulary:
    def __init__(self) -> None:
        self.records = 0
        self._terms: list[str] = []
        self._index: dict[str, int] = {}
        self._frequency = np.zeros(_MOST_TERMS, np.int32)
        self._spent = np.zeros(_MOST_TERMS, np.bool_)
        self._exhausted = np.zeros(_MOST_TERMS, np.bool_)
        # How much likelier than its share a term is among the missing records: 1 at most.
        self._open = np.ones(_MOST_TERMS, np.float32)
        self._recent: deque[list[int]] = deque(maxlen=_RECENT_RECORDS)
        self._recent_frequency = np.zeros(_MOST_TERMS, np.int32)
        self._dead: Counter[tuple[str, int]] = Counter()
        self._listed: NDArray[np.intp] = np.zeros(0, np.intp)
        self._listed_at = 0
        self._tried_alone: set[str] = set()
        self._alive: set[tuple[str, int]] = set()

    def add(self, records: Iterable[set[str]]) -> None:
        arrived: list[int] = []
        left: list[int] = []
        for terms in records:
            for term in sorted(terms.difference(self._index))[: _MOST_TERMS - len(self._terms)]:
                self._index[term] = len(self._terms)
                self._terms.append(term)
            numbers = [n for term in terms if (n := self._index.get(term)) is not None]
            if len(self._recent) == _RECENT_RECORDS:
                left += self._recent[0]
            self._recent.append(numbers)
            arrived += numbers
            self.records += 1
        if arrived:
            np.add.at(self._frequency, arrived, np.int32(1))
            np.add.at(self._recent_frequency, arrived, np.int32(1))
        if left:
            np.subtract.at(self._recent_frequency, left, np.int32(1))

    def forget_counts(self) -> None:
        self._frequency[:] = self._recent_frequency[:] = self.records = self._listed_at = 0
        self._recent.clear()

    def note_exhausted(self, term: str, hits: list[set[str]], count: int) -> None:
        """A term that mostly comes with an exhausted one has little left, as "York" after "New"."""
        self._exhausted[[self._index[term]] if term in self._index else []] = True
        seen = Counter(n for terms in hits for t in terms if (n := self._index.get(t)) is not None)
        numbers = np.fromiter(seen, np.intp)
        within = np.fromiter(seen.values(), np.float64) * count / max(len(hits), 1)
        frequency = self._frequency[numbers]
        by_chance = frequency * max(1 - count / max(self.records, 1), 0)
        left = (np.maximum(frequency - within, 0) + _CHANCE) / (by_chance + _CHANCE)
        tied = left < _TIED
        self._open[numbers[tied]] = np.minimum(self._open[numbers[tied]], left[tied])

    def unexhausted(self, most: int) -> list[str]:
        """The commonest terms that still have records to give, be they spent or not."""
        count = len(self._terms)
        frequency = self._frequency[:count] * ~self._exhausted[:count] * self._open[:count]
        commonest = np.argsort(-frequency, kind="stable")[:most]
        return [t for n in commonest if frequency[n] and self.is_usable(t := self._terms[n])]

    def share(self, term: str) -> float:
        number = self._index.get(term)
        return 0.0 if number is None else int(self._frequency[number]) / self.records

    def spend(self, terms: Iterable[str]) -> None:
        self._spent[[self._index[term] for term in terms if term in self._index]] = True

    def note_outcome(self, term: str, found: bool) -> None:
        """Learn from a query of one term what kinds of term the engine ignores."""
        kind = ("stop", 0) if term in _STOP_WORDS and len(term) > 2 else shape_of(term)
        self._tried_alone.add(term)
        if found:
            self._alive.add(kind)
        else:
            self._dead[kind] += 1

    def was_tried(self, term: str) -> bool:
        return term in self._tried_alone

    def is_usable(self, term: str) -> bool:
        kind, length = shape_of(term)
        if term in _STOP_WORDS and ("stop", 0) not in self._alive and self._dead["stop", 0]:
            return False
        if any(k == kind and n <= length for k, n in self._alive) or (kind, length) == ("word", 5):
            return True
        return sum(c for (k, n), c in self._dead.items() if k == kind and length <= n < 5) < 4

    def promising(self, size: float, page_size: int, cap: float) -> Iterator[str]:
        """Unspent terms, best first, given how many hits a term of every record would have.

        A term that holds a share p of the missing records leaves 1 - p of them, so its worth is
        -log(1 - p) for each page that it costs. That prefers one near-universal term to many
        small ones, whose results would overlap.
        """
        numbers = self._shortlist()
        share = self._frequency[numbers] / max(self.records, 1)
        seen_lately = np.maximum(self._recent_frequency[numbers] - _DISCOUNT, 0)
        missing = (seen_lately + _PRIOR_WEIGHT * share) / (len(self._recent) + _PRIOR_WEIGHT + 1)
        missing *= self._open[numbers]
        hits = share * size
        # Past a cap, the ranking shows much the same records to every query.
        shown = np.minimum(1.0, cap / hits) ** 2
        pages = np.maximum(np.minimum(hits, cap) / page_size + 0.5, 1.0)
        return self._ranked(numbers, -np.log1p(-missing * shown) / pages)

    def commonest(self, most: float = 1) -> Iterator[str]:
        """Unspent terms of up to that share, commonest first. The newest records count twice."""
        numbers = self._shortlist()
        if most < 1:
            numbers = numbers[self._frequency[numbers] <= most * self.records]
        lately = self._recent_frequency[numbers] / max(len(self._recent), 1)
        return self._ranked(numbers, self._frequency[numbers] / max(self.records, 1) + lately)

    def _shortlist(self) -> NDArray[np.intp]:
        """The unspent terms worth ranking: all of a small vocabulary, the likeliest of a large."""
        count = len(self._terms)
        if count <= _SHORTLIST:
            return self._unspent()
        listed = self._listed[~self._spent[self._listed]]
        if len(listed) < 0.95 * len(self._listed) or self.records > 1.02 * self._listed_at:
            unspent = self._unspent()
            weight = self._frequency[unspent] + self._recent_frequency[unspent] * 2
            keep = np.argpartition(-weight, min(_SHORTLIST, len(unspent)) - 1)[:_SHORTLIST]
            self._listed, self._listed_at = unspent[keep], self.records
            return self._listed
        return listed

    def _unspent(self) -> NDArray[np.intp]:
        count = len(self._terms)
        return np.flatnonzero(~self._spent[:count] & (self._frequency[:count] > 0))

    def at_random(self, share: float, random: Random, least_length: int = 1) -> str | None:
        """A term that somewhat less than this share of the records hold, unspent if any is."""
        frequency = self._frequency[: len(self._terms)]
        unspent = ~self._spent[: len(self._terms)]
        most = max(share * self.records, 2)
        bands = [(most / 3, most), (most / 12, most * 2), (0, self.records)]
        for allowed, (low, high) in product((unspent, np.ones_like(unspent)), bands):
            numbers = np.flatnonzero(allowed & (frequency > low) & (frequency <= high))
            for _ in range(20 if len(numbers) else 0):
                term = self._terms[int(numbers[random.randrange(len(numbers))])]
                is_short = len(term) < least_length and term.isascii()
                if self.is_usable(term) and not (is_short or term in self._tried_alone):
                    return term
        return None

    def _ranked(self, numbers: NDArray[np.intp], scores: NDArray[np.float64]) -> Iterator[str]:
        # The best term is nearly always all that is wanted, so the sort waits until it is not.
        best = int(np.argmax(scores)) if len(numbers) else None
        if best is not None and self.is_usable(self._terms[numbers[best]]):
            yield self._terms[numbers[best]]
        for at in np.argsort(-scores, kind="stable"):
            if at != best and self.is_usable(term := self._terms[numbers[at]]):
                yield term
