"""Shares with their 95% intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from scipy.special import stdtrit

Z = 1.96


class Share(NamedTuple):
    estimate: float
    low: float
    high: float

    def to_data(self) -> dict[str, float]:
        return {name: round(float(value), 4) for name, value in self._asdict().items()}


class Count(NamedTuple):
    held: float
    pages: float


def share_of(count: Count) -> Share:
    """With Wilson's interval."""
    share, pull = count.held / count.pages, Z**2 / count.pages
    middle = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Share(share, min(share, max(0, middle - reach)), max(share, min(1, middle + reach)))


def mean_share(counts: Sequence[Count]) -> Share | None:
    """The mean of independent samples' shares, each counting once whatever its size.

    The interval is Student's, but no narrower than all their pages together would give.
    """
    counts = [count for count in counts if count.pages]
    if not counts:
        return None
    shares = [count.held / count.pages for count in counts]
    mean, pages = fmean(shares), sum(count.pages for count in counts)
    pooled = share_of(Count(mean * pages, pages))
    reach = student_reach(stdev(shares), len(shares)) if len(shares) > 1 else 0
    return Share(
        mean, max(0, min(pooled.low, mean - reach)), min(1, max(pooled.high, mean + reach))
    )


def student_reach(deviation: float, samples: int) -> float:
    """Half the interval of a mean."""
    return float(stdtrit(samples - 1, 0.975)) * deviation / math.sqrt(samples)
