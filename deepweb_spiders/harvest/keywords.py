"""Harvest by terms, where no query lists everything."""

from __future__ import annotations

from collections import deque
from functools import partial
from itertools import count
from typing import NamedTuple

from deepweb_spiders.harvest.auditing import audit
from deepweb_spiders.harvest.choosing import Pick, TermChooser
from deepweb_spiders.harvest.controls import Box
from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.operators import (
    learn_conjunction,
    learn_exclusion,
    learn_fragments,
    learn_stop_words,
    learn_union,
)
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.splitting import drain
from deepweb_spiders.harvest.state import Harvest

_AUDIT_EVERY = 25  # requests
_FINAL_AUDITS = 10
_QUERIES_WITH_SAMPLES = 2000  # beyond these, the identities of their hits would fill the memory
_SAMPLE_PAGES = 4
_NEW_FOREGONE = 25  # what other queries would have found meanwhile, before a dry one is dropped
_MOST_FALSE_ENDINGS = 3
# A harvest is done when its last stretch of requests, and then random queries, add less than this.
_NEGLIGIBLE = 0.001
_LEAST_STRETCH, _STRETCH_SHARE = 12, 0.1
_LONGEST_STRETCH = 3  # times that, where queries have few hits
# The last records are short or odd, so they turn up far less often than their share suggests.
_HITS_PER_NEW = 1000
# Once one query has returned nearly all that is held, what is left is of another kind altogether.
_NEARLY_ALL, _HITS_AFTER_NEARLY_ALL = 0.97, 200


class _Yield(NamedTuple):
    requests: int
    hits: int
    new: int


def harvest_by_terms(harvest: Harvest, view: Query, box: Box) -> Plan[bool]:
    """Return whether random queries found that next to nothing is left."""
    return _Keywords(harvest, view, box).run()


class _Keywords:
    def __init__(self, harvest: Harvest, view: Query, box: Box) -> None:
        self.harvest, self.view, self.box = harvest, view, box
        self.ledger, self.limits = harvest.ledger, harvest.limits
        self.name = f"{harvest.key(view)} {box.name}"
        self.has_operators = box is harvest.box
        self.chooser = TermChooser(harvest, box)
        self.spent = 0  # requests
        self.dropped_at = 0  # the page at which a query was last dropped
        self.stretch: deque[_Yield] = deque()
        self.usual_yield = 0.0  # new records a request, lately

    def run(self) -> Plan[bool]:
        harvest, ledger = self.harvest, self.ledger
        audited_at = false_endings = 0
        # Only a target needs an estimate that is always fresh.
        audit_gap = 0 if harvest.target else _STRETCH_SHARE
        if self.has_operators:
            yield from learn_stop_words(harvest, self.view)
            yield from learn_union(harvest, self.view)
            if harvest.syntax.either is None:
                yield from learn_fragments(harvest, self.view)
            yield from learn_exclusion(harvest, self.view)
        turns = (f"{self.name} {turn}" for turn in count())
        while True:
            turn = next(turns)
            pick = Pick._make(ledger.decide(f"terms {turn}", lambda: list(self.chooser.choose())))
            if pick.terms:
                yield from self._send(pick, turn)
            if not pick.terms or ledger.decide(f"dry {turn}", partial(self._has_run_dry, pick)):
                allowed = ledger.decide(f"final {turn}", lambda: int(ledger.known * _NEGLIGIBLE))
                tally = yield from audit(harvest, self.view, turn, _FINAL_AUDITS, allowed + 1)
                if tally.new <= allowed or not pick.terms:
                    return tally.new <= allowed
                false_endings += 1
                if false_endings == _MOST_FALSE_ENDINGS:
                    self.chooser.exhausted.clear()  # excluding them must be hiding records
                self.stretch.clear()
            elif self.spent - audited_at >= max(_AUDIT_EVERY, self.spent * audit_gap):
                audited_at = self.spent
                yield from audit(harvest, self.view, turn, 1)

    def _send(self, pick: Pick, turn: str) -> Plan[None]:
        harvest, ledger, limits = self.harvest, self.ledger, self.limits
        if pick.aim == "pair":
            yield from learn_conjunction(harvest, self.view)
            if harvest.syntax.both is None:
                return
            query = self.view.requiring(pick.terms[0]).requiring(pick.terms[1])
        elif self.has_operators:
            query = self.view.requiring(*pick.terms).excluding(*pick.excluded)
        else:
            query = self.view.binding({self.box.name: pick.terms[0]})
        known, requests = ledger.known, ledger.requests
        result = yield from harvest.ask(query, "harvest", partial(self._has_given_enough, pick))
        if pick.aim in ("widest", "split"):
            yield from self._test_for_cap(query, result)
        whole = result.state == "complete" and not limits.overflows(result)
        if pick.aim == "split" and limits.overflows(result):
            whole = yield from drain(harvest, query, harvest.controls.filters)
        if (yield from self._was_too_long(pick, result)):
            harvest.longest_text = harvest.typed_length(harvest.syntax.spell(query)) // 2
        elif pick.aim != "widest" or not limits.overflows(result):
            self.chooser.note(pick, result, whole)
        if len(ledger.results) > _QUERIES_WITH_SAMPLES and result.hits < limits.largest:
            result.sample = []
        cost, new = ledger.decide(
            f"cost {turn}", lambda: (max(ledger.requests - requests, 1), ledger.known - known)
        )
        self.spent += cost
        if pick.aim == "fill" and not result.ended:
            self.dropped_at = result.pages
        self.stretch.append(_Yield(cost, max(result.hits - len(pick.terms), 0), new))
        self.usual_yield += (new / cost - self.usual_yield) * min(
            1, cost / 20 if self.spent > cost else 1
        )

    def _test_for_cap(self, query: Query, result: Result) -> Plan[None]:
        """A list was capped if a narrower query finds a record that it lacked."""
        harvest = self.harvest
        # However odd its length, a list is suspect if it lacks records that hold its terms.
        vocabulary = harvest.findings.vocabulary(self.box)
        expected = max(map(vocabulary.share, query.terms)) * (self.ledger.known - result.new)
        lacking = not (self.limits.cap or query.excluded) and self.ledger.decide(
            f"lacking {result.key}",
            lambda: result.state == "complete" and result.hits - result.new < expected * 0.8,
        )
        if not (
            self.limits.may_be_capped(result) or (lacking and result.hits >= self.limits.largest)
        ):
            return
        if len(query.terms) > 1 and not query.excluded:
            narrower = self.view.requiring(query.terms[len(query.terms) // 8])
            found = yield from harvest.ask(
                narrower, "cap probe", lambda r: r.pages > 2 or r.new > 0
            )
            if found.new:
                self.limits.cap = result.hits
                return
        if harvest.syntax.without is not None:
            yield from learn_conjunction(harvest, self.view)
        if harvest.syntax.both is not None and (len(query.terms) == 1 or harvest.syntax.brackets):
            if (yield from audit(harvest, query, f"cap {result.key}", 4, enough=1)).new:
                self.limits.cap = result.hits
        elif self.limits.falls_short(result) and not self.limits.totals_disproved:
            self.limits.cap = result.hits

    def _was_too_long(self, pick: Pick, result: Result) -> Plan[bool]:
        """Engines meet a long query with an error, with nothing, or by reading only its start."""
        harvest = self.harvest
        if len(pick.terms) + len(pick.excluded) < 4 or result.state == "refused":
            return False
        if result.state == "failed" or not pick.excluded:
            return not result.hits
        if result.hits or (probe := f"length {harvest.longest_text}") in harvest.proved:
            return False
        # The same length again, around a word that is known to have results.
        wanted = [harvest.working_word, *(f"{term[:-2]}qx" for term in pick.terms[1:])]
        harmless = (f"{term[:-2]}qx" for term in pick.excluded)
        query = self.view.requiring(*wanted).excluding(*harmless)
        unexcluded = yield from harvest.peek(query, "operator probe")
        if unexcluded.hits or unexcluded.state == "refused":
            harvest.proved.add(probe)
        return probe not in harvest.proved

    @property
    def _is_swept(self) -> bool:
        """Whether one query, with no cap in its way, returned nearly all that is held."""
        held = self.ledger.known
        is_long = self.limits.largest > 3 * self.limits.page_size
        return is_long and not self.limits.cap and self.limits.largest >= _NEARLY_ALL * held

    def _has_given_enough(self, pick: Pick, result: Result) -> bool:
        """Drop a query whose pages pay less than a fresh one would."""
        if pick.aim in ("sample", "scout"):
            return pick.aim == "scout" or result.pages >= _SAMPLE_PAGES
        if self.limits.overflows(result) and pick.aim not in ("fill", "pair"):
            return True
        if pick.aim == "fit":
            return False
        known_before = self.ledger.known - result.new
        # Under a fixed ranking, the records held may all come first.
        few_held = known_before < 25 * self.limits.page_size and result.hits <= known_before
        few_held &= not (self._is_swept and 0 < (result.total or 0) <= self.limits.largest)
        if pick.aim == "widest" or few_held or (result.total or 0) > 1.2 * self.ledger.known:
            return False
        # A long query never repeats itself, so it is worth more than its pages seem to pay.
        patience = _NEW_FOREGONE / max(self.usual_yield, 1e-9)
        # Under a fixed ranking it begins as the last dropped query did, so it must go further.
        patience = max(patience, 2 * self.dropped_at, 3)
        return result.dry_pages >= min(patience, max(self.spent * _STRETCH_SHARE, 20))

    def _has_run_dry(self, pick: Pick) -> bool:
        if self.harvest.evidence.is_reached(self.ledger.known, self.limits.totals_proved):
            return True
        # A union that excludes what is exhausted searches nearly all that is left.
        sweeping = len(pick.terms) > 1 and bool(pick.excluded)
        is_swept = self._is_swept
        least = _LEAST_STRETCH / 2 if sweeping or is_swept else _LEAST_STRETCH
        wanted = least if sweeping else max(least, _STRETCH_SHARE * self.spent)
        hits_per_new = _HITS_AFTER_NEARLY_ALL if is_swept else _HITS_PER_NEW
        most_hits = self.ledger.known * (0.5 if is_swept else 2)
        requests = hits = new = 0
        for past in reversed(self.stretch):
            requests, hits, new = requests + past.requests, hits + past.hits, new + past.new
            if new > self.ledger.known * _NEGLIGIBLE * max(1, requests / wanted):
                return False
            seen_enough = hits >= min(hits_per_new * (new + 1), most_hits)
            if requests >= wanted and (
                pick.excluded or seen_enough or requests >= _LONGEST_STRETCH * wanted
            ):
                return True
        return False
