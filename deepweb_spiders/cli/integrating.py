"""The work of `deepweb integrate`: its two kinds of input, and its report."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from deepweb_spiders.cli.asking import Manners, run_asking
from deepweb_spiders.cli.crawling import counted
from deepweb_spiders.cli.output import print_table, printable
from deepweb_spiders.errors import InputError
from deepweb_spiders.files.pages import UnreadPage
from deepweb_spiders.integrate.schema.model import Corrections, Field, Subject, some_names
from deepweb_spiders.integrate.schema.pages import source_on
from deepweb_spiders.integrate.schema.placing import place_sources
from deepweb_spiders.integrate.schema.unify import unify
from deepweb_spiders.page.text import words
from deepweb_spiders.spiders.inputs import pages_or_failures
from deepweb_spiders.store.corrections import Corrector, checked
from deepweb_spiders.store.open import open_store
from deepweb_spiders.store.subjects import (
    NO_FORMS,
    current_subjects,
    integrate,
    source_documents,
    stored_corrections,
    unasked_words,
)


class Said(NamedTuple):
    domain: str | None
    probes: dict[str, list[str]]
    moves: list[str]
    matches: list[str]
    renames: list[str]
    forgotten: list[str]


def probe_words(typed: str) -> tuple[str, list[str]]:
    name, listed = _halves(typed, "=", "--subject takes NAME=WORD,WORD")
    if not (found := [word.strip() for word in re.split("[,，、]", listed) if words(word)]):
        raise InputError(f"--subject {name} needs some probe words")
    return checked(name), found


def subjects_of_pages(
    inputs: Sequence[str], encoding: str | None, domain: str | None, probes: dict[str, list[str]]
) -> list[Subject]:
    sources, unused = {}, []
    for page in pages_or_failures(inputs, encoding):
        if isinstance(page, UnreadPage):
            unused.append(page.reason)
        elif source := source_on(page):
            while source.id in sources:  # saved pages in different folders may share a name
                source.id += "+"
            sources[source.id] = source
        else:
            unused.append(f"{page.url} has no search form")
    if not sources:
        raise InputError(unused[0] if unused else "the input holds no pages")
    for reason in unused:
        _tell(f"left out: {reason}")
    placed = {} if domain is None else dict.fromkeys(sources, checked(domain))
    groups = place_sources(list(sources.values()), Corrections(probes, placed=placed), {})
    return [unify(name, group, {}) for name, group in groups.items()]


def subjects_in_store(address: str, said: Said, manners: Manners | None) -> list[Subject]:
    """With no `manners`, nothing is sent."""
    with open_store(address, create=False) as store:
        if not source_documents(store):
            raise InputError(NO_FORMS)
        if any(said):
            earlier = current_subjects(store)
            corrector = Corrector(store, earlier)
            _correct(corrector, earlier, said)
            corrector.save()
        if manners and (unasked := unasked_words(store)):
            from deepweb_spiders.spiders.word_probing import WordProber

            _tell(f"asking {counted(len(unasked), 'sources')} for the probe words")
            run_asking(WordProber, {"known": store, "unasked": unasked}, manners)
        subjects = integrate(store)
        for name in stored_corrections(store).probe_words.keys() - {s.name for s in subjects}:
            _tell(f"no source shows half of the probe words of {name}")
        return subjects


def print_subject(subject: Subject) -> None:
    print_table(["key", "source"], _source_rows(subject), f"Subject: {subject.name}")
    print_table(
        ["attribute", "type", "forms", "columns", "also called", "values"],
        map(_field_row, subject.fields),
    )


def _correct(corrector: Corrector, subjects: Sequence[Subject], said: Said) -> None:
    for name in said.forgotten:
        corrector.forget(name)
    for typed in said.renames:
        corrector.rename(*_halves(typed, "=", "--rename takes OLD=NEW"))
    for name, probes in said.probes.items():
        corrector.define(name, probes)
    if said.domain:
        for source in (source for subject in subjects for source in subject.sources):
            corrector.move(source, said.domain)
    for typed in said.moves:
        corrector.move(*_halves(typed, "=", "--move takes SOURCE=SUBJECT"))
    for typed in said.matches:
        usage = "--match takes SOURCE:OWN=ATTRIBUTE"
        own, attribute = _halves(typed, "=", usage)
        corrector.match(*_halves(own, ":", usage), attribute)


def _halves(typed: str, sign: str, usage: str) -> tuple[str, str]:
    """Cut at the last sign, since an address may hold others."""
    before, _, after = (part.strip() for part in typed.rpartition(sign))
    if not (before and after):
        raise InputError(f"{usage}, not {typed!r}")
    return before, after


def _source_rows(subject: Subject) -> list[tuple[str, str]]:
    return [("" if "://" in key else key[:8], url) for key, url in subject.sources.items()]


def _field_row(field: Field) -> list[object]:
    others = (member.label or member.column for member in field.members)
    names = dict.fromkeys(name for name in others if name and name not in (field.label, field.name))
    return [
        field.name,
        field.type,
        sum(bool(member.controls) for member in field.members),
        sum(member.column is not None for member in field.members),
        some_names(names, 5) if names else "",
        some_names(field.values, 8) if field.values else "",
    ]


def _tell(note: str) -> None:
    print(printable(note), file=sys.stderr)
