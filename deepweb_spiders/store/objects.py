"""Reading the objects that scripts have stored, and following their relations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.scripts.conditions import Condition, Hop, known_class, parse_condition
from deepweb_spiders.scripts.model import ClassDef, FieldDef, Model, RelationKind
from deepweb_spiders.store.base import Document, Store, Where

CURRENT: Where = {"gone_at": None}
_IDS_AT_ONCE = 500


class Related(NamedTuple):
    """The objects at the other end of one kind of relation."""

    name: str
    class_name: str
    contained: bool  # they are the elements, and the object is their container
    total: int
    objects: list[Document]


class ObjectView(NamedTuple):
    document: Document
    related: list[Related]


def stored_model(store: Store) -> Model:
    """A class that several scripts share has the fields of them all."""
    classes: dict[str, ClassDef] = {}
    relations: dict[RelationKind, None] = {}
    for document in store.find("classes"):
        name = document["class"]
        definition = classes.setdefault(name, ClassDef(name, key=tuple(document["key"])))
        for field in (FieldDef(**data) for data in document["fields"]):
            known = definition.fields.setdefault(field.name, field)
            if field.multiple or (known.type == "string" and field.type != "string"):
                multiple = known.multiple or field.multiple
                kind = field.type if known.type == "string" else known.type
                definition.fields[field.name] = replace(known, type=kind, multiple=multiple)
        for element, names in document.get("contains", {}).items():
            relations.update(dict.fromkeys(RelationKind(name, element, one) for one in names))
    return Model(classes, [kind for kind in relations if kind.element in classes])


def required_model(store: Store) -> Model:
    model = stored_model(store)
    if not model.classes:
        raise InputError("the store holds no objects: run a script first, with `deepweb run FILE`")
    return model


def count_objects(store: Store, class_name: str) -> int:
    return store.count("objects", {"class": class_name, **CURRENT})


def find_objects(
    store: Store, class_name: str, conditions: Sequence[str] = ()
) -> Iterator[Document]:
    """The objects of a class that meet every condition, such as `Year>=2005` or `Author=Wu`."""
    model = required_model(store)
    known_class(class_name, model)
    parsed = [parse_condition(text, class_name, model) for text in conditions]
    if not parsed or (len(parsed) == 1 and not parsed[0].stages):
        where = parsed[0].where if parsed else {}
        return store.find("objects", {"class": class_name, **CURRENT, **where})
    found = set.intersection(*(_meeting(store, condition) for condition in parsed))
    return iter(sorted(_by_id(store, found), key=lambda one: (one["label"], one["_id"])))


def read_object(store: Store, identifier: str, limit: int | None = 200) -> ObjectView | None:
    """An object with its relations, and up to `limit` objects of each."""
    document = store.get("objects", identifier)
    if document is None:
        return None
    groups: dict[tuple[str, str, bool], dict[str, None]] = {}
    for own, other in (("container", "element"), ("element", "container")):
        for relation in store.find("relations", {own: identifier, **CURRENT}):
            kind = relation["name"], relation[f"{other}_class"], own == "container"
            groups.setdefault(kind, {})[relation[other]] = None
    related = [
        Related(*kind, len(ids), list(_by_id(store, islice(ids, limit))))
        for kind, ids in groups.items()
    ]
    return ObjectView(document, related)


def _meeting(store: Store, condition: Condition) -> set[str]:
    where = {"class": condition.class_name, **CURRENT, **condition.where}
    ids = {document["_id"] for document in store.find("objects", where)}
    for stage in reversed(condition.stages):
        ids = {start for hop in stage for start in _leading_to(store, hop, ids)}
    return ids


def _leading_to(store: Store, hop: Hop, ids: set[str]) -> Iterator[str]:
    start, end = ("container", "element") if hop.inward else ("element", "container")
    container, element, name = hop.kind
    kind = {"container_class": container, "element_class": element, "name": name, **CURRENT}
    for some in _batches(ids):
        for relation in store.find("relations", {end: {"$in": some}, **kind}):
            yield relation[start]


def _by_id(store: Store, ids: Iterable[str]) -> Iterator[Document]:
    for some in _batches(ids):
        yield from store.find("objects", {"_id": {"$in": some}, **CURRENT})


def _batches(ids: Iterable[str]) -> Iterator[list[str]]:
    rest = iter(ids)
    while some := list(islice(rest, _IDS_AT_ONCE)):
        yield some


def labels_and_pairs(
    store: Store,
) -> tuple[dict[str, str], dict[RelationKind, set[tuple[str, str]]]]:
    """Every object's label by its id, and the pairs of each relation between those objects."""
    labels = {document["_id"]: document["label"] for document in store.find("objects", CURRENT)}
    ids = {identifier: identifier for identifier in labels}  # one copy of each in memory
    pairs: dict[RelationKind, set[tuple[str, str]]] = {
        kind: set() for kind in stored_model(store).relations
    }
    for relation in store.find("relations", CURRENT):
        if relation["container"] in ids and relation["element"] in ids:
            kind = RelationKind(
                relation["container_class"], relation["element_class"], relation["name"]
            )
            pairs.setdefault(kind, set()).add(
                (ids[relation["container"]], ids[relation["element"]])
            )
    return labels, pairs
