"""Read one page's paging in full, or a source's pages by the way that worked before."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.records.paging.choice import Way, choose_way, longer_list
from deepweb_spiders.records.paging.steps import step
from deepweb_spiders.records.paging.surroundings import is_off, lineage
from deepweb_spiders.records.paging.targets import Targets
from deepweb_spiders.records.paging.totals import Total, find_announcement, total_in
from deepweb_spiders.records.paging.wording import caption

_Path: TypeAlias = tuple[tuple[str, str | None, str | None], ...]  # tag, class and id from the root

_LOOKS_FOR_A_TOTAL = 5
_LOOK_AGAIN_EVERY = 50


class Paging(NamedTuple):
    next: HttpRequest | None = None
    total: Total | None = None


def read_paging(page: Page) -> Paging:
    return Pager().read(page)


class _KnownControl(NamedTuple):
    path: _Path
    looks: tuple[str | None, ...] | None  # None for a number, which changes from page to page
    form: str | None  # the signature of the form that it sends


class Pager:
    """Remembers where one source shows its next page and its total, and looks there first."""

    def __init__(self) -> None:
        self._control: _KnownControl | None = None
        self._announcement: tuple[_Path, int] | None = None
        self._pages_without_total = 0

    def read(self, page: Page) -> Paging:
        return Paging(self._next(page), self._total(page))

    def _next(self, page: Page) -> HttpRequest | None:
        targets = Targets(page)
        if self._control and (request := _by_known_control(page, targets, self._control)):
            return request
        way = choose_way(page, targets)
        if way:
            self._control = _known_control(way, targets)
        return way.request if way else targets.by_menu() or longer_list(page, targets)

    def _total(self, page: Page) -> Total | None:
        if self._announcement:
            path, rank = self._announcement
            for holder in _at(page.root, path)[:8]:
                if total := total_in(holder, rank):
                    return total
        missed, self._pages_without_total = self._pages_without_total, self._pages_without_total + 1
        if missed >= _LOOKS_FOR_A_TOTAL and missed % _LOOK_AGAIN_EVERY:
            return None
        if not (found := find_announcement(page)):
            return None
        self._announcement, self._pages_without_total = (_path(found.holder), found.rank), 0
        return found.total


def _known_control(way: Way, targets: Targets) -> _KnownControl:
    # A double arrow that was the next page once may be the last page another time.
    steady = (c for c in way.controls if not caption(c).strip("[]() ").isdigit())
    is_sure = not way.evidence.isdisjoint(
        {"next page", "next", "rel", "hinted next", "more", "arrow"}
    )
    control = next(steady, None) if is_sure else None
    if control is None:
        box = list(lineage(way.controls[-1], 3))
        return _KnownControl(_path(box[1 if len(box[1]) > 1 else -1]), None, None)
    form = targets.forms.get(control)
    return _KnownControl(_path(control), _looks(control), form.signature if form else None)


def _by_known_control(page: Page, targets: Targets, known: _KnownControl) -> HttpRequest | None:
    found = _at(page.root, known.path)
    if known.looks is None:
        way = choose_way(page, targets, found[-1]) if found else None
        return way.request if way else None
    same = [c for c in found if caption(c) == known.looks[0] and _looks(c) == known.looks]
    requests = {None if is_off(control) else targets.request(control) for control in same}
    if len(requests) != 1 or not (request := requests.pop()):
        return None
    form = targets.forms.get(same[0])
    if form and (form.signature == known.form or request.method == "GET"):
        return request
    return None if form or step(page.url, request.url) in ("same", "back") else request


def _looks(control: Element) -> tuple[str | None, ...]:
    inner = control[0] if len(control) else control
    marks = (control.get(key) for key in ("rel", "title", "aria-label", "name"))
    return caption(control), inner.get("src"), inner.get("class"), *marks


def _path(element: Element) -> _Path:
    return tuple((str(e.tag), e.get("class"), e.get("id")) for e in lineage(element))[-2::-1]


def _at(root: Element, path: _Path) -> list[Element]:
    found = [root]
    for tag, classes, name in path:
        found = [
            child
            for parent in found
            for child in parent.iterchildren(tag)
            if tag == "body" or (child.get("class") == classes and child.get("id") == name)
        ]
    return found
