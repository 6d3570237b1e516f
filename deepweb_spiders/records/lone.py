"""The record of a search that had one hit, and led straight to that record's own page."""

from __future__ import annotations

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.urls import without_session
from deepweb_spiders.records.detail_texts import shown_texts
from deepweb_spiders.records.labels import LABELLED
from deepweb_spiders.records.model import Row, Text
from deepweb_spiders.records.naming import column_name

_NUMBERED = re.compile(r"[^/]*\d[^/]*")


def kind_of_address(url: str) -> str:
    """What the addresses of a source's records share: a script and its first key, or a folder."""
    parts = urlsplit(without_session(url))
    folder, _, name = parts.path.rstrip("/").rpartition("/")
    if parts.query and not _NUMBERED.fullmatch(name):
        return f"{parts.path}?{parts.query.partition('=')[0]}"
    return f"{_NUMBERED.sub('0', folder)}/{'0' if not folder and _NUMBERED.fullmatch(name) else ''}"


def lone_row(page: Page, title_column: str, columns: Collection[str]) -> Row | None:
    """The page's title, and those of its labelled values that the result lists show too."""
    headings = [visible_text(heading) for heading in page.root.iter("h1")]
    heading = headings[-1] if headings else page.title
    labelled = {
        column_name(key): " ".join(text for _, text, _ in cells)
        for key, cells in shown_texts(page, heading).items()
        if key.startswith(LABELLED)
    }
    title = labelled.get(title_column) or labelled.get("title") or heading
    fields: dict[str, Text] = {title_column: title}
    fields |= {name: text for name, text in labelled.items() if name in columns}
    return Row(page.url, title, " ".join(map(str, fields.values())), fields) if title else None
