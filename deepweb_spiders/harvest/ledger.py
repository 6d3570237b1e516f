"""The queries of one pass, the records that they found and the decisions between them.

A plan is resumed by running it again over its ledger: a query that has ended is not sent twice,
and a decision that hung on chance or on the records at hand is read back instead of made again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from deepweb_spiders.harvest.exchange import Answer
from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.records.model import Record

T = TypeVar("T")

SAMPLE_SIZE = 100
_BEFORE_RESUMING = -1
# Unstable ranking can fill a page with repeats, so one such page does not end a query.
_MOST_PAGES_OF_REPEATS = 3


@dataclass
class Result:
    """What one query has returned so far."""

    key: str
    purpose: str
    values: Bound
    listing: str = ""
    sort_link: str = ""
    serial: int = 0  # its place among the queries of the pass
    state: Literal["open", "complete", "refused", "failed"] = "open"
    requests: int = 0
    pages: int = 0
    hits: int = 0  # distinct records
    new: int = 0
    dry_pages: int = 0  # at its end, with no new record
    total: int | None = None
    exact: bool = False
    sample: list[str] = field(default_factory=list)  # the identities of the first hits
    bookmark: str = ""
    decisions: list[tuple[str, Any]] = field(default_factory=list)  # those that led up to it

    @property
    def ended(self) -> bool:
        return self.state != "open"

    @property
    def has_failed(self) -> bool:
        return self.state == "failed"

    def resembles(self, other: Result) -> bool:
        """Whether both begin with mostly the same records."""
        mine, theirs = set(self.sample), set(other.sample)
        return 2 * len(mine & theirs) > min(len(mine), len(theirs))

    def to_data(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Result:
        return cls(**{f.name: data[f.name] for f in fields(cls) if f.name in data})


class Ledger:
    def __init__(self) -> None:
        self.results: dict[str, Result] = {}
        self.requests = 0
        self._serial = 0
        self._seen_by: dict[int, int] = {}  # hashed identity to the last query that returned it
        self._decisions: dict[str, Any] = {}
        self._unsaved: list[tuple[str, Any]] = []
        self._page_starts: list[list[str]] = []
        self._pages_of_repeats = 0

    def restore(self, results: Iterable[Result]) -> None:
        for result in results:
            self.results[result.key] = result
            self._decisions.update(result.decisions)
            self._serial = max(self._serial, result.serial)
            self.requests += result.requests

    def hold(self, identity: str) -> None:
        """Count a record that the store holds already."""
        self._seen_by.setdefault(hash(identity), _BEFORE_RESUMING)

    def forget(self, result: Result) -> None:
        for identity in result.sample:
            self._seen_by.pop(hash(identity), None)

    @property
    def known(self) -> int:
        return len(self._seen_by)

    def knows(self, identity: str) -> bool:
        return hash(identity) in self._seen_by

    def seen_after(self, result: Result, identity: str) -> bool:
        seen_by = self._seen_by.get(hash(identity), 0)
        return seen_by > result.serial or seen_by == _BEFORE_RESUMING

    def decide(self, name: str, choose: Callable[[], T]) -> T:
        """Make a decision once. It is stored as JSON, so tuples come back as lists."""
        if name not in self._decisions:
            self._decisions[name] = choose()
            self._unsaved.append((name, self._decisions[name]))
        decision: T = self._decisions[name]
        return decision

    def begin(self, result: Result) -> None:
        """Start a query from its first page, be it for the first time or again."""
        self._serial += 1
        self.results[result.key] = result
        result.serial, result.state, result.sample = self._serial, "open", []
        result.pages = result.hits = result.dry_pages = 0
        self._page_starts = []

    def enter(self, result: Result, answer: Answer, may_repeat: bool = False) -> list[Record]:
        """Count one page of a query, and return the records that are new to the pass."""
        new, hits_before = [], result.hits
        for record in answer.records:
            seen_by = self._seen_by.get(hashed := hash(record.identity))
            if seen_by == result.serial:
                continue
            self._seen_by[hashed] = result.serial
            if seen_by is None:
                new.append(record)
            if result.hits < SAMPLE_SIZE:
                result.sample.append(record.identity)
            result.hits += 1
        self.count_request(result)
        result.pages += 1
        result.new += len(new)
        result.dry_pages = 0 if new else result.dry_pages + 1
        result.bookmark = answer.bookmark
        if answer.total is not None and (answer.records or result.pages == 1):
            result.total, result.exact = answer.total, answer.exact
        circling = self._is_circling(answer, result.hits == hits_before and not may_repeat)
        if answer.failed:
            result.state = "failed"
        elif answer.too_broad and not result.hits:
            result.state = "refused"
        elif circling or not answer.records or not (answer.has_next or answer.offers_larger):
            result.state = "complete"
        return new

    def count_request(self, result: Result) -> None:
        self.requests += 1
        result.requests += 1
        result.decisions += self._unsaved
        self._unsaved = []

    def _is_circling(self, answer: Answer, all_repeats: bool) -> bool:
        """Whether paging has run past the end, into the last page again or the first."""
        start = [record.identity for record in answer.records[:5]]
        self._pages_of_repeats = self._pages_of_repeats + 1 if all_repeats else 0
        circling = all_repeats and start in self._page_starts
        self._page_starts = [*self._page_starts[:1], start]
        return circling or self._pages_of_repeats >= _MOST_PAGES_OF_REPEATS
