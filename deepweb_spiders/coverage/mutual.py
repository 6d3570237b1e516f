"""The unsighted missing pages of a web whose links are returned.

There a fetched page shows how many links lead to it, so its chance of being sighted is known.
"""

from __future__ import annotations

import numpy as np

from deepweb_spiders.coverage.draws import DrawnLinks
from deepweb_spiders.coverage.unseen import DRAWS, Floats, Flows, Unseen

_RETURNED = 0.9
_LEAST_DRAWN = 15
_ROUNDS = 12
_CLUSTERING_ERROR = 0.15  # missing pages are drawn beside each other, not independently


def is_mutual(links: DrawnLinks) -> bool:
    drawn = min(len(links.held.returned), len(links.missing.returned))
    return links.returned_share >= _RETURNED and drawn >= _LEAST_DRAWN


def unseen_by_degree(
    held: Floats, missing: Floats, links: DrawnLinks, flows: Flows, rng: np.random.Generator
) -> Unseen:
    """`held[k]` and `missing[k]` count the pages sighted k times."""
    is_linked = links.held.returned > 0
    linked_pages = held.sum() * (is_linked.sum() + 1) / (len(is_linked) + 1)
    held_degrees = np.maximum(links.held.returned[is_linked], 1)
    missing_degrees = np.maximum(links.missing.returned, 1)
    held_sighted, missing_sighted = held[1:].sum() + 0.5, missing.sum() + 0.5
    weights = links.missing_weights(min(len(is_linked) / held.sum(), 1))

    # The held pages, whose number is known, show what share of the links was read.
    rate = flows[0].rate(missing_sighted)[0]
    for _ in range(_ROUNDS):
        of_held = _sighted(held_degrees, rate)
        rate = min(rate * held_sighted / linked_pages / of_held.mean(), 0.98)
    pages = missing_sighted
    for _ in range(_ROUNDS):
        ratio = flows[1].rate(pages)[0] / flows[0].rate(pages)[0]
        of_missing = _sighted(missing_degrees, min(rate * ratio, 0.98))
        chance = float(weights @ of_missing)
        pages = missing_sighted / chance

    variance = (
        of_held.var() / len(of_held) / of_held.mean() ** 2
        + weights**2 @ (of_missing / chance - 1) ** 2
        + (1 - of_held.mean()) / held_sighted
        + (1 - chance) / missing_sighted
        + (1 - chance) * _CLUSTERING_ERROR**2
    )
    draws = pages * np.exp(rng.normal(0, np.sqrt(variance), DRAWS))
    linked = max(0, linked_pages - held[1:].sum()) / max(held[0], 1e-9)
    return Unseen(np.full(DRAWS, linked), np.maximum(draws - missing_sighted, 0))


def _sighted(degrees: Floats, rate: float) -> Floats:
    return np.asarray(1 - (1 - rate) ** degrees)
