"""The tree of places that the records of one list share. It grows as records show more of it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import INLINE_TAGS, UNSEEN_TAGS
from deepweb_spiders.records.markup import HEADINGS, OPENERS, class_names, kind_of, tag_of

# What an element does to the text around it. The first two end the cell before them.
APART, LINK, RUNS_ON, SPACE, IMAGE, UNSEEN = range(6)

EMPHASIS_TAGS = frozenset(
    "b strong em i u mark font sub sup wbr big nobr s ins abbr code tt".split()
)
HIGHLIGHT_CLASS = re.compile(
    r"hi(?:gh)?-?li(?:gh)?te?|match|search_?-?(?:term|word|hit)|(?:^|[\s_-])(?:hl|hit|term|mark)$",
    re.I,
)
_ONE_KIND = OPENERS | {"tr"}
_UNREAD_TAGS = UNSEEN_TAGS | {"svg", "select", "textarea"}


class Place:
    __slots__ = ("cell", "children", "hints", "in_heading", "in_link", "path", "role", "tag")

    def __init__(self, path: str, tag: str, role: int, parent: Place | None) -> None:
        self.path, self.tag, self.role = path, tag, role
        self.children: dict[object, Place] = {}  # by tag and class attribute, or by cell number
        self.in_link: bool = tag == "a" or (parent is not None and parent.in_link)
        self.in_heading: bool = tag in HEADINGS or (parent is not None and parent.in_heading)
        self.cell: int | None = parent.cell if parent else None  # in the record's own table row
        self.hints: list[tuple[str, ...]] = parent.hints if parent else []  # innermost first


@dataclass
class Places:
    roles: dict[str, int] = field(default_factory=dict)  # of inline elements, by path
    aliases: dict[str, str] = field(default_factory=dict)  # paths that stand in for another
    refined: set[str] = field(default_factory=set)  # paths whose every class counts
    worded: set[str] = field(default_factory=set)  # paths with text of their own
    opener: str = ""  # the path of the first element of a record that spans several

    def __post_init__(self) -> None:
        self.root = Place("", "", APART, None)
        self._by_path: dict[str, Place] = {}

    def path_of(self, parent: Place, element: Element, cell: int | None = None) -> str:
        tag, classes = str(element.tag), element.get("class")
        if cell is not None:
            return f"{parent.path}/{cell}"
        path = f"{parent.path}/{tag if tag in _ONE_KIND else kind_of(tag, classes)}"
        if path in self.refined:
            path = ".".join((path, *class_names(classes or "")[1:]))
        return self.aliases.get(path, path)

    def open_with(self, element: Element) -> None:
        """Let an element take the place of the usual first one, if only its class differs."""
        path = self.path_of(self.root, element)
        if (
            path not in self._by_path
            and tag_of(path) == tag_of(self.opener)
            and path != self.opener
        ):
            self.aliases[path] = self.opener

    def child(self, parent: Place, element: Element, cell: int | None = None) -> Place:
        return self.at(self.path_of(parent, element, cell), parent, element, cell)

    def at(self, path: str, parent: Place, element: Element, cell: int | None = None) -> Place:
        if path not in self._by_path:
            tag = str(element.tag)
            place = Place(path, tag, self._role(path, parent, element), parent)
            if cell is not None and parent.path.count("/") == 1:
                place.cell = cell
            declared = (element.get(name) for name in ("itemprop", "data-label", "data-field"))
            names = (
                *(f"={name}" for name in declared if name),
                *class_names(element.get("class", "")),
            )
            if names and parent is not self.root:
                place.hints = [names, *place.hints[:2]]
            self._by_path[path] = place
        return self._by_path[path]

    def _role(self, path: str, parent: Place, element: Element) -> int:
        tag = element.tag
        if tag in _UNREAD_TAGS:
            return UNSEEN
        if tag == "img":
            return IMAGE
        if tag == "br":
            return SPACE if parent.tag == "a" or parent.in_heading else APART
        if path in self.roles:
            return self.roles[path]
        if tag == "a":
            return LINK
        if tag not in INLINE_TAGS or parent.path == "":
            return APART
        highlights = tag in EMPHASIS_TAGS or HIGHLIGHT_CLASS.search(element.get("class", ""))
        return RUNS_ON if highlights or parent.path in self.worded else APART

    def to_data(self) -> dict[str, Any]:
        return {
            "roles": dict(self.roles),
            "aliases": dict(self.aliases),
            "refined": sorted(self.refined),
            "worded": sorted(self.worded),
            "opener": self.opener,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Places:
        return cls(
            dict(data["roles"]),
            dict(data["aliases"]),
            set(data["refined"]),
            set(data["worded"]),
            data["opener"],
        )
