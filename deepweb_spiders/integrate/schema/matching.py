"""Which questions of a subject's forms ask the same thing.

Captions and values are the direct evidence. The rest comes from the forms as a whole: synonyms do
not share a form, so two common questions that never meet are likely one, and two that do are not.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from deepweb_spiders.integrate.grouping import agglomerate
from deepweb_spiders.integrate.schema.questions import Question
from deepweb_spiders.integrate.vectors import Numbers, all_cosines, presence, tfidf

_LEAST_SCORE = 0.33
# The weight of each kind of evidence, where equal captions count 1.
_VALUES, _KIND, _PLACE, _AVOIDANCE, _CONTAINED = 0.8, 0.2, 0.2, 0.3, 0.1
_OPEN = ("text", "choice")


def match_questions(questions: Sequence[Question]) -> list[list[Question]]:
    alike: dict[object, list[Question]] = {}
    for index, question in enumerate(questions):
        family = "" if question.kind in _OPEN else question.kind
        key = (frozenset(question.words), family) if question.words else index
        alike.setdefault(key, []).append(question)
    units = list(alike.values())
    if not units:
        return []
    groups = _Groups(units)
    scores = np.stack([groups.scores(index) for index in range(len(units))])
    joined = agglomerate(scores, groups.join, _LEAST_SCORE)
    return [[question for index in group for question in units[index]] for group in joined]


class _Groups:
    def __init__(self, units: list[list[Question]]) -> None:
        self._sizes = np.array([len(unit) for unit in units], float)
        self._words = _caption_likeness([unit[0].words for unit in units])
        self._nearest = self._words.copy()
        values = tfidf(set().union(*(q.values for q in unit)) for unit in units)
        self._values = all_cosines(values)
        self._valued = np.array([sum(bool(q.values) for q in unit) for unit in units], float)
        self._forms = presence([q.source.id for q in unit] for unit in units)[0].toarray()
        kinds = sorted({q.kind for unit in units for q in unit})
        self._kinds = np.array([[sum(q.kind == k for q in unit) for k in kinds] for unit in units])
        self._fits = np.array([[_fit(one, other) for one in kinds] for other in kinds])
        self._places = np.array([sum(q.position for q in unit) for unit in units])

    def join(self, kept: int, joined: int) -> Numbers:
        for matrix, counts in ((self._words, self._sizes), (self._values, self._valued)):
            total = matrix[kept] * counts[kept] + matrix[joined] * counts[joined]
            counts[kept] += counts[joined]
            matrix[kept] = matrix[:, kept] = total / max(counts[kept], 1)
        self._nearest[kept] = self._nearest[:, kept] = self._nearest[[kept, joined]].max(axis=0)
        self._forms[kept] = self._forms[[kept, joined]].max(axis=0)
        self._kinds[kept] += self._kinds[joined]
        self._places[kept] += self._places[joined]
        return self.scores(kept)

    def scores(self, at: int) -> Numbers:
        words = (self._nearest[at] + self._words[at]) / 2
        fit = self._kinds @ self._fits @ self._kinds[at] / self._sizes / self._sizes[at]
        places = self._places / self._sizes
        counts = self._forms.sum(axis=1)
        met = self._forms @ self._forms[at]
        expected = counts * counts[at] / (self._forms.shape[1] - 1)  # meetings, by chance alone
        avoidance = (1 - np.exp(-expected / 2)) * np.maximum(1 - 3 * met / expected, 0)
        return np.asarray(
            words
            + _VALUES * np.sqrt(self._values[at])
            + _KIND * (fit - 1)
            - _PLACE * np.abs(places - places[at])
            + _AVOIDANCE * avoidance * fit
            - met / np.minimum(counts, counts[at])
        )


def _fit(one: str, other: str) -> float:
    if one == other:
        return 1.0
    if "text" in (one, other):
        return 0.9
    return 0.5 if "number" in (one, other) and "choice" not in (one, other) else 0.0


def _caption_likeness(captions: list[tuple[str, ...]]) -> Numbers:
    words = all_cosines(tfidf(captions))
    joined = [f" {''.join(caption)} " for caption in captions]
    letters = all_cosines(
        tfidf([text[at : at + 4] for at in range(len(text) - 3)] for text in joined)
    )
    shared = all_cosines(presence(captions)[0])
    sizes = np.maximum(np.diag(shared), 1)
    is_contained = shared == np.minimum.outer(sizes, sizes)
    return np.asarray(np.maximum(words, letters) + _CONTAINED * is_contained)
