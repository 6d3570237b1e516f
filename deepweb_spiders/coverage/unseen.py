"""How many missing pages no sampled link led to.

A page with d links to it is sighted Binomial(d, rate) times when that share of the web is read.
The chance that the crawl holds a page also depends on d, which is why a plain sample flatters it.
The crawl's own list shows how many of its pages went unsighted. So we fit the spread of d, and the
chance of being held at each d, to the sightings of held and of missing pages, and read off the
missing pages with none. Several accounts of the crawl are fitted and weighed by their evidence.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import binom

Floats: TypeAlias = NDArray[np.float64]

MOST_SIGHTINGS = 8  # pages sighted more often say nothing about the unsighted
DRAWS = 2000
_STEPS = 40
_TIMES = np.arange(MOST_SIGHTINGS + 1)[:, None]
_HIGHEST_RATE = 0.98


class Flow(NamedTuple):
    """The links that lead to one kind of page, the held or the missing."""

    read: float
    from_held: float  # from all held pages together
    from_each_missing: float

    def rate(self, missing_pages: float) -> tuple[float, float]:
        """The share of them that was read, and the slope of its log in log(missing pages)."""
        from_missing = self.from_each_missing * missing_pages
        links = self.from_held + from_missing
        if self.read >= _HIGHEST_RATE * links:
            return _HIGHEST_RATE, 0
        return self.read / links, -from_missing / links


Flows: TypeAlias = tuple[Flow, Flow]


class _Account(NamedTuple):
    """A belief about cloglog(chance of being held) as a curve over log d."""

    weight: float
    slope: float
    slope_spread: float
    wobble: float


_ACCOUNTS = (
    _Account(0.3, 0.0, 0.02, 0.02),  # links had no say
    _Account(0.3, 1.0, 0.25, 0.15),  # each link gave the crawl one more chance
    _Account(0.2, 0.5, 0.7, 0.4),  # anything in between
    _Account(0.2, 3.0, 1.2, 0.3),  # the best linked pages came first
)
_UNLINKED_BELIEF = 0.1  # that the crawl holds many pages which no link leads to


class Unseen(NamedTuple):
    """Draws from the posterior."""

    held: Floats  # the share of the unsighted held pages that some link leads to
    missing: Floats


def unseen_pages(held: Floats, missing: Floats, flows: Flows, rng: np.random.Generator) -> Unseen:
    """`held[k]` and `missing[k]` count the pages sighted k times; `missing[0]` is not used."""
    fits = [
        (belief * account.weight, _Model(held, missing, flows, account, has_unlinked))
        for account in _ACCOUNTS
        for has_unlinked, belief in ((False, 1 - _UNLINKED_BELIEF), (True, _UNLINKED_BELIEF))
    ]
    evidence = np.array([np.log(belief) + model.fit() for belief, model in fits])
    weights = np.exp(evidence - evidence.max())
    counts = rng.multinomial(DRAWS, weights / weights.sum())
    draws = [model.draw(count, rng) for count, (_, model) in zip(counts, fits, strict=True)]
    return Unseen(*(np.concatenate(part) for part in zip(*draws, strict=True)))


class _Model:
    """Poisson counts under Gaussian priors, fitted by Fisher scoring, with Laplace's posterior.

    The parameters are log(pages) and cloglog(chance held) at each of a ladder of in-degrees, then
    log(unlinked held pages). They are `mean + root @ z`, where z is standard normal a priori.
    """

    def __init__(
        self, held: Floats, missing: Floats, flows: Flows, account: _Account, has_unlinked: bool
    ) -> None:
        self.counts = np.concatenate([held, missing[1:]])
        self.flows = flows
        guess = missing[1:].sum() * (held.sum() + 1) / (held[1:].sum() + 1)
        top = 3 * MOST_SIGHTINGS / min(flow.rate(guess)[0] for flow in flows)
        degrees = np.unique(np.round(np.geomspace(1, top, 2 + int(3 * np.log(top)))))
        self.ways, self.unread = binom(degrees, _TIMES), np.maximum(degrees - _TIMES, 0)
        self.size = size = len(degrees)
        x = np.log(degrees)
        pages = self.counts.sum() + 1
        share = (held[1:].sum() + 0.5) / (held[1:].sum() + missing[1:].sum() + 1)
        level = np.log(-np.log1p(-share))
        centred = x - np.log(4)
        # A priori, most pages have somewhat fewer links to them than a page has links.
        links_each = sum(flow.from_held for flow in flows) / (held.sum() + 1)
        from_typical = x - np.log(max(1, 0.7 * links_each))
        shape = np.minimum(1.6 * from_typical, -1.8 * from_typical)
        self.mean = np.concatenate(
            [
                np.log(pages * np.gradient(degrees) / degrees) + shape,
                level + account.slope * centred,
                [np.log(held[0] + 1) - (1 if has_unlinked else 30)],
            ]
        )
        wobble = np.exp(-0.5 * (x[:, None] - x) ** 2)
        line = np.outer(centred, centred)
        covariance = np.zeros((2 * size + 1, 2 * size + 1))
        covariance[:size, :size] = 9 + 0.5 * line + 1.5 * wobble + 0.15 * np.eye(size)
        covariance[size:-1, size:-1] = (
            (2 + account.slope) ** 2 + account.slope_spread**2 * line + account.wobble**2 * wobble
        )
        covariance[-1, -1] = 1
        self.root = np.linalg.cholesky(covariance + 1e-8 * np.eye(2 * size + 1))
        self.z = np.zeros(2 * size + 1)

    def fit(self) -> float:
        """Move to the posterior's peak, and return the log evidence."""
        score = self._log_posterior(self.z)
        for _ in range(_STEPS):
            expected, slopes = self._expected(self.z)
            curvature = self._curvature(expected[:-1], slopes[:-1])
            gradient = slopes[:-1].T @ (self.counts / expected[:-1] - 1) - self.z
            step = np.linalg.solve(curvature, gradient)
            if step @ gradient < 1e-3:
                break
            step /= max(1, np.abs(self.root @ step).max() / 2)
            while (better := self._log_posterior(self.z + step)) < score and step @ step > 1e-10:
                step /= 2
            self.z, score = self.z + step, better
        return float(score - 0.5 * np.linalg.slogdet(curvature)[1])

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        expected, slopes = self._expected(self.z)
        gradient = slopes[-1] / expected[-1]
        variance = gradient @ np.linalg.solve(self._curvature(expected[:-1], slopes[:-1]), gradient)
        missing = expected[-1] * np.exp(rng.normal(0, min(np.sqrt(variance), 2), count))
        unlinked = np.exp(self.mean[-1] + self.root[-1] @ self.z)
        linked = np.full(count, max(0, 1 - unlinked / expected[0]))
        return linked, rng.poisson(np.minimum(missing, 1e15)).astype(float)

    def _curvature(self, expected: Floats, slopes: Floats) -> Floats:
        return (slopes.T / expected) @ slopes + np.eye(len(self.z))

    def _log_posterior(self, z: Floats) -> float:
        expected = self._expected(z)[0][:-1]
        return float(self.counts @ np.log(expected) - expected.sum() - z @ z / 2)

    def _expected(self, z: Floats) -> tuple[Floats, Floats]:
        """The expected counts, with the unsighted missing pages last, and their slopes in z."""
        values, size = self.mean + self.root @ z, self.size
        pages, unlinked = np.exp(values[:size]), np.exp(values[-1])
        chances = np.exp(np.minimum(values[size:-1], 5))
        held, missing = pages * -np.expm1(-chances), pages * np.exp(-chances)
        all_missing = missing.sum() + 1e-9
        growth = np.concatenate([missing, -missing * chances, [0]]) / all_missing
        blocks = []
        for own, sign, flow in zip((held, missing), (1, -1), self.flows, strict=True):
            rate, elasticity = flow.rate(all_missing)
            sighted = self.ways * rate**_TIMES * (1 - rate) ** self.unread
            counts = sighted * own
            slopes = np.hstack([counts, sign * sighted * (missing * chances), 0 * _TIMES])
            by_rate = (counts * (_TIMES - self.unread * rate / (1 - rate))).sum(axis=1)
            blocks.append((counts.sum(axis=1), slopes + np.outer(by_rate * elasticity, growth)))
        expected, slopes = (
            np.concatenate([of_held, of_missing[1:], of_missing[:1]])
            for of_held, of_missing in zip(*blocks, strict=True)
        )
        expected[0] += unlinked
        slopes[0, -1] = unlinked
        # A few pages break any rule, so no count is ever taken as impossible.
        return expected + 0.02, slopes @ self.root
