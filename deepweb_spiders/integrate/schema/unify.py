"""One interface for a subject, from its sources' questions and result columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from deepweb_spiders.harvest.controls import is_neutral
from deepweb_spiders.integrate.columns import is_nameless, match_columns, spread
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.links import Shown, link_questions
from deepweb_spiders.integrate.schema.matching import match_questions
from deepweb_spiders.integrate.schema.model import (
    KEYWORDS,
    Field,
    FieldType,
    Member,
    Source,
    Subject,
    name_of,
    unused_name,
)
from deepweb_spiders.integrate.schema.questions import Question, label_words, questions_of
from deepweb_spiders.integrate.search.summaries import entity_key
from deepweb_spiders.integrate.tokens import folded

_MOST_VALUES = 1000
_TYPES: dict[str, FieldType] = {
    "money": "number", "year": "number", "number": "number", "date": "date", "flag": "boolean",
    "choice": "choice", "clock": "choice", "text": "text",
}  # fmt: skip


@dataclass(eq=False)
class _Group:
    questions: list[Question] = field(default_factory=list)
    columns: dict[str, tuple[str, Shown]] = field(default_factory=dict)  # by source
    given_name: str = ""

    @property
    def sources(self) -> set[str]:
        return {*self.columns, *(question.source.id for question in self.questions)}


def unify(
    name: str, sources: Sequence[Source], matched: Mapping[str, Mapping[str, str]]
) -> Subject:
    """`matched` holds the user's corrections."""
    groups = _found_groups(sources)
    for source in sources:
        for said, wanted in matched.get(source.id, {}).items():
            _correct(groups, source.id, said, wanted)
    urls = {source.id: source.url for source in sources}
    fields: list[Field] = []
    taken = {group.given_name for group in groups}
    for group in sorted(groups, key=lambda group: -len(group.sources)):
        if group.sources:
            label = _label(group)
            field_name = group.given_name or unused_name(name_of(label), taken)
            taken.add(field_name)
            fields.append(_field(field_name, label, group, urls))
    return Subject(name, urls, fields)


def _found_groups(sources: Sequence[Source]) -> list[_Group]:
    rows = {source.id: spread(source.rows) for source in sources if source.rows}
    groups = [
        _Group([], {s: (name, Shown(name, rows[s], shared)) for s, name in shared.members.items()})
        for shared in match_columns(rows, _same_entities(sources))
    ]
    questions: list[Question] = []
    links: dict[Question, int] = {}
    for source in sources:
        own = questions_of(source)
        shown = {
            at: g.columns[source.id][1] for at, g in enumerate(groups) if source.id in g.columns
        }
        links.update(link_questions(own, shown))
        questions += own
    # Records say more than captions, so a question stays with its column.
    for question, at in links.items():
        groups[at].questions.append(question)
    general = {
        q: None
        for q in questions
        if q.is_general or (q.source.rows and q not in links and q.says_search)
    }
    homes = dict(enumerate(groups))
    for alike in match_questions([question for question in questions if question not in general]):
        ranked = [at for at, _ in Counter(links[q] for q in alike if q in links).most_common()]
        if not ranked:
            groups.append(_Group(alike))
            continue
        home = homes[ranked[0]]
        for other in (homes[at] for at in ranked[1:]):
            if other.columns.keys().isdisjoint(home.columns):
                home.questions += other.questions
                home.columns.update(other.columns)
                other.questions, other.columns = [], {}
                homes = {at: home if group is other else group for at, group in homes.items()}
        asked = {question.source for question in home.questions}
        unlinked = [question for question in alike if question not in links]
        home.questions += [question for question in unlinked if question.source not in asked]
        groups.append(_Group([question for question in unlinked if question.source in asked]))
    return [_Group(list(general), given_name=KEYWORDS), *groups]


def _same_entities(sources: Sequence[Source]) -> Iterator[tuple[Row, Row]]:
    holders: dict[int, dict[str, Row]] = {}
    for source in sources:
        for row in source.rows:
            holders.setdefault(entity_key(row), {})[source.id] = row
    return (pair for rows in holders.values() for pair in pairwise(rows.values()))


def _correct(groups: list[_Group], source: str, said: str, wanted: str) -> None:
    """Move the question or the column that a source calls `said` to the field `wanted`."""
    named = [group for group in groups if group.given_name == wanted] or sorted(
        (g for g in groups if not g.given_name and g.sources and name_of(_label(g)) == wanted),
        key=lambda group: -len(group.sources),
    )
    target = named[0] if named else _Group()
    target.given_name = wanted
    for group in groups:
        if group is target:
            continue
        moved = [q for q in group.questions if q.source.id == source and said in q.names]
        group.questions = [question for question in group.questions if question not in moved]
        target.questions += moved
        if source in group.columns and name_of(group.columns[source][0]) == said:
            displaced = target.columns.get(source)
            target.columns[source] = group.columns.pop(source)
            if displaced:
                groups.append(_Group([], {source: displaced}))
    if not named:
        groups.append(target)


def _label(group: _Group) -> str:
    """The caption or column name whose words most sources use, and then the shortest."""
    if group.given_name == KEYWORDS:
        return "Keywords"
    columns = [name for name, _ in group.columns.values()]
    names = [question.label for question in group.questions if name_of(question.label)]
    names += [name.replace("_", " ").capitalize() for name in columns if not is_nameless(name)]
    if not names:
        unlabelled = [name for q in group.questions for name in q.attributes[0].controls]
        return next(filter(name_of, [*columns, *unlabelled]), "field")
    uses = Counter(word for name in names for word in label_words(name))

    def merit(name: str) -> tuple[float, int, int]:
        words = label_words(name)
        shared = sum(uses[word] for word in words) / max(len(words), 1)
        return shared, -len(name.split()), names.count(name)

    return max(names, key=merit)


def _field(name: str, label: str, group: _Group, urls: Mapping[str, str]) -> Field:
    members = {
        source: Member(source, url) for source, url in urls.items() if source in group.sources
    }
    for question in group.questions:
        member = members[question.source.id]
        member.label = member.label or question.label
        member.controls += [
            name for attribute in question.attributes for name in attribute.controls
        ]
    for source, (column, _) in group.columns.items():
        members[source].column = column
    values: dict[str, str] = {}
    for question in group.questions:
        for option in (option for attribute in question.attributes for option in attribute.values):
            if not is_neutral(option):
                values.setdefault(
                    folded(option.label or option.value), option.label or option.value
                )
    kind = _type(group)
    offered = list(values.values())[:_MOST_VALUES] if kind in ("choice", "text") else []
    return Field(name, label, kind, offered, list(members.values()))


def _type(group: _Group) -> FieldType:
    shown = Counter(_TYPES[column.kind] for _, column in group.columns.values())
    asked = Counter(_TYPES[question.kind] for question in group.questions)
    if shown and 2 * shown["text"] <= shown.total():
        return "date" if shown["date"] >= shown["number"] else "number"
    if shown:
        return "choice" if asked["choice"] else "text"
    return asked.most_common(1)[0][0]
