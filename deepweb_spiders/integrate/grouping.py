"""Grouping by repeatedly joining the two likest groups."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from deepweb_spiders.integrate.vectors import Numbers


def agglomerate(
    scores: Numbers, rescore: Callable[[int, int], Numbers], least: float
) -> list[list[int]]:
    """Join groups until no two score `least`. `scores` is used up.

    `rescore(kept, joined)` is told of each join, and returns the new group's row of scores.
    """
    np.fill_diagonal(scores, -np.inf)
    groups = {index: [index] for index in range(len(scores))}
    is_gone = np.zeros(len(scores), bool)
    best = scores.max(axis=1, initial=-np.inf)
    while len(groups) > 1 and best.max() >= least:
        first = int(best.argmax())
        kept, joined = sorted((first, int(scores[first].argmax())))
        was_best = (best >= least) & (best <= scores[[kept, joined]].max(axis=0))
        groups[kept] += groups.pop(joined)
        is_gone[joined] = True
        row = np.where(is_gone, -np.inf, rescore(kept, joined))
        row[kept] = -np.inf
        scores[kept], scores[:, kept] = row, row
        scores[joined], scores[:, joined] = -np.inf, -np.inf
        best = np.maximum(best, scores[kept])
        was_best[[kept, joined]] = True
        best[was_best] = scores[was_best].max(axis=1)
    return sorted(sorted(group) for group in groups.values())


def group_by_likeness(
    likeness: Numbers, least: float, owners: Sequence[Hashable] = ()
) -> list[list[int]]:
    """Group by average likeness. Two things of one owner never share a group."""
    scores = likeness.astype(np.float32)
    if owners:
        numbers = {owner: number for number, owner in enumerate(owners)}
        owned = np.array([numbers[owner] for owner in owners])
        scores[owned[:, None] == owned[None, :]] = -np.inf
    sizes = np.ones(len(scores))

    def average(kept: int, joined: int) -> Numbers:
        total = scores[kept] * sizes[kept] + scores[joined] * sizes[joined]
        sizes[kept] += sizes[joined]
        return np.asarray(total / sizes[kept])

    return agglomerate(scores, average, least)
