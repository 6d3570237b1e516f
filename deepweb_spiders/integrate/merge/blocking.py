"""The few pairs of records that are worth comparing."""

from __future__ import annotations

import numpy as np

from deepweb_spiders.integrate.vectors import Matrix, Numbers

_WORK = 100_000_000  # products for the whole search, shared out among the records
_LEAST_WORK_EACH = 500
_WORK_AT_ONCE = 4_000_000
_WITHIN_SOURCE = 2
# A candidate this much weaker than a record's best is neither a match nor a rival.
_FAINT = 0.1


def candidate_pairs(vectors: Matrix, sources: Numbers) -> tuple[Numbers, Numbers]:
    """Each record's nearest ones, by its rarest terms. In a pair the lower index comes first."""
    total = vectors.shape[0]
    across = min(6 + 2 * int(sources.max()), 16)
    work_each = max(_LEAST_WORK_EACH, _WORK // total)
    queries, index = _rarest_terms(vectors, work_each), vectors.T.tocsr()
    step = max(1, _WORK_AT_ONCE // min(work_each, total))
    keys = [np.zeros(0, np.int64)]
    for start in range(0, total, step):
        scores = queries[start : start + step] @ index
        found = []
        for offset, (begin, end) in enumerate(zip(scores.indptr, scores.indptr[1:], strict=False)):
            others, likeness = scores.indices[begin:end], scores.data[begin:end]
            own = sources[others] == sources[start + offset]
            outside = _best(others[~own], likeness[~own], across)
            found.append(np.append(outside, _best(others[own], likeness[own], _WITHIN_SOURCE + 1)))
        ones = np.repeat(np.arange(start, start + len(found)), [len(each) for each in found])
        others = np.concatenate(found).astype(np.int64)
        pairs = np.minimum(ones, others) * total + np.maximum(ones, others)
        keys.append(pairs[ones != others])
    left, right = np.divmod(np.unique(np.concatenate(keys)), total)
    return left.astype(np.int32), right.astype(np.int32)


def _best(others: Numbers, likeness: Numbers, most: int) -> Numbers:
    if len(others) > most:
        top = likeness.argpartition(-most)[-most:]
        others, likeness = others[top], likeness[top]
    return others[likeness >= _FAINT * likeness.max()] if len(others) > 3 else others


def _rarest_terms(vectors: Matrix, work_each: int) -> Matrix:
    """The vectors with each row cut to the rarest shared terms that its share of work pays for."""
    held = np.bincount(vectors.indices, minlength=vectors.shape[1]).astype(np.int32)
    kept = vectors.copy()
    for start in range(0, vectors.shape[0], 10_000):
        starts = vectors.indptr[start : start + 10_001]
        costs = held[vectors.indices[starts[0] : starts[-1]]].astype(np.int64)
        lengths = np.diff(starts)
        order = np.argsort(np.repeat(np.arange(len(lengths)) << 32, lengths) + costs, kind="stable")
        spent = np.concatenate([[0], np.cumsum(costs[order])])
        within_row = spent[1:] - np.repeat(spent[starts[:-1] - starts[0]], lengths)
        kept.data[starts[0] + order[within_row > work_each]] = 0
    kept.eliminate_zeros()
    return kept
