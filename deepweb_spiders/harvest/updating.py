"""Later passes: proving that records are gone, and fetching only what is new."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from deepweb_spiders.harvest.exchange import Plan
from deepweb_spiders.harvest.ledger import Result
from deepweb_spiders.harvest.query import Query
from deepweb_spiders.harvest.state import Harvest

_NEWEST = re.compile(
    r"newest|latest|recent|\bnew\b|neueste|récent|reciente|нов|最新|"
    r"(?:date|added|created|updated|modified|published|时间|日期)(?!.*(?:asc|old|升))",
    re.I,
)
_OLDEST = re.compile(r"oldest|\basc|earliest|最早", re.I)


def _again(earlier: Result) -> Query:
    return Query(earlier.values, sort_link=earlier.sort_link, listing=earlier.listing)


def repeat_queries(harvest: Harvest, earlier: Iterable[Result]) -> Plan[list[str]]:
    """Ask the queries that last returned missing records. Return those now read to their end."""
    proved = []
    for before in earlier:
        result = yield from harvest.ask(_again(before), "missing records")
        limits = harvest.limits
        cut_short = limits.overflows(result) or (result.exact and limits.falls_short(result))
        # A list that stops at the same round number as before may be hiding them behind a cap.
        at_cap = result.hits >= before.hits and limits.may_be_capped(result)
        if (
            result.state == "complete"
            and not cut_short
            and (harvest.evidence.exhausted or not at_cap)
        ):
            proved.append(before.key)
    return proved


def fetch_newest(harvest: Harvest, lists_all: bool, earlier: Iterable[Result]) -> Plan[bool]:
    """Read from the newest record back to a page of known ones. False if that cannot be done."""
    links = harvest.ledger.decide("sort links", lambda: harvest.sort_links)
    orders = [(label, Query(bound)) for label, bound in harvest.controls.sorts]
    orders += [(label, Query(sort_link=label)) for label in links]
    newest = (
        order for label, order in orders if _NEWEST.search(label) and not _OLDEST.search(label)
    )
    if (order := next(newest, None)) is None:
        return False
    productive = [Query(result.values) for result in earlier if result.new and not result.listing]
    for query in [Query()] if lists_all else productive:
        query = replace(query.binding(order.bound), sort_link=order.sort_link)
        result = yield from harvest.ask(query, "newest first", lambda r: not r.recent_new[-1])
        if result.ended and result.recent_new[-1] and result.new == result.hits:
            return False  # the list ended before any known record, so a cap may hide new ones
    return True
