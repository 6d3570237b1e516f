"""The classes and the MAP that a script implies, wherever its author wrote none."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from deepweb_spiders.scripts.model import ClassDef, Event, FieldDef, Scope, Script
from deepweb_spiders.scripts.tags import fault

_ADDRESS = re.compile(r"@(?:href|src)\s*$", re.I)
_INNER_TEXT = re.compile(r"^\./|/?(?:text\(\)|@[\w-]+)$")


def complete_model(script: Script) -> None:
    written = dict(script.classes)
    unmapped = [scope for scope in script.scopes() if scope.class_name is None and scope.stored]
    for scope in unmapped:
        scope.class_name = next((name for name in written if _alike(name, scope.name)), None)
    mapped = [scope for scope in script.scopes() if scope.class_name]
    for scope in unmapped:
        scope.class_name = scope.class_name or _fitting_class(scope, written, mapped)
    for group in _groups(script):
        name = next((scope.class_name for scope in group if scope.class_name), None)
        name = name or _free_name(min(group, key=_misnomer), script)
        for scope in group:
            if scope.class_name is None:
                scope.class_name = name
    for scope in script.scopes():
        _complete_fields(scope, script)
    for page in script.pages.values():
        _name_relations(page)
    for definition in script.classes.values():
        _check_key(definition, script)


def _fitting_class(scope: Scope, classes: dict[str, ClassDef], mapped: list[Scope]) -> str | None:
    """The only CLASS with all of a scope's fields.

    One common field, such as Name, says little if another scope fills it for that class already.
    """
    names = scope.field_names
    filled = {other.class_name for other in mapped if names <= other.field_names}
    fitting = [
        name
        for name, definition in classes.items()
        if names <= definition.fields.keys() and (len(names) > 1 or name not in filled)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _alike(one: str, other: str) -> bool:
    return _stem(one) == _stem(other)


def _stem(name: str) -> str:
    return re.sub(r"(?:ies|es|s|y|e)?(?:[ _-]?page)?$", "", name.casefold(), count=1) or name


def _groups(script: Script) -> list[list[Scope]]:
    """Scopes with VARs, each row together with the pages that say more about the same thing."""
    groups = {scope: [scope] for scope in script.scopes() if scope.stored}
    for scope in list(groups):
        for event in scope.events:
            page = script.pages[event.page]
            apart = page in groups and groups[page] is not groups[scope]
            if apart and scope.selector and _describes(page, scope, event):
                groups[scope] += groups[page]
                groups.update(dict.fromkeys(groups[page], groups[scope]))
    return list({id(group): group for group in groups.values()}.values())


def _describes(page: Scope, row: Scope, event: Event) -> bool:
    """Whether a page is about the row that links to it, not about its author or publisher."""
    if event.inputs:
        return False
    link = _INNER_TEXT.sub("", event.selector.written) or "."
    read = {_INNER_TEXT.sub("", variable.selector.written) or "." for variable in row.stored}
    if link == "." or _alike(row.name, page.name) or read == {link}:
        return True
    # A review's row and its reviewer's page may share a Name, so most of the row must be there.
    first = row.stored[0]
    return (first.field or first.name) in page.field_names and (
        2 * len(row.field_names & page.field_names) > len(row.field_names)
    )


def _misnomer(scope: Scope) -> tuple[bool, bool]:
    """Author names a class better than Authors, and SubCat better than PaperListPage."""
    return scope.name.casefold().endswith(("page", "list")), scope.selector is not None


def _free_name(scope: Scope, script: Script) -> str:
    """Scopes with one name and one set of VARs share a class; namesakes otherwise do not."""
    for other in script.scopes():
        if other.class_name == scope.name and other.field_names.isdisjoint(scope.field_names):
            return scope.path.replace("/", "_")
    return scope.name


def _complete_fields(scope: Scope, script: Script) -> None:
    if not scope.class_name:
        scope.class_name = ""
        if scope.stored:
            raise fault(scope.map_place, f"{scope.name} has VARs to store, so it needs a class")
        return
    definition = script.classes.setdefault(scope.class_name, ClassDef(scope.class_name))
    for variable in scope.stored:
        variable.field = name = variable.field or variable.name
        kind = "url" if _ADDRESS.search(variable.selector.written) else "string"
        field = definition.fields.setdefault(name, FieldDef(name, kind))
        if variable.multiple:
            definition.fields[name] = replace(field, multiple=True)


def _name_relations(page: Scope) -> None:
    """A relation is named for its element's class, unless two lists of a page share that."""
    lists = Counter(scope.class_name for scope in page.walk() if scope.selector)
    for scope in page.walk():
        shares = scope.selector is not None and lists[scope.class_name] > 1
        scope.relation = scope.relation or (scope.name if shares else scope.class_name or "")


def _check_key(definition: ClassDef, script: Script) -> None:
    scopes = [scope for scope in script.scopes() if scope.class_name == definition.name]
    if scopes and not any(scope.field_names >= set(definition.key) for scope in scopes):
        key = ", ".join(definition.key)
        raise fault(
            definition.place, f"no PAGE or FOREACH reads the key of {definition.name}: {key}"
        )
