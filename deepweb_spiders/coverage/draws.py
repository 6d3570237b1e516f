"""Pages drawn at random, and what their links say about the links of the whole web."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expi

from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.unseen import MOST_SIGHTINGS, Floats, Flow, Flows

_ROUNDS = 50


@dataclass
class Draws:
    """Pages picked at random, from the crawl's list and from the missing pages sighted so far."""

    held: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # Missing page -> the drawn pages that had led to it. Its links back to them are no accident.
    introducers: dict[str, list[str]] = field(default_factory=dict)


def sightings(web: SampledWeb, draws: Draws) -> dict[str, list[str]]:
    """For each page, the drawn pages that link to it."""
    sources: dict[str, list[str]] = {}
    read = {web.landing(key): key for key in draws.held + draws.missing}
    for source, drawn in read.items():
        back = draws.introducers.get(drawn, ())
        for target in web.links(source):
            if target not in back:
                sources.setdefault(target, []).append(source)
    return sources


class Counts(NamedTuple):
    """For each live drawn page of one kind, its links. Those to much-sighted pages are apart."""

    to_held: Floats
    to_missing: Floats
    returned: Floats  # of all its links, how many are expected to have a link back


class DrawnLinks:
    def __init__(self, web: SampledWeb, draws: Draws) -> None:
        self._web = web
        self.times = {key: len(sources) for key, sources in sightings(web, draws).items()}
        held, missing = (
            [key for key in map(web.landing, drawn) if key in web.live]
            for drawn in (draws.held, draws.missing)
        )
        self._links = {key: web.links(key) for key in web.live}
        # A menu's links are seldom returned even where all others are.
        self.returned_share, self._returned_by_hubs = (
            self._returned(held + missing, by_hubs) for by_hubs in (False, True)
        )
        self.held, self.missing = self._counts(held), self._counts(missing)
        self._exposure = self._exposure_by_neighbours(missing, draws)

    def flows(self, held_pages: float) -> Flows:
        read = [0.5, 0.5]
        for key, count in self.times.items():
            if count <= MOST_SIGHTINGS:
                read[not self._web.is_held(key)] += count
        drawn = max(len(self.held.returned), 1)
        weights = self.missing_weights(drawn / max(held_pages, drawn))
        to_held, to_missing = (
            Flow(
                read[kind],
                held_pages * (self.held[kind].sum() + 0.5) / drawn,
                float(weights @ self.missing[kind]),
            )
            for kind in (0, 1)
        )
        return to_held, to_missing

    def missing_weights(self, rate: float) -> Floats:
        """A missing page is drawn the sooner, the more links lead to it, so it must count less.

        As far as links are returned, its own links show how many those are.
        """
        to_held, to_missing, returned = self.missing
        if not len(returned):
            return returned
        others = (1 - self.returned_share) * np.median(to_held + to_missing) / 2
        # On average half the sample had been read, and a page sighted k times had odds of 1/k.
        expected = np.minimum(
            np.maximum(returned * self._exposure + others, 0.5) * rate / 2, MOST_SIGHTINGS
        )
        weights = np.exp(expected) / (expi(expected) - np.euler_gamma - np.log(expected))
        return np.asarray(weights / weights.sum())

    def _exposure_by_neighbours(self, missing: Sequence[str], draws: Draws) -> Floats:
        """The links of missing and of held pages are read at unlike rates, so a page's chance
        also depends on which kind its neighbours are. Those that led to it show the odds.
        """
        led = np.zeros((len(missing), 2))
        for row, key in zip(led, missing, strict=True):
            for source in draws.introducers.get(key, ()):
                if source in self._links[key] and not self._is_hub(source):
                    row[0 if self._web.is_held(source) else 1] += 1
        to_held, to_missing = self.missing.to_held + 0.01, self.missing.to_missing + 0.01
        odds = 1.0
        for _ in range(_ROUNDS):
            by_missing = led.sum(axis=1) @ (odds * to_missing / (to_held + odds * to_missing))
            # The added counts hold the odds near 1 where there is little to go by.
            odds *= (led[:, 1].sum() + 2) / (by_missing + 4 * odds / (1 + odds))
        return (to_held + odds * to_missing) / (to_held + to_missing) / max(odds, 1)

    def _is_hub(self, key: str) -> bool:
        return self.times.get(key, 0) > MOST_SIGHTINGS

    def _returned(self, sources: Sequence[str], by_hubs: bool) -> float:
        answers = [
            source in self._links[target]
            for source in sources
            for target in self._links[source]
            if target in self._links and self._is_hub(target) == by_hubs
        ]
        return sum(answers) / (len(answers) + 1)

    def _counts(self, sources: Sequence[str]) -> Counts:
        rows = np.zeros((len(sources), 3))
        for row, source in zip(rows, sources, strict=True):
            for target in self._links[source]:
                is_hub = self._is_hub(target)
                if not is_hub:
                    row[0 if self._web.is_held(target) else 1] += 1
                if target in self._links:
                    row[2] += source in self._links[target]
                else:
                    row[2] += self._returned_by_hubs if is_hub else self.returned_share
        return Counts(*rows.T)
