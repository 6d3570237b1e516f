"""The stored subjects, the summaries of their sources, and users' corrections."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deepweb_spiders.errors import InputError
from deepweb_spiders.forms.serialize import interface_from_data
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.harvest.verdicts import WITH_RECORDS
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.model import Corrections, Source, Subject, name_of, some_names
from deepweb_spiders.integrate.schema.placing import place_sources
from deepweb_spiders.integrate.schema.unify import unify
from deepweb_spiders.integrate.search.summaries import SAMPLE_SIZE, Summary, summarise
from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Store, Write
from deepweb_spiders.store.entities import stored_rows
from deepweb_spiders.store.views import column_names

_WHOLE = 0.98
NO_FORMS = "the store has no search forms: run `deepweb harvest` or `deepweb find` first"


def current_subjects(store: Store) -> list[Subject]:
    """The subjects, found again first if a harvest has changed what they rest on."""
    stamp = _joint_stamp(_stamps(store, source_documents(store)))
    stored = list(store.find("subjects", sort=["rank"]))
    if stored and all(document["stamp"] == stamp for document in stored):
        return list(map(Subject.from_data, stored))
    return integrate(store)


def subject_named(store: Store, name: str) -> Subject:
    return pick_subject(current_subjects(store), name)


def pick_subject(subjects: Sequence[Subject], name: str) -> Subject:
    for subject in subjects:
        if subject.name == name or name_of(subject.name) == name_of(name) != "":
            return subject
    if not subjects:
        raise InputError(NO_FORMS)
    known = some_names(subject.name for subject in subjects)
    raise InputError(f"there is no subject {name!r}; the subjects are {known}")


def integrate(store: Store) -> list[Subject]:
    """Group and unify the stored sources, and store the outcome."""
    documents = source_documents(store)
    stamps = _stamps(store, documents)
    sources = [source_of(store, d, _summary(store, d["_id"], stamps[d["_id"]])) for d in documents]
    earlier = {source: d["_id"] for d in store.find("subjects") for source in d["source_ids"]}
    corrections = stored_corrections(store)
    placed = place_sources(sources, corrections, earlier)
    subjects = [unify(name, group, corrections.matched) for name, group in placed.items()]
    stamp = _joint_stamp(stamps)
    store.write(
        Write("subjects", subject.name, {**subject.to_data(), "rank": rank, "stamp": stamp})
        for rank, subject in enumerate(subjects)
    )
    if gone := set(earlier.values()) - placed.keys():
        store.delete("subjects", {"_id": {"$in": sorted(gone)}})
    return subjects


def source_documents(store: Store) -> list[Document]:
    """The forms that search something of their site's own, whether or not they have answered."""
    documents = [
        document
        for document in store.find("interfaces")
        if "form" in (document.get("interface") or ())
        if document.get("verdict") in WITH_RECORDS
        or (document.get("kind") == "search" and document.get("verdict") != "search_elsewhere")
    ]
    return sorted(documents, key=lambda document: (document["url"], document["_id"]))


def source_of(store: Store, document: Document, summary: Summary) -> Source:
    rows: list[Row] = list(stored_rows(store, {"_id": {"$in": summary.sample}}))
    rows.sort(key=lambda row: row.id)
    interface = interface_from_data(document["interface"])
    text, title = document.get("page_text") or "", document.get("title") or ""
    return Source(document["_id"], document["url"], interface, text, rows, title)


def stored_summary(store: Store, source: str) -> Summary:
    document = store.get("summaries", source)
    return Summary.from_data(document) if document else _summary(store, source, "")


def stored_corrections(store: Store) -> Corrections:
    corrections = Corrections()
    for said in store.find("corrections"):
        if said["kind"] == "words":
            corrections.probe_words[said["subject"]] = said["words"]
        elif said["kind"] == "move":
            corrections.placed[said["source"]] = said["subject"]
        else:
            corrections.matched.setdefault(said["source"], {})[said["own_name"]] = said["attribute"]
    for probe in store.find("probes", {"found": True}):
        corrections.answered.setdefault(probe["source"], []).append(probe["word"])
    return corrections


def is_whole(document: Document) -> bool:
    """Whether a source's harvest stands for the source."""
    return bool((document.get("coverage") or 0) >= _WHOLE)


def unasked_words(store: Store) -> dict[str, list[str]]:
    """For each source, the probe words on which neither it nor its harvest has had a say."""
    words = [word for own in stored_corrections(store).probe_words.values() for word in own]
    asked = {(probe["source"], probe["word"]) for probe in store.find("probes")}
    unasked = {
        d["_id"]: [word for word in dict.fromkeys(words) if (d["_id"], word) not in asked]
        for d in source_documents(store)
        if d.get("verdict") in WITH_RECORDS
        if not (is_whole(d) and (d.get("records") or 0) <= SAMPLE_SIZE)
        if Controls(interface_from_data(d["interface"])).main_box
    }
    return {source: own for source, own in unasked.items() if own}


def probe_write(source: str, word: str, is_found: bool) -> Write:
    return Write(
        "probes", digest(source, word), {"source": source, "word": word, "found": is_found}
    )


def _summary(store: Store, source: str, stamp: str) -> Summary:
    document = store.get("summaries", source)
    if document and document["stamp"] == stamp:
        return Summary.from_data(document)
    summary = summarise(stored_rows(store, {"source": source}))
    store.write([Write("summaries", source, {**summary.to_data(), "stamp": stamp})])
    return summary


def _stamps(store: Store, documents: Iterable[Document]) -> dict[str, str]:
    """For each source, a mark that changes when its records may have."""
    names = column_names(store)
    return {
        d["_id"]: digest(
            str([d.get(part) for part in ("last_seen", "verdict", "requests", "records")]),
            store.count("records", {"source": d["_id"]}),
            sorted(names.get(d["_id"], {}).items()),
        )
        for d in documents
    }


def _joint_stamp(stamps: Mapping[str, str]) -> str:
    return digest(sorted(stamps.items()))
