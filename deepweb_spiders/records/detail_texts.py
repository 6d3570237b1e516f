"""The texts of a record's own page: those with a label, those without, and embedded metadata."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

from lxml import etree

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.structured import json_ld
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.records.cells import Cell, Cells
from deepweb_spiders.records.labels import LABELLED, PREFIX, is_named_as_label
from deepweb_spiders.records.outline import ASIDE, Block, Outline
from deepweb_spiders.records.places import Places
from deepweb_spiders.records.runs import Span

_LONGEST_LABEL = 40
_LONGEST_PREFIXED_VALUE = 200
_SITE_TYPES = frozenset({"BreadcrumbList", "WebSite", "Organization", "ItemList", "WebPage"})
_SITE_PROPERTIES = frozenset({"url", "mainEntityOfPage", "potentialAction", "isPartOf"})
_META_PREFIXES = ("citation_", "dc.", "dcterms.", "book:", "article:", "product:")


def shown_texts(page: Page, title: str) -> dict[str, list[Cell]]:
    """A page's cells by label, or else by path."""
    cells = Cells(Places(), Span([_content(page, title)])).texts
    found: dict[str, list[Cell]] = {}
    label, served = "", None
    for cell, following in pairwise([*cells, None]):
        if cell is None:
            break
        place, text, _ = cell
        prefix = PREFIX.match(text)
        if following and (_is_caption(cell, following) or (prefix and prefix.end() == len(text))):
            label, served = LABELLED + text.rstrip(":： "), None
        elif label and (served is None or (served is place and place.tag in ("dd", "li"))):
            found.setdefault(label, []).append(cell)
            served = place
        else:
            label, key = "", place.path
            is_short = len(text) < _LONGEST_PREFIXED_VALUE and not place.in_heading
            if prefix and is_short and len(prefix[1].split()) < 4 and text != title:
                key, cell = LABELLED + prefix[1], (place, text[prefix.end() :], None)
            found.setdefault(key, []).append(cell)
    return found


def could_be_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and text[0].isalpha()


def _is_caption(cell: Cell, following: Cell) -> bool:
    (place, text, _), after = cell, following[0]
    if not could_be_label(text) or after.tag in ("th", "dt"):
        return False
    row, _, position = place.path.rpartition("/")
    if place.tag in ("th", "td"):
        opens_pair = place.tag == "th" or position == "0"
        beside = f"{row}/{int(position) + 1}/" if position.isdecimal() else None
        return opens_pair and beside is not None and f"{after.path}/".startswith(beside)
    is_named = is_named_as_label(place) and not place.in_heading and after.path.startswith(row)
    return place.tag in ("dt", "label") or (is_named and "header" not in position)


def _content(page: Page, title: str) -> Element:
    """A copy of the page without its menus and lists of links, and with links as plain text."""
    copy = Page(page.url, "")
    root = copy.root = deepcopy(page.root)
    outline = Outline(copy)
    named = [at for at, piece in enumerate(outline.pieces) if piece == title]
    for element in list(_chrome(outline, outline.root, named)):
        element.clear(keep_tail=True)
    for element in root.iter("body", "div", "section"):
        if element.tag == "body":
            element.attrib.clear()  # its classes often name the record
        elif (name := element.get("id")) and not element.get("class"):
            element.set("class", name)
    for span in root.iter("span"):
        if (span.tail or "").strip() and not (span.text or "").rstrip().endswith(":"):
            span.tag = "a"
    etree.strip_elements(root, "button", with_tail=False)
    etree.strip_tags(root, "a")
    return root


def _chrome(outline: Outline, block: Block, named: list[int]) -> Iterator[Element]:
    before, linked = outline.before, outline.linked_before
    for child in block.children:
        size = before[child.last] - before[child.first]
        # A wrapper of the whole page may call itself "with-sidebar".
        holds_record = size * 2 > before[-1] and any(child.first <= at < child.last for at in named)
        is_link_list = (
            child.tag in ("ul", "ol")
            and block.tag not in ("td", "dd")
            and linked[child.last] - linked[child.first] > 0.8 * size
        )
        is_aside = child.zone & ASIDE and not block.zone & ASIDE
        if (is_aside or is_link_list) and not holds_record:
            yield child.element
        else:
            yield from _chrome(outline, child, named)


def embedded_texts(page: Page) -> dict[str, list[str]]:
    """What JSON-LD, microdata and bibliographic meta tags say of the page's subject."""
    found: dict[str, list[str]] = {}
    for name, text in (*_json_ld(page), *_microdata(page), *_meta_tags(page)):
        text = " ".join(text.encode("utf-8", "replace").decode().split())
        if text and text not in found.setdefault(name, []):
            found[name].append(text)
    return found


def _json_ld(page: Page) -> Iterator[tuple[str, str]]:
    for value in json_ld(page):
        for item in _listed(value.get("@graph", value) if isinstance(value, dict) else value):
            if isinstance(item, dict) and str(item.get("@type")) not in _SITE_TYPES:
                yield from _properties(item, nested=False)


def _properties(item: dict[str, object], nested: bool) -> Iterator[tuple[str, str]]:
    for name, values in item.items():
        for value in _listed(values) if name[:1] != "@" and name not in _SITE_PROPERTIES else ():
            if isinstance(value, dict) and "name" in value:
                yield name, str(value["name"])
            elif isinstance(value, dict) and not nested:
                yield from _properties(value, nested=True)
            elif isinstance(value, str | int | float):
                yield name, str(value)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _microdata(page: Page) -> Iterator[tuple[str, str]]:
    properties = (
        page.root.xpath("//*[@itemprop][not(@itemscope)]") if "itemprop" in page.html else []
    )
    for element in properties:
        scopes = element.xpath("ancestor::*[@itemscope]")
        if not any(s.get("itemtype", "").rpartition("/")[2] in _SITE_TYPES for s in scopes[:1]):
            name = element.get("itemprop")
            if name == "name" and scopes:
                name = scopes[-1].get("itemprop", name)
            yield name, element.get("content") or element.get("datetime") or visible_text(element)


def _meta_tags(page: Page) -> Iterator[tuple[str, str]]:
    for meta in page.root.iter("meta"):
        name = (meta.get("name") or meta.get("property") or "").lower()
        if prefix := next((p for p in _META_PREFIXES if name.startswith(p)), None):
            yield name.removeprefix(prefix), meta.get("content", "")
