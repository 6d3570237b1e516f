"""The share of the important pages that is held."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from deepweb_spiders.coverage.graph import by_hits, neighbourhood, topic_roots
from deepweb_spiders.coverage.quantity import Quantity, live_share
from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.shares import Count, mean_share

PAGERANK_TOP, HITS_TOP = 0.05, 0.15
THRESHOLDS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1.0)

# A sample sights most of a web's best pages, so they are far more than their share of the sample.
# Its top is cut as a share of the web, but of no more than this many times the pages sighted.
_MOST_REACH = 2.0
_DILUTION = 0.5
_HITS_MEASURES = ("hubs", "authorities", "anchor_hubs", "anchor_authorities")


class Ranking:
    """Counts the held among the first pages of an order."""

    def __init__(self, web: SampledWeb, sighted: int, quantity: Quantity) -> None:
        self.web = web
        self.reach = min(max(quantity.pages / max(sighted, 1), 1), _MOST_REACH)
        self._of_all = quantity.share.estimate
        self._unread = max(0, 1 - len(web.live) / max(quantity.pages, 1))
        self._live_chance = {}
        for is_held in (False, True):
            live, dead = live_share(web, [k for k in web.asked if web.is_held(k) == is_held])
            self._live_chance[is_held] = (live + 1) / (live + dead + 1)

    def top(self, order: Sequence[str], share: float) -> Count:
        """A page that was not fetched counts by its chance of being live."""
        held = pages = 0.0
        for key in order[: math.ceil(share * len(order))]:
            is_held = self.web.is_held(key)
            chance = 1 if key in self.web.live else self._live_chance[is_held]
            held, pages = held + chance * is_held, pages + chance
        return Count(held, pages)

    def measure(self, counts: Sequence[Count], top: float) -> dict[str, float] | None:
        """Ranks from part of the links let ordinary pages into the top, and so pull its share
        towards that of all pages. The interval reaches further the other way.
        """
        if not (share := mean_share(counts)):
            return None
        pull = _DILUTION * self._unread * (share.estimate - self._of_all)
        share = share._replace(
            low=max(0, share.low + min(pull, 0)), high=min(1, share.high + max(pull, 0))
        )
        held, pages = (round(sum(column)) for column in zip(*counts, strict=True))
        return share.to_data() | {"top": top, "held": held, "pages": pages}


def quality(ranking: Ranking, ranked: Sequence[str], topics: Sequence[str]) -> dict[str, Any]:
    """`ranked` is the sighted pages by PageRank."""
    web, reach = ranking.web, ranking.reach
    if topics:
        counts = [_topic_counts(ranking, topic) for topic in topics]
    else:
        hubs, authorities = by_hits(web, list(dict.fromkeys([*ranked, *web.live])))
        counts = [
            {
                "hubs": ranking.top(hubs, HITS_TOP),
                "authorities": ranking.top(authorities, HITS_TOP * reach),
            }
        ]
    return {
        "pagerank": ranking.measure([ranking.top(ranked, PAGERANK_TOP * reach)], PAGERANK_TOP),
        **{
            name: ranking.measure([found[name] for found in counts if name in found], HITS_TOP)
            for name in _HITS_MEASURES
        },
        "topics": [
            {"topic": topic} | {name: ranking.measure([n], HITS_TOP) for name, n in found.items()}
            for topic, found in zip(topics, counts, strict=False)
        ],
    }


def curve(ranking: Ranking, ranked: Sequence[str]) -> list[dict[str, float]]:
    """Coverage against the importance threshold, as far as the sighted pages can speak."""
    tops = [top for top in THRESHOLDS if top * ranking.reach <= 1]
    points = (ranking.measure([ranking.top(ranked, top * ranking.reach)], top) for top in tops)
    return list(filter(None, points))


def _topic_counts(ranking: Ranking, topic: str) -> dict[str, Count]:
    members = neighbourhood(ranking.web, topic_roots(ranking.web, topic))
    orders = (*by_hits(ranking.web, members), *by_hits(ranking.web, members, topic))
    return {
        name: ranking.top(order, HITS_TOP)
        for name, order in zip(_HITS_MEASURES, orders, strict=True)
    }
