"""Which terms to type next, given what the engine can do with them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import islice
from math import sqrt
from typing import Literal, NamedTuple

from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query, Syntax
from deepweb_spiders.harvest.state import Harvest

_FILL = 0.8
_NEAR_UNIVERSAL = 0.5
_MOST_FITTED, _ONE_TERM = 6, 0.4  # terms in a union below a cap, and the most of it that one takes
_LAST_SHARE = 2  # once so many common words fit below the cap, little is left
_LEAST_ROOM_TO_FIT, _ROOM_FOR_EXCLUSIONS = 700, 0.7
_PAST_THE_CAP = 1.4  # the guess at an overflow that has no total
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
    aim: Literal["sample", "scout", "widest", "fit", "split", "fill"]
    terms: list[str]
    excluded: list[str]
    share: float = 0  # of the records held, summed over the terms of a "fit"


class TermChooser:
    def __init__(self, harvest: Harvest, box: Box) -> None:
        self._harvest, self._box = harvest, box
        self.exhausted: list[str] = []  # terms whose every record is held
        self._sampled: dict[str, int] = {}  # with the total that each announced, or 0
        self._had_widest = self._has_scouted = False
        self._is_fitting = True
        self._density = 0.0  # the hits outside the exhausted terms, for a term of every record
        self._too_wide: deque[str] = deque(maxlen=_MOST_FITTED * 3)
        self._excluded_length = 0

    def choose(self) -> Pick:
        pick = self._from_records()
        if pick.terms or self._box.type != "text":
            return pick
        # The records held may form an island of their own words.
        vocabulary = self._harvest.findings.vocabulary(self._box)
        untried = (word for word in self._harvest.seed_words if not vocabulary.was_tried(word))
        return Pick("fill", list(islice(untried, 1)), [])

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
            return Pick("fill", list(islice(promising, 1)), [])
        room = _FILL * (cap or 8 * limits.page_size) / harvest.apparent_size
        fitting: list[str] = []
        for term in islice(promising, 200):
            if vocabulary.share(term) <= room or not fitting:
                fitting.append(term)
                room -= vocabulary.share(term)
        return Pick("fill", self._union(fitting, 0.95), [])

    def _below_the_cap(self, cap: int, may_unite: bool) -> Pick | None:
        """Every hit is new while all exhausted terms can be excluded, so none is read twice."""
        harvest = self._harvest
        self._density = self._density or harvest.apparent_size
        room = wanted = _FILL * cap / self._density
        self._is_fitting &= self._excluded_length < harvest.room_to_type * _ROOM_FOR_EXCLUSIONS
        self._is_fitting &= harvest.room_to_type >= _LEAST_ROOM_TO_FIT
        if not self._is_fitting or wanted > (_LAST_SHARE if may_unite else 1):
            return None
        vocabulary, terms = harvest.findings.vocabulary(self._box), []
        for _ in range(_MOST_FITTED if may_unite else 1):
            # Several terms even out the errors in their shares.
            most = min(room, wanted * _ONE_TERM) if may_unite else room
            found = (t for t in vocabulary.commonest(most) if t not in (*terms, *self._too_wide))
            if room < wanted / 8 or not (term := next(found, "")):
                break
            terms.append(term)
            room -= vocabulary.share(term)
        return Pick("fit", terms, list(self.exhausted), wanted - room) if terms else None

    def _note_fit(self, pick: Pick, result: Result, whole: bool) -> None:
        """Steer by the hits that a share has lately stood for."""
        seen = max(result.hits, result.total or 0) / pick.share
        if whole:
            self._density = sqrt(max(seen, self._density / 3) * self._density)
        else:
            self._density = max(seen * (1 if result.total else _PAST_THE_CAP), self._density * 1.1)
            self._too_wide.extend(pick.terms)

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
        if len(totals) < allowed and vocabulary.share(term) >= _WORTH_SCOUTING:
            return Pick("scout", [term], [])
        return Pick("fill", [max(totals, key=totals.__getitem__)], []) if most else None

    def note(self, pick: Pick, result: Result, whole: bool) -> None:
        """Learn from what a pick returned. `whole` is whether all its records are now held."""
        if result.hits and (pick.aim == "sample" or (pick.aim == "scout" and not result.ended)):
            self._sampled[pick.terms[0]] = result.total or 0
            return
        self._has_scouted |= pick.aim == "fill"
        if pick.aim == "fit":
            self._note_fit(pick, result, whole)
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
