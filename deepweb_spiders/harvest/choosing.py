"""Which terms to type next, given what the engine can do with them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.fitting import Fitter
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.pairing import Pairs
from deepweb_spiders.harvest.query import Query, Syntax
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.terms import shape_of

_FILL = 0.8
_PAIR_HANDICAP = 12  # pairs mostly find long records, which are the ones held
_NEAR_UNIVERSAL = 0.5
_LEAST_ROOM_TO_FIT, _ROOM_FOR_EXCLUSIONS = 700, 0.7
_LEAST_SCOUTS, _MOST_SCOUTS = 3, 20
_SCOUTING = 0.05  # of the pages of the longest query seen
_WORTH_SCOUTING = 0.3
# Without NOT, what the first union misses is dear to reach, so it is built on more records.
_RECORDS_FOR_A_UNION = {True: 50, False: 200}


class Pick(NamedTuple):
    # sample: a few pages, for their words. scout: one page, for its total.
    # widest: as many records as one query can match.
    # fit: nearly a cap's worth of what no exhausted term holds.
    # split: all its records, by splitting it if it overflows. fill: as far as its pages pay.
    # pair: the records that hold both terms; all other aims ask for any of them.
    aim: Literal["sample", "scout", "widest", "fit", "split", "fill", "pair"]
    terms: list[str]
    excluded: list[str]
    share: float = 0  # of the records held, summed over the terms of a "fit"


class TermChooser:
    def __init__(self, harvest: Harvest, box: Box) -> None:
        self._harvest, self._box = harvest, box
        self.exhausted: list[str] = []  # terms whose every record is held
        self._sampled: dict[str, int] = {}  # with the total that each announced, or 0
        self._had_widest = self._has_scouted = False
        self._fitter, self._pairs = Fitter(), Pairs()
        self._excluded_length = 0

    def choose(self) -> Pick:
        pick = self._from_records()
        if pick.terms or self._box.type == "date":
            return pick
        if self._box.type == "number":
            return Pick("fill", self._neighbours()[:1], [])
        # The records held may form an island of their own words.
        vocabulary = self._harvest.findings.vocabulary(self._box)
        untried = (word for word in self._harvest.seed_words if not vocabulary.was_tried(word))
        return Pick("fill", list(islice(untried, 1)), [])

    def _neighbours(self) -> list[str]:
        """Untried numbers beside those that found records, which need not show them."""
        results = self._harvest.ledger.results.values()
        typed = {str(result.values.get(self._box.name)): result.hits for result in results}
        found = [int(text) for text, hits in typed.items() if hits and text.isdecimal()]
        near = (str(number + by) for by in (-1, 1, -2, 2, -3, 3) for number in found)
        return [text for text in near if text not in typed]

    def _from_records(self) -> Pick:
        harvest, limits = self._harvest, self._harvest.limits
        syntax = harvest.syntax if self._box is harvest.box else Syntax()
        vocabulary = harvest.findings.vocabulary(self._box)
        cap = limits.capacity if limits.cap or limits.refuses_broad else None
        excludes = syntax.without is not None
        if syntax.either is not None and not self._had_widest and not cap:
            if (
                vocabulary.records < _RECORDS_FOR_A_UNION[syntax.brackets]
                and len(self._sampled) < 12
            ):
                unsampled = (t for t in vocabulary.commonest() if t not in self._sampled)
                if terms := list(islice(unsampled, 1)):
                    return Pick("sample", terms, [])
            return Pick("widest", self._union(vocabulary.commonest(), 0.95), [])
        if cap and excludes and (pick := self._below_the_cap(cap, syntax.brackets)):
            return pick
        if syntax.brackets:
            # Under a cap, room is left for the terms that will split the query.
            share = 0.5 if not cap else 0.3 if self.exhausted else 0.03
            terms = self._union(vocabulary.commonest(), share)
            return Pick("split", terms, self._exclusions(terms, 0.8 if cap else 0.95))
        if excludes or (harvest.controls.axes and self._box is harvest.box):
            best = list(islice(vocabulary.commonest(), 1))
            if excludes or any(vocabulary.share(term) > _NEAR_UNIVERSAL for term in best):
                return Pick("split", best, self._exclusions(best, 0.8) if excludes else [])
        if syntax.either is None and not cap and (pick := self._largest()):
            return pick
        promising = vocabulary.promising(harvest.apparent_size, limits.page_size, cap or 1e9)
        if syntax.either is None:
            return self._or_a_pair(list(islice(promising, 1)), cap)
        room = _FILL * (cap or 8 * limits.page_size) / harvest.apparent_size
        fitting: list[str] = []
        for term in islice(promising, 200):
            if vocabulary.share(term) <= room or not fitting:
                fitting.append(term)
                room -= vocabulary.share(term)
        return self._or_a_pair(self._union(fitting, 0.95), cap)

    def _below_the_cap(self, cap: int, may_unite: bool) -> Pick | None:
        """Every hit is new while all exhausted terms can be excluded, so none is read twice."""
        harvest, room = self._harvest, self._harvest.room_to_type
        if room < _LEAST_ROOM_TO_FIT or self._excluded_length > room * _ROOM_FOR_EXCLUSIONS:
            return None
        vocabulary = harvest.findings.vocabulary(self._box)
        terms, share = self._fitter.terms(vocabulary, _FILL * cap, harvest.apparent_size, may_unite)
        return Pick("fit", terms, list(self.exhausted), share) if terms else None

    def _or_a_pair(self, terms: list[str], cap: int | None) -> Pick:
        """Once only rare terms are left, two common ones together reach more records."""
        harvest = self._harvest
        vocabulary = harvest.findings.vocabulary(self._box)
        if cap and self._box is harvest.box and harvest.may_conjoin:
            share, pair = self._pairs.best(vocabulary, _FILL * cap / harvest.apparent_size)
            if share > _PAIR_HANDICAP * sum(map(vocabulary.share, terms)):
                return Pick("pair", pair, [])
        return Pick("fill", terms, [])

    def _largest(self) -> Pick | None:
        """Try the commonest terms for a page each, and then begin with the one of most hits.

        A long query for the second best would have to be read all over again within the best.
        """
        if self._has_scouted:
            return None
        harvest, totals = self._harvest, self._sampled
        vocabulary = harvest.findings.vocabulary(self._box)
        most = max(totals.values(), default=0)
        allowed = min(_LEAST_SCOUTS + most / harvest.limits.page_size * _SCOUTING, _MOST_SCOUTS)
        unsampled = (term for term in vocabulary.commonest() if term not in totals)
        term = next(unsampled, "")
        # Titles lack the punctuation of the texts behind them, which nearly every text has.
        is_unspaced = shape_of(term)[0] == "unspaced"
        if is_unspaced and "，" not in totals and not vocabulary.was_tried("，"):
            return Pick("scout", ["，"], [])
        if len(totals) < allowed and vocabulary.share(term) >= _WORTH_SCOUTING:
            return Pick("scout", [term], [])
        return Pick("fill", [max(totals, key=totals.__getitem__)], []) if most else None

    def note(self, pick: Pick, result: Result, whole: bool) -> None:
        """Learn from what a pick returned. `whole` is whether all its records are now held."""
        if result.hits and (pick.aim == "sample" or (pick.aim == "scout" and not result.ended)):
            self._sampled[pick.terms[0]] = result.total or 0
            return
        if pick.aim == "pair":
            self._pairs.note(pick.terms)
            return
        self._has_scouted |= pick.aim == "fill"
        if pick.aim == "fit":
            self._fitter.note(pick.terms, pick.share, result, whole)
            if self._harvest.limits.overflows(result):
                return
        if len(pick.terms) == 1 and not pick.excluded:
            self._harvest.note_term(self._box, pick.terms[0], result)
        self._harvest.findings.vocabulary(self._box).spend(pick.terms)
        self._had_widest |= pick.aim == "widest"
        if whole and (result.hits or len(pick.terms) > 1):
            self.exhausted += pick.terms
            joint = f" {self._harvest.syntax.without}"
            self._excluded_length += self._harvest.typed_length(joint + joint.join(pick.terms))

    def _union(self, candidates: Iterable[str], share: float) -> list[str]:
        """As many of the terms as fit in that share of the longest query."""
        joined = self._harvest.syntax.either or ""
        return self._fitting(candidates, joined, self._harvest.room_to_type * share, least=1)

    def _exclusions(self, terms: list[str], share: float) -> list[str]:
        harvest = self._harvest
        wanted = harvest.syntax.spell(Query().requiring(*terms))
        room = harvest.room_to_type * share - harvest.typed_length(f"({wanted})")
        vocabulary = harvest.findings.vocabulary(self._box)
        commonest = sorted(self.exhausted, key=vocabulary.share, reverse=True)
        return self._fitting(commonest, f" {harvest.syntax.without}", room, least=0)

    def _fitting(self, terms: Iterable[str], joint: str, room: float, least: int) -> list[str]:
        fitting: list[str] = []
        for term in terms:
            room -= self._harvest.typed_length(joint + term)
            if room < 0 and len(fitting) >= least:
                break
            fitting.append(term)
        return fitting
