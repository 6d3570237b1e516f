"""Which object a PAGE or a row describes: by its key, else its link, else its content."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.urls import canonical
from deepweb_spiders.scripts.facts import Sighting, Step, linked_id, object_id
from deepweb_spiders.scripts.fields import typed_fields
from deepweb_spiders.scripts.model import ClassDef, Event, Scope, Script, Text
from deepweb_spiders.scripts.moves import Follow, Move, Moves, own_link
from deepweb_spiders.scripts.nodes import Frame


def sighting_of(script: Script, step: Step, frame: Frame, moves: Moves) -> Sighting | None:
    """A frame's values. The id is empty unless they hold the whole key."""
    scope, definition = frame.scope, script.class_of(frame.scope)
    shown: dict[str, Text] = {}
    for variable in scope.stored:
        if variable.field and variable.name in frame.texts:
            shown.setdefault(variable.field, frame.texts[variable.name])
    link = _link(script, step, frame, moves)
    if scope.selector and scope.stored and not (shown or link or moves):
        return None  # a heading or a spacer among the rows
    values, problems = typed_fields(definition, shown, frame.page)
    identifier = _keyed_id(definition, shown, values)
    address = (
        link.url if link and not (identifier and identifier == step.subject and step.before) else ""
    )
    return Sighting(identifier, scope.path, frame.page.url, address, shown, values, problems)


def keyholder(script: Script, step: Step, scope: Scope, moves: Moves) -> tuple[Event, Move] | None:
    """The move to a page that reads the key which this scope lacks."""
    if scope.selector is None and step.subject:
        return None
    for event, move in moves:
        page = script.pages[event.page]
        if page.class_name == scope.class_name and script.reads_key(page):
            return event, move
    return None


def unkeyed_id(script: Script, step: Step, frame: Frame, moves: Moves, sighting: Sighting) -> str:
    """The id of a sighting with no whole key. A key that was expected is noted as a problem."""
    definition = script.class_of(frame.scope)
    is_same = not sighting.fields or step.subject_values in ("", digest(sighting.fields))
    if frame.scope.selector is None and step.subject and is_same:
        sighting.link = "" if step.before else sighting.link
        return step.subject
    for name in definition.key:
        if name not in sighting.fields:
            sighting.problems[name] = "is part of the key, but was not found"
    if link := _link(script, step, frame, moves):
        return linked_id(definition.name, *link)
    addresses = [canonical(move.url) for _, move in moves if isinstance(move, Follow)]
    # With neither values nor addresses, only its place tells a row from its neighbours.
    place = None if sighting.fields or addresses else [step.target, frame.rows]
    return object_id(definition.name, "content", sighting.fields, addresses, place)


def _link(script: Script, step: Step, frame: Frame, moves: Moves) -> Follow | None:
    """The page that stands for a frame's object."""
    if frame.scope.selector is None:
        return None if step.route or step.is_part else Follow(step.url)
    links: dict[str | None, Follow] = {}
    for event, move in moves:
        if isinstance(move, Follow):
            links.setdefault(script.pages[event.page].class_name, move)
    if about_it := links.get(frame.scope.class_name):
        return Follow(about_it.url)
    # A row that links to an object of another class, as a review does to its writer, is not that.
    return own_link(frame.page, frame.node) or links.get("")


def _keyed_id(definition: ClassDef, shown: Mapping[str, Text], values: Mapping[str, Any]) -> str:
    if not definition.key or any(name not in shown for name in definition.key):
        return ""
    key = {name: _normal(values.get(name, shown[name])) for name in definition.key}
    return object_id(definition.name, "key", key)


def _normal(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFC", str(value)) if isinstance(value, str | int) else value
