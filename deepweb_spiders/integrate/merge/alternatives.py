"""Words that tell the variants of a thing apart, such as black and white, learned from the data."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from deepweb_spiders.integrate.vectors import Matrix, Numbers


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
    keys = swaps.row[known].astype(np.int64) * swaps.shape[0] + swaps.col[known]
    found = np.zeros(len(within), np.float32)
    takes_part = sparse.diags(np.isin(np.arange(swaps.shape[0]), swaps.row[known]).astype(float))
    ones, others = ((lacked @ takes_part).tocsr() for lacked in (lacked_left, lacked_right))
    pairs = np.repeat(np.arange(len(within)), np.diff(ones.indptr))
    spread = others[pairs].tocoo()
    met = ones.indices[spread.row].astype(np.int64) * swaps.shape[0] + spread.col
    found[pairs[spread.row[np.isin(met, keys)]]] = 1
    return found
