"""Saved or fetched pages as sources."""

from __future__ import annotations

from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.model import Interface
from deepweb_spiders.integrate.schema.model import Source
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text

_TEXT_KEPT = 3000


def source_on(page: Page) -> Source | None:
    """The page's fullest search form, or else whatever form may be one."""
    forms = [interface for interface in detect_interfaces(page) if _may_search(interface)]
    if not forms:
        return None
    best = max(forms, key=lambda interface: (interface.kind == "search", len(interface.attributes)))
    for select in list(page.root.iter("select")):
        select.clear(keep_tail=True)  # its options count as the form's, and would bury the prose
    return Source(page.url, page.url, best, visible_text(page.root)[:_TEXT_KEPT], (), page.title)


def _may_search(interface: Interface) -> bool:
    is_private = any(c.type in ("password", "email", "file") for c in interface.form.controls)
    return interface.kind == "search" or (bool(interface.attributes) and not is_private)
