"""PageRank and HITS on a sparse matrix of links, whose rows are the linking pages."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Links: TypeAlias = Any  # scipy ships no types
Scores: TypeAlias = NDArray[np.float64]

DAMPING = 0.85
_TOLERANCE = 1e-10
_MOST_STEPS = 500


def link_matrix(
    pages: int, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike | None = None
) -> Links:
    """Without weights, a link that is given twice counts once."""
    values = np.ones(np.shape(sources)) if weights is None else np.asarray(weights, dtype=float)
    ends = np.asarray(sources, dtype=int), np.asarray(targets, dtype=int)
    links = csr_array((values, ends), shape=(pages, pages))
    if weights is None:
        links.data[:] = 1
    return links


def pagerank(links: Links) -> Scores:
    """Ranks that sum to 1. A page with no links shares its rank among all."""
    pages = links.shape[0]
    leaving = links.sum(axis=1)
    passed_on = np.divide(DAMPING, leaving, out=np.zeros(pages), where=leaving > 0)
    arriving = links.T.tocsr()
    ranks = np.full(pages, 1 / pages)
    for _ in range(_MOST_STEPS):
        previous, ranks = ranks, arriving @ (ranks * passed_on)
        ranks += (1 - ranks.sum()) / pages
        if np.abs(ranks - previous).sum() < _TOLERANCE:
            break
    return ranks


def hits(links: Links) -> tuple[Scores, Scores]:
    """Hub and authority scores, each summing to 1, or all 0 where there is no link."""
    pages = links.shape[0]
    if not links.nnz:
        return np.zeros(pages), np.zeros(pages)
    arriving = links.T.tocsr()
    hubs = np.full(pages, 1 / pages)
    for _ in range(_MOST_STEPS):
        authorities = arriving @ hubs
        previous, hubs = hubs, links @ authorities
        hubs /= hubs.sum()
        if np.abs(hubs - previous).sum() < _TOLERANCE:
            break
    return hubs, authorities / authorities.sum()
