"""Sources, and the subjects that they form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

from deepweb_spiders.errors import InputError
from deepweb_spiders.forms.model import Interface
from deepweb_spiders.integrate.columns import SharedColumn
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.page.text import words

KEYWORDS = "keywords"  # the field of boxes that search a whole record
FieldType: TypeAlias = Literal["text", "choice", "boolean", "number", "date"]


@dataclass(eq=False)
class Source:
    id: str
    url: str  # of the page with its form
    interface: Interface
    text: str = ""  # that page's title and words
    rows: Sequence[Row] = ()  # a sample of its records
    title: str = ""


@dataclass
class Member:
    """How one source asks for a field, and where its records show it."""

    source: str
    url: str
    label: str = ""
    controls: list[str] = field(default_factory=list)
    column: str | None = None


@dataclass
class Field:
    """One attribute of a subject's unified interface."""

    name: str  # as a search spells it
    label: str
    type: FieldType
    values: list[str]
    members: list[Member]

    @property
    def is_scale(self) -> bool:
        return self.type in ("number", "date")

    def at(self, source: str) -> Member:
        return self._by_source.get(source) or Member(source, "")

    @cached_property
    def _by_source(self) -> dict[str, Member]:
        return {member.source: member for member in self.members}


@dataclass
class Subject:
    name: str
    sources: dict[str, str]  # the address of each, by id
    fields: list[Field]

    def field_named(self, typed: str) -> Field:
        """A field by its name, or by what any source calls it."""
        wanted = name_of(typed)
        own = (f for f in self.fields if f.name == wanted)
        theirs = (
            f
            for f in self.fields
            for member in f.members
            if wanted in (name_of(member.label), name_of(member.column or ""))
        )
        if wanted and (found := next(own, None) or next(theirs, None)):
            return found
        if wanted == KEYWORDS:
            return Field(KEYWORDS, "Keywords", "text", [], [])
        known = some_names(f.name for f in self.fields)
        raise InputError(f"{self.name} has no attribute {typed!r}; it has {known}")

    def columns(self) -> list[SharedColumn]:
        shared = (
            SharedColumn(f.name, {m.source: m.column for m in f.members if m.column is not None})
            for f in self.fields
        )
        return [column for column in shared if column.members]

    def to_data(self) -> dict[str, Any]:
        return {
            "domain": self.name,
            "sources": list(self.sources.values()),
            "source_ids": list(self.sources),
            "attributes": [asdict(f) for f in self.fields],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Subject:
        fields = [
            Field(**{**f, "members": [Member(**member) for member in f["members"]]})
            for f in data["attributes"]
        ]
        sources = dict(zip(data["source_ids"], data["sources"], strict=True))
        return cls(data["domain"], sources, fields)


@dataclass
class Corrections:
    """What users have said, which outranks what is found."""

    probe_words: dict[str, list[str]] = field(default_factory=dict)  # by subject
    answered: dict[str, list[str]] = field(default_factory=dict)  # source -> words it has hits for
    placed: dict[str, str] = field(default_factory=dict)  # source -> subject
    # source -> `name_of` one of its captions, controls or columns -> field
    matched: dict[str, dict[str, str]] = field(default_factory=dict)


def name_of(text: str) -> str:
    """A caption as a name that a shell leaves alone."""
    return "_".join(word for part in text.split() if (word := _joined(words(part))))


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    used = set(taken)
    names = (f"{wanted}_{copy}" if copy > 1 else wanted for copy in range(1, len(used) + 2))
    return next(name for name in names if name not in used)


def some_names(names: Iterable[str], most: int = 20) -> str:
    listed = list(names)
    return (", ".join(listed[:most]) or "none") + ", ..." * (len(listed) > most)


def _joined(parts: list[str]) -> str:
    is_unspaced = all(len(part) == 1 and not part.isascii() for part in parts)
    return ("" if is_unspaced else "_").join(parts)
