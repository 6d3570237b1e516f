"""Which pages to fetch. The caller fetches each batch into the web, then asks for the next."""

from __future__ import annotations

import math
import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from deepweb_spiders.coverage.addresses import address_key
from deepweb_spiders.coverage.draws import Draws, sightings
from deepweb_spiders.coverage.graph import best_missing, by_pagerank, topic_roots
from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.coverage.quantity import estimate_quantity
from deepweb_spiders.coverage.sampled import SampledWeb

# Unless a size is given, the sample is a tenth of the web, within these bounds.
LEAST_SIZE, MOST_SIZE = 1000, 10_000
HOST_GROUPS = 5

# The shares of the sample that are not drawn at random.
_BREADTH_FIRST, _RANDOM_HOSTS, _TOPICS, _IMPORTANT = 0.1, 0.15, 0.15, 0.08
_FIRST_ROUND, _GROWTH = 16, 0.3
_MOST_HELD = 0.8

Batches = Iterator[list[str]]


@dataclass(frozen=True)
class Design:
    seeds: Sequence[str]
    hosts: Sequence[str] = ()  # the home pages of the hosts that were drawn
    host_population: int = 0  # how many they were drawn from
    topics: Sequence[str] = ()
    size: int | None = None
    random_seed: int = 0
    missing_pages: int = 100  # the most to list


@dataclass
class Sample:
    name: str
    keys: list[str] = field(default_factory=list)  # dead ones too


class Sampler:
    def __init__(self, design: Design, holdings: Holdings) -> None:
        self.design = design
        self.web = SampledWeb([*design.seeds, *design.hosts], holdings)
        self.breadth_first: list[Sample] = []
        self.random_hosts: list[Sample] = []
        self.draws = Draws()
        self.held_pages: list[str] = []
        self.size = design.size or LEAST_SIZE
        self._rng = random.Random(design.random_seed)
        self._no_host = 0  # drawn hosts with no home page, which are no part of the size

    def batches(self, affordable: float = math.inf) -> Batches:
        """Lists of addresses. `affordable` is the most that budgets will let the sample reach."""
        web, design = self.web, self.design
        most = int(min(affordable, design.size or MOST_SIZE))
        self.size = min(self.size, most)
        yield from self._fetch(web.seeds)
        self._no_host = sum(address_key(host) in web.dead for host in design.hosts)
        if not web.live:
            return
        self.held_pages = web.held_pages()
        yield from self._sample_breadth_first()
        yield from self._sample_hosts()
        yield from self._draw_at_random(most)
        for number, topic in enumerate(design.topics):
            share = (self._room - _IMPORTANT * self.size) / (len(design.topics) - number)
            yield from self._explore(topic, int(share))
        yield from self._check_missing(affordable)
        yield from self._check_important()

    @property
    def _room(self) -> int:
        return max(0, self.size - len(self.web.asked) + self._no_host)

    def _fetch(self, keys: Iterable[str]) -> Batches:
        if urls := [self.web.address(key) for key in self._untried(keys)]:
            yield urls

    def _untried(self, keys: Iterable[str]) -> Iterator[str]:
        web = self.web
        return (key for key in dict.fromkeys(keys) if not web.is_tried(key) and web.can_visit(key))

    def _sample_breadth_first(self) -> Batches:
        seeds = {address_key(seed): seed for seed in self.design.seeds}
        self.breadth_first = [Sample(seed, [key]) for key, seed in seeds.items()]
        each = int(_BREADTH_FIRST * self.size / max(len(seeds), 1))
        walks = [(sample, deque(sample.keys)) for sample in self.breadth_first]
        while walks:
            for sample, queue in walks:
                known = set(sample.keys)
                level = dict.fromkeys(target for key in queue for target in self.web.links(key))
                fresh = [key for key in level if key not in known]
                queue.clear()
                queue += fresh[: max(0, each - len(sample.keys))]
                sample.keys += queue
            walks = [walk for walk in walks if walk[1]]
            yield from self._fetch(key for _, queue in walks for key in queue)

    def _sample_hosts(self) -> Batches:
        """Home pages and the pages that they link to, with the hosts in independent groups."""
        web = self.web
        homes = [key for key in map(address_key, self.design.hosts) if key not in web.dead]
        groups = min(HOST_GROUPS, len(homes))
        for number in range(groups):
            own = homes[number::groups]
            found = list(dict.fromkeys(own + [key for home in own for key in web.links(home)]))
            checked = min(len(found), max(1, int(_RANDOM_HOSTS * self.size / groups)))
            name = f"{len(own)} hosts" if len(own) > 1 else web.address(own[0])
            self.random_hosts.append(Sample(name, self._rng.sample(found, checked)))
        yield from self._fetch(key for sample in self.random_hosts for key in sample.keys)

    def _draw_at_random(self, most: int) -> Batches:
        """Read held and missing pages at the same rate, so that their links stand for the web's.

        The crawl's list gives a uniform sample of the held pages, however deep they lie.
        """
        web, draws = self.web, self.draws
        order = self._rng.sample(self.held_pages, min(len(self.held_pages), 4 * most))
        waiting = filter(web.can_visit, order)
        kept_back = _IMPORTANT + _TOPICS * bool(self.design.topics)
        held_share, estimated_at = 0.7 if order else 0.0, 0
        while (room := self._room - int(kept_back * self.size)) > 0:
            drawn = len(draws.held) + len(draws.missing)
            if drawn >= max(_FIRST_ROUND, 1.5 * estimated_at):
                quantity, estimated_at = estimate_quantity(web, draws, self.held_pages), drawn
                # A held page that no link leads to may still lead to more.
                if quantity.is_exact and not any(self._untried(order)):
                    return
                addresses = len(self.held_pages) + quantity.missing_addresses + 1
                # A few missing pages may be the way into many, so some are always followed.
                held_share = min(len(self.held_pages) / addresses, _MOST_HELD)
                self.size = min(most, max(self.size, int(quantity.pages / 10)))
            count = min(room, max(_FIRST_ROUND, int(_GROWTH * drawn)))
            due = round((drawn + count) * (1 - held_share)) - len(draws.missing)
            missing = self._draw_missing(min(count, max(0, due)))
            held = list(islice(waiting, count - len(missing)))
            draws.held += held
            if not (batch := held + missing or self._draw_missing(count)):
                return
            yield from self._fetch(batch)

    def _draw_missing(self, count: int) -> list[str]:
        """Sighted pages that the crawl lacks, the seldom sighted first: they stand for more."""
        web, draws = self.web, self.draws
        sighted = sightings(web, draws)

        def open_to_draw(keys: Iterable[str]) -> list[str]:
            return [
                key
                for key in keys
                if key not in draws.introducers and not web.is_held(key) and web.can_visit(key)
            ]

        candidates = open_to_draw(sighted) or open_to_draw(web.linked())
        candidates.sort(key=lambda key: self._rng.expovariate(1) * len(sighted.get(key, "1")))
        chosen = candidates[:count]
        draws.missing += chosen
        draws.introducers |= {key: sighted.get(key, []) for key in chosen}
        return chosen

    def _explore(self, topic: str, count: int) -> Batches:
        """Fetch the pages on a topic, and then those that they link to."""
        while count > 0:
            roots = topic_roots(self.web, topic)
            around = [target for root in roots for target in self.web.links(root)]
            if not (batch := list(islice(self._untried(roots + around), max(count // 2, 1)))):
                return
            count -= len(batch)
            yield from self._fetch(batch)

    def _check_missing(self, affordable: float) -> Batches:
        """Fetch the pages that will be listed as missing, so that no dead one is."""
        web = self.web
        room = min(affordable - len(web.asked), 2 * self.design.missing_pages)
        room = int(min(room, self._room) if self.design.size else room)
        while room > 0:
            best = best_missing(web, by_pagerank(web), self.design.missing_pages)
            if not (
                batch := list(islice(self._untried(best), max(_FIRST_ROUND, room // 2)))[:room]
            ):
                return
            room -= len(batch)
            yield from self._fetch(batch)

    def _check_important(self) -> Batches:
        """Fetch the best ranked pages: they may be dead, and they pass their rank on."""
        while room := self._room:
            count = min(room, max(_FIRST_ROUND, room // 2))
            if not (batch := list(islice(self._untried(by_pagerank(self.web)), count))):
                return
            yield from self._fetch(batch)
