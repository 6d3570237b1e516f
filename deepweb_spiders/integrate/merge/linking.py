"""From pairs to entities: copies within a source, partners across sources, and second partners."""

from __future__ import annotations

import numpy as np

from deepweb_spiders.integrate.merge.calibration import P, Calibration, Verdicts, own_shares
from deepweb_spiders.integrate.merge.evidence import Evidence
from deepweb_spiders.integrate.vectors import Numbers


def link(evidence: Evidence) -> list[list[int]]:
    """The records of each entity, by their numbers in the evidence."""
    groups = _Groups(evidence)
    for pair in _copies(evidence):
        groups.join(pair, may_share_source=True)
    heads = np.array(groups.head)
    pairs = _best_between_heads(evidence, heads)
    if len(pairs):
        verdicts = Calibration(evidence, pairs, heads).verdicts()
        seconds = _second_partners(evidence, verdicts)
        shares = own_shares(verdicts, ~seconds)
        chances = np.where(shares > P["tie"], verdicts.chances * shares, 0)
        accepted = chances > P["cut"]
        best_first = np.argsort(-chances, kind="stable")
        for pair in verdicts.chosen[best_first[accepted[best_first]]]:
            groups.join(pair, may_share_source=False)
        for pair in verdicts.stand_ins[seconds & accepted[verdicts.replaced]]:
            groups.join(pair, may_share_source=True)
    return sorted(sorted(members) for members in groups.members.values())


def _copies(evidence: Evidence) -> Numbers:
    """Pairs within a source. Its near neighbours are mostly variants, so nothing may differ."""
    wording = evidence.wording
    weights = evidence.usual_weights[evidence.cells]
    cells = evidence.features[:, evidence.cells] @ np.where(weights < 0, 2.5 * weights, weights)
    telling = wording.shared_weight + cells / 3 >= 1
    alike = (wording.worse_covered > 0.98) & (wording.same_name + cells > 0.5)
    copies = ~evidence.across & alike & telling & (cells >= 0) & ~_conflicts(evidence)
    found = np.flatnonzero(copies & (P["dup"]>0))
    return found[np.argsort(-cells[found], kind="stable")]


def _conflicts(evidence: Evidence) -> Numbers:
    wording = evidence.wording
    differences = wording.one_number_differs + wording.both_numbers_differ + wording.codes_differ
    return np.asarray((differences + evidence.alternatives > 0) | evidence.dated_apart)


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
    wording = evidence.wording
    clashing = (wording.both_numbers_differ + wording.codes_differ + evidence.alternatives) > 0
    close = (
        (verdicts.scores[firsts] - verdicts.scores[seconds] < P["twin"])
        & (verdicts.stand_in_chances > P["tw"])
        & ~(clashing | evidence.dated_apart)[seconds]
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
    differences = wording.both_numbers_differ + wording.codes_differ + wording.years_differ
    return not differences and not (wording.one_number_differs and P.get("n1", 1))


class _Groups:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._sources = evidence.sources.tolist()
        self.head = list(range(len(evidence.rows)))
        self.members = {index: [index] for index in self.head}

    def join(self, pair: int, may_share_source: bool) -> None:
        ends = self._evidence.left[pair], self._evidence.right[pair]
        joined, kept = sorted((self.head[end] for end in ends), key=lambda h: len(self.members[h]))
        if kept == joined:
            return
        ones, others = self.members[kept], self.members[joined]
        if not may_share_source and self._held(ones) & self._held(others):
            return
        # A record with no year must not chain a film to its remake.
        chained = ((one, other) for one in ones[:8] for other in others[:8])
        if any(self._evidence.are_dated_apart(*two) for two in chained if {*two} != {*ends}):
            return
        for index in others:
            self.head[index] = kept
        ones += self.members.pop(joined)

    def _held(self, members: list[int]) -> set[int]:
        return {self._sources[index] for index in members}
