"""Learning from a few records which inline elements are fields, and which only mark up a text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import INLINE_TAGS
from deepweb_spiders.records.cells import COLONS, LONE
from deepweb_spiders.records.markup import DEEPEST, class_names
from deepweb_spiders.records.places import (
    APART,
    EMPHASIS_TAGS,
    HIGHLIGHT_CLASS,
    LINK,
    RUNS_ON,
    Place,
    Places,
)
from deepweb_spiders.records.runs import Span

_STEM = 4  # engines highlight other forms of a word too


class _Seen(NamedTuple):
    element: Element
    owner: int  # which of the parents it is in
    position: int
    before: str
    after: str


_Family = tuple[str, Sequence[Element]]  # a parent's first text and its children


def learn_places(spans: Sequence[Span], terms: Sequence[str]) -> Places:
    places = Places()
    learner = _Learner(places, terms)
    if spans[0].lead is None:
        elements = [span.elements[0] for span in spans]
        learner.learn(places.at(LONE, places.root, elements[0]), _families(elements), 0)
    else:
        firsts = [span.elements[0] for span in spans if span.elements]
        paths = [places.path_of(places.root, first) for first in firsts]
        places.opener = max(paths, key=paths.count, default="")
        for first in firsts:
            places.open_with(first)
        learner.learn(places.root, [(span.lead or "", span.elements) for span in spans], 0)
    return places


def _families(elements: Sequence[Element]) -> list[_Family]:
    return [(element.text or "", list(element)) for element in elements]


class _Learner:
    def __init__(self, places: Places, terms: Sequence[str]) -> None:
        self._places = places
        self._stems = tuple(term[:_STEM] for term in terms)

    def learn(self, place: Place, families: list[_Family], depth: int) -> None:
        places = self._places
        groups = self._group(place, families)
        if self._refine(groups) | self._join_alternatives(groups, len(families)):
            groups = self._group(place, families)
        if any(text.strip() for text, _ in families):
            places.worded.add(place.path)
        for path, seen in groups.items():
            element = seen[0].element
            if element.tag in INLINE_TAGS and path not in places.roles:
                places.roles[path] = self._role(place, seen, len(families))
            if any(one.after.strip() for one in seen):
                places.worded.add(place.path)
        for path, seen in groups.items():
            inner = places.at(path, place, seen[0].element, self._cell(place, seen[0].position))
            elements = [one.element for one in seen[:30]]
            if inner.role > RUNS_ON or depth > DEEPEST // 2:
                continue
            if any(map(len, elements)):
                self.learn(
                    place if inner.role == RUNS_ON else inner, _families(elements), depth + 1
                )
            elif any(element.text for element in elements):
                places.worded.add(place.path if inner.role == RUNS_ON else path)

    @staticmethod
    def _cell(place: Place, position: int) -> int | None:
        return position if place.tag == "tr" else None

    def _group(self, place: Place, families: list[_Family]) -> dict[str, list[_Seen]]:
        groups: defaultdict[str, list[_Seen]] = defaultdict(list)
        paths: dict[object, str] = {}
        is_row = place.tag == "tr"
        for owner, (before, children) in enumerate(families):
            for position, child in enumerate(children):
                key = position if is_row else (child.tag, child.get("class"))
                if key not in paths:
                    paths[key] = self._places.path_of(place, child, self._cell(place, position))
                after = child.tail or ""
                groups[paths[key]].append(_Seen(child, owner, position, before, after))
                before = after
        return groups

    def _refine(self, groups: dict[str, list[_Seen]]) -> bool:
        """Tell siblings apart by all their classes where the first is the same, as `field`."""
        count = len(self._places.refined)
        for path, seen in groups.items():
            owners = Counter([one.owner for one in seen])
            if len(owners) < len(seen) and "." in path.rpartition("/")[2]:
                spellings = {class_names(one.element.get("class", "")) for one in seen}
                if 1 < len(spellings) <= max(owners.values()) + 2:
                    self._places.refined.add(path)
        return len(self._places.refined) > count

    def _join_alternatives(self, groups: dict[str, list[_Seen]], parents: int) -> bool:
        """Kinds that take turns in one position, as `open` and `closed`, are one place."""
        by_position: defaultdict[tuple[object, int], list[str]] = defaultdict(list)
        for path, seen in groups.items():
            if len(seen) < parents and all(one.position == seen[0].position for one in seen):
                by_position[seen[0].element.tag, seen[0].position].append(path)
        joined = False
        for first, *others in by_position.values():
            if others and sum(len(groups[path]) for path in (first, *others)) == parents > 3:
                self._places.aliases.update(dict.fromkeys(others, first))
                joined = True
        return joined

    def _role(self, parent: Place, seen: list[_Seen], parents: int) -> int:
        element = seen[0].element
        per_parent = Counter([one.owner for one in seen])
        if element.tag == "a":
            in_prose = sum(
                len(one.before.split()) > 3 and not one.before.rstrip().endswith(COLONS)
                for one in seen
            )
            is_steady = len(per_parent) == parents > 2 and len(set(per_parent.values())) == 1
            return RUNS_ON if in_prose * 2 > len(seen) and not is_steady else LINK
        texts = [(one.element.text or "").strip() for one in seen]
        is_emphasis = element.tag in EMPHASIS_TAGS
        has_class = bool(element.get("class"))
        if element.tag == "mark" or HIGHLIGHT_CLASS.search(element.get("class", "")):
            return RUNS_ON
        if is_emphasis and not has_class and (parent.in_link or not any(texts)):
            return RUNS_ON
        is_in_title = parent.in_link or parent.in_heading
        if is_in_title and len(seen) > 3 * parents and not any(" " in text for text in texts):
            return RUNS_ON  # each word has an element of its own
        echoes = sum(" " not in text and text.lower().startswith(self._stems) for text in texts)
        bare = sum(not (one.before.strip() or one.after.strip()) for one in seen)
        if echoes * 2 > len(seen) and (bare < 3 or bare < len(seen) or parent.in_link):
            return RUNS_ON
        if bare >= 0.8 * len(seen):
            is_label = len(set(texts)) == 1 and len(seen) > 2 and element.getnext() is not None
            is_styling = is_emphasis and not has_class and len(seen) <= parents and not is_label
            return RUNS_ON if is_styling else APART
        if any(one.before[-1:].isalpha() or one.after[:1].isalpha() for one in seen):
            return RUNS_ON  # it starts or ends within a word
        amid_words = sum(len(one.before.split()) > 1 < len(one.after.split()) for one in seen)
        if amid_words * 2 > len(seen):
            return RUNS_ON
        if has_class or element.tag in ("time", "small", "cite", "label"):
            return RUNS_ON if parent.tag == "a" and len(set(texts)) * 2 <= len(texts) else APART
        is_regular = len(per_parent) >= max(3, 0.8 * parents) and len(seen) < 1.3 * len(per_parent)
        one_side = len({bool(one.before.strip()) for one in seen}) == 1
        varies = len({text.lower() for text in texts}) * 2 > len(texts)
        is_caption = len(set(texts)) == 1 and not seen[0].before.strip() and not parent.in_heading
        return APART if is_regular and one_side and (varies or is_caption) else RUNS_ON
