"""The standard fields of a video, each from the most trusted source that has it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from deepweb_spiders.page.text import visible_text
from deepweb_spiders.templates.cleaning import text_of_markup
from deepweb_spiders.templates.embedded.meta_tags import MetaTags
from deepweb_spiders.templates.embedded.player import player_facts
from deepweb_spiders.templates.embedded.schema_org import SchemaItems
from deepweb_spiders.templates.embedded.shown import shown_facts
from deepweb_spiders.templates.embedded.titles import bare_title
from deepweb_spiders.templates.fields import STANDARD_TYPES, TAG_SEPARATOR, typed
from deepweb_spiders.templates.reading import Reading

_PLACEHOLDERS = frozenset({"", "null", "none", "undefined", "n/a", "-"})
_NAMES = ("uploadedBy", "category")
# Few pages have these, so their absence is no reason to search the whole page.
_RARE = frozenset({"originatedAt", "tags", "thumbnail"})
_SHARED_START = 30


class EmbeddedVideo:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._page = reading.page
        self._schema = SchemaItems(self._page)
        self._meta = MetaTags(self._page)
        self._players = list(self._page.root.iter("video"))

    @property
    def is_announced(self) -> bool:
        """Whether the page is about one video, and not a list or some other page."""
        return bool(self._schema.videos) or self._meta.announce_video or len(self._players) == 1

    def values(self, wanted: Collection[str]) -> dict[str, Any]:
        page = self._page
        known = {"url": page.url, "title": self._title, "pageTitle": page.title}
        values: dict[str, Any] = {k: v for k, v in known.items() if v and k in wanted}
        missing = set(wanted) - known.keys()
        for source in (
            self._declared(),
            player_facts(self._reading, self._title),
            shown_facts(self._reading),
        ):
            for name, text in source if missing - _RARE or not values.keys() - known.keys() else ():
                if name in missing or (name == "description" and name in values):
                    value = self._value(name, text)
                    if value is not None and (name in missing or _continues(value, values[name])):
                        values[name] = value
                        missing.discard(name)
        return values

    def _declared(self) -> Iterator[tuple[str, str]]:
        schema = self._schema
        yield from chain(schema.facts(schema.videos), self._meta.facts())
        yield from schema.facts(schema.works)
        if len(self._players) == 1:
            yield "thumbnail", self._players[0].get("poster", "")

    @cached_property
    def _title(self) -> str:
        declared = (text_of_markup(text) for name, text in self._declared() if name == "title")
        headings = map(visible_text, self._page.root.iter("h1"))
        title = next(filter(None, chain(declared, [self._page.title], headings)), "")
        return bare_title(title, self._page, self._meta.first("og:site_name"))

    def _value(self, name: str, source: str) -> Any:
        text = text_of_markup(source)
        if text.lower() in _PLACEHOLDERS:
            return None
        if name == "tags":
            return list(dict.fromkeys(filter(None, TAG_SEPARATOR.split(text)))) or None
        if name in _NAMES and (
            text.startswith(("http://", "https://", "/")) or self._is_host(text)
        ):
            return None
        value = typed(text, STANDARD_TYPES[name], self._page)
        return None if name == "durationSeconds" and not value else value

    def _is_host(self, text: str) -> bool:
        return f".{urlsplit(self._page.url).hostname}".endswith(f".{text.lower()}") and "." in text


def _continues(longer: str, cut_short: str) -> bool:
    """Meta tags often hold only the start of a description."""
    start = "".join(cut_short.rstrip(".… ").split())[:_SHARED_START]
    return len(longer) > len(cut_short) + 3 and "".join(longer.split()).startswith(start)
