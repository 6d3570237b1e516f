"""More kinds of web and of crawl, which the estimator's priors were not chosen on."""

import math
import random
from collections import Counter
from itertools import accumulate

import networkx

from tests.support.webs import made_reachable


def power_law_links(size, rng, hosts):
    """In-degrees by the web's own law, with exponent 2.1, so that most pages have one link."""
    links = [[] for _ in range(size)]
    writers = list(accumulate(rng.lognormvariate(0, 0.8) for _ in range(size)))
    for page in range(size):
        degree = min(size // 4, int(rng.paretovariate(1.1)))
        for source in rng.choices(range(size), cum_weights=writers, k=degree):
            links[source].append(page)
    return made_reachable(links, rng)


def clustered_links(size, rng, hosts):
    """Holme and Kim's graph, with a menu on every page."""
    graph = networkx.powerlaw_cluster_graph(size, rng.randint(2, 5), 0.4, seed=rng)
    return [[0, 1, 2, *graph[page]] for page in range(size)]


def scale_free_links(size, rng, hosts):
    """The directed graph of Bollobas, Borgs, Chayes and Riordan."""
    graph = networkx.scale_free_graph(size, 0.1, 0.8, 0.1, delta_in=1, delta_out=2, seed=rng)
    return made_reachable([list(graph[page]) for page in range(size)], rng)


def section_links(size, rng, hosts):
    """Twenty sections with Zipf popularity; nine links in ten stay within their section."""
    weights = list(accumulate(1 / (rank + 1) for rank in range(size // 20)))
    links = []
    for page in range(size):
        ranks = rng.choices(range(size // 20), cum_weights=weights, k=rng.randint(3, 12))
        links.append(
            [20 * n + (page % 20 if rng.random() < 0.9 else rng.randrange(20)) for n in ranks]
        )
    for page in range(1, size):
        links[rng.randrange(page % 20, page, 20) if page >= 20 else 0].append(page)
    return links


def catalogue_links(size, rng, hosts):
    """A home page, categories, lists of twenty items, and items that recommend popular ones."""
    categories, first_item = range(1, 13), 13 + size // 21
    links = [[0, *categories] for _ in range(size)]
    lists, items = range(13, first_item), range(first_item, size)
    weights = list(accumulate(rng.paretovariate(1.3) for _ in items))
    for page in lists:
        links[1 + page % 12].append(page)
    for page in items:
        links[rng.choice(lists)].append(page)
        links[page] += rng.choices(items, cum_weights=weights, k=4)
    return links


def noisy_popular_order(web, rng: random.Random):
    """By the number of links to each page, misjudged by a factor of about two."""
    degrees = Counter(target for targets in web.links for target in targets)
    pages = range(len(web.links))
    return sorted(pages, key=lambda n: rng.gauss(0, 0.7) - math.log(degrees[n] + 1))


SHAPES = {
    "power-law": power_law_links,
    "clustered": clustered_links,
    "scale-free": scale_free_links,
    "sections": section_links,
    "catalogue": catalogue_links,
}
CRAWLS = {"noisy-popular": noisy_popular_order}
