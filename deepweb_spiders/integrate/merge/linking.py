"""From pairs to entities: copies within a source, partners across sources, and second partners."""

from __future__ import annotations

import numpy as np

from deepweb_spiders.integrate.merge.calibration import Calibration, Verdicts, own_shares
from deepweb_spiders.integrate.merge.copies import copies
from deepweb_spiders.integrate.merge.evidence import Evidence
from deepweb_spiders.integrate.vectors import Numbers

_LEAST_SHARE = 0.55  # a toss-up between two partners joins neither
_SECOND_PARTNER_GAP, _SECOND_PARTNER_CHANCE = 2.0, 0.9
_ENOUGH_TO_ESTIMATE = 100
_CHAIN_CHECKS = 8


def link(evidence: Evidence) -> list[list[int]]:
    """The records of each entity, by their numbers in the evidence."""
    groups = _Groups(evidence)
    for pair in copies(evidence):
        groups.join(pair, may_share_source=True)
    heads = np.array(groups.head)
    pairs = _best_between_heads(evidence, heads)
    if len(pairs):
        verdicts = Calibration(evidence, pairs, heads).verdicts()
        seconds = _second_partners(evidence, verdicts)
        shares = own_shares(verdicts, ~seconds)
        chances = np.where(shares > _LEAST_SHARE, verdicts.chances * shares, 0)
        chances[_are_remakes(evidence, verdicts.chosen, chances)] = 0
        accepted = chances > _best_cut(chances, verdicts.chances.sum())
        best_first = np.argsort(-chances, kind="stable")
        for pair in verdicts.chosen[best_first[accepted[best_first]]]:
            groups.join(pair, may_share_source=False)
        for pair in verdicts.stand_ins[seconds & accepted[verdicts.replaced]]:
            groups.join(pair, may_share_source=True)
    return sorted(sorted(members) for members in groups.members.values())


def _are_remakes(evidence: Evidence, pairs: Numbers, chances: Numbers) -> Numbers:
    """Pairs dated years apart, unless that is so common that the dates must mean other things."""
    apart = evidence.dated_apart[pairs]
    return np.asarray(apart & (chances[apart].sum() < 3 + 0.3 * chances.sum()))


def _best_cut(chances: Numbers, matches: float) -> float:
    """The chance above which joining raises the expected F1, which is half of the best F1."""
    if len(chances) < _ENOUGH_TO_ESTIMATE:
        return 0.5
    right = np.cumsum(np.sort(chances)[::-1])
    return max(float(np.max(right / (np.arange(1, len(right) + 1) + matches))), 0.25)


def _best_between_heads(evidence: Evidence, heads: Numbers) -> Numbers:
    """The pairs across sources, with only the best one between two sets of copies."""
    pairs = np.flatnonzero(evidence.across)
    pairs = pairs[np.argsort(-(evidence.features @ evidence.usual_weights)[pairs], kind="stable")]
    keys = heads[evidence.left[pairs]].astype(np.int64) * len(heads) + heads[evidence.right[pairs]]
    return np.sort(pairs[np.unique(keys, return_index=True)[1]])


def _second_partners(evidence: Evidence, verdicts: Verdicts) -> Numbers:
    """Which stand-ins are about as good as the chosen partner, and no variant of it."""
    firsts, seconds = verdicts.chosen[verdicts.replaced], verdicts.stand_ins
    weights = evidence.usual_weights[evidence.cells]
    objections = evidence.features[:, evidence.cells] @ np.maximum(-weights, 0)
    close = (
        (verdicts.scores[firsts] - verdicts.scores[seconds] < _SECOND_PARTNER_GAP)
        & (verdicts.stand_in_chances > _SECOND_PARTNER_CHANCE)
        & ~evidence.clashing[seconds]
        & (objections[seconds] < objections[firsts] + 1)
    )
    for at in np.flatnonzero(close):
        ends = [{evidence.left[pair], evidence.right[pair]} for pair in (firsts[at], seconds[at])]
        partners = ends[0] ^ ends[1]
        close[at] = len(partners) == 2 and _could_be_one(evidence, *partners)
    return np.asarray(close)


def _could_be_one(evidence: Evidence, one: int, other: int) -> bool:
    if evidence.are_dated_apart(one, other):
        return False
    wording = evidence.compare(one, other)
    return not (wording.one_number_differs or wording.both_numbers_differ or wording.codes_differ)


class _Groups:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._sources = evidence.sources.tolist()
        self.head = list(evidence.firsts)
        self.members: dict[int, list[int]] = {}
        for index, head in enumerate(self.head):
            self.members.setdefault(head, []).append(index)

    def join(self, pair: int, may_share_source: bool) -> None:
        ends = self._evidence.left[pair], self._evidence.right[pair]
        joined, kept = sorted((self.head[end] for end in ends), key=lambda h: len(self.members[h]))
        if kept == joined:
            return
        ones, others = self.members[kept], self.members[joined]
        if not may_share_source and self._held(ones) & self._held(others):
            return
        # A vague record must not chain a film to its remake, or one model to the next.
        chained = ((one, other) for one in ones[:_CHAIN_CHECKS] for other in others[:_CHAIN_CHECKS])
        if any(self._are_distinct(*two) for two in chained if {*two} != {*ends}):
            return
        for index in others:
            self.head[index] = kept
        ones += self.members.pop(joined)

    def _are_distinct(self, one: int, other: int) -> bool:
        if self._sources[one] == self._sources[other]:
            return not _could_be_one(self._evidence, one, other)
        return self._evidence.are_dated_apart(one, other)

    def _held(self, members: list[int]) -> set[int]:
        return {self._sources[index] for index in members}
