"""What sampling keeps of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from deepweb_spiders.coverage.sampled import SampledPage
from deepweb_spiders.coverage.topics import topic_match
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text

_RESOURCE_ATTRIBUTES = {
    **dict.fromkeys(["img", "script", "source", "audio", "track", "embed", "input"], ("src",)),
    "video": ("src", "poster"),
    "object": ("data",),
}
_EMBEDDING_RELATIONS = frozenset(["stylesheet", "icon"])
_STYLE_ADDRESS = re.compile(r"""url\(\s*['"]?([^'")\s]+)""")


def sampled_page(page: Page, topics: Sequence[str] = ()) -> SampledPage:
    if "html" not in page.content_type:
        return SampledPage(page.url)
    found = dict.fromkeys((link.url, link.text) for link in links(page))
    safe = [(url, text if topics else "") for url, text in found if not link_refusal(url, text)]
    text = f"{page.title} {visible_text(page.root)}" if topics else ""
    about = [topic for topic in topics if topic_match(topic, text) == 1]
    return SampledPage(page.url, "", safe, embedded_resources(page), about)


def embedded_resources(page: Page) -> list[str]:
    """The addresses of the pictures, styles, scripts and media that a page needs to be shown."""
    references = (reference for element in page.root.iter() for reference in _references(element))
    resolved = (page.resolve(text) for text in references if text.strip()[:1] not in ("", "#"))
    return list(dict.fromkeys(filter(None, resolved)))


def _references(element: Element) -> Iterator[str]:
    tag = str(element.tag)
    for name in _RESOURCE_ATTRIBUTES.get(tag, ()):
        yield element.get(name, "")
    # A browser needs only one of a picture's sizes.
    if (sizes := element.get("srcset", "").split()) and not element.get("src"):
        yield sizes[0].rstrip(",")
    if tag == "link" and not _EMBEDDING_RELATIONS.isdisjoint(
        element.get("rel", "").lower().split()
    ):
        yield element.get("href", "")
    yield from _STYLE_ADDRESS.findall(
        element.text or "" if tag == "style" else element.get("style", "")
    )
