"""The kind of a form, by multinomial logistic regression over plain weights."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from pathlib import Path

import orjson

from deepweb_spiders.forms.features import Features
from deepweb_spiders.forms.model import KINDS, Kind

# Raise this whenever features change their meaning, so that older weights are refused.
FORMAT = 1
BIAS = "bias"


@dataclass(frozen=True, eq=False)
class FormModel:
    weights: Mapping[str, Sequence[float]]  # for each feature and BIAS, a weight for each of KINDS
    credit: str = ""

    def probabilities(self, features: Features) -> dict[Kind, float]:
        weights = self.weights
        known = [name for name in features if name in weights]
        amounts = [1.0, *(features[name] for name in known)]
        columns = zip(weights[BIAS], *(weights[name] for name in known), strict=True)
        scores = [sum(map(mul, amounts, column)) for column in columns]
        highest = max(scores)
        odds = [math.exp(score - highest) for score in scores]
        total = sum(odds)
        return {kind: value / total for kind, value in zip(KINDS, odds, strict=True)}


@cache
def packaged_model() -> FormModel:
    data = orjson.loads(Path(__file__).with_name("weights.json").read_bytes())
    return FormModel(data["weights"], data["credit"])
