"""The standard fields of a video, and the types that any field can have."""

from __future__ import annotations

import re
from datetime import UTC, datetime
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
TAG_SEPARATOR = re.compile(r"\s*[,，]\s*")

_DATE_OR_CLOCK = re.compile(r"\D*\d+(?::\d\d|[-/]\d+[-/]\d)")
_DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d/-])\d\d?[/-]\d\d?[/-]\d\d")
# These languages, and pages that name none, do not put the day first.
_MONTH_FIRST_LANGUAGE = re.compile(r"|en|\w+[-_](?:us|ca|ph)|(?:zh|ja|ko)(?:[-_].*)?", re.I)
_UNIX_TIME = re.compile(r"([12]\d{9})(?:\d{3})?")


def typed(text: str, kind: FieldType, page: Page, day_first: bool | None = None) -> Any:
    """A text of the page as a value of a type, or None when it is not one."""
    match kind:
        case "text":
            return text
        case "url":
            return page.resolve(text)
        case "integer":
            return None if _DATE_OR_CLOCK.match(text) else parse_count(text)
        case "number":
            return parse_number(text)
        case "price":
            return parse_price(text)
        case "duration":
            seconds = parse_duration(text)
            return None if seconds is None else round(seconds)
        case "date":
            return _date(text, page, day_first)


def _date(text: str, page: Page, day_first: bool | None) -> str | None:
    if unix_time := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix_time[1]), UTC).date().isoformat()
    if day_first is None and _DAY_OR_MONTH_FIRST.search(text):
        language = page.root.get("lang", "").strip()
        day_first = None if _MONTH_FIRST_LANGUAGE.fullmatch(language) else True
    date = parse_date(text, page.fetched_at, day_first)
    return date and date[:10]
