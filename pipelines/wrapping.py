"""Read the records of a result page."""

from __future__ import annotations

from typing import Any

from deepweb_spiders.crawl.visit import Visit


class ResultWrapping:
    def process_item(self, item: Any) -> Any:
        if isinstance(item, Visit) and item.read_records and item.page is not None:
            item.records = item.read_records(item.page)
        return item
