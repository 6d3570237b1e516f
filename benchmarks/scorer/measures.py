"""Precision, recall and text comparison, common to all scores."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Set
from typing import Any, NamedTuple

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
TOKEN = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
ABSOLUTE_URL = re.compile(r"(?:https?|ftp|file)://[!-~]*", re.IGNORECASE)

Figures = dict[str, float]


class Tally(NamedTuple):
    matched: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, predicted: Set[Hashable], gold: Set[Hashable]) -> Tally:
        return cls(len(predicted & gold), len(predicted), len(gold))

    @classmethod
    def total(cls, tallies: Iterable[Tally]) -> Tally:
        return cls(*map(sum, zip(*tallies, strict=False)))

    def figures(self) -> Figures:
        """All 1 when there is nothing to find and nothing is found."""
        if not self.matched:
            value = float(self.predicted == self.gold == 0)
            return {"precision": value, "recall": value, "f1": value}
        return {
            "precision": self.matched / self.predicted,
            "recall": self.matched / self.gold,
            "f1": 2 * self.matched / (self.predicted + self.gold),
        }


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", ABSOLUTE_URL.sub(" ", text))
    return TOKEN.findall(text.casefold())


def similarity(a: Counter[str], b: Counter[str]) -> float:
    return 2 * (a & b).total() / (a.total() + b.total() or 1)


def texts(value: Any) -> list[str]:
    """A field's value as a list of non-empty strings with whitespace collapsed."""
    values = value if isinstance(value, list) else [value]
    return [text for v in values if v is not None and (text := " ".join(str(v).split()))]
