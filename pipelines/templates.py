"""Apply templates to the pages that any spider fetches."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler

from deepweb_spiders.crawl.field_failures import field_failure_write
from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.errors import LimitError

if TYPE_CHECKING:
    from deepweb_spiders.files.template_folder import TemplateFolder


class TemplateExtraction:
    def __init__(self, folder: TemplateFolder | None) -> None:
        self._folder = folder

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (path := crawler.settings.get("DEEPWEB_TEMPLATES")):
            return cls(None)
        from deepweb_spiders.files.template_folder import TemplateFolder

        return cls(TemplateFolder.load(path))

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Visit) or (page := item.page) is None:
            return item
        if item.describe:
            item.described = item.describe(page)
        elif self._folder:
            try:
                match = self._folder.match(page.url)
            except LimitError as error:
                # The page is another spider's, and its own work must go on.
                item.writes.append(field_failure_write(item.job, item.task, "url", str(error)))
                return item
            if match:
                from deepweb_spiders.templates.rows import describe

                item.described = describe(page, match[1])
        return item
