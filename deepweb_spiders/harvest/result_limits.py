"""How many results an engine will show, and whether its totals can be believed."""

from __future__ import annotations

from deepweb_spiders.harvest.ledger import Result

# A record or two may be unreadable or share an identity, so a full list can fall short of the cap.
_NEARLY = 0.97
_LEAST_CAP = 5


class ResultLimits:
    def __init__(self) -> None:
        self.page_size = 1
        self.cap: int | None = None
        self.refuses_broad = False
        self.assumes_caps = (
            False  # take any list that may be capped for capped, until one is longer
        )
        self._largest: Result | None = None
        self._equal_largest = 0
        self._true_totals = self._false_totals = 0

    @property
    def largest(self) -> int:
        return self._largest.hits if self._largest else 0

    @property
    def capacity(self) -> int:
        """The most hits that one query can be expected to give."""
        return self.cap or max(round(self.largest * 1.25), self.page_size, 10)

    @property
    def totals_proved(self) -> bool:
        return self._true_totals > 2 * self._false_totals

    @property
    def totals_disproved(self) -> bool:
        return self._false_totals > self._true_totals

    def learn(self, result: Result) -> None:
        """Take note of a query that has just ended or been left."""
        self.refuses_broad |= result.state == "refused"
        if self.cap and result.hits > self.cap / _NEARLY:
            self.cap = None
        if result.state != "complete" or not result.hits:
            return
        if self.assumes_caps and self.may_be_capped(result):
            self.cap = result.hits
        if result.hits > self.largest:
            self._largest, self._equal_largest = result, 0
        elif self._largest and result.hits == self.largest and result.hits >= _LEAST_CAP:
            self._equal_largest += set(result.sample) != set(self._largest.sample)
            if self._equal_largest >= (1 if _is_round(result.hits) else 3):
                self.cap = result.hits
        # A total above the largest list may be true and the list capped, so it proves nothing.
        if result.total is not None and not self.falls_short(result):
            if result.total >= 0.9 * result.hits:
                self._true_totals += 1
            else:
                self._false_totals += 1
        elif result.total is not None and result.hits < self.largest * _NEARLY:
            self._false_totals += 1

    def falls_short(self, result: Result) -> bool:
        return (result.total or 0) > result.hits * (1.02 if result.exact else 1.3)

    def overflows(self, result: Result) -> bool:
        """Whether a query matches more records than the engine will show for it."""
        if result.state == "refused":
            return True
        if self.cap is None:
            return False
        if not result.ended:
            return (result.total or 0) > self.cap and not self.totals_disproved
        return result.hits >= self.cap * _NEARLY and not self._proved_whole(result)

    def may_be_capped(self, result: Result) -> bool:
        """Whether the end of a list looks like a cap that has not shown itself before."""
        if self.cap or result.state != "complete" or result.hits < max(self.largest, _LEAST_CAP):
            return False
        return self.falls_short(result) or _is_round(result.hits)

    def looks_capped(self, result: Result) -> bool:
        """Whether a list is worth further requests, for ending at a number that people choose."""
        if result.exact and result.ended and self.falls_short(result):
            return True
        is_chosen = result.hits % (10 if result.hits <= 100 else 50) == 0
        return self.may_be_capped(result) and is_chosen and result.hits >= 20

    def _proved_whole(self, result: Result) -> bool:
        # A total that equals the cap may be capped itself.
        return result.total == result.hits != self.cap and self.totals_proved


def _is_round(count: int) -> bool:
    return count % 5 == 0 or count & (count - 1) == 0 or count % 100 == 99
