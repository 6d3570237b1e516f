"""What reading a page tells: objects, relations, and the steps to further pages.

A page is read once, however many objects link to it, so a fact may hold an unknown in place of an
object's id: `^` for the object that led to the page, `^Name` for the nearest one of a class, and
`?1` for a row whose key stands only on the page that it links to. `bind` fills them in.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeAlias

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.scripts.model import Text

PARENT, AWAITED = "^", "?"


def object_id(class_name: str, *identity: object) -> str:
    return f"{class_name}:{digest(*identity)}"


def linked_id(class_name: str, url: str, fragment: str = "") -> str:
    return object_id(class_name, "link", canonical(url), fragment)


def class_of(identifier: str) -> str:
    return identifier.partition(":")[0]


@dataclass(slots=True)
class Sighting:
    """The values that one PAGE or one row of a FOREACH gives for an object."""

    id: str
    rule: str  # the scope's path
    url: str  # where it was seen
    link: str  # the object's own page, if one is known
    fields: dict[str, Text]
    values: dict[str, Any]
    problems: dict[str, str]


@dataclass(slots=True)
class Relation:
    container: str
    element: str
    name: str


class Action(NamedTuple):
    """An EVENT that no address stands for: a form to send, or a click in the browser."""

    page: str
    rows: tuple[int, ...]  # the row of each FOREACH around it
    event: int  # its position among the script's events
    times: int = 1  # a NEXT button pressed again and again


@dataclass(slots=True)
class Step:
    """The way to a page, and what the page is to know about the objects before it."""

    page: str
    url: str
    route: tuple[Action, ...] = ()  # what to do after loading `url`
    parents: dict[str, str] = field(default_factory=dict)
    subject: str = ""  # the object that the page describes, unless its own key says otherwise
    subject_values: str = ""  # if set, that holds only while its values have this digest
    is_part: bool = False  # the page cannot tell its object by itself
    # A row whose key is on this page, then the facts that wait for its id.
    awaited_class: str = ""
    carried: list[Fact] = field(default_factory=list)
    # Of the page before a NEXT link: what it gave, its words, and how often that has repeated.
    before: tuple[str, str, int] | None = None

    @property
    def target(self) -> str:
        """Equal for steps that need the page read only once between them."""
        return digest(
            self.page,
            canonical(self.url),
            [list(a) for a in self.route],
            self.is_part and self.subject,
        )

    @property
    def key(self) -> str:
        return digest(self.target, self.parents, [to_data(fact) for fact in self.carried])


Fact: TypeAlias = Sighting | Relation | Step
_KINDS: dict[str, type[Fact]] = {"sighting": Sighting, "relation": Relation, "step": Step}


@dataclass(slots=True)
class Reading:
    """What a page gave. `settled` holds whoever led there, and `open` is bound for each of them."""

    object: str  # the page's own object, or ""
    settled: list[Fact]
    open: list[Fact]
    matched: set[str] = field(default_factory=set)  # the paths of the rules that found something
    refusals: dict[str, str] = field(default_factory=dict)  # why an EVENT was not done, by path


def arrival(step: Step, page_object: str, open_facts: Iterable[Fact]) -> list[Fact]:
    """What follows from reaching a page by this step, beyond what it tells every visitor."""
    known = {PARENT + name: parent for name, parent in step.parents.items()}
    carried = step.carried
    if carried and isinstance(row := carried[0], Sighting):
        # The row is kept even if its page has failed, keyed by its link for want of better.
        found = page_object or linked_id(
            step.awaited_class, step.url, step.target if step.route else ""
        )
        carried = bind(carried, {row.id: found}, row.id)
    return [*bind(open_facts, known, PARENT), *carried]


def bind(facts: Iterable[Fact], known: Mapping[str, str], mark: str) -> list[Fact]:
    """Fill in the unknowns that start with `mark`. A relation to one that stays unknown goes."""

    def filled(identifier: str) -> str:
        return known.get(identifier, "") if identifier.startswith(mark) else identifier

    bound: list[Fact] = []
    for fact in facts:
        if isinstance(fact, Sighting):
            bound.append(replace(fact, id=filled(fact.id)))
        elif isinstance(fact, Relation):
            container, element = filled(fact.container), filled(fact.element)
            if container and element and container != element:
                bound.append(Relation(container, element, fact.name))
        else:
            parents = {name: filled(old) for name, old in fact.parents.items() if filled(old)}
            carried = bind(fact.carried, known, mark)
            bound.append(
                replace(fact, parents=parents, subject=filled(fact.subject), carried=carried)
            )
    return bound


def is_open(fact: Fact) -> bool:
    if isinstance(fact, Relation):
        return fact.container.startswith(PARENT)
    if isinstance(fact, Step):
        inherits = any(
            parent.startswith(PARENT) for parent in (fact.subject, *fact.parents.values())
        )
        return inherits or any(map(is_open, fact.carried))
    return False


def to_data(fact: Fact) -> dict[str, Any]:
    data = {part.name: getattr(fact, part.name) for part in fields(fact)}
    if isinstance(fact, Step):
        data["route"] = [list(action) for action in fact.route]
        data["carried"] = [to_data(inner) for inner in fact.carried]
        data = {name: value for name, value in data.items() if value}
    return {"fact": type(fact).__name__.lower(), **data}


def from_data(data: Mapping[str, Any]) -> Fact:
    parts = {name: value for name, value in data.items() if name != "fact"}
    if data["fact"] == "step":
        route = parts.get("route", ())
        parts["route"] = tuple(Action(p, tuple(rows), e, times) for p, rows, e, times in route)
        parts["carried"] = [from_data(inner) for inner in parts.get("carried", ())]
        parts["before"] = tuple(parts["before"]) if "before" in parts else None
    return _KINDS[data["fact"]](**parts)
