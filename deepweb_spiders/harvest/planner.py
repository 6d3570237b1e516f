"""The planner that a harvester asks for its next query."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from deepweb_spiders.forms.model import Interface
from deepweb_spiders.harvest.controls import Controls
from deepweb_spiders.harvest.estimate import Estimate
from deepweb_spiders.harvest.exchange import Answer, Plan, Step
from deepweb_spiders.harvest.ledger import Ledger, Result
from deepweb_spiders.harvest.listings import Listing, cheapest_listing
from deepweb_spiders.harvest.probing import Contact, make_contact
from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.updating import Stored, fetch_newest, prove_gone
from deepweb_spiders.harvest.views import harvest_source
from deepweb_spiders.records.model import Record


class Planner:
    """Start a stage, then fetch `step` and `answer` it until it is None.

    The stages are `probe`, `harvest` (or `harvest_new`) and, on a later pass, `recheck`.
    """

    def __init__(self, interface: Interface, ledger: Ledger | None = None) -> None:
        self.ledger = ledger or Ledger()
        self.state = Harvest(Controls(interface), self.ledger)
        self.step: Step | None = None
        self.contact: Contact | None = None
        self.stop_reason = ""
        self.is_complete = False  # whether the harvest ran until nothing was left
        self._plan: Plan[None] | None = None

    def probe(self, words: Sequence[str], most: int | None = None) -> None:
        """Find a query that gives records, trying these words of the site's own."""
        self._start(self._probe(words, most))

    def harvest(self, target: float | None = None, listings: Sequence[Listing] = ()) -> None:
        self.state.target = target
        self._start(self._harvest(listings))

    def harvest_new(self, earlier: Sequence[Bound], listings: Sequence[Listing] = ()) -> None:
        """Fetch what a ledger of earlier passes' records lacks. `earlier` queries found those."""
        self._start(self._harvest_new(earlier, listings))

    def recheck(self, missing: Sequence[Stored], present: Sequence[Stored]) -> None:
        """Put the identities of those missing records that are gone into `state.gone`."""
        self._start(prove_gone(self.state, missing, present))

    def answer(self, answer: Answer) -> tuple[Result, list[Record]]:
        """Take the page that `step` asked for. Return its query, and its new records."""
        assert self._plan is not None
        self.step = None
        with suppress(StopIteration):
            self.step = self._plan.send(answer)
        if self.step and self._has_reached_target():
            self.step, self.stop_reason = None, "the target coverage was reached"
        assert self.state.current is not None
        return self.state.current, self.state.new_records

    def estimate(self) -> Estimate | None:
        return self.state.evidence.estimate(self.ledger.known, self.state.limits.totals_proved)

    def traits(self) -> dict[str, object]:
        """What has been learned about the engine."""
        syntax, limits = self.state.syntax, self.state.limits
        return {
            "page_size": limits.page_size,
            "cap": limits.cap,
            "refuses_broad_queries": limits.refuses_broad,
            "or": syntax.either,
            "not": syntax.without,
            "word_parts": self.state.findings.fragments or None,
        }

    def _start(self, plan: Plan[None]) -> None:
        self._plan, self.step = plan, next(plan, None)

    def _has_reached_target(self) -> bool:
        if self.state.target is None or (estimate := self.estimate()) is None or not estimate.high:
            return False
        return self.ledger.known >= self.state.target * estimate.high

    def _probe(self, words: Sequence[str], most: int | None) -> Plan[None]:
        self.contact = yield from make_contact(self.state, words, most)

    def _harvest(self, listings: Sequence[Listing]) -> Plan[None]:
        assert self.contact is not None
        listing = yield from cheapest_listing(self.state, self.contact, listings)
        self.is_complete = yield from harvest_source(self.state, self.contact, listing)
        self.state.target = None
        if self.state.evidence.exhausted:
            self.stop_reason = "every record that the site lists was read"
        elif self.is_complete:
            self.stop_reason = "further queries, and random ones, found next to nothing new"
        else:
            self.stop_reason = "no query is left to try, but some records may be out of reach"

    def _harvest_new(self, earlier: Sequence[Bound], listings: Sequence[Listing]) -> Plan[None]:
        assert self.contact is not None
        if (yield from fetch_newest(self.state, self.contact, earlier)):
            self.stop_reason = "the newest records were read, back to those already held"
        else:
            yield from self._harvest(listings)
