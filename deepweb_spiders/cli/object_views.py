"""How `deepweb objects` shows the classes of a store, and one object."""

from __future__ import annotations

from deepweb_spiders.cli.output import print_json, print_table
from deepweb_spiders.errors import InputError
from deepweb_spiders.scripts.merging import ranked_sources
from deepweb_spiders.store.base import Store
from deepweb_spiders.store.objects import count_objects, read_object, required_model


def print_classes(store: Store, as_json: bool) -> None:
    model = required_model(store)
    lines = [
        {
            "class": name,
            "objects": count_objects(store, name),
            "key": list(definition.key),
            "fields": list(definition.fields),
            "contains": [kind.name for kind in model.relations if kind.container == name],
        }
        for name, definition in model.classes.items()
    ]
    if as_json:
        for line in lines:
            print_json(line)
    else:
        print_table(list(lines[0]), [list(line.values()) for line in lines])


def print_object(store: Store, identifier: str, as_json: bool) -> None:
    view = read_object(store, identifier, limit=None)
    if view is None:
        raise InputError(f"there is no object {identifier!r}")
    related = [
        {
            "relation": group.name,
            "as": "element" if group.contained else "container",
            "id": other["_id"],
            "label": other["label"],
        }
        for group in view.related
        for other in group.objects
    ]
    if as_json:
        print_json({**view.document, "related": related})
        return
    values = [
        [name, text, source["url"], source["problems"].get(name)]
        for source in ranked_sources(view.document)
        for name, text in source["fields"].items()
    ]
    print_table(["field", "value", "source", "problem"], values, view.document["label"])
    if related:
        print_table(list(related[0]), [list(line.values()) for line in related])
