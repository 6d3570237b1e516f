"""Give each record at most one partner in every other source, and see who came next."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from deepweb_spiders.integrate.vectors import Numbers

NOBODY = -1


class Contest(NamedTuple):
    won: Numbers  # the pairs that were chosen
    # For each end of each chosen pair: the pair that its record would have had in its place.
    stand_ins: Numbers
    # For each end of every pair: the three best pairs of that record with that source.
    leaders: Numbers


class Seats:
    """A seat is one record's place for a partner from one other source."""

    def __init__(self, left: Numbers, right: Numbers, sources: Numbers) -> None:
        span = int(sources.max()) + 1
        keys = np.stack([left.astype(np.int64) * span + sources[right],
                         right.astype(np.int64) * span + sources[left]])  # fmt: skip
        distinct, seats = np.unique(keys, return_inverse=True)
        self.of_pair = seats.reshape(keys.shape)
        self.count = len(distinct)

    def contest(self, scores: Numbers) -> Contest:
        order = np.argsort(-scores, kind="stable")
        holder, stand_in = [NOBODY] * self.count, [NOBODY] * self.count
        won = []
        for pair, one, other in zip(
            order.data, *(end[order].data for end in self.of_pair), strict=True
        ):
            if holder[one] == NOBODY:
                if holder[other] == NOBODY:
                    holder[one] = holder[other] = pair
                    won.append(pair)
                elif stand_in[other] == NOBODY:
                    stand_in[other] = pair
            elif holder[other] == NOBODY and stand_in[one] == NOBODY:
                stand_in[one] = pair
        chosen = np.array(won, np.int64)
        return Contest(
            chosen, np.array(stand_in, np.int64)[self.of_pair[:, chosen]], self._leaders(order)
        )

    def _leaders(self, order: Numbers) -> Numbers:
        seats, pairs = self.of_pair[:, order].T.ravel(), np.repeat(order, 2)
        by_seat = np.argsort(seats, kind="stable")
        seats, pairs = seats[by_seat], pairs[by_seat]
        ranks = np.arange(len(seats)) - np.searchsorted(seats, seats)
        leaders = np.full((self.count, 3), NOBODY)
        leaders[seats[ranks < 3], ranks[ranks < 3]] = pairs[ranks < 3]
        return leaders

    def best_other(
        self, contest: Contest, scores: Numbers, pairs: Numbers, absent: Numbers, floor: float
    ) -> Numbers:
        """At each end of these pairs, the best score of any pair but itself and an absent one."""
        leaders = contest.leaders[self.of_pair[:, pairs]]
        counted = (leaders != NOBODY) & (leaders != pairs[:, None]) & (leaders != absent[:, None])
        return np.asarray(np.where(counted, scores[leaders], floor).max(axis=2, initial=floor))
