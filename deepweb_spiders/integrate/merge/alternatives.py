"""Words that tell the variants of a thing apart, such as black and white, learned from the data."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from deepweb_spiders.integrate.vectors import Matrix, Numbers

_PAIRS_AT_ONCE = 20_000


def differ_by_alternatives(lacked_left: Matrix, lacked_right: Matrix, within: Numbers) -> Numbers:
    """For each pair, whether its names swap words that near neighbours in one source swap."""
    counts = [np.diff(lacked.indptr) for lacked in (lacked_left, lacked_right)]
    close = np.flatnonzero(within & (counts[0] <= 4) & (counts[1] <= 4))
    shares = 1 / np.sqrt(np.maximum(counts[0][close] * counts[1][close], 1))
    swaps = lacked_left[close].T @ sparse.diags(shares) @ lacked_right[close]
    swaps = (swaps + swaps.T).tocoo()
    # Common words meet by chance; alternatives meet more often than their numbers explain.
    totals = np.asarray(swaps.sum(axis=1)).ravel()
    expected = totals[swaps.row] * totals[swaps.col] / max(totals.sum(), 1)
    known = (swaps.data > 1.2) & (swaps.data > 2 * expected)
    alternatives = sparse.csr_matrix(
        (np.ones(known.sum(), np.float32), (swaps.row[known], swaps.col[known])), swaps.shape
    )
    found = np.zeros(len(within), np.float32)
    for start in range(0, len(within), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        met = (lacked_left[part] @ alternatives).multiply(lacked_right[part])
        found[part] = met.getnnz(axis=1) > 0
    return found
