"""Detect the forms of a page."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Self

from scrapy.crawler import Crawler

from deepweb_spiders.crawl.visit import Visit
from deepweb_spiders.files.form_model import load_form_model
from deepweb_spiders.forms.classifier import FormModel
from deepweb_spiders.forms.declared import declared_interfaces
from deepweb_spiders.forms.detect import detect_interfaces


class InterfaceDetection:
    def __init__(self, model: FormModel | None = None) -> None:
        self._model = model

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        path = crawler.settings.get("DEEPWEB_FORM_MODEL")
        return cls(load_form_model(Path(path)) if path else None)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Visit) and item.detect_interfaces and item.page is not None:
            found = detect_interfaces(item.page, self._model)
            # A declared search nearly always repeats the page's own form.
            has_search = any(i.kind == "search" and i.submittable for i in found)
            item.interfaces = found if has_search else found + declared_interfaces(item.page)
        return item
