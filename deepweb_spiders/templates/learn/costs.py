"""How far a label or a name can be trusted to mean the same on pages not yet seen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

from deepweb_spiders.page.text import words
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.wanted import plain
from deepweb_spiders.templates.reading import LABEL_ENDS

# A rule's keys and values, its cost, and the label or name that it depends on.
RuleKey: TypeAlias = tuple[tuple[str, str], ...]
Proposal: TypeAlias = tuple[RuleKey, float, str]

STEP = 0.15  # each tag between the anchor and the value
POSITION = 0.8  # counting siblings
GAP = 1.6  # skipping anything
NAMING_ATTRIBUTES = {
    "itemprop": 0.5,
    "property": 0.6,
    "id": 0.9,
    "name": 1.1,
    "class": 1.1,
    "rel": 1.3,
}
NAMING_TAGS = {"h1": 1.0, "title": 2.0, "h2": 2.2, "time": 1.8, "address": 1.8, "h3": 2.8}

_PRESENTATION = re.compile(
    r"^(?:clear\w*|left|right|first|last|odd|even|alt|bold|small|large|row|col\w*|active|"
    r"selected|hidden|text|value|data|\w{1,2}\d*)$",
    re.I,
)
_SYNONYMS = {
    "title": "name heading",
    "name": "title heading",
    "hits": "views view plays play",
    "uploadedBy": "author owner user uploader channel",
    "uploadedTime": "date published posted",
    "description": "desc summary",
    "numOfComments": "replies",
}
_LONGEST_LABEL = 60


class Costs:
    """The costs of anchors for one field."""

    def __init__(self, field: str, samples: Sequence[Sample]) -> None:
        named = _name_words(f"{field} {_SYNONYMS.get(field, '')}")
        self._stems = {word[:5] for word in named if len(word) > 2}
        self._samples = samples
        self.is_title = "title" in named

    def of_label(self, text: str, sample: Sample) -> float | None:
        """None when the text is no label."""
        label = plain(text)
        if len(label) > _LONGEST_LABEL or not any(map(str.isalpha, label)):
            return None
        if label in sample.known_values:
            return None
        punctuated, apt = text.rstrip().endswith(LABEL_ENDS), self._names_field(label)
        heads_row = text in sample.row_headings
        shown_on = sum(text in other.shown_texts for other in self._samples)
        if not punctuated and shown_on < min(2, len(self._samples)):
            return None
        cost = (0.7 if punctuated or heads_row else 1.7) - 0.7 * apt + 0.6 * (len(label) > 25)
        if not (apt or punctuated):
            # Examples are often alike, so what they share may yet be data.
            cost += 1.5 * bool(re.search(r"\d", label)) + 2.0 * (label in sample.page.title)
            cost += 1.0 * (len(label) < 4 and label.islower())
        return cost

    def of_name(self, attribute: str, name: str) -> float:
        cost = NAMING_ATTRIBUTES[attribute] - 0.6 * self._names_field(name)
        return cost + 2.0 * bool(re.search(r"\d{3}", name)) + 0.8 * bool(_PRESENTATION.match(name))

    def of_tag(self, tag: str) -> float | None:
        cost = NAMING_TAGS.get(tag)
        return cost - 0.4 if cost and self.is_title else cost

    def _names_field(self, text: str) -> bool:
        return any(word[:5] in self._stems for word in _name_words(text))


def _name_words(name: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
