"""What the crawl under test holds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from deepweb_spiders.coverage.addresses import address_key, is_resource

_RESOURCE_TYPE = re.compile(r"(?:image|audio|video|font)/|text/css|\w+/(?:x-)?javascript", re.I)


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

    def add(self, url: str, content_type: str = "") -> None:
        key = address_key(url)
        if not (is_resource(key) or _RESOURCE_TYPE.match(content_type)):
            self.pages.setdefault(key, url)
        else:
            self.resources.add(key)

    def __contains__(self, key: str) -> bool:
        return key in self.pages or key in self.resources
