"""The links and frames of a page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text

_FRAME_TAGS = ("frame", "iframe")


class Link(NamedTuple):
    url: str
    element: Element

    @property
    def is_frame(self) -> bool:
        return self.element.tag in _FRAME_TAGS

    @property
    def text(self) -> str:
        """What the link says, or what stands in for that when it is a picture."""
        element = self.element
        pictures = (image.get("alt") or "" for image in element.iter("img"))
        described = element.get("aria-label") or element.get("title")
        return visible_text(element) or described or " ".join(pictures).strip()


def links(page: Page) -> Iterator[Link]:
    """Every link and frame that leads to a web address, in document order."""
    for element in page.root.iter("a", "area", *_FRAME_TAGS):
        reference = element.get("src" if element.tag in _FRAME_TAGS else "href")
        if reference and not reference.startswith("#") and (url := page.resolve(reference)):
            yield Link(url, element)
