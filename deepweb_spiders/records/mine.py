"""The records of one page, with nothing else known about its source."""

from __future__ import annotations

from deepweb_spiders.page.page import Page
from deepweb_spiders.records.collector import collector_paused
from deepweb_spiders.records.cues import own_query
from deepweb_spiders.records.layout import Layout
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.naming import Clues
from deepweb_spiders.records.ranking import rank_regions
from deepweb_spiders.records.table import Table


@collector_paused()
def mine_records(page: Page) -> list[Record]:
    terms = own_query(page)
    regions = rank_regions(page, terms, only_best=True).regions
    if not regions or regions[0][0] < 0:
        return []
    spans = [member.span() for member in regions[0][1].members]
    layout, readings = Layout.learn(spans, terms)
    return Table().records(layout.rows(readings, Clues(page)), terms, page.fetched_at)
