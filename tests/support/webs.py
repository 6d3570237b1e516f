"""Generated webs whose truth is known, crawls of them, and a sampler run without a network."""

import random
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate
from pathlib import Path

from warcio import StatusAndHeaders, WARCWriter

from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.coverage.sampled import SampledPage
from deepweb_spiders.coverage.sampling import Design, Sampler
from deepweb_spiders.demo.server import Response, serve


@dataclass
class Web:
    links: list[list[int]]  # of each live page; a number past the last page is a dead link
    origins: list[str]

    def url(self, page):
        return f"{self.origins[page % len(self.origins)]}p/{page}"

    @property
    def seeds(self):
        return [self.url(page) for page in range(max(3, len(self.origins)))]

    def answer(self, url):
        page = int(url.rpartition("/")[2])
        if page >= len(self.links):
            return SampledPage(url, "HTTP 404 Not Found")
        return SampledPage(url, links=[(self.url(target), "") for target in self.links[page]])

    def __call__(self, request):
        found = re.fullmatch(r"/p/(\d+)", request.path)
        if not found or int(found[1]) >= len(self.links):
            return Response("no such page", 404)
        targets = self.links[int(found[1])]
        return Response("".join(f"<a href='{self.url(n)}'>page {n}</a>" for n in targets))


def zipf_links(size, rng, hosts):
    """A random tree for reach, and further links to pages by a Zipf law of popularity."""
    order, power = rng.sample(range(size), size), rng.uniform(0.7, 1.1)
    weights = list(accumulate((rank + 1) ** -power for rank in range(size)))
    most = rng.choice([6, 10, 16])
    links = [rng.choices(order, cum_weights=weights, k=rng.randint(1, most)) for _ in order]
    for page in range(1, size):
        links[rng.randrange(page)].append(page)
    return links


def attached_links(size, rng, hosts, returned=0.0):
    """Preferential attachment: new pages link to well-linked ones, and one old page to each."""
    links, ends, each = [[]], [0], rng.randint(3, 6)
    for page in range(1, size):
        links.append(rng.choices(ends, k=each))
        for target in links[page]:
            if rng.random() < returned:
                links[target].append(page)
        if returned < 1:
            links[rng.randrange(page)].append(page)
        ends += [*links[page], page]
    return links


def mutual_links(size, rng, hosts):
    """Preferential attachment in which every link is returned."""
    return attached_links(size, rng, hosts, returned=1.0)


def local_links(size, rng, hosts):
    """Menus, a tree within each host, and log-normal popularity; most links stay on their host."""
    weights = [rng.lognormvariate(0, 1.5) for _ in range(size)]
    everywhere = range(size), list(accumulate(weights))
    local = [(range(h, size, hosts), list(accumulate(weights[h::hosts]))) for h in range(hosts)]
    links = [[page % hosts] for page in range(size)]
    for page in range(size):
        if page >= hosts:
            parent = page % hosts + hosts * ((page // hosts - 1) // 6)
            links[parent].append(page)
            links[page].append(parent)
        for _ in range(min(60, int(3 * rng.paretovariate(2)))):
            pages, summed = local[page % hosts] if rng.random() < 0.8 else everywhere
            links[page] += rng.choices(pages, cum_weights=summed)
    return links


def half_mutual_links(size, rng, hosts):
    return attached_links(size, rng, hosts, returned=0.4)


def ring_links(size, rng, hosts):
    """Each page links to the next, and to a few others by a Pareto law of popularity."""
    weights = list(accumulate(rng.paretovariate(1.2) for _ in range(size)))
    most = rng.choice([4, 8, 12])
    return [
        [(page + 1) % size, *rng.choices(range(size), cum_weights=weights, k=rng.randint(2, most))]
        for page in range(size)
    ]


def copied_links(size, rng, hosts):
    """Each new page copies most links of an older one, and a recent page links to it."""
    links = [[] for _ in range(size)]
    for page in range(1, size):
        model = links[rng.randrange(page)][:6] or [0] * 6
        links[page] = [n if rng.random() < 0.6 else rng.randrange(page) for n in model]
        links[rng.randrange(max(0, page - 200), page)].append(page)
    return links


def patched_links(size, rng, hosts):
    """Zipf popularity alone, with a link added for each page that could not be reached."""
    weights = list(accumulate((rank + 1) ** -0.9 for rank in range(size)))
    links = [rng.choices(range(size), cum_weights=weights, k=8) for _ in range(size)]
    return made_reachable(links, rng)


def made_reachable(links, rng):
    reached, seen = [], set()
    for start in range(len(links)):
        if start not in seen and reached:
            links[rng.choice(reached)].append(start)
        waiting = [start]
        while waiting:
            if (page := waiting.pop()) not in seen:
                seen.add(page)
                reached.append(page)
                waiting += links[page]
    return links


SHAPES = {
    "zipf": zipf_links,
    "attached": attached_links,
    "mutual": mutual_links,
    "half-mutual": half_mutual_links,
    "local": local_links,
    "ring": ring_links,
    "copied": copied_links,
    "patched": patched_links,
}


def generated_web(shape, size, seed, origins=("http://web.test/",)):
    rng = random.Random(f"web {seed}")
    links = SHAPES[shape](size, rng, len(origins))
    for _ in range(size // 8):
        rng.choice(links).append(size + rng.randrange(size // 10))
    return Web([list(dict.fromkeys(targets)) for targets in links], list(origins))


def random_order(web, rng):
    return rng.sample(range(len(web.links)), len(web.links))


def breadth_first_order(web, rng):
    order, seen = [0], {0}
    for page in order:
        fresh = [n for n in web.links[page] if n not in seen and n < len(web.links)]
        seen.update(fresh)
        order += fresh
    return order


def popular_order(web, rng):
    """Drawn with chances in proportion to the links that lead to each page."""
    degrees = Counter(target for targets in web.links for target in targets)
    return sorted(range(len(web.links)), key=lambda n: rng.expovariate(1) / (degrees[n] or 0.5))


def most_linked_order(web, rng):
    degrees = Counter(target for targets in web.links for target in targets)
    return sorted(random_order(web, rng), key=lambda page: -degrees[page])


CRAWLS = {
    "random": random_order,
    "breadth-first": breadth_first_order,
    "popular": popular_order,
    "most-linked": most_linked_order,
}


def crawled(web, kind, share, seed):
    """The addresses of a crawl, with a few of pages that have since died, and its true coverage."""
    size = len(web.links)
    pages = CRAWLS[kind](web, random.Random(f"crawl {seed}"))[: round(share * size)]
    died = range(size, size + len(pages) // 30)
    return [web.url(page) for page in [*pages, *died]], len(pages) / size


def sampled(answer, seeds, held, **design):
    """A sampler that has run to its end, given a function from an address to its page."""
    sampler = Sampler(Design(seeds, **design), Holdings.of(held))
    for batch in sampler.batches():
        for url in batch:
            sampler.web.add(url, answer(url))
    return sampler


@contextmanager
def served_web(shape, size, seed):
    web = generated_web(shape, size, seed)
    with serve(web) as server:
        web.origins = [server.url]
        yield web, server


def write_warc(name, copies):
    """Each copy is an address, a status, a content type and a body."""
    with open(name, "wb") as file:
        writer = WARCWriter(file, gzip=name.endswith(".gz"))
        for url, status, content_type, body in copies:
            headers = StatusAndHeaders(f"{status} -", [("Content-Type", content_type)], "HTTP/1.1")
            payload = BytesIO(body.encode())
            writer.write_record(
                writer.create_warc_record(url, "response", payload, len(body), http_headers=headers)
            )
    return Path(name)
