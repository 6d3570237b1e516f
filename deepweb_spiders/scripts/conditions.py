"""Conditions on objects, such as `Author.Name=Wu`, and the relations that lead to their class."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.page import Page
from deepweb_spiders.scripts.fields import typed_fields
from deepweb_spiders.scripts.model import ClassDef, Model, RelationKind
from deepweb_spiders.scripts.tags import suggestion

_CONDITION = re.compile(r"([^<>!=~]+)(<=|>=|!=|[<>=~])(.*)", re.S)
_OPERATORS = {"!=": "$ne", "<": "$lt", "<=": "$lte", ">": "$gt", ">=": "$gte", "~": "$contains"}


class Hop(NamedTuple):
    kind: RelationKind
    inward: bool  # from the container to its element

    @property
    def end(self) -> str:
        return self.kind.element if self.inward else self.kind.container


class Condition(NamedTuple):
    # From the class asked for to the one tested. A stage holds every relation that serves.
    stages: list[list[Hop]]
    class_name: str
    where: dict[str, Any]


def known_class(name: str, model: Model) -> ClassDef:
    if name not in model.classes:
        raise InputError(f"there is no class {name!r}{suggestion(name, model.classes)}")
    return model.classes[name]


def parse_condition(text: str, class_name: str, model: Model) -> Condition:
    """`Field=value` tests the class itself, and `Other/Further.Field=value` a related one."""
    found = _CONDITION.fullmatch(text)
    if not found:
        raise InputError(f"{text!r} is no condition: write Field=value or Class.Field=value")
    subject, operator, operand = found[1].strip(), found[2], found[3].strip()
    route, _, field = subject.partition(".")
    fields = known_class(class_name, model).fields
    if not field and route in fields:
        route, field = "", route
    stages: list[list[Hop]] = []
    for name in filter(None, route.split("/")):
        stages += _stages(class_name, name.strip(), model, () if field else [*fields])
        class_name = stages[-1][0].end if stages else class_name
    return Condition(
        stages, class_name, _where(model.classes[class_name], field, operator, operand)
    )


def _stages(start: str, name: str, model: Model, fields: Sequence[str]) -> list[list[Hop]]:
    hops = _hops(model)
    if name not in model.classes:
        named = [hop for hop in hops.get(start, ()) if hop.kind.name == name]
        if not named:
            known = [*fields, *model.classes, *(hop.kind.name for hop in hops.get(start, ()))]
            raise InputError(
                f"there is no field, class or relation {name!r}{suggestion(name, known)}"
            )
        return [[next((hop for hop in named if hop.inward), named[0])]]
    if name == start:
        own = [hop for hop in hops.get(start, ()) if hop.end == start and hop.inward]
        return [own] if own else []
    return _shortest(start, name, hops)


def _hops(model: Model) -> dict[str, list[Hop]]:
    hops: dict[str, list[Hop]] = {}
    for kind in model.relations:
        hops.setdefault(kind.container, []).append(Hop(kind, True))
        hops.setdefault(kind.element, []).append(Hop(kind, False))
    return hops


def _shortest(start: str, goal: str, hops: Mapping[str, list[Hop]]) -> list[list[Hop]]:
    layers, reached = [{start}], {start}
    while goal not in reached:
        layers.append({hop.end for name in layers[-1] for hop in hops.get(name, ())} - reached)
        if not layers[-1]:
            raise InputError(f"no relations lead from {start} to {goal}")
        reached |= layers[-1]
    stages: list[list[Hop]] = []
    wanted = {goal}
    for layer in reversed(layers[:-1]):
        useful = {name: [hop for hop in hops[name] if hop.end in wanted] for name in sorted(layer)}
        stages.insert(0, [hop for found in useful.values() for hop in found])
        wanted = {name for name, found in useful.items() if found}
    return stages


def _where(definition: ClassDef, field: str, operator: str, operand: str) -> dict[str, Any]:
    path, value = f"fields.{field}" if field else "label", operand
    if field and field not in definition.fields:
        hint = suggestion(field, definition.fields)
        raise InputError(f"the class {definition.name} has no field {field!r}{hint}")
    if field and operator != "~" and definition.fields[field].type != "string":
        values, problems = typed_fields(definition, {field: operand}, Page("", ""))
        if field in values:
            path, value = f"values.{field}", values[field]
        elif operator not in ("=", "!="):
            raise InputError(f"{field}: {problems[field]}")
    if isinstance(value, dict):
        path, value = f"{path}.amount", value["amount"]
    return {path: value if operator == "=" else {_OPERATORS[operator]: value}}
