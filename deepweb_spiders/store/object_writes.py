"""How the facts of a script's pass over one site become `objects`, `relations` and `classes`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.scripts.facts import Relation, Sighting, class_of
from deepweb_spiders.scripts.merging import ranked_sources, shown_parts
from deepweb_spiders.scripts.model import RelationKind, Script
from deepweb_spiders.store.base import Document, Store, Where, Write
from deepweb_spiders.store.documents import path

_BY_FIELD = ("fields", "values", "problems")


def made_by(script: str, site: str | None = None) -> Where:
    """The objects that a script has seen, on one site or on any."""
    return {path("seen_by", script, *([site] if site else [])): {"$exists": True}}


@dataclass
class ObjectWriter:
    script: Script
    site: str
    started_at: datetime  # of the pass
    _kinds: set[RelationKind] = field(default_factory=set)

    def class_writes(self) -> Iterator[Write]:
        used = {scope.class_name for scope in self.script.scopes()}
        for name, definition in self.script.classes.items():
            if name in used:
                fields = [asdict(one) for one in definition.fields.values()]
                about = {"class": name, "script": self.script.name}
                described = {**about, "key": definition.key, "fields": fields}
                yield Write("classes", self._class_key(name), described)

    def writes(self, fact: Sighting | Relation) -> Iterable[Write]:
        return self._relation(fact) if isinstance(fact, Relation) else [self._sighting(fact)]

    def settling_writes(self, store: Store, is_whole: bool) -> Iterator[Write]:
        """Show each object's best values. After a whole pass, what it did not see is gone."""
        for document in store.find("objects", made_by(self.script.name, self.site)):
            if changes := self._changes(document, is_whole):
                yield Write("objects", document["_id"], changes)
        if is_whole:
            unseen = {"last_seen": {"$lt": self.started_at}, "gone_at": None}
            own = {"site": self.site, "script": self.script.name}
            for relation in store.find("relations", {**own, **unseen}):
                yield Write("relations", relation["_id"], {"gone_at": self.started_at})

    def _class_key(self, name: str) -> str:
        return f"{self.script.name}/{name}"

    def _label_fields(self, class_name: str) -> list[str]:
        definition = self.script.classes.get(class_name)
        if definition is None:
            return []
        texts = [name for name, one in definition.fields.items() if one.type == "string"]
        return [*(name for name in definition.key if name in texts), *texts]

    def _sighting(self, sighting: Sighting) -> Write:
        class_name, is_row = class_of(sighting.id), "/" in sighting.rule
        origin = {"script": self.script.name, "site": self.site, "rule": sighting.rule}
        source = {
            **origin,
            "url": sighting.url,
            "link": sighting.link,
            "seen": self.started_at,
            **{part: getattr(sighting, part) for part in _BY_FIELD},
        }
        # An object may be listed on any number of pages, so the rows of one FOREACH share a place.
        place = digest(origin, [*sighting.fields] if is_row else sighting.url)[:12]
        fields: dict[str, Any] = {
            f"sources.{place}": source,
            path("seen_by", self.script.name, self.site): self.started_at,
            "last_seen": self.started_at,
            "gone_at": None,
        }
        # What settling will most often choose anyway, so that objects show while a crawl runs.
        shown = shown_parts([source], self._label_fields(class_name))
        if not is_row:
            for part in _BY_FIELD:
                if shown[part]:
                    fields |= {path(part, name): value for name, value in shown.pop(part).items()}
        initial = {"class": class_name, **shown, "first_seen": self.started_at}
        return Write("objects", sighting.id, fields, initial)

    def _relation(self, relation: Relation) -> Iterator[Write]:
        kind = RelationKind(class_of(relation.container), class_of(relation.element), relation.name)
        if kind not in self._kinds:
            self._kinds.add(kind)
            contains = {path("contains", kind.element, kind.name): True}
            yield Write("classes", self._class_key(kind.container), contains)
        fields = {
            "container": relation.container,
            "element": relation.element,
            "container_class": kind.container,
            "element_class": kind.element,
            "name": kind.name,
            "script": self.script.name,
            "site": self.site,
        }
        seen = {"last_seen": self.started_at, "gone_at": None}
        yield Write("relations", digest(fields), {**fields, **seen})

    def _changes(self, document: Document, is_whole: bool) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for place, source in document["sources"].items():
            is_own = (source["script"], source["site"]) == (self.script.name, self.site)
            if is_whole and is_own and source["seen"] < self.started_at and not source.get("gone"):
                source["gone"] = changes[f"sources.{place}.gone"] = True
        if changes and all(source.get("gone") for source in document["sources"].values()):
            return {**changes, "gone_at": self.started_at}
        if document["gone_at"]:
            return changes
        shown = shown_parts(ranked_sources(document), self._label_fields(document["class"]))
        return changes | {part: now for part, now in shown.items() if now != document.get(part)}
