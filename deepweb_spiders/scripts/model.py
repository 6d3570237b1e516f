"""A BODED script with its classes, checked and mapped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from lxml import etree

from deepweb_spiders.forms.classifier import FormModel

Text: TypeAlias = str | list[str]

NEAREST = ""  # as a parent: the object that encloses a scope, whatever its class
SAVE = "saveDB"


class Call(NamedTuple):
    """What a BODEDLET's function is given."""

    url: str
    variables: Mapping[str, Text]  # the VARs of its PAGE or FOREACH that found something
    value: str  # its `value` attribute


# None keeps the variables, a mapping changes them, and False skips the row or page.
Function: TypeAlias = Callable[[Call], Mapping[str, Text | None] | bool | None]


@dataclass(eq=False)
class Selector:
    written: str
    xpath: etree.XPath
    start: str | None  # the VAR or FOREACH that it starts from; "" is the page


@dataclass(eq=False)
class Var:
    name: str
    place: str  # file and line, for errors
    selector: Selector
    multiple: bool
    field: str | None = None  # None until it is mapped, and "" when it is not stored


@dataclass(frozen=True)
class Input:
    """What to put in one control of a form: text, a VAR's text, or a secret."""

    name: str
    value: str = ""
    var: str = ""
    env: str = ""


@dataclass(eq=False)
class Event:
    name: str
    place: str
    path: str  # its scope's, and its position there
    selector: Selector
    page: str
    inputs: tuple[Input, ...]
    waits: bool  # type="Info": it is followed only when a BODEDLET names it
    vouched: bool  # the author says that it only reads, whatever its words suggest
    is_next: bool  # it leads from a PAGE to the same PAGE, under the same parents
    continues: bool  # type="Next": that page is more of this page's object, whatever it says

    @property
    def has_secret(self) -> bool:
        return any(given.env for given in self.inputs)


@dataclass(eq=False)
class Bodedlet:
    place: str
    code: str
    value: str


@dataclass(eq=False)
class Scope:
    """A PAGE, which has no selector, or a FOREACH."""

    name: str
    place: str
    path: str  # its own name after those of the scopes around it
    selector: Selector | None
    variables: list[Var] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    bodedlets: list[Bodedlet] = field(default_factory=list)
    in_browser: bool = False
    class_name: str | None = None  # None until it is mapped, and "" when it makes no object
    parent: str | None = NEAREST  # the class of the object that contains its own; None for none
    relation: str = ""
    map_place: str = ""

    def walk(self) -> Iterator[Scope]:
        yield self
        for inner in self.scopes:
            yield from inner.walk()

    @property
    def stored(self) -> list[Var]:
        return [variable for variable in self.variables if variable.field != ""]

    @property
    def field_names(self) -> set[str]:
        return {variable.field or variable.name for variable in self.stored}


@dataclass(frozen=True)
class FieldDef:
    name: str
    type: str = "string"
    length: int | None = None
    multiple: bool = False


@dataclass(eq=False)
class ClassDef:
    name: str
    place: str = ""
    key: tuple[str, ...] = ()
    fields: dict[str, FieldDef] = field(default_factory=dict)


class Init(NamedTuple):
    page: str
    url: str  # "" when the address is given at the start of a run


@dataclass(eq=False)
class Script:
    name: str
    inits: list[Init]
    pages: dict[str, Scope]
    classes: dict[str, ClassDef] = field(default_factory=dict)
    # For each PAGE, the parents that it expects from the pages before it.
    needs: dict[str, frozenset[str]] = field(default_factory=dict)
    version: str = ""  # changes when the script or its model does
    form_model: FormModel | None = None  # the user's, to judge the forms that EVENTs send

    def scopes(self) -> Iterator[Scope]:
        for page in self.pages.values():
            yield from page.walk()

    @cached_property
    def events(self) -> list[Event]:
        return [event for scope in self.scopes() for event in scope.events]

    def class_of(self, scope: Scope) -> ClassDef:
        return self.classes[scope.class_name or ""]

    def reads_key(self, scope: Scope) -> bool:
        key = self.class_of(scope).key
        return bool(key) and scope.field_names.issuperset(key)

    def lacks_key(self, scope: Scope) -> bool:
        return bool(scope.class_name and self.class_of(scope).key) and not self.reads_key(scope)


class RelationKind(NamedTuple):
    container: str
    element: str
    name: str


class Model(NamedTuple):
    """The classes and kinds of relation of every script that has run into a store."""

    classes: dict[str, ClassDef]
    relations: list[RelationKind]
