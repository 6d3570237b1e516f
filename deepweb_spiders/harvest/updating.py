"""Later passes: proving that records are gone, and fetching only what is new."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.probing import Contact
from deepweb_spiders.harvest.query import Bound, Query
from deepweb_spiders.harvest.state import Harvest
from deepweb_spiders.harvest.terms import shape_of, terms_of

_NEWEST = re.compile(
    r"newest|latest|recent|\bnew\b|neueste|récent|reciente|нов|最新|"
    r"date|added|created|updated|modified|published|时间|日期",
    re.I,
)
_OLDEST = re.compile(r"oldest|\basc|earliest|least|最早|升序", re.I)
_MOST_PAGES = 5
_TERMS_PER_RECORD = 2


class Stored(NamedTuple):
    identity: str
    title: str


def prove_gone(
    harvest: Harvest, missing: Sequence[Stored], present: Sequence[Stored]
) -> Plan[None]:
    """A record is gone when a query that should return it is read to its end without it.

    That is the list of everything, or else a search for words of the record's title, once such
    searches have been seen to find the `present` records.
    """
    if harvest.evidence.exhausted:
        harvest.gone += [record.identity for record in missing]
        return
    if not missing or not present or not harvest.box or harvest.controls.forced:
        return
    findable = 0
    for record in present:
        if (outcome := (yield from _look_for(harvest, record))) is False:
            return
        findable += bool(outcome)
    for record in missing if findable else ():
        found = harvest.ledger.knows(record.identity) or (yield from _look_for(harvest, record))
        if found is False:
            harvest.gone.append(record.identity)


def _look_for(harvest: Harvest, record: Stored) -> Plan[bool | None]:
    """Whether the rarest words of a title find its record. None when they cannot tell."""
    assert harvest.box
    vocabulary, limits = harvest.findings.vocabulary(harvest.box), harvest.limits
    terms = [
        term
        for term in sorted(terms_of(record.title))
        if shape_of(term) in (("word", 4), ("word", 5), ("unspaced", 2))
        if vocabulary.is_usable(term)
    ]
    rarest = sorted(terms, key=lambda term: (vocabulary.share(term), -len(term)))
    outcome = None
    for term in harvest.ledger.decide(
        f"find {record.identity}", lambda: rarest[:_TERMS_PER_RECORD]
    ):
        result = yield from harvest.ask(
            Query().requiring(term), "missing record", lambda r: r.pages >= _MOST_PAGES
        )
        if record.identity in result.sample:
            return True
        whole = result.state == "complete" and result.hits == len(result.sample)
        if whole and not (limits.overflows(result) or limits.may_be_capped(result)):
            outcome = False
    return outcome


def fetch_newest(harvest: Harvest, contact: Contact, earlier: Sequence[Bound]) -> Plan[bool]:
    """Read from the newest record back to a page of known ones. False if that cannot be done."""
    links = harvest.ledger.decide("sort links", lambda: harvest.sort_links)
    orders = [(label, Query(bound)) for label, bound in harvest.controls.sorts]
    orders += [(label, Query(sort_link=label)) for label in links]
    newest = [o for label, o in orders if _NEWEST.search(label) and not _OLDEST.search(label)]
    whole = contact.lists_all and not harvest.controls.forced
    queries = [Query()] if whole else [Query(values) for values in earlier]
    if not newest or not queries:
        return False
    for query in queries:
        ordered = replace(query.binding(newest[0].bound), sort_link=newest[0].sort_link)
        result = yield from harvest.ask(ordered, "newest first", lambda r: r.dry_pages > 0)
        if result.state == "failed" or (result.ended and result.new == result.hits > 0):
            return False  # it ended before any known record, so a cap may hide new ones
    return True
