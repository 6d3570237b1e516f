"""A folder of gzipped pages, with their right answers in gold.jsonl."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deepweb_spiders.page.page import Page


def saved_pages(folder: Path) -> Iterator[tuple[dict[str, Any], Page]]:
    for line in (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        body = gzip.decompress((folder / row["page"]).read_bytes())
        # The headers were not saved, and some pages are UTF-8 whatever their markup declares.
        is_utf8 = body.decode("utf-8", "ignore").encode() == body
        header = "text/html; charset=utf-8" if is_utf8 else None
        yield row, Page.from_bytes(row["url"], body, header)
