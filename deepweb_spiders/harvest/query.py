"""What the planner may ask, and how an engine spells it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

Bound: TypeAlias = Mapping[str, str | list[str]]  # values by control name


@dataclass(frozen=True)
class Query:
    bound: Bound = field(default_factory=dict)
    groups: tuple[tuple[str, ...], ...] = ()  # a record must hold one term of every group
    excluded: tuple[str, ...] = ()
    wildcard: str = ""  # what matches everything, typed only while there is no group
    sort_link: str = ""  # the label of a link to follow from the first page
    listing: str = ""  # the address of a browse list, read instead of sending the form

    def binding(self, values: Bound) -> Query:
        return replace(self, bound={**self.bound, **values})

    def requiring(self, *terms: str) -> Query:
        return replace(self, groups=(*self.groups, terms))

    def excluding(self, *terms: str) -> Query:
        return replace(self, excluded=(*self.excluded, *terms))

    @property
    def terms(self) -> list[str]:
        return [term for group in self.groups for term in group]


@dataclass
class Syntax:
    """The operators that an engine has been seen to obey. None means that it lacks one."""

    either: str | None = None  # stands between alternatives
    any_word: Bound = field(default_factory=dict)  # the control that makes a space mean OR
    boolean: Bound = field(default_factory=dict)  # the control that turns operators on
    both: str | None = None  # stands between groups
    must: str = ""  # stands before each of several groups
    without: str | None = None  # stands before an excluded term
    brackets: bool = False  # whether a union may be combined with further terms

    def spell(self, query: Query) -> str:
        combined = len(query.groups) > 1 or bool(query.excluded)
        must = self.must if len(query.groups) > 1 else ""
        groups = [must + self._union(group, combined) for group in query.groups]
        wanted = (self.both or " ").join(groups) or query.wildcard
        return " ".join([wanted, *(f"{self.without}{term}" for term in query.excluded)]).strip()

    def _union(self, terms: tuple[str, ...], combined: bool) -> str:
        union = (self.either or " ").join(terms)
        return f"({union})" if combined and len(terms) > 1 else union
