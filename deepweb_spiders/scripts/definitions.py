"""CLASS and MAP definitions: reading them, and writing them out for editing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from lxml import etree

from deepweb_spiders.page.page import Element
from deepweb_spiders.scripts.fields import FIELD_TYPES, TYPE_ALIASES
from deepweb_spiders.scripts.model import NEAREST, ClassDef, FieldDef, Scope, Script
from deepweb_spiders.scripts.tags import Tag, suggestion

Part = TypeVar("Part")


def read_class(tag: Tag) -> ClassDef:
    tag.allow("name key")
    definition = ClassDef(tag.name(), tag.place)
    for child in tag.children(("FIELD",)):
        field = _read_field(child)
        if definition.fields.setdefault(field.name, field) is not field:
            raise child.fault(f"{definition.name} has two fields named {field.name!r}")
    written = tag.get("key") or ""
    names = written.split("," if "," in written or written in definition.fields else None)
    definition.key = tuple(name.strip() for name in names if name.strip())
    for name in definition.key:
        if name not in definition.fields:
            hint = suggestion(name, definition.fields)
            raise tag.fault(f"the key {name!r} names no field of {definition.name}{hint}")
    return definition


def _read_field(tag: Tag) -> FieldDef:
    tag.allow("name type length")
    tag.children()
    written = (tag.get("type") or "string").lower()
    kind = TYPE_ALIASES.get(written, written)
    if kind not in FIELD_TYPES:
        raise tag.fault(f"there is no type {written!r}{suggestion(written, FIELD_TYPES)}")
    length = tag.get("length")
    if length and not (length.isdecimal() and len(length) < 10 and int(length)):
        raise tag.fault(f"length must be a whole number above 0, not {length!r}")
    return FieldDef(tag.name(), kind, int(length) if length else None)


def apply_maps(maps: list[Tag], script: Script) -> None:
    """Apply this script's maps. A file of shared classes may hold those of other scripts too.

    A PAGE that stands alone, as in the paper's figure 16, is a map for any script.
    """
    own = [tag for tag in maps if tag.get("script") in (None, script.name)]
    if maps and not own:
        raise maps[0].fault(
            f"no MAP is for the script {script.name!r}; to have one generated beside this one, "
            f'add <MAP script="{script.name}"/>'
        )
    for tag in own:
        if tag.kind == "MAP":
            tag.allow("script")
        for child in tag.children(("PAGE",)) if tag.kind == "MAP" else [tag]:
            _map_scope(child, _named(child, script.pages, "the script"), script)


def _named(tag: Tag, parts: Mapping[str, Part], owner: str) -> Part:
    name = tag.name()
    if name not in parts:
        raise tag.fault(f"{owner} has no {tag.kind} named {name!r}{suggestion(name, parts)}")
    return parts[name]


def _map_scope(tag: Tag, scope: Scope, script: Script) -> None:
    tag.allow("name class parentrelation relation")
    scope.class_name = tag.optional_name("class")
    scope.relation = tag.optional_name("relation") or ""
    scope.map_place = tag.place
    if (parent := tag.optional_name("parentrelation")) is not None:
        scope.parent = parent or None
    definition = script.classes.get(scope.class_name or "")
    for child in tag.children(("VAR", "FOREACH", "EVENT", "BODEDLET")):
        if child.kind == "FOREACH":
            inner = _named(child, {inner.name: inner for inner in scope.scopes}, scope.name)
            _map_scope(child, inner, script)
        elif child.kind == "VAR":
            child.allow("name field")
            variable = _named(child, {v.name: v for v in scope.variables}, scope.name)
            variable.field = name = child.optional_name("field")
            if name and definition and name not in definition.fields:
                hint = suggestion(name, definition.fields)
                raise child.fault(f"the class {definition.name} has no field {name!r}{hint}")


def model_text(script: Script) -> str:
    """The script's classes and its whole MAP, as a file that can be edited and given back."""
    root = etree.Element("MODEL")
    for definition in script.classes.values():
        element = etree.SubElement(root, "CLASS", name=definition.name)
        if definition.key:
            element.set("key", ", ".join(definition.key))
        for field in definition.fields.values():
            length = {"length": str(field.length)} if field.length else {}
            etree.SubElement(element, "FIELD", {"name": field.name, "type": field.type, **length})
    mapping = etree.SubElement(root, "MAP", script=script.name)
    for page in script.pages.values():
        _write_scope(mapping, page)
    return etree.tostring(root, encoding="unicode", pretty_print=True)


def _write_scope(outer: Element, scope: Scope) -> None:
    element = etree.SubElement(outer, "FOREACH" if scope.selector else "PAGE", name=scope.name)
    if scope.class_name:
        element.set("class", scope.class_name)
        if scope.parent != NEAREST:
            element.set("parentrelation", scope.parent or "")
        if scope.relation != scope.class_name:
            element.set("relation", scope.relation)
    for variable in scope.variables:
        etree.SubElement(element, "VAR", name=variable.name, field=variable.field or "")
    for inner in scope.scopes:
        _write_scope(element, inner)
