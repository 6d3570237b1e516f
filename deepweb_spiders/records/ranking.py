"""Choosing a page's main list by weighted evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import orjson

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.evidence import Evidence
from deepweb_spiders.records.outline import Outline
from deepweb_spiders.records.regions import Region, find_regions


class Ranking(NamedTuple):
    outline: Outline
    # Best first. A score is the log odds of a region against "this page has no records".
    regions: list[tuple[float, Region]]
    notices: list[int]  # the pieces of text that say that nothing was found


def rank_regions(page: Page, terms: Sequence[str]) -> Ranking:
    outline = Outline(page)
    evidence = Evidence(outline, terms)
    no_list = _score(evidence.of_no_list())
    scored = [(_score(evidence.of(region)) - no_list, region) for region in find_regions(outline)]
    return Ranking(outline, sorted(scored, key=lambda pair: -pair[0]), evidence.notices)


def _score(measurements: Mapping[str, float]) -> float:
    weights = _weights()
    return sum([weights[name] * value for name, value in measurements.items() if value])


@cache
def _weights() -> dict[str, float]:
    return dict(orjson.loads(files(__package__).joinpath("weights.json").read_bytes())["weights"])
