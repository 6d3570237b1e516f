"""The rows that a site's records become, pass after pass."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

from deepweb_spiders.harvest.changes import EarlierRecords
from deepweb_spiders.records.model import Record
from deepweb_spiders.store.base import Document, Write
from deepweb_spiders.store.documents import path

# Snippets differ by query, and a row is written again when one says this much more.
_FULLER = 1.2


class RecordRows:
    def __init__(self, site: str) -> None:
        self._site = site
        self._earlier = EarlierRecords()
        self._gone: set[int] = set()
        self._detailed: set[int] = set()  # rows that also hold the fields of a detail page
        self._lengths: dict[int, int] = {}

    @property
    def has_earlier(self) -> bool:
        return bool(self._earlier)

    def key(self, identity: str) -> str:
        return f"{self._site}/{identity}"

    def identity(self, document: Document) -> str:
        return str(document["_id"]).removeprefix(f"{self._site}/")

    def record(self, document: Document) -> Record:
        parts = {name: document[name] for name in ("url", "text", "fields", "values", "title")}
        return Record(**parts, identity=self.identity(document))

    def note_earlier(self, document: Document) -> None:
        """Take note of a row that an earlier pass stored."""
        identity = self.identity(document)
        details = document.get("detail_columns") or ()
        listed = {name: cell for name, cell in document["fields"].items() if name not in details}
        self._earlier.add(identity, listed)
        if details:
            self._detailed.add(hash(identity))
        if document.get("gone_at"):
            self._gone.add(hash(identity))

    def samples(self, source: str, records: Iterable[Record], now: datetime) -> Iterator[Write]:
        """What probes returned. A harvest's rows are fuller, so they are left as they are."""
        for record in records:
            row = {**self._row(source, record, now), "first_seen": now}
            yield Write("records", self.key(record.identity), {}, row)

    def first_sightings(
        self, source: str, records: Iterable[Record], volatile: Collection[str], now: datetime
    ) -> Iterator[Write]:
        initial = {"first_seen": now}
        for record in records:
            row = self._row(source, record, now)
            if self._earlier and (
                hash(record.identity) in self._gone
                or self._earlier.has_changed(record.identity, record.fields, volatile)
            ):
                row.update(changed_at=now, gone_at=None)
            yield Write("records", self.key(record.identity), row, initial)

    def fuller_sightings(
        self, source: str, records: Iterable[Record], new: Iterable[Record], now: datetime
    ) -> Iterator[Write]:
        self._lengths.update((hash(record.identity), len(record.text)) for record in new)
        for record in records:
            length = self._lengths.get(hashed := hash(record.identity))
            if length is not None and len(record.text) > _FULLER * length:
                self._lengths[hashed] = len(record.text)
                yield Write("records", self.key(record.identity), self._row(source, record, now))

    def details(self, identity: str, fields: dict[str, Any], values: dict[str, Any]) -> Write:
        self._detailed.add(hash(identity))
        row = {"detail_columns": list(fields), **_cell_by_cell(fields, values)}
        return Write("records", self.key(identity), row)

    def gone(self, identities: Iterable[str], now: datetime) -> Iterator[Write]:
        return (Write("records", self.key(identity), {"gone_at": now}) for identity in identities)

    def _row(self, source: str, record: Record, now: datetime) -> dict[str, Any]:
        row: dict[str, Any] = {
            "site": self._site,
            "source": source,
            "url": record.url,
            "title": record.title,
            "text": record.text,
            "last_seen": now,
        }
        if self._detailed and hash(record.identity) in self._detailed:
            return {**row, **_cell_by_cell(record.fields, record.values)}
        row["fields"], row["values"] = record.fields, record.values
        return row


def _cell_by_cell(fields: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Dotted names, which leave a row's other columns alone."""
    return {
        **{path("fields", name): cell for name, cell in fields.items()},
        **{path("values", name): value for name, value in values.items()},
    }
