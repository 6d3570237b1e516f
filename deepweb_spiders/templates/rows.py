"""From a page to its row, given what the store already holds of it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import canonical, in_scope, site_of
from deepweb_spiders.templates.apply import Extraction
from deepweb_spiders.templates.embedded.video import EmbeddedVideo
from deepweb_spiders.templates.fields import VIDEOS
from deepweb_spiders.templates.metadata import extract
from deepweb_spiders.templates.model import PageKind
from deepweb_spiders.templates.reading import Reading

_NAME = re.compile(r"""(?:class|id)=(["'][^"']*|[\w-]+)""")


@dataclass
class Described:
    """A page's row before it is validated."""

    collection: str
    url: str
    kind: PageKind | None
    extraction: Extraction
    layout: str
    withheld: Collection[str] = ()  # the fields whose rules were not trusted, and so not run
    # The fields whose rules, on a page with new markup, contradict what was stored.
    contradicted: set[str] = field(default_factory=set)

    @property
    def key(self) -> str:
        return digest(canonical(self.url))

    def by_rule(self, name: str) -> bool:
        return name in self.extraction.values and name not in self.extraction.embedded


def describe(page: Page, kind: PageKind | None, withheld: Collection[str] = ()) -> Described | None:
    """None when no template has fields for the page and it announces no video."""
    reading = Reading(page)
    if not page.html or (kind.is_list if kind else not EmbeddedVideo(reading).is_announced):
        return None
    withheld = sorted(kind.fields.keys() & withheld) if kind else []
    if kind and withheld:
        idle = {name: kind.fields[name].model_copy(update={"rules": ()}) for name in withheld}
        extraction = extract(reading, kind.model_copy(update={"fields": kind.fields | idle}))
    else:
        extraction = extract(reading, kind)
    own = None if "url" in extraction.embedded else extraction.values.get("url")
    url = extraction.values["url"] = own if isinstance(own, str) else _own_address(page, kind)
    collection = kind.rows_go_to if kind else VIDEOS
    return Described(collection, url, kind, extraction, layout_of(page), withheld)


def layout_of(page: Page) -> str:
    """Stays the same when only a page's content changes."""
    names = " ".join(dict.fromkeys(_NAME.findall(page.html)))
    return digest(list(dict.fromkeys(re.sub(r"""\d{3,}|["']""", "", names).split())))


def _own_address(page: Page, kind: PageKind | None) -> str:
    """The canonical address, if it is surely this page's: some sites give all pages the same."""
    links = (link for link in page.root.iter("link") if link.get("rel") == "canonical")
    url = next((page.resolve(link.get("href", "")) for link in links), None)
    if url and in_scope(url, site_of(page.url)):
        name = re.split("[/=]", url.rstrip("/"))[-1]
        names_one = kind.fits(url) if kind else re.search(r"\d", name)
        if names_one and url.count("/") > 2 and name in re.split("[/=?&]", page.url)[3:]:
            return url
    return page.url


def missing_required(described: Described) -> list[str]:
    fields = described.kind.fields if described.kind else {}
    values = described.extraction.values
    return [
        name for name, spec in fields.items() if spec.validation.required and name not in values
    ]


def row_changes(described: Described, stored: Mapping[str, Any]) -> dict[str, Any]:
    """The fields to set. Nothing is emptied, and a value that is replaced is kept in `previous`."""
    extraction = described.extraction
    notes = stored.get("extraction", {})
    embedded = set(notes.get("embedded", ()))
    ruled = described.kind.fields if described.kind else {}
    changes: dict[str, Any] = {}
    for name, value in extraction.values.items():
        old = stored.get(name)
        if name in extraction.embedded:
            if old is not None and name in ruled and name not in embedded:
                continue  # what a rule once gave is worth more than what stands in for it
            embedded.add(name)
        else:
            embedded.discard(name)
        changes[name] = value
        if old is not None and old != value and not has_grown(old, value):
            changes[f"previous.{name}"] = old
            if described.by_rule(name) and is_redesigned(stored, name, described.layout):
                described.contradicted.add(name)
    withheld = {n for n in (*notes.get("withheld", ()), *described.withheld) if n in ruled}
    notes = {"layout": described.layout, "embedded": sorted(embedded)}
    if still_withheld := sorted(name for name in withheld if not described.by_rule(name)):
        notes["withheld"] = still_withheld
    return changes | {"extraction": notes}


def is_redesigned(row: Mapping[str, Any], name: str, layout: str) -> bool:
    """Whether a page's markup has changed since a field of its row was last read."""
    notes = row.get("extraction", {})
    return notes.get("layout") != layout or name in notes.get("withheld", ())


def has_grown(old: Any, new: Any) -> bool:
    """Whether a value is a count that went up, or at most lost its last digits to rounding."""
    return isinstance(old, int) and isinstance(new, int) and new >= 0.95 * old


def ruled_value(row: Mapping[str, Any], name: str) -> Any:
    """A stored value, if a template's rule gave it."""
    return None if name in row.get("extraction", {}).get("embedded", ()) else row.get(name)
