"""Regular expressions over the source, by the GEEF paper's LMEP-CC and FNCP.

A pattern starts as the captured value and grows by one token a round, either next to what it has
or across a gap (FNCP). A round keeps the patterns that are frequent among the examples, and those
that have reached an anchor are proposed (LMEP-CC).
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deepweb_spiders.templates.learn.costs import (
    GAP,
    NAMING_ATTRIBUTES,
    POSITION,
    STEP,
    Costs,
    Proposal,
)
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.wanted import Wanted
from deepweb_spiders.templates.spellings import literal, shape

_ROUNDS = 8
_GAP_TOKENS = 24
_GAP_PATTERN = ".{0,600}?"
_MOST_OCCURRENCES = 8
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
_ATTRIBUTE = re.compile(r"""\s(([\w-]+)\s*=\s*(?:"([^"]+)"|'([^']+)'))""")


class Occurrence(NamedTuple):
    example: int
    wanted: Wanted
    sample: Sample
    token: int


class _Growing(NamedTuple):
    occurrence: Occurrence
    pattern: str
    edge: int  # the outermost token that it covers
    direction: int
    cost: float


def mine_patterns(
    samples: Sequence[Sample], values: Sequence[Sequence[Wanted]], costs: Costs
) -> Iterator[tuple[int, Wanted, Proposal]]:
    occurrences = [
        Occurrence(number, wanted, sample, token)
        for number, sample in enumerate(samples)
        for wanted in values[number]
        for token in _tokens_of(wanted, sample)
    ]
    threshold = (len({occurrence.example for occurrence in occurrences}) + 1) // 2
    level = [start for occurrence in occurrences for start in _starts(occurrence)]
    for occurrence in occurrences:
        yield from ((occurrence.example, occurrence.wanted, p) for p in _by_shape(occurrence))
    for rounds_done in range(_ROUNDS):
        level = _frequent(level, threshold)
        for growing in level:
            for pattern, cost, basis in _anchored(growing, costs, gaps=0 < rounds_done < 3):
                proposal = (("regex", pattern),), cost, basis
                yield growing.occurrence.example, growing.occurrence.wanted, proposal
        level = [longer for growing in level if (longer := _extended(growing))]


def _tokens_of(wanted: Wanted, sample: Sample) -> list[int]:
    found = [index for index, text in sample.token_texts.items() if wanted.is_all_of(text)]
    return [index for index in found if 0 < index < len(sample.tokens) - 1][:_MOST_OCCURRENCES]


def _starts(occurrence: Occurrence) -> Iterator[_Growing]:
    tokens, index = occurrence.sample.tokens, occurrence.token
    opening = _TAG.match(tokens[index - 1])
    closing = tokens[index + 1]
    paired = opening and not opening[1] and closing == f"</{opening[2]}>"
    # Which item of a list comes first varies from page to page.
    cost = POSITION if closing.lower() in ("</li>", "</option>") and paired else 0
    yield _Growing(occurrence, f"(.*?){closing}" if paired else "([^<]+)", index, -1, cost)
    yield _Growing(occurrence, ">([^<]+)", index, 1, 1.2)


def _by_shape(occurrence: Occurrence) -> Iterator[Proposal]:
    text = occurrence.sample.tokens[occurrence.token].strip()
    if len(text) < 40 and re.search(r"\d", text) and re.search(r"[^\d\s,.]", text):
        yield (("regex", rf">\s*({shape(text)})\s*<"),), 3.0, "shape"


def _frequent(level: list[_Growing], threshold: int) -> list[_Growing]:
    support = defaultdict(set)
    for growing in level:
        support[growing.pattern].add(growing.occurrence.example)
    return [growing for growing in level if len(support[growing.pattern]) >= threshold]


def _neighbour(growing: _Growing) -> tuple[int, str] | None:
    """The next token outwards that is not blank, and the pattern for the space before it."""
    tokens = growing.occurrence.sample.tokens
    index = growing.edge + growing.direction
    if 0 <= index < len(tokens) and tokens[index].isspace():
        return (index + growing.direction, r"\s*") if 0 < index < len(tokens) - 1 else None
    return (index, "") if 0 <= index < len(tokens) else None


def _joined(growing: _Growing, item: str, between: str) -> str:
    if growing.direction < 0:
        return item + between + growing.pattern
    return growing.pattern + between + item


def _extended(growing: _Growing) -> _Growing | None:
    """One more token, which stands for any tag of its name or for any text."""
    if (neighbour := _neighbour(growing)) is None:
        return None
    index, space = neighbour
    sample = growing.occurrence.sample
    token = sample.tokens[index]
    if tag := _TAG.match(token):
        if tag[2].lower() in ("script", "style"):
            return None
        item, cost = literal(token) if token == f"{tag[0]}>" else rf"{tag[0]}\b[^>]*>", STEP
    elif token[0] == "<":
        return None
    else:
        is_data = any(map(str.isalnum, sample.token_texts.get(index, "")))
        item, cost = "[^<]*", 1.0 if is_data else STEP
    return growing._replace(
        pattern=_joined(growing, item, space), edge=index, cost=growing.cost + cost
    )


def _anchored(growing: _Growing, costs: Costs, gaps: bool) -> Iterator[tuple[str, float, str]]:
    if (neighbour := _neighbour(growing)) is None:
        return
    index, space = neighbour
    sample, leftwards = growing.occurrence.sample, growing.direction < 0
    for item, cost, basis in _anchors(sample, index, costs, leftwards):
        yield _joined(growing, item, space), growing.cost + cost, basis
    if gaps and leftwards:
        for far in range(index - 1, max(index - _GAP_TOKENS, -1), -1):
            for item, cost, basis in _anchors(sample, far, costs, leftwards):
                distance = GAP + 0.05 * (index - far)
                yield _joined(growing, item, _GAP_PATTERN), growing.cost + cost + distance, basis


def _anchors(
    sample: Sample, index: int, costs: Costs, leftwards: bool
) -> Iterator[tuple[str, float, str]]:
    """The ways in which a token can be an anchor: as a label, or as a tag with a name."""
    token = sample.tokens[index]
    if (text := sample.token_texts.get(index)) is not None:
        cost = costs.of_label(text, sample)
        # A label that ends in a colon belongs to what follows it.
        if cost is not None and (leftwards or not text.endswith((":", "："))):
            label = rf"\s*{literal(token.strip())}\s*"
            yield f">{label}" if leftwards else f"{label}<", cost, text
    elif leftwards and (tag := _TAG.match(token)) and not tag[1] and token.count("<") == 1:
        if (cost := costs.of_tag(tag[2].lower())) is not None:
            yield f"{tag[0]}[^>]*>", cost, tag[2].lower()
        for written, attribute, double, single in _ATTRIBUTE.findall(token):
            if attribute.lower() in NAMING_ATTRIBUTES:
                cost = costs.of_name(attribute.lower(), double or single)
                yield f"{tag[0]}[^>]*{literal(written)}[^>]*>", cost, double or single
