"""Learning the rules of one field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deepweb_spiders.page.values.dates import proves_day_first
from deepweb_spiders.templates.fields import STANDARD_TYPES, FieldType, typed
from deepweb_spiders.templates.learn.costs import Costs
from deepweb_spiders.templates.learn.paths import propose_paths
from deepweb_spiders.templates.learn.patterns import mine_patterns
from deepweb_spiders.templates.learn.ranking import Ranking
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.wanted import Wanted, plain
from deepweb_spiders.templates.model import Field, Validation

_GUESSED_TYPES: tuple[FieldType, ...] = ("date", "duration", "integer", "number", "price", "url")


class Located(NamedTuple):
    """A field with no rules yet, and the values that they should find on each sample."""

    blank: Field
    values: list[list[Wanted]]
    missing: list[tuple[int, str]]  # the sample's number, and the text that is not on it


def locate(name: str, samples: Sequence[Sample], texts: Sequence[Sequence[str]]) -> Located:
    """Read the examples' texts in the first way that finds the most of them on their pages."""
    tried = []
    for kind, day_first in _readings(name):
        tried.append(_located(name, samples, texts, kind, day_first))
        if not tried[-1].missing:
            break
    best = min(tried, key=lambda located: len(located.missing))
    if best.blank.type == "date" and (proven := _proven_day_first(samples, best)) is not None:
        ordered = _located(name, samples, texts, "date", proven)
        return ordered if len(ordered.missing) <= len(best.missing) else best
    return best


def _located(
    name: str,
    samples: Sequence[Sample],
    texts: Sequence[Sequence[str]],
    kind: FieldType,
    day_first: bool | None,
) -> Located:
    values, missing = [], []
    for number, (sample, own) in enumerate(zip(samples, texts, strict=True)):
        found = {text: _on_page(text, sample, kind, day_first) for text in own}
        values.append(list({w.text: w for w in found.values() if w}.values()))
        missing += [(number, text) for text, wanted in found.items() if wanted is None]
    return Located(_blank(name, kind, day_first, values), values, missing)


def _proven_day_first(samples: Sequence[Sample], located: Located) -> bool | None:
    """One page with 23/04/2020 tells how the site means 07/08/2022."""
    proofs = {
        proves_day_first(spot.text)
        for sample, values in zip(samples, located.values, strict=True)
        for wanted in values
        for spot in sample.whole_spots(wanted) or sample.other_spots(wanted)
    } - {None}
    return proofs.pop() if len(proofs) == 1 else None


def _readings(name: str) -> Iterator[tuple[FieldType, bool | None]]:
    for kind in [STANDARD_TYPES[name]] if name in STANDARD_TYPES else ["text", *_GUESSED_TYPES]:
        yield kind, None
        if kind == "date":
            yield from ((kind, True), (kind, False))


def _on_page(text: str, sample: Sample, kind: FieldType, day_first: bool | None) -> Wanted | None:
    if kind != "text":
        value = typed(text, kind, sample.page, day_first)
        wanted = Wanted(text, sample.page, kind, value, day_first)
        return wanted if value is not None and sample.has(wanted) else None
    wanted = Wanted(plain(text), sample.page)
    if sample.has(wanted):
        return wanted
    spelling = sample.spelling_of(wanted.text)
    respelled = Wanted(plain(spelling or ""), sample.page)
    return respelled if respelled.text and sample.has(respelled) else None


def _blank(name: str, kind: FieldType, day_first: bool | None, values: list[list[Wanted]]) -> Field:
    texts = [wanted.text for own in values for wanted in own]
    numeric = kind == "text" and name not in STANDARD_TYPES and all(map(_is_mostly_digits, texts))
    return Field.model_construct(
        rules=(),
        select="all" if name == "tags" or any(len(own) > 1 for own in values) else None,
        type=kind,
        day_first=day_first,
        validation=Validation(pattern=r"\d") if numeric and len(texts) > 1 else Validation(),
    )


def _is_mostly_digits(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= max(1, sum(map(str.isalpha, text)))


def learn_field(
    name: str, samples: Sequence[Sample], values: Sequence[Sequence[Wanted]], blank: Field
) -> Field | None:
    """The blank field with rules that find each sample's values, and nothing where it has none."""
    costs = Costs(name, samples)
    ranking = Ranking(samples, values, blank, may_grow=name not in STANDARD_TYPES)
    for example, wanted, proposal in mine_patterns(samples, values, costs):
        ranking.add(example, wanted, proposal)
    for spots_of in (Sample.whole_spots, Sample.other_spots):
        for example, sample in enumerate(samples):
            for wanted in values[example]:
                for spot in spots_of(sample, wanted):
                    for proposal in propose_paths(spot, sample, costs):
                        ranking.add(example, wanted, proposal)
        # A count or a date is read through the words around it, which may yet be its best anchor.
        has_seen_enough = blank.type in ("text", "url") or spots_of is Sample.other_spots
        if has_seen_enough and (field := ranking.perfect()):
            return field
    return ranking.partial()
