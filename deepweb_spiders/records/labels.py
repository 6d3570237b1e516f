"""Labels within records, as "Author:", which name the text that follows them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from deepweb_spiders.records.cells import Cell
from deepweb_spiders.records.places import Place

LABELLED = "="  # opens the key of a field that a label names; other keys are paths

PREFIX = re.compile(r"([^\W\d_][\w .'/#()&-]{0,29}?) ?(?:：|:(?= |$)|(?<![ -~]):) ?")
_CAPTION_TAGS = frozenset({"dt", "th", "label"})
_CAPTION_CLASS = re.compile(r"label|caption|key$|header", re.I)
_EDGES = " ,;|·•"
_FILLERS = "-–—/\\()[]:：.>»│ "
_LONGEST_VALUE = 120


@dataclass
class Labels:
    known: dict[str, set[str]] = field(default_factory=dict)  # by path
    open: set[str] = field(default_factory=set)  # paths where any label is believed

    def sort(self, cells: Sequence[Cell]) -> dict[str, list[Cell]]:
        """A record's cells by label or else by place, without labels and stray punctuation."""
        sorted_cells: dict[str, list[Cell]] = {}
        known = self.known
        label: str | None = None
        label_serves: Place | None = None
        for cell in cells:
            place, text, link = cell
            key = place.path
            if link is None:
                bare = text.strip(_EDGES)
                if key in known and (split := self._split(place, bare)):
                    label, bare, label_serves = LABELLED + split[0], split[1], None
                if not bare.strip(_FILLERS):
                    continue
                if bare is not text:
                    cell = (place, bare, None)
            if label is not None:
                # A label serves the next cell, and the links that continue it as a list.
                if label_serves is None or (
                    label_serves is place and place.tag in ("a", "dd", "li")
                ):
                    key, label_serves = label, place
                else:
                    label = None
            if key in sorted_cells:
                sorted_cells[key].append(cell)
            else:
                sorted_cells[key] = [cell]
        return sorted_cells

    def _split(self, place: Place, text: str) -> tuple[str, str] | None:
        known = self.known[place.path]
        if text in known:
            return text, ""
        is_open = place.path in self.open
        if (match := PREFIX.match(text)) and (is_open or match[1] in known):
            return match[1], text[match.end() :]
        return (text, "") if is_open and place.tag in _CAPTION_TAGS and len(text) < 40 else None

    def to_data(self) -> dict[str, Any]:
        known = {path: sorted(labels) for path, labels in self.known.items()}
        return {"known": known, "open": sorted(self.open)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Labels:
        return cls({path: set(labels) for path, labels in data["known"].items()}, set(data["open"]))


def learn_labels(records: Sequence[Sequence[Cell]], terms: Sequence[str]) -> Labels:
    values: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    cells_at: Counter[str] = Counter()
    caption_places = _caption_places(records)
    for cells in records:
        for position, (cell, following) in enumerate(pairwise([*cells, None])):
            if cell is None or cell[2] is not None:
                continue
            place, text = cell[0], cell[1].strip(_EDGES)
            cells_at[place.path] += bool(text.strip(_FILLERS))
            after = following[1] if following else ""
            if match := PREFIX.match(text):
                rest = text[match.end() :]
                could_be_title = rest and (place.in_heading or (position == 0 and len(records) < 5))
                if not could_be_title and not PREFIX.search(
                    rest.partition(" ")[2][:_LONGEST_VALUE]
                ):
                    values[place.path, match[1]].append(rest or after)
            elif after and (place in caption_places or _is_caption(place, text, len(records))):
                values[place.path, text].append(after)
    labels = Labels()
    found_at: Counter[str] = Counter()
    for (path, _), texts in values.items():
        found_at[path] += len(texts)
    labelled: Counter[str] = Counter()
    for (path, label), texts in values.items():
        if found_at[path] < 0.7 * cells_at[path] and cells_at[path] <= len(records):
            continue  # the place holds one text, and that happens to open with "He said:"
        is_short = sum(map(len, texts)) < _LONGEST_VALUE * len(texts)
        recurs = len(texts) >= min(len(records), max(2, len(records) / 4))
        is_everywhere = len(texts) >= max(3, len(records))
        is_usual = len(texts) >= max(2, len(records) / 2) or cells_at[path] > 1.5 * len(records)
        if is_everywhere or (recurs and (is_short or is_usual) and label.lower() not in terms):
            labels.known.setdefault(path, set()).add(label)
            labelled[path] += len(texts)
    labels.open = {path for path, count in labelled.items() if count >= 0.7 * cells_at[path]}
    return labels


def _caption_places(records: Sequence[Sequence[Cell]]) -> set[Place]:
    """Places that repeat the same few texts in every record, each before something else."""
    texts: defaultdict[Place, Counter[str]] = defaultdict(Counter)
    for cells in records if len(records) > 2 else ():
        for (place, text, link), (following, _, _) in pairwise(cells):
            is_caption = link is None and following is not place and text[0].isalpha()
            texts[place][text if is_caption else ""] += 1
    return {
        place
        for place, counts in texts.items()
        if len(counts) > 1 and "" not in counts and min(counts.values()) >= 0.8 * len(records)
    }


def _is_caption(place: Place, text: str, records: int) -> bool:
    """Whether a text without a colon is set as a label."""
    if text.lower() == "by":
        return True
    if not text[:1].isalpha() or len(text) >= 30:
        return False
    if place.tag == "dt":
        return place.path.count("/") > 1
    if place.tag in _CAPTION_TAGS:
        return place.cell is None or place.path.count("/") > 2
    return records > 2 and (is_named_as_label(place) or place.tag in ("b", "strong"))


def is_named_as_label(place: Place) -> bool:
    own_classes = place.hints[0] if place.hints and "." in place.path.rpartition("/")[2] else ()
    # "label" alone is also a common name for a badge.
    return any(_CAPTION_CLASS.search(name) and name != "label" for name in own_classes[:1])
