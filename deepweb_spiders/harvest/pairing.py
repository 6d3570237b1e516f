"""Pairs of common terms, for records under a cap that have no rare word which is known."""

from __future__ import annotations

from itertools import combinations

from deepweb_spiders.harvest.vocabulary import Vocabulary

_MOST_TERMS = 60


class Pairs:
    def __init__(self) -> None:
        self._tried: set[tuple[str, ...]] = set()
        self._waiting: list[tuple[float, tuple[str, ...]]] = []
        self._ranked_at = 0

    def best(self, vocabulary: Vocabulary, most: float) -> tuple[float, list[str]]:
        """The untried pair that the largest share of records should hold, up to `most`."""
        if vocabulary.records > 1.1 * self._ranked_at:
            self._ranked_at = vocabulary.records
            terms = vocabulary.unexhausted(_MOST_TERMS)
            shares = {term: vocabulary.share(term) for term in terms}
            # A term that nearly every record holds would narrow nothing.
            pairs = combinations(sorted(t for t in terms if most < shares[t] < 0.5), 2)
            self._waiting = sorted(
                (shares[a] * shares[b], (a, b)) for a, b in pairs if a not in b and b not in a
            )
        while self._waiting and (
            self._waiting[-1][0] > most or self._waiting[-1][1] in self._tried
        ):
            self._waiting.pop()
        share, pair = self._waiting[-1] if self._waiting else (0.0, ())
        return share, list(pair)

    def note(self, pair: list[str]) -> None:
        self._tried.add(tuple(pair))
