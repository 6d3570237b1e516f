"""Rules that reach a spot through the page's tree or its JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.templates.learn.costs import (
    NAMING_ATTRIBUTES,
    POSITION,
    STEP,
    Costs,
    Proposal,
    RuleKey,
)
from deepweb_spiders.templates.learn.spots import Sample, Spot
from deepweb_spiders.templates.reading import LABEL_ENDS
from deepweb_spiders.templates.spellings import literal, shape

_ANCESTORS = 8
_LABELS_BACK = 6
_TREE = 0.25  # the source is quicker to search than the tree
_UNSEEN = 1.5  # a visitor cannot check an attribute or JSON, and sites cut or respell those
_PART = 1.0
_SEPARATORS = ",;/|·•，、"
_TEXTS = "text()[normalize-space()]"
_LINK_FAMILY = re.compile(r"(?://[^/]+)?(/[A-Za-z_-]{3,}[/?]|[?&][A-Za-z_-]{3,}=)")

Way = tuple[str, float]  # a piece of XPath and its cost


def propose_paths(spot: Spot, sample: Sample, costs: Costs) -> Iterator[Proposal]:
    if spot.pattern:
        name = spot.pattern.removeprefix(r"\b")
        yield (("regex", spot.pattern),), costs.of_name("class", name) + _UNSEEN, name
        return
    whole = list(_to_text(spot, sample, costs))
    if spot.span is None:
        yield from whole
        return
    before, after = spot.text[: spot.span[0]], spot.text[spot.span[1] :]
    value = spot.text[slice(*spot.span)]
    cuts: list[tuple[RuleKey, float]] = [
        ((("keep", k),), c) for k, c in _keeps(before, value, after)
    ]
    if separators := set(_SEPARATORS) & {before.rstrip()[-1:], after.lstrip()[:1]}:
        split = ("split", literal(min(separators)))
        cuts += [((split,), 0), ((("keep", "[:：](.+)"), split), 0.1)]
    cheapest = sorted(whole, key=lambda proposal: proposal[1])[:12]
    for (cut, cut_cost), (rule, cost, basis) in product(cuts, cheapest):
        yield (*rule, *cut), cost + cut_cost + _PART, basis
    label = re.search(r"[^\W\d][^\d:：|·•]{0,24}[:：]\s*$", before)
    if label and spot.node is not None and not spot.whole_element:
        if not after and label.start() == 0:
            yield (("anchor", before.strip()),), 0.8, before
        for right, cost in _contexts(after, leftwards=False):
            pattern = f"{shape(label[0].strip())}\\s*([^<]+?){right.replace('$', '<')}"
            yield (("regex", pattern),), 1.2 + cost, before


def _keeps(before: str, value: str, after: str) -> Iterator[Way]:
    sides = product(_contexts(before, leftwards=True), _contexts(after, leftwards=False))
    for (left, left_cost), (right, right_cost) in sides:
        cost = left_cost + right_cost
        yield f"{left}(.+?){right}", cost + 0.1
        if re.fullmatch(r"[\d,.]+ ?\w?", value):
            yield rf"{left.lstrip('^')}(\d[\d,.]* ?[KMB万亿萬億]?){right.rstrip('$')}", cost


def _contexts(text: str, leftwards: bool) -> Iterator[Way]:
    """Patterns for what is beside the value: all of it, its nearest word, its nearest sign."""
    if not text:
        yield "^" if leftwards else "$", 0
        return
    if len(text) < 40:
        yield f"^{shape(text)}" if leftwards else f"{shape(text)}$", 0.2
    for nearest, cost in ((r"\W*[^\W\d]{1,12}\W*", 0.0), (r"\W+", 0.5)):
        if found := re.search(f"{nearest}$" if leftwards else f"^{nearest}", text):
            piece = re.sub(r"^\W+(?=\w)" if leftwards else r"(?<=\w)\W+$", "", found[0])
            yield shape(piece), cost + 0.7 * piece.isspace()


def _to_text(spot: Spot, sample: Sample, costs: Costs) -> Iterator[Proposal]:
    if spot.element is None:
        for first in range(len(spot.json_keys)):
            path = ".".join(spot.json_keys[first:])
            yield (("json", path),), costs.of_name("class", path) + _UNSEEN + 0.3 * first, path
        return
    if spot.node is not None and not spot.whole_element:
        yield from _next_to_label(spot.node, sample, costs)
    for element, ending, end_cost in _endings(spot, sample):
        for xpath, cost, basis in _from_names(element, costs):
            yield (("xpath", xpath + ending),), cost + end_cost + _TREE, basis
        if spot.node is not None:
            for label, xpath, cost in _from_labels(element, spot.node, sample, costs):
                yield (("anchor", label), ("xpath", xpath + ending)), cost + end_cost + _TREE, label


def _endings(spot: Spot, sample: Sample) -> Iterator[tuple[Element, str, float]]:
    """The elements to aim for, and the last step from each to the text."""
    element = spot.element
    assert element is not None
    if spot.attribute:
        if re.fullmatch(r"[\w-]+", spot.attribute):
            yield element, f"/@{spot.attribute}", _UNSEEN
    elif spot.whole_element or visible_text(element) == spot.text:
        for wraps, outer in enumerate(islice((element, *element.iterancestors()), 4)):
            if wraps and (len(outer) > 3 or visible_text(outer) != spot.text):
                break
            yield outer, "", 0.1 * wraps
    else:
        assert spot.node is not None
        # XPath takes a no-break space for text, so the position is counted its way.
        after = sample.text_nodes[spot.node].after
        pieces = (
            []
            if after is None
            else [element.text, *(s.tail for s in after.itersiblings(preceding=True))]
        )
        position = 1 + sum(bool((piece or "").strip(" \t\r\n")) for piece in pieces)
        yield element, "/text()", 0.2
        yield element, f"/{_TEXTS}[{position}]", 0.3 if position == 1 else POSITION


def _next_to_label(node: int, sample: Sample, costs: Costs) -> Iterator[Proposal]:
    for text, _, _ in reversed(sample.text_nodes[max(node - 2, 0) : node]):
        if (cost := costs.of_label(text, sample)) is not None:
            yield (("anchor", text),), cost + 0.7, text
        if text not in LABEL_ENDS:
            return


def _from_names(element: Element, costs: Costs) -> Iterator[tuple[str, float, str]]:
    """From the element itself, or from an ancestor that has a name."""
    for step, cost, basis in _named_steps(element, costs):
        yield f"//{step}", cost, basis
    chain = [element]
    for ancestor in islice(element.iterancestors(), _ANCESTORS * 3):
        starts = list(_named_steps(ancestor, costs)) if len(chain) <= _ANCESTORS else []
        if ancestor.tag == "body":
            starts.append(("body", 3.0, "body"))
        downs = list(_down(chain, costs)) if starts else []
        for (start, start_cost, basis), (down, cost) in product(starts, downs):
            yield f"//{start}{down}", start_cost + cost, basis
        chain.insert(0, ancestor)


def _down(chain: list[Element], costs: Costs) -> Iterator[Way]:
    """The ways through a chain of children to its last."""
    if not chain:
        yield "", 0
        return
    length = STEP * len(chain)
    tags = [_tag(element) for element in chain]
    yield "/" + "/".join(tags), 0.3 + length
    if len(chain) > 1:
        yield f"//{tags[-1]}", 0.6 + length / 2
    for step, cost, _ in _named_steps(chain[-1], costs):
        yield f"//{step}", 0.4 * cost + length / 2 - 0.1
    positions = [1 + sum(1 for _ in e.itersiblings(str(e.tag), preceding=True)) for e in chain]
    # One step may be left open, for the values of a list.
    for open_step in (None, *range(max(0, len(chain) - 3), len(chain))):
        steps = [
            tag if index == open_step else f"{tag}[{position}]"
            for index, (tag, position) in enumerate(zip(tags, positions, strict=True))
        ]
        counted = sum(p > 1 for index, p in enumerate(positions) if index != open_step)
        yield (
            "/" + "/".join(steps),
            0.6 + length + POSITION * counted + 0.1 * (open_step is not None),
        )


def _named_steps(element: Element, costs: Costs) -> Iterator[tuple[str, float, str]]:
    tag = _tag(element)
    if (cost := costs.of_tag(tag)) is not None:
        yield tag, cost, tag
    for attribute in NAMING_ATTRIBUTES:
        name = element.get(attribute, "")
        if not name.strip() or not _is_quotable(name):
            continue
        yield f'{tag}[@{attribute}="{name}"]', costs.of_name(attribute, name), name
        if attribute == "class" and len(parts := name.split()) > 1:
            for part in parts[:4]:
                yield f'{tag}[contains(@class, "{part}")]', costs.of_name("class", part) + 0.1, name
    if tag == "a":
        for family in _LINK_FAMILY.findall(element.get("href", ""))[:3]:
            yield f'a[contains(@href, "{family}")]', costs.of_name("class", family) + 0.5, family


def _from_labels(
    element: Element, node: int, sample: Sample, costs: Costs
) -> Iterator[tuple[str, str, float]]:
    """From a label a little before the element: up to their common parent, along, and down."""
    chain = [*reversed(list(element.iterancestors())), element]
    nearby = reversed(sample.text_nodes[max(node - _LABELS_BACK, 0) : node])
    for between, (label, holder, _) in enumerate(nearby):
        if (label_cost := costs.of_label(label, sample)) is None:
            continue
        label_cost += 0.5 * between + 0.3
        ups = [holder]
        while ups[-1] not in chain:
            ups.append(next(ups[-1].iterancestors()))
        below = chain[chain.index(ups.pop()) + 1 :]
        if len(ups) > 4 or len(below) > 6:
            continue
        up = "../" * (len(ups) - 1)
        for down, cost in _down(below, costs):
            yield (
                label,
                (f"{up}..{down}" if ups else f".{down}"),
                label_cost + cost + STEP * len(ups) + 0.4,
            )
        if ups and below:
            for (along, along_cost), (down, cost) in product(
                _along(ups[-1], below[0], label), _down(below[1:], costs)
            ):
                yield (
                    label,
                    f"{up}{along}{down}",
                    label_cost + along_cost + cost * 0.6 + STEP * len(ups),
                )


def _along(start: Element, sibling: Element, label: str) -> Iterator[Way]:
    step = f"following-sibling::{_tag(sibling)}"
    alike = list(islice(start.itersiblings(str(sibling.tag)), _LABELS_BACK * 2))
    if sibling in alike:
        position = alike.index(sibling) + 1
        yield f"{step}[{position}]", POSITION * (position > 1)
    yield step, 0.1
    if start.tag != sibling.tag and _is_quotable(label):
        yield f'{step}[preceding-sibling::{_tag(start)}[1][contains(., "{label}")]]', 0.5


def _tag(element: Element) -> str:
    tag = str(element.tag)
    return tag if re.fullmatch(r"[a-z][\w-]*", tag) else "*"


def _is_quotable(text: str) -> bool:
    return '"' not in text and text.isprintable() and len(text) < 100
