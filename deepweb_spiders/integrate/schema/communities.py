"""Find the natural groups among things of known likeness, however many there are."""

from __future__ import annotations

from itertools import product
from typing import TypeAlias

import numpy as np

from deepweb_spiders.integrate.grouping import agglomerate, group_by_likeness
from deepweb_spiders.integrate.vectors import Numbers

Groups: TypeAlias = list[list[int]]
P = dict(
    ks=(0.5, 0.8, 1.2),
    res=(1.2, 1.6, 2),
    agree=0.5,
    join=0.5,
    damp=2,
    stay=0.1,
    lead=0.01,
    edge=0.05,
    inn=0.3,
    idf=0.8,
    val=1.5,
    lone=0.4,
    kind=0.4,
    phrase=0.5,
    conc=1,
    rounds=2,
    lp=0,
)


def communities(likeness: Numbers) -> Groups:
    """Any one search is swayed by its settings, so several vote."""
    random = np.random.default_rng(0)
    settings = list(product(P["ks"], P["res"]))
    votes = np.zeros_like(likeness)
    for reach, resolution in settings:
        groups = _modules(_neighbours(likeness, reach), resolution, random)
        members = membership(regrouped(likeness, groups))
        votes += members.T @ members
    return group_by_likeness(votes / len(settings), P["agree"])


def membership(groups: Groups) -> Numbers:
    members = np.zeros((len(groups), sum(map(len, groups))), np.float32)
    for at, group in enumerate(groups):
        members[at, group] = 1
    return members


def regrouped(likeness: Numbers, groups: Groups) -> Groups:
    """Move each thing to its closest group, and join groups that are not really apart."""
    for _ in range(2):
        closeness = _closeness(likeness, groups)
        stays = closeness.max(axis=0) < P["stay"]
        groups = _groups(np.where(stays, membership(groups).argmax(axis=0), closeness.argmax(0)))
    return _joined(likeness, groups)


def without_strays(likeness: Numbers, groups: Groups) -> Groups:
    """Leave alone what is as close to another group as to its own."""
    if len(groups) < 2:
        return groups
    homes = membership(groups).argmax(axis=0)
    closeness, everyone = _closeness(likeness, groups), np.arange(len(homes))
    own = closeness[homes, everyone].copy()
    closeness[homes, everyone] = 0
    strays = own - closeness.max(axis=0) < P["lead"]
    return _groups(np.where(strays, len(groups) + everyone, homes))


def _groups(homes: Numbers) -> Groups:
    return [np.flatnonzero(homes == home).tolist() for home in np.unique(homes)]


def _neighbours(likeness: Numbers, reach: float) -> Numbers:
    graph = likeness - np.diag(np.diag(likeness))
    count = min(len(graph), max(2, round(reach * len(graph) ** 0.5)))
    farthest = np.partition(graph, -count, axis=1)[:, -count]
    graph *= graph >= np.maximum(farthest, P["edge"])[:, None]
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
    trust = others / (others + P["damp"] * len(likeness) / 128)
    return np.asarray(trust * (sums - members * own) / np.sqrt(np.maximum(squares, 1e-4)))


def _joined(likeness: Numbers, groups: Groups) -> Groups:
    members = membership(groups)
    sums, sizes = members @ likeness @ members.T, members.sum(axis=1)

    def scores(at: int) -> Numbers:
        """Likeness between two groups, as a share of the likeness inside them."""
        inner = (np.maximum(np.diag(sums) - sizes, 0) + 2 * P["inn"]) / (sizes * (sizes - 1) + 2)
        return np.asarray(sums[at] / sizes / sizes[at] / np.sqrt(inner * inner[at]))

    def join(kept: int, joined: int) -> Numbers:
        sums[kept] += sums[joined]
        sums[:, kept] += sums[:, joined]
        sizes[kept] += sizes[joined]
        return scores(kept)

    larger = agglomerate(np.stack([scores(at) for at in range(len(groups))]), join, P["join"])
    return [[index for at in parts for index in groups[at]] for parts in larger]
