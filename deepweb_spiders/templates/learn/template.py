"""Learning a whole template from examples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urljoin

from pydantic import ValidationError

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.urls import site_of
from deepweb_spiders.templates.apply import read_field
from deepweb_spiders.templates.embedded.video import EmbeddedVideo
from deepweb_spiders.templates.embedded_json import listed
from deepweb_spiders.templates.fields import STANDARD_TYPES, VIDEOS
from deepweb_spiders.templates.learn.addresses import address_pattern
from deepweb_spiders.templates.learn.field import learn_field, locate
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.wanted import Example, Wanted, copied_texts, plain
from deepweb_spiders.templates.model import Field, PageKind, Template, first_mistake

OTHER_PAGES = "items"
# Every video row gets these from its page, with no rule.
_GIVEN = ("url", "pageTitle")
_OF_ANY_PAGE = frozenset({"title", "description", "category", "tags", "thumbnail", *_GIVEN})


class NotFound(NamedTuple):
    example: int  # counted from 0
    field: str
    text: str


class Learned(NamedTuple):
    template: Template
    confidence: dict[str, float]  # the share of its examples that each field gets right
    not_found: list[NotFound]

    def notes(self, examples: Sequence[Example]) -> list[str]:
        """What the person who gave the examples should know."""
        notes = [
            f"example {number + 1}: {name} {text!r} was not found on {examples[number].page.url}"
            for number, name, text in self.not_found
        ]
        given = dict.fromkeys(name for example in examples for name in example.fields)
        left_out = (name for name in given if name not in self.confidence)
        cause = "no rule gives its values, or no example has one"
        return notes + [f"{name} is left out: {cause}" for name in left_out]


def learn_template(examples: Sequence[Example], collection: str | None = None) -> Learned:
    """A template for pages like these. With no values given, their embedded metadata stands in."""
    if not examples:
        raise InputError("there are no examples to learn from")
    samples = [Sample(example.page) for example in examples]
    given = [
        {name: copied_texts(name, value) for name, value in e.fields.items()} for e in examples
    ]
    guessed = not any(given)
    if guessed:
        given = [_embedded_texts(sample) for sample in samples]
    for sample, own in zip(samples, given, strict=True):
        sample.known_values = {plain(text) for texts in own.values() for text in texts}
    fields, confidence, not_found = {}, {}, []
    names = list(dict.fromkeys(name for own in given for name in own))
    for name in names:
        known = [number for number, own in enumerate(given) if name in own]
        located = locate(name, [samples[n] for n in known], [given[n][name] for n in known])
        not_found += [NotFound(known[n], name, text) for n, text in located.missing]
        # A page whose value was not found says nothing; it is not a page that lacks the field.
        usable = [i for i, n in enumerate(known) if located.values[i] or not given[n][name]]
        pages, values = [samples[known[i]] for i in usable], [located.values[i] for i in usable]
        if any(values) and (spec := learn_field(name, pages, values, located.blank)):
            fields[name] = _shortest(name, spec)
            right = (
                is_right(name, fields[name], *pair) for pair in zip(pages, values, strict=True)
            )
            confidence[name] = sum(right) / len(known)
    if not fields:
        raise InputError(_why_nothing(not_found, examples, guessed))
    collection = collection or (VIDEOS if _are_videos(names, samples) else OTHER_PAGES)
    urls = [example.page.url for example in examples]
    try:
        kind = PageKind(url=address_pattern(urls), collection=collection, fields=fields)
    except ValidationError as error:
        place, cause = first_mistake(error)
        raise InputError(f"{place[-1]}: {cause}") from None
    template = Template(site=site_of(urls[0]), start_urls=(urljoin(urls[0], "/"),), pages=(kind,))
    return Learned(template, confidence, [] if guessed else not_found)


def is_right(name: str, spec: Field, sample: Sample, values: Sequence[Wanted]) -> bool:
    found = listed(read_field(name, spec, sample)[0])
    return len(found) == len(values) and all(any(map(w.accepts, found)) for w in values)


def _embedded_texts(sample: Sample) -> dict[str, list[str]]:
    values = EmbeddedVideo(sample).values([name for name in STANDARD_TYPES if name not in _GIVEN])
    return {name: copied_texts(name, values[name]) for name in STANDARD_TYPES if name in values}


def _shortest(name: str, spec: Field) -> Field:
    """The field without what its name implies."""
    implied = Field.model_construct(rules=())
    return spec.model_copy(
        update={
            "type": None if spec.type == implied.type_as(name) else spec.type,
            "select": None if spec.select == implied.select_as(name) else spec.select,
        }
    )


def _are_videos(names: list[str], samples: list[Sample]) -> bool:
    if any(name in STANDARD_TYPES and name not in _OF_ANY_PAGE for name in names):
        return True
    return set(names) <= _OF_ANY_PAGE or all(EmbeddedVideo(s).is_announced for s in samples)


def _why_nothing(not_found: list[NotFound], examples: Sequence[Example], guessed: bool) -> str:
    if guessed or not not_found:
        return "nothing to learn: give the values of at least one field"
    example, name, text = not_found[0]
    return f"nothing to learn: {name} {text!r} was not found on {examples[example].page.url}"
