"""Browse lists: plain paged lists that may lead to a form's database for fewer requests."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.probing import Contact
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.terms import terms_of
from deepweb_spiders.page.text import words
from deepweb_spiders.records.model import Record

AS_RICH = 0.75
# Queries by terms overlap, so a list may have pages this much smaller and still cost less.
_OVERLAP = 2
_MOST_TRIED = 2


class Listing(NamedTuple):
    url: str
    records: Sequence[Record]  # of its first page


def richness(records: Sequence[Record]) -> float:
    """The words that a record shows, on average."""
    return fmean([len(words(record.text)) for record in records] or [0])


def cheapest_listing(harvest: Harvest, contact: Contact, listings: Sequence[Listing]) -> Plan[str]:
    """The address of a list that shows the form's own records as fully and for less, if any."""

    def candidates() -> list[tuple[str, str, str]]:
        size = contact.result.hits * (1.01 if contact.lists_all else 1 / _OVERLAP)
        needed = AS_RICH * richness(harvest.shown_by(contact.result))
        return [
            (listing.url, *_search_for(listing.records[len(listing.records) // 2]))
            for listing in sorted(listings, key=lambda listing: -len(listing.records))
            if len(listing.records) >= size and richness(listing.records) >= needed
        ][:_MOST_TRIED]

    for url, term, identity in harvest.ledger.decide("listings", candidates):
        if harvest.box and term:
            result = yield from harvest.peek(Query(contact.query.bound).requiring(term), "probe")
            if identity in result.sample:
                return str(url)
    return ""


def _search_for(record: Record) -> tuple[str, str]:
    """What to type to find a record, and the identity that should come back."""
    plain = record.title if len(record.title) <= 40 else ""
    return plain or max(sorted(terms_of(record.title)), key=len, default=""), record.identity
