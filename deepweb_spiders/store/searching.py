"""A search of one subject: its request, the sources to ask, and the answers that come."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from deepweb_spiders.errors import InputError
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.harvest.verdicts import WITH_RECORDS, WORDING
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.model import KEYWORDS, Subject
from deepweb_spiders.integrate.search.answers import Order, ranked_entities
from deepweb_spiders.integrate.search.choice import Holding, choose, prospect_of
from deepweb_spiders.integrate.search.translation import Submission, Translator
from deepweb_spiders.integrate.search.wishes import Wish, joined, meets, read_wish
from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.criteria import Criterion
from deepweb_spiders.store.entities import stored_rows
from deepweb_spiders.store.subjects import is_whole, source_of, stored_summary

State: TypeAlias = Literal["asking", "asked", "partial", "stored", "skipped", "failed"]

MAX_CONDITIONS = 50
_SIGN = re.compile("[=<>~]")


@dataclass
class Report:
    source: str
    url: str
    state: State = "asking"
    reason: str = ""
    matches: int = 0
    requests: int = 0


class Search:
    def __init__(
        self, store: Store, subject: Subject, conditions: Sequence[str], sort: str | None = None
    ) -> None:
        self.store, self.subject = store, subject
        self.wishes = _wishes(subject, conditions)
        self.reports = {key: Report(key, url) for key, url in subject.sources.items()}
        self.on_rows: Callable[[Report, list[Row]], object] = lambda report, rows: None
        self.on_report: Callable[[Report], object] = lambda report: None
        self._order = Order(subject.field_named(sort), sort.startswith("-")) if sort else None
        self._rows: dict[str, Row] = {}
        self._unchecked: dict[str, set[str]] = {key: set() for key in subject.sources}

    @cached_property
    def documents(self) -> dict[str, Document]:
        found = self.store.find("interfaces", {"_id": {"$in": list(self.subject.sources)}})
        return {document["_id"]: document for document in found}

    def answer_offline(self) -> None:
        for source in self.subject.sources:
            if lacking := self._lacking(source, may_ask=False):
                self.finish(source, "skipped", f"its stored records show no {lacking}")
            else:
                self.answer_from_store(source, self._how_much_is_held(source))

    def answer_from_store(self, source: str, reason: str) -> None:
        self.take(source, stored_rows(self.store, {"source": source}))
        self.finish(source, "stored", reason)

    def sources_to_ask(self, every: bool = False) -> list[Holding]:
        """Settle the sources that are not worth a request, and return the others."""
        holdings = []
        for source, document in self.documents.items():
            if (verdict := document.get("verdict")) not in WITH_RECORDS:
                self.finish(source, "skipped", WORDING.get(verdict or "", "not yet probed"))
            elif lacking := self._lacking(source, may_ask=True):
                self.finish(source, "skipped", f"it has no {lacking}")
            else:
                holdings.append(self._holding(document))
        if not every:
            holdings, skipped = choose([prospect_of(h, self.wishes) for h in holdings])
            for source, reason in skipped.items():
                self.finish(source, "skipped", reason)
        return [holding for holding in holdings if self._needs_requests(holding, every)]

    def translate(self, holding: Holding, controls: Controls) -> list[Submission]:
        source, keywords = holding.source, self.subject.field_named(KEYWORDS)
        translator = Translator(source.id, source.interface, controls, keywords, holding.may_hold)
        return translator.translate(self.wishes)

    def take(self, source: str, rows: Iterable[Row], vouched: Sequence[Wish] = ()) -> None:
        """Keep the records that meet the request."""
        new = []
        for row in rows:
            verdict = row.id not in self._rows and meets(row, self.wishes, vouched)
            if verdict:
                self.keep(row)
                new.append(row)
            elif verdict is None:
                self._unchecked[source].add(row.id)
        self.reports[source].matches += len(new)
        if new:
            self.on_rows(self.reports[source], new)

    def keep(self, row: Row) -> None:
        self._rows[row.id] = row

    def finish(self, source: str, state: State, reason: str = "") -> None:
        report = self.reports[source]
        unchecked = sum(key not in self._rows for key in self._unchecked[source])
        note = f"left out {unchecked:,} that show no value to check" if unchecked else ""
        report.state, report.reason = state, "; ".join(filter(None, [reason, note]))
        self.on_report(report)

    def entities(self) -> list[dict[str, Any]]:
        return ranked_entities(self.subject, self._rows.values(), self.wishes, self._order)

    def _lacking(self, source: str, may_ask: bool) -> str:
        """The fields of the request of which a source can tell nothing."""
        members = {
            w.field.name: w.field.at(source) for w in self.wishes if w.field.name != KEYWORDS
        }
        return ", ".join(
            name
            for name, member in members.items()
            if member.column is None and not (may_ask and member.controls)
        )

    def _how_much_is_held(self, source: str) -> str:
        return "" if is_whole(self.documents[source]) else "the store may hold only part of it"

    def _holding(self, document: Document) -> Holding:
        key = document["_id"]
        summary = stored_summary(self.store, key)
        size = (document.get("estimate") or {}).get("size")
        if not size:
            largest = self.store.find(
                "queries", {"source": key, "total": {"$gt": 0}}, sort=["-total"], limit=1
            )
            size = next((query["total"] for query in largest), 0)
        source = source_of(self.store, document, summary)
        return Holding(source, summary, max(size, summary.held, 1), is_whole(document))

    def _needs_requests(self, holding: Holding, every: bool) -> bool:
        """A form that can ask none of the request would have to be harvested all over again."""
        source = holding.source
        if every or self.translate(holding, Controls(source.interface)):
            return True
        reason = "its form cannot ask this"
        if holding.is_whole:
            self.answer_from_store(source.id, reason)
        elif self.documents[source.id].get("passed_over"):
            self.finish(source.id, "skipped", f"{reason}, and another form has its records")
        return self.reports[source.id].state == "asking"


def _wishes(subject: Subject, conditions: Sequence[str]) -> list[Wish]:
    """Conditions as users type them. Bare words are keywords."""
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"a search takes at most {MAX_CONDITIONS} conditions")
    criteria = [Criterion.parse(typed) for typed in conditions if _SIGN.search(typed)]
    if words := " ".join(typed for typed in conditions if not _SIGN.search(typed)):
        criteria.append(Criterion(KEYWORDS, "=", words))
    return joined([read_wish(subject.field_named(c.name), c.sign, c.operand) for c in criteria])
