"""Group sources by subject, from their forms, their pages and the records that they returned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse

from deepweb_spiders.integrate.columns import spread
from deepweb_spiders.integrate.schema.communities import (
    Groups,
    communities,
    membership,
    regrouped,
    without_strays,
)
from deepweb_spiders.integrate.schema.model import Source
from deepweb_spiders.integrate.schema.questions import questions_of, telling_words
from deepweb_spiders.integrate.vectors import Matrix, all_cosines, presence, rarity, unit_rows

_COMMONEST_WORDS = 300
_UNSHARED = 0.4  # the weight of a term that only one source has
_PAGE_SHARE, _RECORDS_SHARE = 0.5, 1.5  # where the form's is 1


def group_sources(sources: Sequence[Source]) -> list[list[Source]]:
    if len(sources) < 2:
        return [list(sources)] if sources else []
    views = ((_form_terms, 1), (_page_terms, _PAGE_SHARE), (_record_terms, _RECORDS_SHARE))
    parts = [share * _vectors(list(map(view, sources))) for view, share in views]
    vectors = unit_rows(sparse.hstack(parts).tocsr())
    groups = communities(all_cosines(vectors))
    for _ in range(2):
        likeness = all_cosines(_sharpened(vectors, groups))
        groups = regrouped(likeness, groups)
    groups = without_strays(likeness, groups)
    groups.sort(key=lambda group: (-len(group), min(group)))
    return [[sources[index] for index in sorted(group)] for group in groups]


def _form_terms(source: Source) -> Mapping[str, float]:
    terms: dict[str, float] = {}
    for question in questions_of(source):
        values = [value for value in question.values if not value.isdigit()]
        for value in values:
            terms[value] = max(terms.get(value, 0), min(0.6, 1.5 / len(values) ** 0.5))
        terms[" ".join(question.words)] = 0.5
        if question.kind not in ("text", "choice"):
            terms[f"<{question.kind}>"] = 0.4
        terms.update(dict.fromkeys(question.words, 1.0))
    terms.pop("", None)
    return terms


def _page_terms(source: Source) -> Mapping[str, float]:
    return _commonest(telling_words(source.text))


def _record_terms(source: Source) -> Mapping[str, float]:
    cells = (row.text(column)[:300] for row in spread(source.rows) for column in row.fields)
    return _commonest(word for cell in cells for word in telling_words(cell))


def _commonest(words: Iterable[str]) -> Mapping[str, float]:
    counts = Counter(word for word in words if not word.isdigit())
    return {word: count**0.5 for word, count in counts.most_common(_COMMONEST_WORDS)}


def _vectors(bags: Sequence[Mapping[str, float]]) -> Matrix:
    vectors, columns = presence(bags)
    terms = list(columns)
    rows = np.repeat(np.arange(len(bags)), np.diff(vectors.indptr)).tolist()
    vectors.data[:] = [
        bags[row][str(terms[at])] for row, at in zip(rows, vectors.indices, strict=True)
    ]
    is_shared = np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1
    vectors.data *= (rarity(vectors) ** 0.8 * np.where(is_shared, 1, _UNSHARED))[vectors.indices]
    return unit_rows(vectors)


def _sharpened(vectors: Matrix, groups: Groups) -> Matrix:
    """The vectors with less weight on terms that many groups use alike, such as "keywords"."""
    members = membership(groups)
    use = sparse.csr_matrix(members / (members.sum(axis=1)[:, None] + 3)) @ vectors.sign()
    totals = np.maximum(np.asarray(use.sum(axis=0)).ravel(), 1e-9)
    sharpened = vectors.copy()
    sharpened.data *= (use.max(axis=0).toarray().ravel() / totals)[vectors.indices]
    return unit_rows(sharpened)
