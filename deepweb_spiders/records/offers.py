"""Other views of a result list that its page offers: larger pages, other orders and facets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from deepweb_spiders.forms.buttons import NO_BUTTON
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.forms.model import WRITING_KINDS, Role
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.links import Link, links
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.records.paging.steps import is_position
from deepweb_spiders.records.paging.surroundings import lineage, names
from deepweb_spiders.records.paging.targets import may_turn_pages

_SIZE = re.compile(r"\D{0,16}?([1-9][0-9]{0,4})\D{0,24}")
_NAMES_A_SIZE = Lexicon("""
    limit *perpage* per_page *pagesize* page_size size rows count num n pp ps rpp hpp hits show max
    *results* length display items take 每页 每頁 pro_seite par_page por_página
""")
_NAMES_AN_ORDER = Lexicon("sort* *sortby* order orderby ordering orden tri 排序")
_COUNT = re.compile(r"\S[\s(\[]+([0-9][0-9,.]{0,10})[)\]]?\s*$")
_SMALLEST_SIZE = 5
_MOST_ORDERS = 24


class Facet(NamedTuple):
    parameter: str
    counts: dict[str, int]  # of records, by value


def page_size_offers(page: Page) -> list[tuple[int, HttpRequest]]:
    """Each page size on offer with its request, smallest first."""
    offers: dict[int, HttpRequest] = {}
    for link in _links_and_menus(page):
        if (size := _size(link.text)) and _sets_size(page, link, size) and _is_usable(page, link):
            offers.setdefault(size, HttpRequest(link.url))
    for label, request in _choices(page, "page_size"):
        if size := _size(label):
            offers.setdefault(size, request)
    return sorted(offers.items())


def sort_offers(page: Page) -> list[tuple[str, HttpRequest]]:
    """Each other order on offer with its request, in the page's order. The labels differ."""
    offers: dict[str, HttpRequest] = {}
    for link in _links_and_menus(page):
        if (order := _order(page, link)) and _is_usable(page, link):
            request, label = HttpRequest(link.url), link.text or order
            if request not in offers.values():
                offers.setdefault(f"{label} ({order})" if label in offers else label, request)
            if len(offers) == _MOST_ORDERS:
                break
    for label, request in _choices(page, "sort"):
        offers.setdefault(label, request)
    return list(offers.items())[:_MOST_ORDERS]


def facet_offers(page: Page) -> list[Facet]:
    """The links that narrow the list by one parameter and give a count, grouped by facet."""
    here = urlsplit(page.url)
    present = {name for name, _ in parse_qsl(here.query)}
    facets: dict[tuple[str, str], dict[str, int]] = {}
    for link in links(page):
        changes = [pair for pair in _changes(page, link) if not is_position(pair[0])]
        if len(changes) != 1 or changes[0][0] in present or urlsplit(link.url).path != here.path:
            continue
        (name, value), parent = changes[0], link.element.getparent()
        is_alone = parent is not None and len(parent.findall(".//a")) == 1
        shown = parent if parent is not None and is_alone else link.element
        count = _COUNT.search(" ".join(shown.itertext()) + (shown.tail or "") * (not is_alone))
        if count and _is_usable(page, link):
            field = value.partition(":")[0] if ":" in value else ""  # as in `fq=format:Book`
            facets.setdefault((name, field), {})[value] = int(re.sub(r"\D", "", count[1]))
    return [Facet(name, counts) for (name, _), counts in facets.items() if len(counts) > 1]


def _links_and_menus(page: Page) -> Iterator[Link]:
    yield from links(page)
    for option in page.root.iter("option"):
        value = option.get("value", "")
        if value.startswith(("/", "?", "http")) and (url := page.resolve(value)):
            yield Link(url, option)


def _size(label: str) -> int | None:
    found = _SIZE.fullmatch(label.replace(",", ""))
    return int(found[1]) if found and int(found[1]) >= _SMALLEST_SIZE else None


def _changes(page: Page, link: Link) -> list[tuple[str, str]]:
    present = parse_qsl(urlsplit(page.url).query)
    return [pair for pair in parse_qsl(urlsplit(link.url).query) if pair not in present]


def _sets_size(page: Page, link: Link, size: int) -> bool:
    changes = _changes(page, link)
    if any(
        is_position(name) and value.isdecimal() and int(value[:9]) > 1 for name, value in changes
    ):
        return False  # "next 20"
    sized = [name for name, value in changes if value == str(size)]
    if any(map(_NAMES_A_SIZE.found_in, sized)):
        return True
    around = " ".join(f"{e.text or ''} {names(e)}" for e in lineage(link.element, 3))
    has_size = bool(sized) or re.search(rf"\D{size}(?!\d)", urlsplit(link.url).path)
    return bool(has_size and re.search(r"per.?page|page.?size|每[页頁]", around, re.I))


def _order(page: Page, link: Link) -> str:
    """The order that a link asks for, if it keeps the list and changes only that."""
    here, there = urlsplit(page.url), urlsplit(link.url)
    changes = [(name, value) for name, value in _changes(page, link) if not is_position(name)]
    if orders := [value for name, value in changes if _NAMES_AN_ORDER.found_in(name)]:
        asked = {value for name, value in parse_qsl(here.query) if not is_position(name)}
        offered = {value for _, value in parse_qsl(there.query)}
        is_same_list = here.path == there.path and (not asked or not asked.isdisjoint(offered))
        return " ".join(orders) if is_same_list and not link.text.isdigit() else ""
    folder = here.path.rpartition("/")[0]
    if folder and there.path.startswith(folder) and there.query == here.query:
        around = " ".join(names(element) for element in lineage(link.element, 3))
        if _NAMES_AN_ORDER.found_in(around):
            return there.path.removeprefix(folder).strip("/")
    return ""


def _is_usable(page: Page, link: Link) -> bool:
    is_here = urlsplit(link.url).netloc == urlsplit(page.url).netloc
    return is_here and canonical(link.url) != canonical(page.url) and not link_refusal(link.url)


def _choices(page: Page, role: Role) -> Iterator[tuple[str, HttpRequest]]:
    """The page's own forms, each sent with another choice in its control of that role."""
    for interface in detect_interfaces(page):
        form = interface.form
        only_reads = form.method == "GET" and interface.kind not in WRITING_KINDS
        if not (interface.submittable or (only_reads and may_turn_pages(form))):
            continue
        for control in form.controls:
            for option in control.options if interface.roles.get(control.name) == role else ():
                if not option.selected and not option.value.startswith(("/", "?", "http")):
                    button = None if interface.submittable else NO_BUTTON
                    request = submission(form, {control.name: option.value}, button)
                    yield option.label or option.value, request
