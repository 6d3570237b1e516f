"""Trying proposed rules on the examples, and keeping the best by confidence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from deepweb_spiders.templates.apply import read_field
from deepweb_spiders.templates.learn.costs import Proposal, RuleKey
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.wanted import Wanted
from deepweb_spiders.templates.model import Field, Rule

_MOST_TRIALS = 50
_ENOUGH_PERFECT = 10
_TRIALS_FOR_A_VALUE = 24
_MOST_RULES = 3
_AMBIGUITY = 1.2  # the cost of being right only by coming first
# A fallback runs on the pages that lack the field too, so it must be sure of its place.
_DEAREST_FALLBACK = 2.2
_DEAREST_IN_A_LIST = 4.0
_EXACT_PATH = re.compile(r'//(?:body|\w+\[@id="[^"]+"\])(?:/[\w*-]+\[\d+\])+(?:$|/@|/text)')
# The links in some place, as authors and genres are given.
_OPEN_LINK = re.compile(r"(?:[^/]/|[^/]//|::)a(?:\[\D[^]]*\])?$")


@dataclass(eq=False)
class Candidate:
    key: RuleKey
    cost: float
    basis: str
    examples: set[int] = field(default_factory=set)
    reaches: set[Wanted] = field(default_factory=set)


class Trial(NamedTuple):
    rule: Rule
    found: list[list[Any]]  # on each example
    cost: float
    basis: str
    ambiguous: bool = False  # it finds other values after the first


class Ranking:
    """The candidates for one field. `values` has, for each sample, what should be found there.

    A field that `may_grow` has one value in each example, but may have several on other pages.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        values: Sequence[Sequence[Wanted]],
        blank: Field,
        may_grow: bool,
    ) -> None:
        self._samples, self._values, self._blank = samples, values, blank
        self._may_grow = may_grow and blank.select is None
        self._every = blank.model_copy(update={"select": "all"})
        self._is_list = blank.select == "all"
        self._total = sum(map(len, values))
        self._candidates: dict[RuleKey, Candidate] = {}
        self._trials: dict[RuleKey, Trial] = {}

    def add(self, example: int, wanted: Wanted, proposal: Proposal) -> None:
        key, cost, basis = proposal
        if key[-1][0] == "split" and not self._is_list:
            cost += _AMBIGUITY
        candidate = self._candidates.setdefault(key, Candidate(key, cost, basis))
        candidate.cost = min(candidate.cost, cost)
        candidate.examples.add(example)
        candidate.reaches.add(wanted)

    def perfect(self) -> Field | None:
        """The best rule that is right on every example, and others that may outlast it."""
        shown_on = sum(map(bool, self._values))
        frequent = [c for c in self._candidates.values() if len(c.examples) == shown_on]
        perfect: list[Trial] = []
        for candidate in _most_promising(frequent, _MOST_TRIALS):
            if perfect and (
                len(perfect) >= _ENOUGH_PERFECT or candidate.cost > perfect[0].cost + 2.5
            ):
                break
            trial = self._trial(candidate)
            if self._tally(trial.found) == (self._total, 0):
                perfect.append(trial)
        perfect.sort(key=lambda trial: trial.cost)
        near = [t for t in perfect if self._may_grow and t.cost <= perfect[0].cost + 1]
        links = [t for t in near if not t.ambiguous and _OPEN_LINK.search(t.rule.xpath or "")]
        chosen = (links or perfect)[:1]
        for trial in perfect:
            trusted = not trial.ambiguous or (not links and trial.basis == chosen[0].basis)
            cheap = trial.cost <= _DEAREST_FALLBACK
            if trusted and cheap and _adds_to(trial, chosen) and not self._is_loose(trial):
                chosen.append(trial)
        if not chosen:
            return None
        rules = tuple(trial.rule for trial in chosen[:_MOST_RULES])
        select = "any" if links else self._blank.select
        return self._blank.model_copy(update={"rules": rules, "select": select})

    def partial(self) -> Field | None:
        """Rules that between them are right as often as can be, when no one rule always is."""
        chosen: list[Trial] = []
        for example, values in enumerate(self._values):
            for wanted in values:
                if not any(map(wanted.accepts, self._combined(chosen)[example])):
                    chosen = self._improved(chosen, wanted)
        for trial in list(chosen):
            others = [other for other in chosen if other is not trial]
            if self._worth(others) >= self._worth(chosen):
                chosen = others
        rules = tuple(trial.rule for trial in chosen)
        if self._is_list and len(rules) > 1:
            rules = (Rule(together=tuple(map(self._with_fallback, chosen))),)
        return self._blank.model_copy(update={"rules": rules}) if rules else None

    def _is_loose(self, trial: Trial) -> bool:
        """Whether a rule finds other texts too, and only the field's type tells them apart."""
        if self._blank.type == "text" or self._is_list:
            return False
        return any(len(set(islice(sample.texts(trial.rule), 20))) > 1 for sample in self._samples)

    def _with_fallback(self, part: Trial) -> Rule:
        alike = (
            t
            for t in self._trials.values()
            if t.found == part.found and part.basis not in repr(t.rule)
        )
        other = min(alike, key=lambda trial: trial.cost, default=None)
        if other is None or other.cost > _DEAREST_IN_A_LIST:
            return part.rule
        return Rule(either=(part.rule, other.rule))

    def _improved(self, chosen: list[Trial], wanted: Wanted) -> list[Trial]:
        reaching = (c for c in self._candidates.values() if wanted in c.reaches)
        trials = [self._trial(c) for c in _most_promising(reaching, _TRIALS_FOR_A_VALUE)]
        if self._is_list:
            trials += [_first_only(trial) for trial in trials]
        options = [chosen, *([*chosen, t] for t in trials), *([t, *chosen] for t in trials)]
        return max(options, key=lambda o: (self._worth(o), -round(sum(t.cost for t in o), 6)))

    def _worth(self, trials: list[Trial]) -> float:
        right, wrong = self._tally(self._combined(trials))
        return right - wrong * (1.0 if self._is_list else 0.5)

    def _combined(self, trials: list[Trial]) -> list[list[Any]]:
        by_example = [[trial.found[n] for trial in trials] for n in range(len(self._samples))]
        if self._is_list:
            return [[value for found in each for value in found] for each in by_example]
        return [next(filter(None, each), []) for each in by_example]

    def _tally(self, found: list[list[Any]]) -> tuple[int, int]:
        """How many of the wanted values were found, and how many others."""
        right = wrong = 0
        for values, got in zip(self._values, found, strict=True):
            right += sum(any(map(wanted.accepts, got)) for wanted in values)
            wrong += len({repr(v) for v in got if not any(w.accepts(v) for w in values)})
        return right, wrong

    def _trial(self, candidate: Candidate) -> Trial:
        if candidate.key not in self._trials:
            rule = Rule.model_validate(dict(candidate.key))
            spec = self._every.model_copy(
                update={"rules": (rule.model_copy(update={"limit": 200}),)}
            )
            found = [read_field("", spec, sample)[0] or [] for sample in self._samples]
            ambiguous = not self._is_list and any(len(values) > 1 for values in found)
            found = [values[:1] for values in found] if ambiguous else found
            cost = candidate.cost + _AMBIGUITY * ambiguous
            self._trials[candidate.key] = Trial(rule, found, cost, candidate.basis, ambiguous)
        return self._trials[candidate.key]


def _most_promising(candidates: Iterable[Candidate], count: int) -> list[Candidate]:
    """The frequent and cheap ones, from many anchors; then a few that cannot miss their spot."""
    same_basis: Counter[str] = Counter()
    promise = {}
    for candidate in sorted(candidates, key=lambda c: (c.cost - 1.5 * len(c.examples), c.key)):
        crowding = 0.15 * same_basis[candidate.basis]
        promise[candidate] = candidate.cost - 1.5 * len(candidate.examples) + crowding
        same_basis[candidate.basis] += 1
    ranked = sorted(promise, key=promise.__getitem__)
    exact = (c for c in ranked[count:] if _EXACT_PATH.match(c.key[0][1]))
    return [*ranked[:count], *islice(exact, 4)]


def _first_only(trial: Trial) -> Trial:
    rule = trial.rule.model_copy(update={"limit": 1})
    return Trial(rule, [found[:1] for found in trial.found], trial.cost + _AMBIGUITY, trial.basis)


def _adds_to(trial: Trial, chosen: list[Trial]) -> bool:
    """Whether a rule could work where the chosen ones fail."""
    alike = [other for other in chosen if other.basis == trial.basis]
    return not alike or (not trial.rule.regex and all(other.rule.regex for other in alike))
