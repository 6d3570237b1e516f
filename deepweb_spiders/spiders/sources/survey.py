"""What a worker knows of one site while it looks for forms and probes them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from deepweb_spiders.crawl.job import Job
from deepweb_spiders.forms.model import Interface
from deepweb_spiders.forms.serialize import interface_from_data, interface_to_data
from deepweb_spiders.forms.tabs import with_state_tabs
from deepweb_spiders.harvest.discovery import Scout
from deepweb_spiders.harvest.listings import Listing
from deepweb_spiders.harvest.terms import probe_words
from deepweb_spiders.harvest.verdicts import (
    WITH_RECORDS,
    Verdict,
    verdict_on_results,
    verdict_unsent,
)
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.urls import canonical, without_session
from deepweb_spiders.records.details import DetailReader
from deepweb_spiders.records.model import Record
from deepweb_spiders.spiders.base import JobSpider
from deepweb_spiders.spiders.sources.rows import RecordRows
from deepweb_spiders.spiders.sources.source import Source
from deepweb_spiders.store.base import Document, Write

_TEXT_KEPT, _TEXTS_KEPT = 3000, 5
# Sites that give every item a form of its own would otherwise be probed without end.
_MOST_PROBED = 20
_PROBES_OF_A_FURTHER_FORM = 8
_REAL_DATABASE = 20  # records


class Survey:
    def __init__(self, spider: JobSpider, job: Job) -> None:
        self.scout = Scout(job.site)
        self.rows = RecordRows(job.site)
        self.sources: dict[str, Source] = {}  # the forms that may be sent
        self.listings: list[Listing] = []
        self.index_is_queued = False
        self.pages_read = 0
        self.pages_since_harvest = 0
        self.early_leads = 0
        self.harvest_is_queued = False
        self.wrappers: dict[str, dict[str, Any]] = {}  # stored, by id
        self.detail_readers: dict[str, DetailReader] = {}
        # Made while moving between stages, and committed with the next visit.
        self.writes: list[Write] = []
        self.awaiting_details: list[tuple[Source, Record]] = []
        self._spider, self._job = spider, job
        self._recorded: set[str] = set()
        self._crawled: set[str] = set()
        self._texts: list[str] = []

    def note_page(self, page: Page) -> None:
        self.pages_read += 1
        self._crawled.add(canonical(page.url))
        if len(self._texts) < _TEXTS_KEPT:
            self._texts.append(_text_of(page))

    def record(self, page: Page, interface: Interface) -> Iterator[Write]:
        """Store a form that has not been seen before, and begin to probe it if that is safe."""
        source_id = digest(self._job.site, interface.form.signature)
        if source_id in self._recorded:
            return
        if any(s.planner.contact and s.querier.runs(interface.form) for s in self.sources.values()):
            return
        self._recorded.add(source_id)
        interface = with_state_tabs(page, interface)
        text, now = _text_of(page), self._job.now()
        document = {
            "site": self._job.site,
            "url": without_session(page.url),
            "title": page.title,
            "page_text": text,
            "kind": interface.kind,
            "interface": interface_to_data(interface),
            "last_seen": now,
        }
        yield Write("interfaces", source_id, document, {"first_seen": now})
        source = Source(self._spider, self._job, source_id, interface, self.wrappers)
        source.verdict = verdict_unsent(interface, self._job.site)
        if source.verdict is None and len(self.sources) >= _MOST_PROBED:
            source.verdict = Verdict("not_sent", f"{_MOST_PROBED} other forms were probed first")
        if source.verdict is None:
            self._begin(source, text)
        else:
            source.stage = "done"
        yield source.progress_write()

    def restore(self, document: Document) -> Source | None:
        """Take back a stored interface that this pass has already found."""
        progress = document.get("progress", {}).get(self._spider.name, {})
        if progress.get("pass") != self._job.started_at:
            return None
        self._recorded.add(document["_id"])
        interface = interface_from_data(document["interface"])
        if verdict_unsent(interface, self._job.site):
            return None
        source = Source(self._spider, self._job, document["_id"], interface, self.wrappers)
        source.querier.mode = progress["browser"]
        if progress["stage"] in ("probing", "probed"):  # its probes' records were never stored
            self._begin(source, document["page_text"])
        else:
            source.stage, source.run = progress["stage"], progress["run"]
            source.verdict = Verdict(document["verdict"], document["reason"])
            source.was_chosen = progress["chosen"]
            source.curve = document.get("curve") or []
            self.sources[source.id] = source
        return source

    def conclude_probing(self, source: Source) -> None:
        if source.verdict is None and source.planner.contact:
            records = list(source.probe_records.values())
            source.verdict = verdict_on_results(source.interface, records, self._crawled)
            source.stage = "probed"
            return
        tried = source.planner.ledger.requests
        reason = f"none of {tried} probes returned records"
        reason += f"; the last error: {source.last_error}" if source.last_error else ""
        if hosts := ", ".join(sorted(source.querier.other_hosts)[:3]):
            reason += f"; its page wanted scripts or data from other sites: {hosts}"
        source.verdict = source.verdict or Verdict("no_answer", reason)
        source.stage = "done"

    def at_stage(self, *stages: str) -> list[Source]:
        return [source for source in self.sources.values() if source.stage in stages]

    def has_answers(self) -> bool:
        return any(source.planner.contact or source.was_chosen for source in self.sources.values())

    def harvested(self) -> list[Source]:
        return [source for source in self.sources.values() if source.was_chosen]

    def has_database(self, *verdicts: str) -> bool:
        """Whether more than a handful of records has come from forms of these verdicts."""
        kinds = verdicts or WITH_RECORDS
        chosen = (s for s in self.harvested() if s.verdict and s.verdict.name in kinds)
        return sum(source.planner.ledger.known for source in chosen) >= _REAL_DATABASE

    def take_writes(self) -> list[Write]:
        writes, self.writes = self.writes, []
        return writes

    def take_awaiting_details(self) -> list[tuple[Source, Record]]:
        records, self.awaiting_details = self.awaiting_details, []
        return records

    def _begin(self, source: Source, text: str) -> None:
        self.sources[source.id] = source
        source.probe_words = list(probe_words([text, *self._texts]))
        has_answers = any(other.planner.contact for other in self.sources.values())
        source.planner.probe(source.probe_words, _PROBES_OF_A_FURTHER_FORM if has_answers else None)


def _text_of(page: Page) -> str:
    return f"{page.title}. {visible_text(page.root)}"[:_TEXT_KEPT]
