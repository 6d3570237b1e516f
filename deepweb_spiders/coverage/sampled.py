"""The part of a web that sampling has seen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from deepweb_spiders.coverage.addresses import address_key, is_resource, site_of_key
from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.page.urls import site_of


@dataclass
class SampledPage:
    """What came of asking for an address."""

    url: str  # after any redirects
    problem: str = ""  # why it is no live page
    links: list[tuple[str, str]] = field(default_factory=list)  # address and anchor text
    resources: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)  # those that its text is about


class SampledWeb:
    """The pages of the seeds' sites, each known by the key of its address."""

    def __init__(self, seeds: Iterable[str], holdings: Holdings) -> None:
        self.holdings = holdings
        self.addresses = {address_key(seed): seed for seed in seeds}  # key -> what to ask for
        self.seeds = list(self.addresses)
        # Host -> the seed's site that fetches it.
        self.sites = {site_of_key(key): site_of(url) for key, url in self.addresses.items()}
        self.closed: set[str] = set()  # sites that may be asked for no more
        self.asked: set[str] = set()
        self.live: dict[str, SampledPage] = {}
        self.dead: dict[str, str] = {}  # key -> why
        self.moved: dict[str, str] = {}  # key -> the key that it redirects to
        self._anchors: dict[str, dict[str, str]] = {}
        self._held_elsewhere: set[str] = set()  # held under an address that redirects to them

    def add(self, url: str, page: SampledPage) -> None:
        key, landed = address_key(url), address_key(page.url)
        self.asked.add(key)
        if key in self.seeds and key != landed and not page.problem:
            self.sites.setdefault(site_of_key(landed), site_of(url))
        if page.problem or not self.is_page(landed):
            self.dead[key] = page.problem or "it redirects out of the sample's sites"
            return
        if landed != key:
            self.moved[key] = landed
            if key in self.holdings:
                self._held_elsewhere.add(landed)
        self.moved.pop(landed, None)
        self.live[landed], self.addresses[landed] = page, page.url
        anchors = self._anchors[landed] = {}
        for link, text in page.links:
            if self.is_page(target := address_key(link)):
                self.addresses.setdefault(target, link)
                anchors[target] = f"{anchors.get(target, '')} {text}".strip()

    def is_page(self, key: str) -> bool:
        return site_of_key(key) in self.sites and not is_resource(key)

    def is_held(self, key: str) -> bool:
        return key in self.holdings or key in self._held_elsewhere

    def is_tried(self, key: str) -> bool:
        return key in self.asked or key in self.live

    def can_visit(self, key: str) -> bool:
        return self.is_tried(key) or self.site(key) not in self.closed

    def site(self, key: str) -> str:
        return self.sites[site_of_key(key)]

    def address(self, key: str) -> str:
        return self.addresses.get(key) or self.holdings.pages[key]

    def landing(self, key: str) -> str:
        return self.moved.get(key, key)

    def links(self, key: str) -> dict[str, str]:
        """The other pages that a page links to, with the anchor text, less those known dead."""
        source = self.landing(key)
        return {
            target: text
            for linked, text in self._anchors.get(source, {}).items()
            if (target := self.moved.get(linked, linked)) != source and target not in self.dead
        }

    def linked(self) -> dict[str, None]:
        """The seeds and all that fetched pages link to, less those known dead, in order found."""
        found = [self.landing(seed) for seed in self.seeds if seed not in self.dead]
        return dict.fromkeys(found + [target for key in self.live for target in self.links(key)])

    def held_pages(self) -> list[str]:
        """The crawl's pages on these sites."""
        return [key for key in self.holdings.pages if site_of_key(key) in self.sites]
