"""The size of a database, from evidence that a harvest's own choices do not distort."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from math import ceil, sqrt
from typing import NamedTuple

_AUDITS_USED = 20
_LEAST_AUDITS = 5
# Random words find long records more readily than short ones, and those are the ones held.
_HARDER_TO_FIND = 3


class Audit(NamedTuple):
    """A random query that was read to its end."""

    known: int  # records held before it
    hits: int
    new: int


class Estimate(NamedTuple):
    size: int
    low: int
    high: int | None  # None when nothing bounds it
    method: str


@dataclass
class Evidence:
    audits: deque[Audit] = field(default_factory=lambda: deque(maxlen=_AUDITS_USED))
    total: int | None = None  # announced for a query that matches everything
    counts_everything: bool = True  # false where a forced choice may hide records from that query
    all_views_whole: bool = True
    exhausted: bool = False  # such a query, or every part of it, was read to its end

    def announce(self, total: int | None) -> None:
        self.total = total if self.counts_everything else None

    def is_reached(self, known: int, totals_proved: bool) -> bool:
        """Whether just as many records are held as the site says that it has."""
        return totals_proved and known == self.total

    def estimate(self, known: int, totals_proved: bool) -> Estimate | None:
        if self.exhausted:
            return Estimate(known, known, known, "every part was read to its end")
        total = self.total if self.total is not None and self.total >= known else None
        if total is not None and totals_proved:
            return Estimate(total, total, total, "the announced total, on a site with true totals")
        sampled = self._from_audits(known)
        if sampled is None and total is not None:
            return Estimate(total, known, None, "the announced total, not yet checked")
        return sampled

    def _from_audits(self, known: int) -> Estimate | None:
        """Schnabel's repeated capture and recapture, with a jackknife over the queries."""
        marked = sum(audit.known * audit.hits for audit in self.audits)
        recaptured = sum(audit.hits - audit.new for audit in self.audits)
        count = len(self.audits)
        if count < _LEAST_AUDITS or not recaptured:
            return None
        size = max(marked / recaptured, known)
        without_one = [
            (marked - a.known * a.hits) / max(recaptured - a.hits + a.new, 1) for a in self.audits
        ]
        mean = sum(without_one) / count
        error = sqrt((count - 1) / count * sum((one - mean) ** 2 for one in without_one))
        # With no new record among n hits, up to 3 in n may still be missing.
        margin = max(2 * error, 3 * size / recaptured)
        high = known + _HARDER_TO_FIND * (size - known) + margin
        low = max(known, round(size - margin))
        return Estimate(round(size), low, ceil(high), f"{count} random queries")
