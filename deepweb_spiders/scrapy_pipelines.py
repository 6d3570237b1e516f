"""Our pipelines for other Scrapy projects, whose spiders yield a `PageItem` for each page."""

from __future__ import annotations

from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from deepweb_spiders import api
from deepweb_spiders.files.templates import load_template
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.urls import site_of
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.reader import SourceReader
from deepweb_spiders.spiders.sources.rows import RecordRows
from deepweb_spiders.store.base import Write
from deepweb_spiders.store.documents import safe_key
from deepweb_spiders.store.open import default_address, open_store
from deepweb_spiders.templates.metadata import page_metadata


class PageItem(dict[str, Any]):
    """An ordinary dict that also carries its page, parsed once for all the pipelines.

    Pages of one `source` share a layout. By default that is all the pages of a site.
    """

    def __init__(self, response: Response, source: str | None = None, **fields: Any) -> None:
        super().__init__({"url": response.url, **fields})
        self.page = api.to_page(response)
        self.source = source or site_of(response.url)


class InterfaceDetection:
    """Adds `forms`."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            item["forms"] = api.read_forms(item.page)
        return item


class ResultWrapping:
    """Adds `records`. A source's first pages teach it the layout, so the columns stay the same."""

    def __init__(self) -> None:
        self._readers: dict[str, SourceReader] = {}

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            if item.source not in self._readers:
                self._readers[item.source] = SourceReader()
            item["records"] = list(map(asdict, self._readers[item.source].read(item.page)))
        return item


class TemplateExtraction:
    """Adds `metadata`, by the template file DEEPWEB_TEMPLATE or else from what the page embeds."""

    def __init__(self, path: str | None = None) -> None:
        self._template = load_template(Path(path)) if path else None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.get("DEEPWEB_TEMPLATE"))

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            item["metadata"] = page_metadata(item.page, self._template)
        return item


class Storage:
    """Writes an item's records to `records` in DEEPWEB_STORE, and the rest of it to `pages`."""

    def __init__(self, address: str) -> None:
        self._store = open_store(address)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.get("DEEPWEB_STORE") or default_address())

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            page, site, now = item.page, site_of(item.page.url), datetime.now(UTC)
            records = [Record(**record) for record in item.get("records", ())]
            rest = {safe_key(name): value for name, value in item.items() if name != "records"}
            visited = {**rest, "site": site, "status": page.status, "fetched": now}
            rows = RecordRows(site).first_sightings(item.source, records, (), now)
            self._store.write([*rows, Write("pages", digest(site, page.url), visited)])
        return item

    def close_spider(self) -> None:
        self._store.close()
