"""Find the natural groups among things of known likeness, however many there are."""

from __future__ import annotations

from itertools import product
from typing import TypeAlias

import numpy as np

from deepweb_spiders.integrate.grouping import agglomerate, group_by_likeness
from deepweb_spiders.integrate.vectors import Numbers

Groups: TypeAlias = list[list[int]]

_REACHES = (0.5, 0.8, 1.2)  # a thing's neighbours, as a multiple of the root of the things' number
_RESOLUTIONS = (1.2, 1.6, 2)
_FAINTEST_EDGE = 0.05
_LEAST_PULL = 0.1  # the closeness at which a group can draw a thing away from its own
_USUAL_LIKENESS = 0.3  # assumed inside a group that is too small to show its own
_STRAY = 0.15  # of the closeness that is usual in a group


def communities(likeness: Numbers) -> Groups:
    """Any one search is swayed by its settings, so several vote."""
    random = np.random.default_rng(0)
    settings = list(product(_REACHES, _RESOLUTIONS))
    votes = np.zeros_like(likeness)
    for reach, resolution in settings:
        groups = _modules(_neighbours(likeness, reach), resolution, random)
        members = membership(regrouped(likeness, groups))
        votes += members.T @ members
    return group_by_likeness(votes / len(settings), 0.5)


def membership(groups: Groups) -> Numbers:
    members = np.zeros((len(groups), sum(map(len, groups))), np.float32)
    for at, group in enumerate(groups):
        members[at, group] = 1
    return members


def regrouped(likeness: Numbers, groups: Groups) -> Groups:
    """Move each thing to its closest group, and join groups that are not really apart."""
    for _ in range(2):
        closeness = _closeness(likeness, groups)
        stays = closeness.max(axis=0) < _LEAST_PULL
        groups = _groups(np.where(stays, membership(groups).argmax(axis=0), closeness.argmax(0)))
    return _joined(likeness, groups)


def without_strays(likeness: Numbers, groups: Groups) -> Groups:
    """Leave alone what is much less like its group than the other members are."""
    homes = membership(groups).argmax(axis=0)
    everyone = np.arange(len(homes))
    own = _closeness(likeness, groups)[homes, everyone]
    usual = np.array([np.median(own[group]) for group in groups])
    strays = own < _STRAY * usual[homes]
    return _groups(np.where(strays, len(groups) + everyone, homes))


def _groups(homes: Numbers) -> Groups:
    return [np.flatnonzero(homes == home).tolist() for home in np.unique(homes)]


def _neighbours(likeness: Numbers, reach: float) -> Numbers:
    graph = likeness - np.diag(np.diag(likeness))
    count = min(len(graph), max(2, round(reach * len(graph) ** 0.5)))
    farthest = np.partition(graph, -count, axis=1)[:, -count]
    graph *= graph >= np.maximum(farthest, _FAINTEST_EDGE)[:, None]
    return np.asarray(graph + graph.T)


def _modules(graph: Numbers, resolution: float, random: np.random.Generator) -> Groups:
    """The Louvain method: groups with more edges inside them than chance would put there."""
    degrees = graph.sum(axis=1)
    surplus = graph - resolution * np.outer(degrees, degrees) / max(degrees.sum(), 1e-9)
    groups = [[index] for index in range(len(graph))]
    while True:
        np.fill_diagonal(surplus, 0)
        homes = np.arange(len(groups))
        for index in np.tile(random.permutation(len(groups)), 5):
            gains = np.bincount(homes, surplus[index], len(groups))
            if gains.max() > gains[homes[index]] + 1e-6:
                homes[index] = gains.argmax()
        larger = _groups(homes)
        if len(larger) == len(groups):
            return groups
        groups = [[index for at in parts for index in groups[at]] for parts in larger]
        surplus = membership(larger) @ surplus @ membership(larger).T


def _closeness(likeness: Numbers, groups: Groups) -> Numbers:
    """The cosine of each thing with the centre of each group, not counting itself."""
    members = membership(groups)
    sums, own = members @ likeness, np.diag(likeness)
    squares = (sums * members).sum(axis=1)[:, None] - members * (2 * sums - own)
    others = members.sum(axis=1)[:, None] - members
    # Among many things, a very small group is likelier an accident than a kind.
    trust = others / (others + len(likeness) / 64)
    return np.asarray(trust * (sums - members * own) / np.sqrt(np.maximum(squares, 1e-4)))


def _joined(likeness: Numbers, groups: Groups) -> Groups:
    members = membership(groups)
    sums, sizes = members @ likeness @ members.T, members.sum(axis=1)

    def scores(at: int) -> Numbers:
        """Likeness between two groups, as a share of the likeness inside them."""
        pairs = sizes * (sizes - 1)
        inner = (np.maximum(np.diag(sums) - sizes, 0) + 2 * _USUAL_LIKENESS) / (pairs + 2)
        return np.asarray(sums[at] / sizes / sizes[at] / np.sqrt(inner * inner[at]))

    def join(kept: int, joined: int) -> Numbers:
        sums[kept] += sums[joined]
        sums[:, kept] += sums[:, joined]
        sizes[kept] += sizes[joined]
        return scores(kept)

    larger = agglomerate(np.stack([scores(at) for at in range(len(groups))]), join, 0.5)
    return [[index for at in parts for index in groups[at]] for parts in larger]
