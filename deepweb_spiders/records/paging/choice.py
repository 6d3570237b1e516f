"""Choose the control that leads to the next page, by adding up what speaks for each."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.model import WRITING_KINDS
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import in_scope, site_of
from deepweb_spiders.records.paging.numbered import NUMBER, Row, number_rows
from deepweb_spiders.records.paging.steps import keeps_the_query, lengthens, step
from deepweb_spiders.records.paging.surroundings import Surroundings, is_in_pager, is_off, lineage
from deepweb_spiders.records.paging.targets import Targets
from deepweb_spiders.records.paging.wording import (
    caption,
    caption_saying,
    hint_saying,
    says_only_more,
)

CONTROL_TAGS = ("a", "button", "input", "link", "area")
_CLICKABLE_TAGS = ("span", "li", "td", "div", "img")

# Each kind of evidence counts once for a request, however many controls send it.
_WEIGHTS = {
    "next page": 4.0,
    "next": 3.0,
    "following number": 2.5,
    "more": 2.0,
    "rel": 2.0,
    "hinted next": 2.0,
    "arrow": 1.5,
    "skip": 1.0,
    "forward": 1.5,
    "paged": 1.0,
    "sends a form": 1.0,
    "in a pager": 1.0,
    "regular row": 0.5,
    "keeps the query": 0.25,
    "back": -1.5,
    "against the numbers": -2.0,
}
_ENOUGH = 3.0
_BUTTONS = ("submit", "image", "button")
_HINTED = {"next page": "next page", "next": "hinted next", "more": "more", "arrow": "arrow"}
_MOST_CANDIDATES = 200


@dataclass
class Way:
    request: HttpRequest
    controls: list[Element] = field(default_factory=list)
    evidence: set[str] = field(default_factory=set)

    @property
    def score(self) -> float:
        return sum(_WEIGHTS[kind] for kind in self.evidence)


def choose_way(page: Page, targets: Targets, within: Element | None = None) -> Way | None:
    box = page.root if within is None else within
    controls = list(box.iter(*CONTROL_TAGS))
    if "onclick" in page.html or "onClick" in page.html:
        clickable = (e for e in box.iter(*_CLICKABLE_TAGS) if e.get("onclick") and len(e) < 2)
        controls += [element for element in clickable if element.find("a") is None]
    said, numbered = _read_controls(controls)
    surroundings = Surroundings(page)
    rows = list(number_rows(page, numbered))
    for row in rows:
        if row.following is not None:
            said.setdefault(row.following, set()).add("following number")
            if row.is_regular:
                said[row.following].add("regular row")
    ways: dict[HttpRequest, Way] = {}
    for control, evidence in list(said.items())[-_MOST_CANDIDATES:]:
        request = None if is_off(control) else targets.request(control)
        if request and leads_on(page, request) and not surroundings.is_aside(control):
            way = ways.setdefault(request, Way(request))
            way.controls.append(control)
            way.evidence |= evidence | _circumstances(page, control, request, targets)
    for way in ways.values():
        if _is_against_the_numbers(way, rows):
            way.evidence.add("against the numbers")
    likely = [w for w in ways.values() if w.score >= _ENOUGH and not _may_write(page, w, targets)]
    if len(likely) > 1:
        # Of two pagers, the one under the longer list; of one pager's controls, the surest.
        bulks = [max(surroundings.bulk(c) for c in way.controls) for way in likely]
        likely = [w for w, bulk in zip(likely, bulks, strict=True) if 3 * bulk >= max(bulks)]
    return max(likely, key=lambda way: way.score, default=None)


def longer_list(page: Page, targets: Targets) -> HttpRequest | None:
    """A bare "more" that asks for the same list with more rows, where it has no pages."""
    for link in page.root.iter("a"):
        request = targets.request(link) if says_only_more(link) else None
        if request and leads_on(page, request) and lengthens(page.url, request.url):
            return request
    return None


def leads_on(page: Page, request: HttpRequest) -> bool:
    if request.method == "GET" and step(page.url, request.url) == "same":
        return False
    return not page.url.startswith("http") or in_scope(request.url, site_of(page.url))


def _read_controls(
    controls: Iterable[Element],
) -> tuple[dict[Element, set[str]], dict[Element, re.Match[str]]]:
    said: dict[Element, set[str]] = {}
    numbered: dict[Element, re.Match[str]] = {}
    for control in controls:
        if control.tag == "input" and control.get("type", "").lower() not in _BUTTONS:
            continue
        evidence = {"rel"} if "next" in control.get("rel", "").lower().split() else set()
        if control.tag != "link":
            text = caption(control)
            if number := NUMBER.fullmatch(text or control.get("alt", "")):
                numbered[control] = number
                continue
            saying = caption_saying(text)
            if saying != "elsewhere":
                hint = hint_saying(control)
                if saying in ("", "arrow", "skip") and hint == "elsewhere":
                    continue
                evidence.update(filter(None, (saying, _HINTED.get(hint))))
        if evidence:
            said[control] = evidence
    return said, numbered


def _circumstances(
    page: Page, control: Element, request: HttpRequest, targets: Targets
) -> set[str]:
    evidence = {"in a pager"} if is_in_pager(control) else set()
    if control in targets.forms:
        evidence.add("sends a form")
    if request.method == "GET":
        evidence |= {step(page.url, request.url)} & _WEIGHTS.keys()
        if keeps_the_query(page.url, request.url):
            evidence.add("keeps the query")
    return evidence


def _is_against_the_numbers(way: Way, rows: list[Row]) -> bool:
    """Whether an arrow stands by a row of numbers and leads elsewhere than the row's next."""
    if not way.evidence.isdisjoint({"following number", "next", "next page", "rel"}):
        return False
    near = {outer for control in way.controls for outer in lineage(control, 4)}
    return any(row.box in near for row in rows)


def _may_write(page: Page, way: Way, targets: Targets) -> bool:
    """Whether this is the "Next" of a form that is filled in by steps, such as an order."""
    form = targets.forms.get(way.controls[0])
    if form is None or "following number" in way.evidence:
        return False
    same = (found for found in detect_interfaces(page) if found.form.signature == form.signature)
    return any(found.kind in WRITING_KINDS for found in same)
