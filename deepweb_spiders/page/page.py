"""A page as it was fetched or saved, parsed at most once."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import TypeAlias

from lxml import etree
from w3lib.encoding import html_to_unicode

from deepweb_spiders.errors import LimitError
from deepweb_spiders.limits import MAX_PAGE_BYTES, MAX_PAGE_DEPTH
from deepweb_spiders.page.repair import adopt_later_roots, close_open_items
from deepweb_spiders.page.urls import absolute

Element: TypeAlias = etree._Element

_PLAIN_REFERENCE = re.compile(
    r"(?:(https?://[a-z0-9][a-z0-9.-]*(?::\d{1,4})?)/|[\w/])[\w/.%~+,=-]*(?:\?[^\s#]+)?"
)


@dataclass(eq=False)
class Page:
    url: str
    html: str
    encoding: str = "utf-8"
    fetched_at: datetime | None = None  # what "3 days ago" counts from
    status: int = 200
    content_type: str = "text/html"

    @classmethod
    def from_bytes(
        cls,
        url: str,
        body: bytes,
        content_type: str | None = None,
        fetched_at: datetime | None = None,
        status: int = 200,
    ) -> Page:
        """Decode a body as a browser would, given its Content-Type header."""
        if len(body) > MAX_PAGE_BYTES:
            raise LimitError(f"{url} is larger than {MAX_PAGE_BYTES >> 20} MB")
        encoding, html = html_to_unicode(content_type, body, url=url)
        media_type = (content_type or "text/html").partition(";")[0].strip().lower()
        return cls(url, html, encoding, fetched_at, status, media_type)

    @cached_property
    def root(self) -> Element:
        """The one tree of this page. It is shared, so nobody may change it."""
        parser = etree.HTMLParser(
            encoding="utf-8", huge_tree=True, remove_comments=True, collect_ids=False
        )
        root = etree.fromstring(self.html.encode("utf-8", "replace") or b"<html>", parser)
        # The parser would keep the part before the limit and drop the rest in silence.
        errors = {error.type for error in parser.error_log}
        if etree.ErrorTypes.ERR_RESOURCE_LIMIT in errors:
            raise LimitError(f"{self.url} nests elements deeper than {MAX_PAGE_DEPTH}")
        if root is None:
            return etree.Element("html")
        adopt_later_roots(root)
        if etree.ErrorTypes.ERR_TAG_NAME_MISMATCH in errors:
            close_open_items(root)
        return root

    @cached_property
    def base_url(self) -> str:
        declared = (base.get("href") for base in self.root.iter("base"))
        return next((absolute(self.url, href) or self.url for href in declared if href), self.url)

    @cached_property
    def title(self) -> str:
        return " ".join(next((t.text or "" for t in self.root.iter("title")), "").split())

    def resolve(self, reference: str) -> str | None:
        """The web address that a reference on this page leads to, if it leads to one."""
        # Most references are plain, and joining them in full costs as much as reading a record.
        if plain := _PLAIN_REFERENCE.fullmatch(reference):
            origin, folder = self._prefixes
            if plain[1]:
                return reference
            if origin and "/." not in reference and "//" not in reference:
                return (origin if reference[0] == "/" else folder) + reference
        return absolute(self.base_url, reference)

    @cached_property
    def _prefixes(self) -> tuple[str, str]:
        return _origin_and_folder(self.base_url.partition("?")[0])


@lru_cache(maxsize=256)
def _origin_and_folder(base: str) -> tuple[str, str]:
    root, folder = absolute(base, "/"), absolute(base, "x")
    return (root[:-1], folder[:-1]) if root and folder else ("", "")
