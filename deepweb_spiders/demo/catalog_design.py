"""Everything that can be chosen about a catalogue site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Literal, TypeAlias

from deepweb_spiders.demo.catalog_labels import CHINESE, ENGLISH
from deepweb_spiders.demo.items import Item, Language

# "price" is a select of bands; "price_range" and "year" are pairs of boxes.
Question: TypeAlias = Literal[
    "keyword", "title", "author", "subject", "price", "price_range", "year"
]
Query: TypeAlias = tuple[tuple[str, str], ...]  # the filled controls of the search form


@dataclass(eq=False)
class Design:
    name: str
    items: Sequence[Item]
    asks: Sequence[Question] = ("keyword",)
    session: bool = False  # POST with an expiring token; the query is then kept in the session
    form_at: Literal["home", "link", "two links", "frame"] = "home"
    layout: Literal["table", "cards", "rows"] = "table"  # "rows": two table rows a record
    paging: Literal["links", "buttons", "postback", "cursor"] = "links"
    page_size: int = 10
    page_sizes: Sequence[int] = ()  # others that links offer
    cap: int | None = None  # the most results that one query shows
    shows_total: bool = True  # without a total, a cap is silent too
    lists_all: bool = False  # whether an empty query matches everything
    price_bands: Sequence[float] = (10, 15, 20, 30, 50)  # where one band ends and the next begins
    token_seconds: float = 300
    language: Language = "en"
    charset: str = "utf-8"
    labels: Mapping[str, str] = field(default_factory=dict)
    colour: str = "#1f5f8b"
    robots: str = "User-agent: *\nDisallow: /account/\n"

    @cached_property
    def say(self) -> dict[str, str]:
        """The site's wording, as HTML."""
        wording = {**(CHINESE if self.language == "zh" else ENGLISH), **self.labels}
        return {key: escape(text) for key, text in wording.items()}

    @cached_property
    def subjects(self) -> list[str]:
        return sorted({item.subject for item in self.items})

    @cached_property
    def bands(self) -> dict[str, tuple[float, float]]:
        """Each price band by its option's value. A band holds its low end and not its high end."""
        ends = [0, *self.price_bands, float("inf")]
        return {str(n): (ends[n - 1], ends[n]) for n in range(1, len(ends))}
