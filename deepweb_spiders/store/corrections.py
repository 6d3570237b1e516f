"""Check what a user says of subjects and attributes, and keep it for every later integration."""

from __future__ import annotations

from collections.abc import Sequence

from deepweb_spiders.errors import InputError
from deepweb_spiders.integrate.schema.model import Subject, name_of, some_names
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Store, Write
from deepweb_spiders.store.scope import named_sources
from deepweb_spiders.store.subjects import pick_subject

MAX_NAME_LENGTH = 100


class Corrector:
    """Nothing is stored before `save`, so one bad correction leaves all of them unmade."""

    def __init__(self, store: Store, subjects: Sequence[Subject]) -> None:
        self._store, self._subjects = store, subjects
        self._writes: list[Write] = []
        self._dropped: list[tuple[str, str]] = []

    def define(self, subject: str, words: list[str]) -> None:
        self._note("words", [checked(subject)], subject=checked(subject), words=words)

    def move(self, source: str, subject: str) -> None:
        for key in self._sources(source):
            self._note("move", [key], source=key, subject=checked(subject))

    def match(self, source: str, own_name: str, attribute: str) -> None:
        keys, said = self._sources(source), name_of(own_name)
        members = [
            m for s in self._subjects for f in s.fields for m in f.members if m.source in keys
        ]
        names = [
            (m.source, name_of(n)) for m in members for n in (m.label, m.column or "", *m.controls)
        ]
        if not (owners := {key for key, name in names if name == said != ""}):
            known = some_names(dict.fromkeys(name for _, name in names if name))
            raise InputError(f"{source} has no attribute or column {own_name!r}; it has {known}")
        for key in owners:
            self._note(
                "match", [key, said], source=key, own_name=said, attribute=checked(attribute)
            )

    def rename(self, old: str, new: str) -> None:
        subject, name = pick_subject(self._subjects, old), checked(new)
        if name == subject.name:
            return
        if any(other.name == name for other in self._subjects):
            for key in subject.sources:  # the two become one
                self.move(key, name)
        else:
            renamed = {**subject.to_data(), "domain": name, "stamp": ""}
            self._writes.append(Write("subjects", name, renamed))
        self._dropped.append(("subjects", subject.name))
        for said in self._store.find("corrections", {"subject": subject.name}):
            if said["kind"] == "words":
                self.define(name, said["words"])
                self._dropped.append(("corrections", said["_id"]))
            else:
                self._writes.append(Write("corrections", said["_id"], {"subject": name}))

    def forget(self, name: str) -> None:
        """Drop what was said of a subject or of a source."""
        found = list(self._store.find("corrections", {"subject": name_of(name)}))
        if not found and not any(subject.name == name_of(name) for subject in self._subjects):
            found = list(self._store.find("corrections", {"source": {"$in": self._sources(name)}}))
        if not found:
            raise InputError(f"no correction is stored for {name}")
        self._dropped += [("corrections", said["_id"]) for said in found]

    def save(self) -> None:
        self._store.write(self._writes)
        written = {(write.collection, write.key) for write in self._writes}
        for collection, key in set(self._dropped) - written:
            self._store.delete(collection, {"_id": key})

    def _note(self, kind: str, about: list[str], **said: object) -> None:
        self._writes.append(Write("corrections", digest(kind, *about), {"kind": kind, **said}))

    def _sources(self, name: str) -> list[str]:
        known = {key for subject in self._subjects for key in subject.sources}
        if found := [key for key in named_sources(self._store, name) if key in known]:
            return found
        raise InputError(f"{name} is not a search form: `deepweb integrate` lists the sources")


def checked(typed: str) -> str:
    if not 0 < len(name := name_of(typed)) <= MAX_NAME_LENGTH:
        raise InputError(f"{typed[:40]!r} is no name: use 1 to {MAX_NAME_LENGTH} letters or digits")
    return name
