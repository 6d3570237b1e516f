"""What the crawl under test holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from deepweb_spiders.coverage.addresses import address_key, is_resource


@dataclass
class Holdings:
    name: str
    pages: dict[str, str] = field(default_factory=dict)  # key -> address
    resources: set[str] = field(default_factory=set)  # keys
    # Key -> what its own copy of that page embeds. Only an archive has the copies.
    embedded: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, urls: Iterable[str], name: str = "") -> Holdings:
        holdings = cls(name)
        for url in urls:
            holdings.add(url)
        return holdings

    def add(self, url: str, *, may_be_page: bool = True) -> None:
        key = address_key(url)
        if may_be_page and not is_resource(key):
            self.pages.setdefault(key, url)
        else:
            self.resources.add(key)

    def __contains__(self, key: str) -> bool:
        return key in self.pages or key in self.resources
