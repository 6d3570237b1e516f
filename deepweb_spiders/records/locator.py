"""Finding a known list again on another page of its source."""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from lxml import etree

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import UNSEEN_TAGS, is_hidden
from deepweb_spiders.records.markup import class_names, kind_of
from deepweb_spiders.records.regions import Region, sample
from deepweb_spiders.records.runs import Cut, Span, run_kind, runs, span_of, told_by_links

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_MOST_STEPS = 40


@dataclass(frozen=True)
class Locator:
    path: str  # XPath of the records, or of their parents when they are runs of siblings
    cut: Cut | None = None
    name: str = ""  # the class of the records. Their siblings without it may be records too

    @classmethod
    def of(cls, region: Region) -> Locator:
        members = sample(region.members, 30)
        level = [(member.parent if region.cut else member.block).element for member in members]
        name = "" if region.cut or level[0].tag == "tr" else _shared_class(level)
        steps: list[str] = []
        while level and len(steps) < _MOST_STEPS:
            is_record = not steps and region.cut is None
            steps.append(_step(level, is_record, repeats=len(members) < 3 or len(level) > 1))
            parents = dict.fromkeys(element.getparent() for element in level)
            level = [parent for parent in parents if parent is not None]
        return cls(("//" if level else "/") + "/".join(reversed(steps)), region.cut, name)

    @cached_property
    def _find(self) -> etree.XPath:
        return etree.XPath(self.path, regexp=False, smart_strings=False)

    def spans(self, page: Page) -> list[Span]:
        found: list[Element] = self._find(page.root)
        if self.cut is None:
            shown = [e for e in found if not is_hidden(e)]
            if len(shown) > 1 and shown[0].tag == "p":
                shown[:0] = _unopened_paragraph(shown[0])
            return [Span((element,)) for element in shown]
        return [span for parent in found for span in _cut_up(parent, self.cut)]

    def to_data(self) -> dict[str, Any]:
        cut = self.cut and self.cut._asdict() | {"members": sorted(self.cut.members)}
        return {"path": self.path, "cut": cut, "name": self.name}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Locator:
        if cut := data["cut"]:
            members, neighbours = frozenset(cut["members"]), tuple(cut["neighbours"])
            cut = Cut(cut["marker"], members, cut["longest"], neighbours)
        return cls(data["path"], cut, data["name"])


def _step(elements: list[Element], is_record: bool, repeats: bool) -> str:
    """A step that reaches all these elements. Only plain names enter it, never a site's syntax."""
    first = elements[0]
    tag = str(first.tag)
    if not _PLAIN_TAG.fullmatch(tag) or any(element.tag != tag for element in elements):
        return "*"
    if tag in ("html", "body") or is_record:
        return tag
    if name := _shared_class(elements):
        return f"{tag}[contains(@class,'{name}')]"
    if not repeats and _PLAIN_NAME.fullmatch(name := first.get("id", "")):
        return f"{tag}[@id='{name}']"
    return tag


def _shared_class(elements: list[Element]) -> str:
    classes = [class_names(element.get("class", "")) for element in elements]
    name = classes[0][0] if classes[0] else ""
    return name if _PLAIN_NAME.fullmatch(name) and all(name in own for own in classes) else ""


def _unopened_paragraph(second: Element) -> list[Element]:
    """Where `<p>` is written between records, the first has none. It is given one, in a copy."""
    before = list(islice(second.itersiblings(preceding=True), len(second)))[::-1]
    if len(second) < 2 or [e.tag for e in before] != [e.tag for e in second]:
        return []
    paragraph = etree.Element("p")
    if (second.text or "").strip():
        paragraph.text = before[0].xpath("string(preceding-sibling::node()[1][self::text()])")
    paragraph.extend(map(deepcopy, before))
    return [paragraph]


def _cut_up(parent: Element, cut: Cut) -> list[Span]:
    children = [child for child in parent if child.tag not in UNSEEN_TAGS and not is_hidden(child)]
    kinds = [run_kind(str(c.tag), kind_of(str(c.tag), c.get("class")), len(c)) for c in children]
    kinds = told_by_links(cut.marker, kinds, (list(child.iter("a")) for child in children))
    text_follows = [bool(child.tail and child.tail.strip()) for child in children]
    return [span_of(parent, children, start, end) for start, end in runs(cut, kinds, text_follows)]
