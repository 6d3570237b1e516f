"""The sample's pages in order of importance."""

from __future__ import annotations

from collections.abc import Iterable

from deepweb_spiders.coverage.ranks import Links, Scores, hits, link_matrix, pagerank
from deepweb_spiders.coverage.sampled import SampledWeb
from deepweb_spiders.coverage.topics import topic_match

# A link whose text is the topic counts this many times more than one that says nothing of it.
_ANCHOR_BONUS = 3


def by_pagerank(web: SampledWeb) -> dict[str, float]:
    """The linked pages with their ranks, best first."""
    linked = web.linked()
    keys = list(linked | web.live)
    ranked = _best_first(keys, pagerank(_matrix(web, keys))) if keys else {}
    return {key: rank for key, rank in ranked.items() if key in linked}


def best_missing(web: SampledWeb, ranked: Iterable[str], count: int) -> list[str]:
    return [key for key in ranked if not web.is_held(key)][:count]


def by_hits(web: SampledWeb, keys: list[str], topic: str = "") -> tuple[list[str], list[str]]:
    """The best hubs and authorities first. With a topic, links are weighted by anchor text.

    Only a page that was fetched has links, so only those are ranked as hubs.
    """
    hubs, authorities = hits(_matrix(web, keys, topic))
    fetched = [key for key in _best_first(keys, hubs) if key in web.live]
    return fetched, list(_best_first(keys, authorities))


def topic_roots(web: SampledWeb, topic: str) -> list[str]:
    """The pages whose own text, or the text of a link to them, has all the topic's words."""
    roots = [key for key, page in web.live.items() if topic in page.topics]
    for source in web.live:
        roots += [key for key, text in web.links(source).items() if topic_match(topic, text) == 1]
    return list(dict.fromkeys(roots))


def neighbourhood(web: SampledWeb, roots: Iterable[str]) -> list[str]:
    """The roots, the pages that they link to and the pages that link to them."""
    members = dict.fromkeys(roots)
    targets = [target for root in members for target in web.links(root)]
    sources = [key for key in web.live if not members.keys().isdisjoint(web.links(key))]
    return list(members | dict.fromkeys(targets + sources))


def _matrix(web: SampledWeb, keys: list[str], topic: str = "") -> Links:
    numbers = {key: number for number, key in enumerate(keys)}
    sources, targets, weights = [], [], []
    for key, number in numbers.items():
        for target, text in web.links(key).items():
            if target in numbers:
                sources.append(number)
                targets.append(numbers[target])
                weights.append(1 + _ANCHOR_BONUS * topic_match(topic, text) if topic else 1)
    return link_matrix(len(keys), sources, targets, weights)


def _best_first(keys: list[str], scores: Scores) -> dict[str, float]:
    return {keys[number]: float(scores[number]) for number in (-scores).argsort(kind="stable")}
