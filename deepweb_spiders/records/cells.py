"""Reading a record into cells: its texts, each with its place. Every page passes through here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import is_hidden, visible_text
from deepweb_spiders.records.markup import DEEPEST
from deepweb_spiders.records.places import IMAGE, LINK, RUNS_ON, SPACE, Place, Places
from deepweb_spiders.records.runs import Span

Cell: TypeAlias = tuple[Place, str, str | None]  # place, text, the reference that it links to

COLONS = (":", "：")
LONE = "/*"  # the path of a record that is one element


class Cells:
    __slots__ = ("_places", "image", "links", "texts")

    def __init__(self, places: Places, span: Span) -> None:
        self._places = places
        self.texts: list[Cell] = []
        self.links: list[tuple[Place, str]] = []
        self.image: str | None = None
        place, link = places.root, None
        if span.lead is None:
            element = span.elements[0]
            place = places.at(LONE, place, element)
            if element.tag == "a" and (link := element.get("href")):
                self.links.append((place, link))
            run = self._read(element, place, element.text or "", link, 0)
        else:
            if places.opener and span.elements:
                places.open_with(span.elements[0])
            run = self._read(span.elements, place, span.lead, link, 0)
        if run := " ".join(run.split()):
            self.texts.append((place, run, link))

    def _read(
        self, children: Iterable[Element], place: Place, run: str, link: str | None, depth: int
    ) -> str:
        """Add the cells of some siblings. `run` is the text so far, and the rest is returned."""
        if depth > DEEPEST:
            return " ".join((run, *map(visible_text, children)))
        texts, known = self.texts, place.children
        cell = -1 if place.tag == "tr" else None
        for child in children:
            names = child.keys()
            key: object
            if cell is not None:
                key = cell = cell + 1
            else:
                key = (child.tag, child.get("class")) if "class" in names else child.tag
            inner = known.get(key) or self._new_place(place, child, key, cell)
            role = inner.role
            if names and ("style" in names or "hidden" in names) and is_hidden(child):
                pass
            elif role <= LINK:
                if run and not run.isspace():
                    texts.append((place, " ".join(run.split()), link))
                target = link
                if role == LINK and (target := child.get("href")):
                    self.links.append((inner, target))
                run = child.text or ""
                if len(child):
                    run = self._read(child, inner, run, target, depth + 1)
                if run := run.strip():
                    # Most texts have single spaces, and looking is cheaper than splitting.
                    if "  " in run or not run.isprintable():
                        run = " ".join(run.split())
                    if "title" in names:
                        run = _uncut(run, child)
                    texts.append((inner, run, target))
                run = ""
            elif role == RUNS_ON:
                if text := child.text:
                    if run and link is None and text.rstrip().endswith(COLONS):
                        if not run.isspace():  # a label opens a cell of its own
                            texts.append((place, " ".join(run.split()), link))
                        run = ""
                    run += _uncut(text, child) if "title" in names else text
                if len(child):
                    run = self._read(child, place, run, link, depth + 1)
            elif role == SPACE:
                run += " "
            elif role == IMAGE and self.image is None:
                self.image = _picture(child)
            if text := child.tail:
                run += text
        return run

    def _new_place(self, place: Place, child: Element, key: object, cell: int | None) -> Place:
        inner = self._places.child(place, child, cell)
        if len(place.children) < 500:  # some sites give every element a class of its own
            place.children[key] = inner
        return inner


def _uncut(text: str, element: Element) -> str:
    """A text that ends in an ellipsis is often whole in its tooltip."""
    if not text.rstrip().endswith(("…", "...")):
        return text
    start, whole = text.rstrip("…. \n").split(), " ".join(element.get("title", "").split())
    return whole if start and whole.startswith(" ".join(start)) else text


def _picture(image: Element) -> str | None:
    given = dict(image.items())
    source = given.get("data-src") or given.get("data-original") or given.get("src")
    if not source or source.startswith("data:"):
        return None
    width = given.get("width", "")
    return None if len(width) < 3 and width.isdecimal() and int(width) < 33 else source
