"""Harvest by terms, where no query lists everything."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from functools import partial
from itertools import count, islice

from deepweb_spiders.harvest.auditing import audit
from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.operators import learn_exclusion, learn_fragments, learn_union
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import drain
from deepweb_spiders.harvest.state import Harvest

_FILL = 0.8
_NEAR_UNIVERSAL = 0.5
_RECORDS_FOR_A_UNION = 60
_AUDIT_EVERY = 15  # requests
# A harvest is done when its last stretch of requests, and then random queries, add less than this.
_NEGLIGIBLE = 0.001
_LEAST_STRETCH, _STRETCH_SHARE = 12, 0.15
_FINAL_AUDITS = 12


def harvest_by_terms(harvest: Harvest, view: Query, box: Box) -> Plan[bool]:
    """Return whether random queries found that next to nothing is left."""
    return _Keywords(harvest, view, box).run()


class _Keywords:
    def __init__(self, harvest: Harvest, view: Query, box: Box) -> None:
        self.harvest, self.view, self.box = harvest, view, box
        self.ledger, self.limits = harvest.ledger, harvest.limits
        self.name = f"{harvest.key(view)} {box.name}"
        self.has_operators = box is harvest.box
        self.exhausted: list[str] = []  # terms whose every record is held
        self.may_exclude = True
        self.had_wide_union = False
        self.spent = 0  # requests
        self.stretch: deque[tuple[int, int]] = deque()  # requests and new records, by query
        self.fresh_yield = 0.0  # new records on the first page of a fresh query, lately

    def run(self) -> Plan[bool]:
        harvest, audited_at = self.harvest, 0
        if self.has_operators:
            yield from self._learn_operators()
        for turn in count():
            terms, excluded = self.ledger.decide(f"terms {self.name} {turn}", self._choose)
            if terms:
                yield from self._send(terms, excluded, turn)
            if not terms or self.ledger.decide(f"dry {self.name} {turn}", self._has_run_dry):
                name = f"final {self.name} {turn}"
                allowed = self.ledger.decide(name, lambda: int(self.ledger.known * _NEGLIGIBLE))
                tally = yield from audit(harvest, self.view, name, _FINAL_AUDITS, allowed + 1)
                if tally.new <= allowed or not terms:
                    return tally.new <= allowed
                # What was taken for exhausted may not have been.
                self.may_exclude &= self.spent == audited_at or not excluded
                self.stretch.clear()
            elif self.spent - audited_at >= _AUDIT_EVERY:
                audited_at = self.spent
                yield from audit(harvest, self.view, f"audit {self.name} {turn}", 1)
        raise AssertionError

    def _learn_operators(self) -> Plan[None]:
        harvest = self.harvest
        yield from learn_union(harvest, self.view)
        if harvest.syntax.either is None:
            yield from learn_fragments(harvest, self.view)
        yield from learn_exclusion(harvest, self.view)

    def _choose(self) -> tuple[list[str], list[str]]:
        harvest, syntax = self.harvest, self.harvest.syntax
        vocabulary = harvest.findings.vocabulary(self.box)
        excludes = self.has_operators and syntax.without is not None and self.may_exclude
        unites = self.has_operators and syntax.either is not None
        splits = self.has_operators and bool(harvest.controls.axes or excludes)
        cap = self.limits.capacity if self.limits.cap or self.limits.refuses_broad else None
        promising = vocabulary.promising(harvest.apparent_size, self.limits.page_size, cap or 1e9)
        if not unites or vocabulary.records < _RECORDS_FOR_A_UNION:
            best = next(vocabulary.commonest(), None)
            if best and (excludes or (splits and vocabulary.share(best) > _NEAR_UNIVERSAL)):
                return [best], self._exclusions([best]) if excludes else []
            return list(islice(promising, 1)), []
        if excludes and syntax.brackets and (self.exhausted or cap):
            # The first part of a capped database is left room for the terms that will split it.
            terms = self._union(vocabulary.commonest(), 0.5 if self.exhausted else 0.1)
            return terms, self._exclusions(terms)
        if not cap and not self.had_wide_union:
            return self._union(vocabulary.commonest(), 1.0), []
        room = _FILL * (cap or 4 * self.limits.page_size) / harvest.apparent_size
        fitting: list[str] = []
        for term in islice(promising, 400):
            if vocabulary.share(term) <= room or not fitting:
                fitting.append(term)
                room -= vocabulary.share(term)
        return self._union(fitting, 1.0), []

    def _union(self, candidates: Iterable[str], length_share: float) -> list[str]:
        """As many of the terms as fit in that share of the longest query."""
        harvest = self.harvest
        room = harvest.room_to_type * length_share
        terms: list[str] = []
        for term in candidates:
            room -= harvest.typed_length(f"{harvest.syntax.either}{term}")
            if room < 0 and terms:
                break
            terms.append(term)
        return terms

    def _exclusions(self, terms: list[str]) -> list[str]:
        harvest = self.harvest
        vocabulary = harvest.findings.vocabulary(self.box)
        spelled = harvest.syntax.spell(Query().requiring(*terms))
        room = harvest.room_to_type * 0.9 - harvest.typed_length(f"({spelled})")
        excluded = []
        for term in sorted(self.exhausted, key=vocabulary.share, reverse=True):
            room -= harvest.typed_length(f" {harvest.syntax.without}{term}")
            if room < 0:
                break
            excluded.append(term)
        return excluded

    def _send(self, terms: list[str], excluded: list[str], turn: int) -> Plan[None]:
        harvest, ledger = self.harvest, self.ledger
        vocabulary = harvest.findings.vocabulary(self.box)
        if self.has_operators:
            query = self.view.requiring(*terms).excluding(*excluded)
        else:
            query = self.view.binding({self.box.name: terms[0]})
        known, requests = ledger.known, ledger.requests
        broad = ledger.decide(
            f"broad {self.name} {turn}",
            lambda: sum(map(vocabulary.share, terms)) > _NEAR_UNIVERSAL and known > 0,
        )
        thorough = bool(excluded) or (broad and not self.had_wide_union and len(terms) > 1)
        result = yield from harvest.ask(query, "harvest", partial(self._has_given_enough, thorough))
        whole = result.state == "complete" and not self.limits.overflows(result)
        if self.has_operators and (broad or excluded):
            yield from self._test_for_cap(terms, result)
            if self.limits.overflows(result):
                whole = yield from drain(harvest, query, harvest.controls.filters)
        if len(terms) > 1 and (yield from self._was_too_long(terms, excluded, result)):
            harvest.longest_text = harvest.typed_length(harvest.syntax.spell(query)) // 2
        elif len(terms) == 1 and not excluded:
            harvest.note_term(self.box, terms[0], result)
        else:
            vocabulary.spend(terms)
        if (whole and result.hits) or (whole and excluded):
            self.exhausted += terms
            self.had_wide_union |= broad and len(terms) > 1
        cost, new = ledger.decide(
            f"cost {self.name} {turn}", lambda: (ledger.requests - requests, ledger.known - known)
        )
        self.spent += cost
        self.stretch.append((max(cost, 1), new))
        self.fresh_yield += (new / max(cost, 1) - self.fresh_yield) * 0.2

    def _test_for_cap(self, terms: list[str], result: Result) -> Plan[None]:
        """A list that ends at a round number was capped if random queries find what it lacked."""
        if self.limits.may_be_capped(result) and self.harvest.syntax.without is not None:
            name = f"cap {result.key}"
            tally = yield from audit(self.harvest, self.view, name, 4, enough=5)
            if tally.new >= max(3, tally.hits * 0.1) or self.limits.falls_short(result):
                self.limits.cap = result.hits

    def _was_too_long(self, terms: list[str], excluded: list[str], result: Result) -> Plan[bool]:
        """Engines meet a long query with an error, with nothing, or by reading only its start."""
        if result.state == "refused" or self.harvest.longest_text < 40:
            return False
        if result.state == "failed" or not excluded:
            return not result.hits
        if result.hits or "length" in self.harvest.proved:
            return False
        query = self.view.requiring(*terms).excluding(*(f"{term}qzx" for term in excluded))
        unexcluded = yield from self.harvest.peek(query, "operator probe")
        if unexcluded.hits or unexcluded.state == "refused":
            self.harvest.proved.add("length")
        return "length" not in self.harvest.proved

    def _has_given_enough(self, thorough: bool, result: Result) -> bool:
        """Drop a query whose pages pay less than a fresh one would."""
        if self.limits.overflows(result):
            return thorough or result.recent_new[-1] < self.fresh_yield
        known = self.ledger.known
        # The first pages may be just those that the probes have seen.
        early = known < 10 * self.limits.page_size and result.hits <= known - result.new + 1
        if thorough or early or (result.total or 0) > 1.2 * known:
            return False
        last = result.recent_new[-3:]
        return len(last) >= 2 and sum(last) / len(last) <= self.fresh_yield / 2

    def _has_run_dry(self) -> bool:
        wanted = max(_LEAST_STRETCH, _STRETCH_SHARE * self.spent)
        if self.exhausted and self.may_exclude and self.harvest.syntax.brackets:
            wanted = _LEAST_STRETCH / 2  # each such query searches all that is left
        requests = sum(cost for cost, _ in self.stretch)
        while self.stretch and requests - self.stretch[0][0] >= wanted:
            requests -= self.stretch.popleft()[0]
        new = sum(new for _, new in self.stretch)
        return requests >= wanted and new <= self.ledger.known * _NEGLIGIBLE
