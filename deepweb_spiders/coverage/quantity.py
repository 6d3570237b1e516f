"""The default estimate: the share of all live pages that is held, well linked or not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from deepweb_spiders.coverage.draws import DrawnLinks, Draws
from deepweb_spiders.coverage.mutual import is_mutual, unseen_by_degree
from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.shares import Share
from deepweb_spiders.coverage.unseen import DRAWS, MOST_SIGHTINGS, Floats, Flow, unseen_pages

# Real links are not independent, as the model takes them to be. On the scale of log odds.
_MODEL_ERROR = 0.08


class Quantity(NamedTuple):
    share: Share
    pages: float  # in the whole web
    missing_addresses: float
    is_exact: bool


def live_share(web: SampledWeb, drawn: Sequence[str]) -> tuple[int, int]:
    """How many of these addresses were pages of their own, and how many were not."""
    # An old address in the crawl's list stands for the page that it redirects to.
    live = sum(
        key in web.live or ((key in web.moved and key in web.holdings.pages)
        and web.moved[key] not in web.holdings)
        for key in drawn
    )  # fmt: skip
    return live, sum(map(web.is_tried, drawn)) - live


def estimate_quantity(web: SampledWeb, draws: Draws, held_pages: Sequence[str]) -> Quantity:
    linked = web.linked()
    held_linked = sum(map(web.is_held, linked))
    if all(key in web.live for key in linked):
        exact = held_linked / len(linked)
        missing_linked = len(linked) - held_linked
        return Quantity(Share(exact, exact, exact), len(linked), missing_linked, True)

    rng = np.random.default_rng(0)
    links = DrawnLinks(web, draws)
    times = links.times
    held_live = _live_draws(web, draws.held, rng)
    missing_live = _live_draws(web, draws.missing, rng)
    # Broken links are mostly rare ones, so pages that are sighted again have a rate of their own.
    rare = [key for key in draws.missing if len(draws.introducers.get(key, ())) <= 1]
    common = [key for key in draws.missing if len(draws.introducers.get(key, ())) > 1]
    rare_live = _live_draws(web, rare, rng)
    pooled = float(missing_live.mean())
    alive, gone = live_share(web, common)
    common_live = (alive + 10 * pooled) / (alive + gone + 10)

    held_rate = float(held_live.mean())
    held = _tally(web, {k: n for k, n in times.items() if web.is_held(k)}, held_rate, held_rate)
    missed = {key: count for key, count in times.items() if not web.is_held(key)}
    missing = _tally(web, missed, float(rare_live.mean()), common_live)
    held[0] = max(0, len(held_pages) * held_rate - held.sum())

    flows = links.flows(len(held_pages) * held_rate)
    rate = flows[1].rate(len(linked))[0]
    if is_mutual(links):
        unseen = unseen_by_degree(held, missing, links, flows, rng)
    else:
        unseen = unseen_pages(held[:-1], missing[:-1], flows, rng)

    known_missing = (len(linked) - held_linked) * pooled
    all_missing = np.maximum(missing.sum() + unseen.missing, known_missing) * missing_live / pooled
    all_missing *= np.exp(rng.normal(0, _MODEL_ERROR * np.sqrt(1 - rate), DRAWS))
    all_held = (held[1:].sum() + held[0] * unseen.held) * held_live / held_rate
    low, middle, high = np.quantile(all_held / (all_held + all_missing + 1e-9), [0.025, 0.5, 0.975])
    deeper = all_missing * _depth_doubt(flows[1], len(held_pages)) ** (1 - rate)
    low = min(low, np.quantile(all_held / (all_held + deeper + 1e-9), 0.025))
    return Quantity(
        Share(middle, low, high),
        float(np.median(all_held + all_missing)),
        float(np.median(all_missing)) / pooled,
        False,
    )


def _depth_doubt(to_missing: Flow, held_pages: int) -> float:
    """How many times more pages may be missing than the sample suggests.

    Where missing pages lead to each other far more than held ones lead to them, they lie in
    chains, and the sample may not have reached the ends.
    """
    return max(1, to_missing.from_each_missing * held_pages / (2 * to_missing.from_held + 1))


def _live_draws(web: SampledWeb, drawn: Sequence[str], rng: np.random.Generator) -> Floats:
    live, dead = live_share(web, drawn)
    return rng.beta(live + 1, dead + 0.1, DRAWS)


def _tally(web: SampledWeb, times: Mapping[str, int], rare: float, common: float) -> Floats:
    """Live pages by their number of sightings. One that was not fetched counts by its chance."""
    counts = np.zeros(MOST_SIGHTINGS + 2)
    for key, count in times.items():
        chance = 1 if key in web.live else rare if count == 1 else common
        counts[min(count, MOST_SIGHTINGS + 1)] += chance
    return counts
