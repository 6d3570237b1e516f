"""The standard fields of a video, and the types that any field can have."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.values import (
    parse_count,
    parse_date,
    parse_duration,
    parse_number,
    parse_price,
)

FieldType: TypeAlias = Literal["text", "integer", "number", "price", "date", "duration", "url"]

VIDEOS = "videos"
STANDARD_TYPES: dict[str, FieldType] = {
    "url": "url",
    "title": "text",
    "uploadedTime": "date",
    "uploadedBy": "text",
    "category": "text",
    "hits": "integer",
    "numOfComments": "integer",
    "description": "text",
    "originatedAt": "text",
    "pageTitle": "text",
    "durationSeconds": "duration",
    "thumbnail": "url",
    "tags": "text",
}


def typed(text: str, kind: FieldType, page: Page, day_first: bool | None = None) -> Any:
    """A text of the page as a value of a type, or None when it is not one."""
    match kind:
        case "text":
            return text
        case "url":
            return page.resolve(text)
        case "integer":
            return parse_count(text)
        case "number":
            return parse_number(text)
        case "price":
            return parse_price(text)
        case "duration":
            return parse_duration(text)
        case "date":
            return parse_date(text, page.fetched_at)
