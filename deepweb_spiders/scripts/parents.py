"""Which objects each PAGE must be told about, to relate its own objects to them."""

from __future__ import annotations

from deepweb_spiders.scripts.model import NEAREST, Scope, Script
from deepweb_spiders.scripts.tags import fault, suggestion


def resolve_parents(script: Script) -> None:
    by_scope = {scope.name: scope.class_name for scope in script.scopes() if scope.class_name}
    for scope in script.scopes():
        if scope.parent and scope.parent not in script.classes:
            if scope.parent not in by_scope:
                hint = suggestion(scope.parent, script.classes)
                raise fault(
                    scope.map_place, f"parentrelation={scope.parent!r} names no class{hint}"
                )
            scope.parent = by_scope[scope.parent]
    # Pages lead to each other in cycles, so their needs grow until nothing changes.
    needs: dict[str, frozenset[str]] = dict.fromkeys(script.pages, frozenset())
    while needs != script.needs:
        script.needs = needs
        needs = {name: _needs(page, frozenset(), script) for name, page in script.pages.items()}


def _needs(scope: Scope, known: frozenset[str], script: Script) -> frozenset[str]:
    wanted: set[str] = set()
    if scope.class_name:
        if scope.parent is not None:
            wanted |= {scope.parent} - known
        known |= {NEAREST, scope.class_name}
    for event in scope.events:
        if not event.is_next:
            wanted |= script.needs[event.page] - known
            if script.lacks_key(target := script.pages[event.page]):
                wanted |= {script.class_of(target).name} - known
    for inner in scope.scopes:
        wanted |= _needs(inner, known, script)
    return frozenset(wanted)
