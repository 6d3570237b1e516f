"""Under a cap, with NOT: terms whose records outside all exhausted terms just fit in one list."""

from __future__ import annotations

from collections import deque
from math import sqrt

from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.vocabulary import Vocabulary

_MOST_TERMS, _ONE_TERM = 6, 0.4  # several terms even out the errors in their shares
_LAST_SHARE = 2  # once so many common words fit, little is left
_PAST_THE_CAP = 1.4  # the guess at an overflow that has no total


class Fitter:
    def __init__(self) -> None:
        self._density = 0.0  # the hits outside the exhausted terms, for a term of every record
        self._too_wide: deque[str] = deque(maxlen=3 * _MOST_TERMS)

    def terms(
        self, vocabulary: Vocabulary, hits: float, size: float, may_unite: bool
    ) -> tuple[list[str], float]:
        """Terms that should have about this many hits, and the sum of their shares."""
        self._density = self._density or size
        room = wanted = hits / self._density
        terms: list[str] = []
        if wanted > (_LAST_SHARE if may_unite else 1):
            return terms, 0
        for _ in range(_MOST_TERMS if may_unite else 1):
            most = min(room, wanted * _ONE_TERM) if may_unite else room
            found = (t for t in vocabulary.commonest(most) if t not in (*terms, *self._too_wide))
            if room < wanted / 8 or not (term := next(found, "")):
                break
            terms.append(term)
            room -= vocabulary.share(term)
        return terms, wanted - room

    def note(self, terms: list[str], share: float, result: Result, whole: bool) -> None:
        """Steer by the hits that a share has lately stood for."""
        seen = max(result.hits, result.total or 0) / share
        if whole:
            self._density = sqrt(max(seen, self._density / 3) * self._density)
        else:
            self._density = max(seen * (1 if result.total else _PAST_THE_CAP), self._density * 1.1)
            self._too_wide.extend(terms)
