"""Candidate pairs of records, each with a row of evidence."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from deepweb_spiders.integrate.columns import SharedColumn, match_columns
from deepweb_spiders.integrate.merge.alternatives import differ_by_alternatives
from deepweb_spiders.integrate.merge.blocking import candidate_pairs
from deepweb_spiders.integrate.merge.cells import compare_cells
from deepweb_spiders.integrate.merge.profiles import Profile, profiles_of
from deepweb_spiders.integrate.merge.rivals import Seats
from deepweb_spiders.integrate.merge.wording import Side, Wording, compare_wording
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.vectors import (
    Matrix,
    Numbers,
    pair_products,
    presence,
    rarity,
    tfidf,
    unit_rows,
)

# Log-odds for each unit of evidence: where learning starts, and all there is for a few records.
_WORDING_WEIGHTS = Wording(
    better_covered=3.0,
    worse_covered=1.5,
    both_differ=-1.5,
    one_number_differs=-1.2,
    both_numbers_differ=-2.5,
    same_name=1.0,
    same_code=4.0,
    similar_code=2.0,
    codes_differ=-2.0,
    sibling_codes=-2.0,
    swapped=-2.0,
    shared_weight=1.0,
)
_START, _LETTERS, _WORDS, _ALTERNATIVES, _NAMESAKES, _DATED_APART = -8.0, 2.5, 3.5, -2.0, -0.7, -4.0
_SHARES = (1.0, 0.55, 0.45)  # of the name, the short cells and the long ones
_LEAST_ACROSS, _LEAST_WITHIN = 0.15, 0.8  # of the two cosines together
_MOST_COLUMNS = 12

_Feature: TypeAlias = tuple[Numbers, float]  # a value for each pair, and its usual weight


class Evidence:
    def __init__(
        self, sources: Mapping[str, Sequence[Row]], columns: Sequence[SharedColumn] = ()
    ) -> None:
        self.rows = [row for rows in sources.values() for row in rows]
        sizes = [len(rows) for rows in sources.values()]
        self.sources = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.profiles = [profile for rows in sources.values() for profile in profiles_of(rows)]
        self.firsts = self._first_identical()
        letters, words = self._find_pairs()
        self.across = self.sources[self.left] != self.sources[self.right]
        wording, lacked_left, lacked_right = self._compare_wording()
        self.lacking = lacked_left + lacked_right
        alternatives = differ_by_alternatives(lacked_left, lacked_right, ~self.across)
        del lacked_left, lacked_right
        features = [
            (np.ones(len(words), np.float32), _START),
            *zip(wording.T, _WORDING_WEIGHTS, strict=True),
            (letters, _LETTERS),
            (words, _WORDS),
            (alternatives, _ALTERNATIVES),
            (self._namesakes(), _NAMESAKES),
        ]
        self.columns = columns or match_columns(sources, self._likely_pairs(features))
        cells, years = self._compare_cells()
        self._years: list[float] = years.tolist()
        self.dated_apart = np.abs(years[self.left] - years[self.right]) > 1
        features.append((self.dated_apart, _DATED_APART))
        self.cells = slice(len(features), None)
        self.features = np.stack([each for each, _ in features + cells], axis=1, dtype=np.float32)
        self.usual_weights = np.array([weight for _, weight in features + cells], np.float32)
        clashes = self.wording.both_numbers_differ + self.wording.codes_differ + alternatives
        self.clashing = (clashes > 0) | self.dated_apart

    @property
    def wording(self) -> Any:
        """A Wording whose fields are arrays, with an item for each pair."""
        return Wording(*self.features[:, 1 : 1 + len(Wording._fields)].T)

    def are_dated_apart(self, one: int, other: int) -> bool:
        return abs(self._years[one] - self._years[other]) > 1

    def compare(self, one: int, other: int) -> Wording:
        """The wording of any two records, candidates or not."""
        sides = Side(self.profiles[one]), Side(self.profiles[other])
        return compare_wording(*sides, self._weights, self._rarest)[0]

    def name_words(self) -> Matrix:
        """The words of each record's name, in the columns of `lacking`."""
        vocabulary = [self._weights]  # as a first bag, it numbers the columns
        return presence(chain(vocabulary, (profile.name for profile in self.profiles)))[0][1:]

    def _first_identical(self) -> list[int]:
        """For each row, the first of its source with the same cells. A name alone is too little."""
        firsts: dict[tuple[str, ...], int] = {}
        return [
            firsts.setdefault((row.source, row.title, *row.fields, *map(row.text, row.fields)), at)
            if len(row.fields) > 1 and profile.name
            else at
            for at, (row, profile) in enumerate(zip(self.rows, self.profiles, strict=True))
        ]

    def _namesakes(self) -> Numbers:
        """For each pair, the log of how many different rows of a source have one of its names."""
        names = list(zip(self.sources.tolist(), (p.name for p in self.profiles), strict=True))
        counts = Counter(names[first] for first in set(self.firsts))
        crowds = np.log(np.array([counts[name] for name in names], np.float32))
        return np.asarray(np.maximum(crowds[self.left], crowds[self.right]))

    def _compare_cells(self) -> tuple[list[_Feature], Numbers]:
        """What the other columns say, and each record's year from its name or its first date."""
        features: list[_Feature] = []
        years = np.array([profile.year or np.nan for profile in self.profiles])
        is_dated = False
        for column in self._compared_columns():
            cells = compare_cells(self.rows, column, self.left, self.right)
            features.append((cells.agrees.astype(np.float32), cells.reward))
            features.append((cells.differs.astype(np.float32), -cells.penalty))
            if cells.years is not None and not is_dated:
                years, is_dated = np.where(np.isnan(years), cells.years, years), True
        return features, years

    def _find_pairs(self) -> tuple[Numbers, Numbers]:
        """Set the candidates, and return how alike their names' letters and all their words are."""
        vectors = self._word_vectors()
        left, right = candidate_pairs(vectors, self.sources)
        words = pair_products(vectors, vectors, left, right)
        vectors = tfidf(profile.trigrams() for profile in self.profiles)
        letters = pair_products(vectors, vectors, left, right)
        least = np.where(self.sources[left] != self.sources[right], _LEAST_ACROSS, _LEAST_WITHIN)
        worthy = words + letters > least
        self.left, self.right = left[worthy], right[worthy]
        return letters[worthy], words[worthy]

    def _word_vectors(self) -> Matrix:
        """Each record's terms, wherever they stand, with its name counting most."""
        total = len(self.profiles)
        views = (Profile.name_terms, Profile.short_terms, Profile.long_terms)
        held, terms = presence(view(profile) for view in views for profile in self.profiles)
        parts = [held[at * total : (at + 1) * total] for at in range(len(views))]
        held = parts[0] + parts[1] + parts[2]
        weights = rarity(held)
        self._rarest = float(np.log((total + 20) / 3))
        used = dict.fromkeys(word for p in self.profiles for word in (*p.name, *p.codes))
        self._weights = {word: float(weights[terms[word]]) for word in used}
        # What no other record holds can match nothing, and should not drown out what can.
        weights[np.bincount(held.indices, minlength=len(weights)) == 1] *= 0.4
        del held, terms
        for part, share in zip(parts, _SHARES, strict=True):
            part.data *= weights[part.indices]
            unit_rows(part).data *= share
        return unit_rows(parts[0] + parts[1] + parts[2])

    def _compare_wording(self) -> tuple[Numbers, Matrix, Matrix]:
        """Each pair's Wording, and the words that only its left and only its right name has."""
        side = lru_cache(maxsize=20_000)(lambda index: Side(self.profiles[index]))
        number = {word: index for index, word in enumerate(self._weights)}.__getitem__
        numbers, lacked, starts = array("f"), array("i"), array("i", [0])
        for one, other in zip(self.left.data, self.right.data, strict=True):
            wording, *only = compare_wording(side(one), side(other), self._weights, self._rarest)
            numbers.extend(wording)
            for words in only:
                lacked.extend(map(number, dict.fromkeys(words)))
                starts.append(len(lacked))
        both = sparse.csr_matrix(
            (np.ones(len(lacked), np.float32), np.asarray(lacked), np.asarray(starts)),
            shape=(2 * len(self.left), len(self._weights) + 1),
        )
        return np.asarray(numbers).reshape(-1, len(Wording._fields)), both[::2], both[1::2]

    def _likely_pairs(self, features: list[_Feature]) -> list[tuple[Row, Row]]:
        scores = np.zeros(len(self.left), np.float32)
        for values, weight in features:
            scores += weight * values
        likely = np.flatnonzero(self.across & (scores > 0))
        left, right = self.left[likely], self.right[likely]
        won = Seats(left, right, self.sources).contest(scores[likely]).won
        return [(self.rows[left[at]], self.rows[right[at]]) for at in won]

    def _compared_columns(self) -> list[SharedColumn]:
        """The most widely shared columns, but for those that the name already stands for."""
        step = max(1, len(self.rows) // 1000)
        sample = list(zip(self.rows[::step], self.profiles[::step], strict=True))

        def is_name(column: SharedColumn) -> bool:
            cells = ((row, column.members.get(row.source, ""), profile) for row, profile in sample)
            verdicts = [name in profile.naming for row, name, profile in cells if row.text(name)]
            return sum(verdicts) > 0.9 * len(verdicts)

        shared = sorted(self.columns, key=lambda column: -len(column.members))
        return [column for column in shared if not is_name(column)][:_MOST_COLUMNS]
