"""Choosing a page's main list by weighted evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import orjson

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.evidence import Evidence
from deepweb_spiders.records.outline import LINK, Outline
from deepweb_spiders.records.regions import Region, common_shape, find_regions

# In log odds.
_CLOSE = 5.0
_CONVINCING = 3.0


class Ranking(NamedTuple):
    outline: Outline
    # Best first. A score is the log odds of a region against "this page has no records".
    regions: list[tuple[float, Region]]
    notices: list[int]  # the pieces of text that say that nothing was found


def rank_regions(page: Page, terms: Sequence[str], only_best: bool = False) -> Ranking:
    """With `only_best`, what is far smaller than a convincing list is not measured."""
    outline = Outline(page)
    evidence = Evidence(outline, terms)
    scored, smallest = [], 0

    def is_undecided() -> bool:
        return not smallest

    for region in find_regions(outline, wants_lone=is_undecided):
        if region.size >= smallest:
            scored.append((score := _score(evidence.of(region)), region))
            if only_best and score > _CONVINCING and len(region.members) > 2:
                smallest = smallest or region.size // 4
    scored.sort(key=lambda pair: -pair[0])
    _prefer_whole_list(scored)
    return Ranking(outline, scored, evidence.notices)


def _prefer_whole_list(scored: list[tuple[float, Region]]) -> None:
    """A list is whole with its other parts and odd members, even if it looks better without."""
    for at, (score, region) in enumerate(scored[1:4], 1):
        best_score, best = scored[0]
        if best_score - score < _CLOSE and _continues(best, region):
            scored[0], scored[at] = (best_score, region), (score, best)


def _continues(part: Region, whole: Region) -> bool:
    own = {(member.first, member.last) for member in part.members}
    added = [member for member in whole.members if (member.first, member.last) not in own]
    if not added or len(added) + len(own) != len(whole.members):
        return False
    shape, parents = common_shape(part.members), {member.parent for member in part.members}
    model = part.members[0].block
    is_named = part.cut is None and model.kind != model.tag
    if is_named and all(
        m.parent in parents and m.block.kind == model.kind and m.shape & LINK for m in added
    ):
        return True
    return (common_shape(added) ^ shape).bit_count() * 5 <= shape.bit_count() and all(
        m.parent not in parents and (m.block.path, m.block.zone) == (model.path, model.zone)
        for m in added
    )


def _score(measurements: Mapping[str, float]) -> float:
    weights = _weights()
    return sum([weights[name] * value for name, value in measurements.items() if value])


@cache
def _weights() -> dict[str, float]:
    return dict(orjson.loads(files(__package__).joinpath("weights.json").read_bytes())["weights"])
