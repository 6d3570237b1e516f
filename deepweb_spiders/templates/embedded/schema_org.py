"""schema.org items, as JSON-LD or microdata."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.templates.embedded_json import listed, loose_literal, scalar_text

Item: TypeAlias = dict[str, Any]

_VIDEO_TYPES = re.compile(r"Video(?:Object)?$|Movie$|Episode$|Clip$", re.I)
_WORK_TYPES = re.compile(r"Article$|Posting$|MediaObject$|AudioObject$|CreativeWork$|Recording$")
# These properties hold other videos than the page's own.
_OTHER_WORKS = frozenset({"itemListElement", "relatedLink", "isRelatedTo", "hasPart", "citation"})
_PROPERTIES = {
    "title": ("name", "headline"),
    "description": ("description",),
    "uploadedTime": ("uploadDate", "datePublished", "dateCreated"),
    "uploadedBy": ("author", "creator"),
    "category": ("genre", "articleSection", "category"),
    "durationSeconds": ("duration",),
    "numOfComments": ("commentCount",),
    "thumbnail": ("thumbnailUrl", "thumbnailURL", "thumbnail", "image"),
    "originatedAt": ("isBasedOn", "isBasedOnUrl"),
    "tags": ("keywords",),
}
_VALUE_ATTRIBUTES = {
    "link": "href", "img": "src", "time": "datetime", "data": "value", "meter": "value",
}  # fmt: skip
_MAX_ITEM_DEPTH = 12


class SchemaItems:
    def __init__(self, page: Page) -> None:
        items = list(_flattened([*_json_ld(page), *_microdata(page)]))
        self._by_id = {i["@id"]: i for i in items if isinstance(i.get("@id"), str) and "name" in i}
        videos = [item for item in items if _is_a(item, _VIDEO_TYPES)]
        self.videos = _own(videos, page)
        self.works = _own([item for item in items if _is_a(item, _WORK_TYPES)], page)

    def facts(self, items: list[Item]) -> Iterator[tuple[str, str]]:
        for field, names in _PROPERTIES.items():
            for name in names:
                for item in items:
                    texts = [self._text(value, field) for value in listed(item.get(name))]
                    yield from (
                        (field, t) for t in ([",".join(texts)] if field == "tags" else texts)
                    )
        for item in items:
            yield from _counts(item)

    def _text(self, value: Any, field: str) -> str:
        if isinstance(value, dict):
            value = self._by_id.get(scalar_text(value.get("@id")), {}) | value
            is_address = field in ("thumbnail", "originatedAt")
            keys = ("url", "contentUrl") if is_address else ("name", "@value", "alternateName")
            value = next((part for key in keys for part in listed(value.get(key))), None)
        return scalar_text(value)


def _counts(item: Item) -> Iterator[tuple[str, str]]:
    for counter in listed(item.get("interactionStatistic")):
        if isinstance(counter, dict):
            action = str(counter.get("interactionType", "Watch"))
            for count in listed(counter.get("userInteractionCount")):
                if field := _counted_by(action):
                    yield field, scalar_text(count)
    for count in (*listed(item.get("interactionCount")), *listed(item.get("userInteractionCount"))):
        text = scalar_text(count)
        named = re.search(r"User[A-Za-z]+", text)
        if field := _counted_by(named[0] if named else "Watch"):
            yield field, re.sub(r"User[A-Za-z]+:?", "", text)


def _counted_by(action: str) -> str | None:
    if re.search("Watch|View|Play|Visit|Listen", action, re.I):
        return "hits"
    return "numOfComments" if "comment" in action.lower() else None


def _is_a(item: Item, types: re.Pattern[str]) -> bool:
    return any(types.search(scalar_text(name).rstrip("/ ")) for name in listed(item.get("@type")))


def _own(items: list[Item], page: Page) -> list[Item]:
    """The items that describe this page, and not the videos that it lists."""
    names = [" ".join(scalar_text(next(iter(listed(i.get("name"))), "")).split()) for i in items]
    if len(set(names) - {""}) <= 1:
        return items
    titled = [item for item, name in zip(items, names, strict=True) if name and name in page.title]
    return titled or (items if len(items) == 2 else [])


def _flattened(value: Any, depth: int = 0) -> Iterator[Item]:
    for node in listed(value) if depth < _MAX_ITEM_DEPTH else ():
        if isinstance(node, list):
            yield from _flattened(node, depth + 1)
        elif isinstance(node, dict):
            yield node
            inner = [child for key, child in node.items() if key not in _OTHER_WORKS]
            yield from _flattened(inner, depth + 1)


def _json_ld(page: Page) -> Iterator[Any]:
    for script in page.root.iter("script"):
        if script.text and "ld+json" in script.get("type", "").lower():
            try:
                yield json.loads(script.text, strict=False)
            except (ValueError, RecursionError):
                yield loose_literal(script.text.replace("<![CDATA[", ""))


def _microdata(page: Page) -> list[Item]:
    if "itemprop" not in page.html:
        return []
    items: dict[Element, Item] = {}
    outermost = []
    for element in page.root.xpath("descendant-or-self::*[@itemprop or @itemscope or @itemtype]"):
        names = element.get("itemprop", "").split()
        owner = next((items[outer] for outer in element.iterancestors() if outer in items), None)
        value: Any = None
        if element.get("itemscope") is not None or element.get("itemtype"):
            value = items[element] = {"@type": element.get("itemtype", "").split()}
            if owner is None or not names:
                outermost.append(value)
        for name in names if owner is not None else ():
            assert owner is not None
            listed_so_far = owner.setdefault(name, [])
            listed_so_far.append(value or _property_value(element, name))
    return outermost


def _property_value(element: Element, name: str) -> str:
    attribute = _VALUE_ATTRIBUTES.get(str(element.tag), "content")
    if element.tag == "a" and name.lower().endswith("url"):
        attribute = "href"
    return element.get("content") or element.get(attribute) or visible_text(element)
