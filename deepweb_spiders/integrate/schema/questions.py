"""What a form asks, in the terms by which questions are compared."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from deepweb_spiders.forms.lexicon import terms, word_set
from deepweb_spiders.forms.model import Attribute
from deepweb_spiders.forms.vocabulary import QUERY_NAMES, SEARCH
from deepweb_spiders.integrate.schema.model import Source, name_of
from deepweb_spiders.integrate.tokens import plain_words, stem

# The grammar of captions, which says nothing of what is asked.
FILLER = word_set("""
    a an the of for by in on at or and with your you my i is are do would like want what which s
    please select choose enter pick type_in specify search find browse optional required e g eg
    all any one more here this that be as if no preference preferred desired
    de la le el der die das du des nach par por
""") - {"type", "pick"}
_ENDS = word_set("min minimum max maximum from to between low lowest high highest range than")
_PARTS = word_set("day month year dd mm yy yyyy")
_MOST_VALUES = 400
_DIGITS = re.compile(r"\d+")
_MONEY = re.compile(r"[$€£¥₹]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CLOCK = re.compile(r"\d\s*[ap]\.?m\b|\d:\d\d", re.I)
_MONTHS = frozenset("jan feb mar apr may jun jul aug sep oct nov dec".split())
_ASIDE = re.compile(r"\([^)]*\)?")


@dataclass(eq=False)
class Question:
    """An attribute, or several of one form that are the ends or parts of one thing."""

    source: Source
    attributes: list[Attribute]
    words: tuple[str, ...]
    values: set[str]
    kind: (
        str  # text, choice, flag, or what its numbers are: money, year, date, clock, count, number
    )
    position: float  # from 0 at the top of the form to 1 at the bottom

    @property
    def label(self) -> str:
        return self.attributes[0].label

    @property
    def names(self) -> set[str]:
        """What a user may call it."""
        return {name_of(name) for a in self.attributes for name in (a.label, *a.controls)}

    @property
    def says_search(self) -> bool:
        """Whether it reads like "Find a bird", which names a kind of record and no field."""
        attribute = self.attributes[0]
        is_named_so = attribute.controls[0].lower() in QUERY_NAMES or SEARCH.found_in(self.label)
        return attribute.role == "keyword" and is_named_so and "by" not in terms(self.label)

    @cached_property
    def is_general(self) -> bool:
        """Whether it is a box that searches a whole record."""
        attribute = self.attributes[0]
        if attribute.role != "keyword":
            return False
        words = [word for word in terms(attribute.label) if word not in FILLER]
        return all(word in QUERY_NAMES or SEARCH.has(word) for word in words) or (
            attribute.controls[0].lower() in QUERY_NAMES and len(words) > 1
        )


def questions_of(source: Source) -> list[Question]:
    asked = [a for a in source.interface.attributes if a.role in ("keyword", "filter")]
    questions: list[Question] = []
    for index, attribute in enumerate(asked):
        kind = _kind(attribute)
        words = label_words(attribute.label, kind not in ("text", "choice", "flag"))
        questions.append(
            Question(
                source, [attribute], words, _values(attribute), kind, (index + 0.5) / len(asked)
            )
        )
    return questions


def label_words(label: str, is_scale: bool = False) -> tuple[str, ...]:
    """The stems that say what a caption asks for."""
    words = terms(_ASIDE.sub(" ", label)) or terms(label)
    telling = [word for word in words if word not in FILLER]
    if is_scale or (len(telling) > 1 and not {"from", "to"} & {*telling}):
        telling = [word for word in telling if word not in _ENDS] or telling
    return tuple(dict.fromkeys(map(stem, telling or words[:1])))


def telling_words(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text) if word not in FILLER]


def _labels(attribute: Attribute) -> list[str]:
    return [option.label or option.value for option in attribute.values[:_MOST_VALUES]]


def _values(attribute: Attribute) -> set[str]:
    return set(telling_words(" ".join(_labels(attribute))))


def _kind(attribute: Attribute) -> str:
    if attribute.type in ("date", "date_range"):
        return "date"
    if attribute.type == "boolean":
        return "flag"
    shapes = Counter(map(_shape, _labels(attribute)))
    if shapes:
        shape, count = shapes.most_common(1)[0]
        return shape if count > len(shapes) / 2 else "choice"
    return "text" if attribute.type == "text" else "number"


def _shape(label: str) -> str:
    if label[:3].lower() in _MONTHS and len(label.split()[0]) <= 9:
        return "date"
    if not (numbers := _DIGITS.findall(label)):
        return "choice"
    if _MONEY.search(label):
        return "money"
    if _CLOCK.search(label):
        return "clock"
    if _YEAR.fullmatch(numbers[0]):
        return "year"
    return "number" if sum(map(str.isalpha, label)) < 12 else "choice"
