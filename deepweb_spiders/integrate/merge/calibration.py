"""Learn from the tables themselves what a match looks like and how many there are.

Nobody labels pairs, but the tables hold decoys. Take away a record's partner, and the pair that
it would have made instead shows what the best pair of a record with no partner looks like. So
chosen pairs against their stand-ins teach which evidence counts, and the stand-ins, scaled up to
the number of records without a partner, say how many chosen pairs of each score are false.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from deepweb_spiders.integrate.merge.evidence import Evidence
from deepweb_spiders.integrate.merge.rivals import NOBODY, Contest, Seats
from deepweb_spiders.integrate.vectors import Numbers

_ROUNDS, _JUDGE_ROUNDS = 5, 8
# Log-odds of a match: a constant, and the weights of a pair's score and of its lead over rivals.
_USUAL_JUDGE, _JUDGE_FIRMNESS = np.array([-0.5, 1.0, 0.25]), np.array([2.0, 20.0, 20.0])
_FIRMNESS = 2.0
_NO_RIVAL, _WIDEST_LEAD = -7.0, 6.0
_WORD_SMOOTHING = 20
_MOST_BOOST = 4
_SURE, _USUAL_REWORDED = 4.0, 0.15
_BAND, _MOST_GROWTH = 3.0, 2.5
_MOST_EXAMPLES = 60_000


class Verdicts(NamedTuple):
    """Pairs are numbered as in the evidence."""

    scores: Numbers  # of every pair
    chosen: Numbers  # each record's best pair with each other source
    chances: Numbers  # that a chosen pair's records have a partner at all
    stand_ins: Numbers  # the pairs that would be chosen if one record were not there
    replaced: Numbers  # for each stand-in, the place in `chosen` of the pair that it lost to
    stand_in_chances: Numbers


class Calibration:
    def __init__(self, evidence: Evidence, pairs: Numbers, heads: Numbers) -> None:
        """Judge these pairs across sources. `heads` has one record for all copies in a source."""
        self._evidence, self._pairs = evidence, pairs
        self._ends = heads[evidence.left[pairs]], heads[evidence.right[pairs]]
        self._seats = Seats(*self._ends, evidence.sources)
        self._sizes = np.bincount(evidence.sources[np.unique(heads)])
        self._scores = self._usual_scores = evidence.features @ evidence.usual_weights
        self._name_words = evidence.name_words()

    def verdicts(self) -> Verdicts:
        for _ in range(_ROUNDS):
            self._learn_weights(*self._judge())
        return self._judge()[0]

    def _judge(self) -> tuple[Verdicts, Contest]:
        scores = self._scores[self._pairs]
        contest = self._seats.contest(scores)
        won = contest.won
        ends, owners = np.nonzero(contest.stand_ins != NOBODY)
        stand_ins = contest.stand_ins[ends, owners]
        shown = self._standing(contest, scores, won, np.full(len(won), NOBODY))
        decoys = self._standing(contest, scores, stand_ins, won[owners])
        judge = _USUAL_JUDGE
        for _ in range(_JUDGE_ROUNDS):
            chances = expit(shown @ judge)
            scaled = chances[owners] * self._unmatched_per_match(won, chances)[ends, owners] / 2
            scaled = _untruncated(scaled, decoys[:, 1], chances, shown[:, 1])
            # A few matches have few stand-ins, each of which then counts for too many records.
            firmness = _JUDGE_FIRMNESS * (1 + (50 / (chances.sum() + 10)) ** 2)
            judge = _fit(shown, chances, decoys, scaled, _USUAL_JUDGE, firmness)
        chosen = self._pairs[won]
        odds = shown @ judge + self._rewording(chosen)
        verdicts = Verdicts(
            self._scores,
            chosen,
            _tapered(expit(odds), self._usual_scores[chosen]),
            self._pairs[stand_ins],
            owners,
            expit(decoys @ judge),
        )
        return verdicts, contest

    def _rewording(self, chosen: Numbers) -> Numbers:
        """Log-odds against names that differ, where the sure matches have the very same ones."""
        differ = self._evidence.wording.same_name[chosen] == 0
        sure = self._usual_scores[chosen] > _SURE
        share = (np.count_nonzero(differ & sure) + 0.3) / (np.count_nonzero(sure) + 1)
        return np.asarray(differ * min(np.log(share / _USUAL_REWORDED), 0))

    def _standing(
        self, contest: Contest, scores: Numbers, pairs: Numbers, absent: Numbers
    ) -> Numbers:
        """Each pair's score, and its lead over the other pairs of its two records."""
        others = self._seats.best_other(contest, scores, pairs, absent, _NO_RIVAL)
        lead = np.clip(scores[pairs] - others, -_WIDEST_LEAD, _WIDEST_LEAD).mean(axis=0)
        return np.stack([np.ones(len(pairs)), scores[pairs], lead], axis=1)

    def _unmatched_per_match(self, won: Numbers, chances: Numbers) -> Numbers:
        """For each end of each pair: its source's records without a partner, per record with."""
        ends = np.stack([self._evidence.sources[end[won]] for end in self._ends]).astype(np.int64)
        _, link = np.unique(ends[0] * len(self._sizes) + ends[1], return_inverse=True)
        matched = np.bincount(link, chances)[link]
        return np.asarray((self._sizes[ends] - matched + 1) / (matched + 1))

    def _learn_weights(self, verdicts: Verdicts, contest: Contest) -> None:
        evidence = self._evidence
        trust = verdicts.chances * own_shares(verdicts, np.ones(len(verdicts.stand_ins), bool))
        leaders = contest.leaders[self._seats.of_pair[:, contest.won]]
        beaten = (leaders != NOBODY) & (leaders != contest.won[:, None])
        rivals = np.append(self._pairs[leaders[beaten]], verdicts.stand_ins)
        distrust = np.append(trust[np.nonzero(beaten)[1]] / 2, trust[verdicts.replaced])
        words = self._word_evidence(verdicts.chosen, trust)
        shown, decoys = (
            np.column_stack([evidence.features[pairs], words[pairs].astype(np.float32)])
            for pairs in (verdicts.chosen, rivals)
        )
        usual = np.append(evidence.usual_weights, 1.0)
        weights = _fit(shown, trust, decoys, distrust, usual, np.full(len(usual), _FIRMNESS))
        self._scores = evidence.features @ weights[:-1].astype(np.float32) + weights[-1] * words

    def _word_evidence(self, chosen: Numbers, trust: Numbers) -> Numbers:
        """Lacking "new" may mean nothing where lacking "black", which matches seldom do, is bad."""
        evidence = self._evidence
        ends = np.append(evidence.left[chosen], evidence.right[chosen])
        held = self._name_words[ends].T @ np.tile(trust, 2)
        lost = evidence.lacking[chosen].T @ trust
        usual = (lost.sum() + 1) / (held.sum() + 4)
        rates = (lost + _WORD_SMOOTHING * usual) / (held + _WORD_SMOOTHING)
        odds = np.log(np.minimum(rates / usual, 1), dtype=np.float32)
        return np.asarray(np.maximum(evidence.lacking @ odds, -4))


def own_shares(verdicts: Verdicts, competing: Numbers) -> Numbers:
    """Of the chance that a record has a partner, the share that falls to the chosen one."""
    replaced = verdicts.replaced[competing]
    gaps = (
        verdicts.scores[verdicts.stand_ins[competing]] - verdicts.scores[verdicts.chosen[replaced]]
    )
    return 1 / (1 + np.bincount(replaced, np.exp(2 * gaps), len(verdicts.chosen)))


def _untruncated(counts: Numbers, scores: Numbers, chances: Numbers, chosen: Numbers) -> Numbers:
    """A good stand-in shows only behind a still better pair, so it counts for those that hid."""
    order = np.argsort(chosen)
    below = np.append(0, np.cumsum(chances[order]))[np.searchsorted(chosen[order], scores)]
    boosted = counts / np.maximum(1 - below / (chances.sum() + 1e-9), 1 / _MOST_BOOST)
    return np.asarray(boosted * counts.sum() / (boosted.sum() + 1e-9))


def _tapered(chances: Numbers, usual_scores: Numbers) -> Numbers:
    """Poor pairs are matches only where fair ones are common too.

    Even tables with nothing in common have best pairs, which beat their stand-ins. So below even
    odds, a band of scores may hold only a few times the matches of the band above it.
    """
    bands = np.floor(usual_scores / _BAND)
    for band in range(-1, int(bands.min()) - 1, -1):
        above, own = (chances[bands == each].sum() for each in (band + 1, band))
        chances[bands == band] *= min(_MOST_GROWTH * above / (own + 1e-9), above / (above + 2))
    return chances


def _fit(
    good: Numbers,
    trust: Numbers,
    bad: Numbers,
    distrust: Numbers,
    usual: Numbers,
    firmness: Numbers,
) -> Numbers:
    """Logistic regression that leaves the usual weights only as far as the examples insist."""
    step = 1 + (len(good) + len(bad)) // _MOST_EXAMPLES
    examples = np.concatenate([good[::step], -bad[::step]])
    counts = np.concatenate([trust[::step], distrust[::step]])
    # However many examples there are, they are our own guesses.
    firmness = firmness * max(1, trust[::step].sum() / 1000)

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        margins, drift = examples @ weights, weights - usual
        slope = firmness * drift - examples.T @ (counts * expit(-margins))
        return counts @ np.logaddexp(0, -margins) + firmness @ drift**2 / 2, slope

    # Evidence may prove worthless, but never the opposite of what it is.
    bounds = [(None, None)] + [(0, None) if weight > 0 else (None, 0) for weight in usual[1:]]
    return np.asarray(minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x)
