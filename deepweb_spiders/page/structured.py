"""The JSON-LD that a page declares."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from deepweb_spiders.page.page import Page


def json_ld(page: Page, repair: Callable[[str], Any] = lambda _: None) -> Iterator[Any]:
    """Each script's value. One that is not valid JSON is what `repair` makes of it."""
    for script in page.root.iter("script"):
        if script.text and "ld+json" in script.get("type", "").lower():
            try:
                yield json.loads(script.text, strict=False)
            except (ValueError, RecursionError):
                yield repair(script.text)
