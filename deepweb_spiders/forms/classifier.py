"""The kind of a form, by multinomial logistic regression over plain weights."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from pathlib import Path
from typing import Any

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
        known = list(filter(weights.__contains__, features))
        amounts = [1.0, *map(features.__getitem__, known)]
        columns = zip(weights[BIAS], *map(weights.__getitem__, known), strict=True)
        scores = [sum(map(mul, amounts, column)) for column in columns]
        highest = max(scores)
        odds = [math.exp(score - highest) for score in scores]
        total = sum(odds)
        return {kind: value / total for kind, value in zip(KINDS, odds, strict=True)}


@cache
def packaged_model() -> FormModel:
    data = orjson.loads(Path(__file__).with_name("weights.json").read_bytes())
    return model_from_data(data)


def model_from_data(data: Mapping[str, Any]) -> FormModel:
    # Weights are rounded, so few are distinct. Shared, they stay in the processor's cache.
    shared: dict[float, float] = {}
    weights = {
        name: tuple(map(shared.setdefault, row, row)) for name, row in data["weights"].items()
    }
    return FormModel(weights, str(data.get("credit", "")))


def model_to_json(model: FormModel) -> bytes:
    """JSON with a line for each feature, so that people can read it and compare two."""
    head = orjson.dumps({"format": FORMAT, "credit": model.credit, "kinds": KINDS})
    lines = (orjson.dumps({name: row})[1:-1] for name, row in sorted(model.weights.items()))
    return b'%b,"weights":{\n%b\n}}\n' % (head[:-1], b",\n".join(lines))
