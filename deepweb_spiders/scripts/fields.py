"""Checking a value against its FIELD. One that fails is reported and kept."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.values import (
    parse_count,
    parse_date,
    parse_duration,
    parse_number,
    parse_price,
)
from deepweb_spiders.scripts.model import ClassDef, FieldDef, Text

_TRUTHS = {
    **dict.fromkeys(("yes", "true", "y", "1", "on", "✓", "是"), True),
    **dict.fromkeys(("no", "false", "n", "0", "off", "✗", "否"), False),
}
_READERS: dict[str, Callable[[str, Page], Any]] = {
    "integer": lambda text, _: _integer(text),
    "number": lambda text, _: parse_number(text),
    "price": lambda text, _: parse_price(text),
    "date": lambda text, page: parse_date(text, page.fetched_at),
    "duration": lambda text, _: parse_duration(text),
    "boolean": lambda text, _: _TRUTHS.get(text.casefold()),
    "url": lambda text, page: page.resolve(text),
}
FIELD_TYPES = ("string", *_READERS)
TYPE_ALIASES = {"text": "string", "int": "integer", "float": "number", "bool": "boolean"}


def typed_fields(
    definition: ClassDef, shown: Mapping[str, Text], page: Page
) -> tuple[dict[str, Any], dict[str, str]]:
    """The values of the fields that are not strings, and the problem of each one that fails."""
    values, problems = {}, {}
    for name, text in shown.items():
        field = definition.fields[name]
        texts = [text] if isinstance(text, str) else text
        if field.length and (longest := max(map(len, texts))) > field.length:
            problems[name] = f"has {longest} characters, more than its length of {field.length}"
        if field.type != "string":
            typed = [_READERS[field.type](one, page) for one in texts]
            if None in typed:
                problems[name] = _misfit(field, texts[typed.index(None)])
            else:
                values[name] = typed[0] if isinstance(text, str) else typed
    return values, problems


def _misfit(field: FieldDef, text: str) -> str:
    return f"{text[:60]!r} is not of type {field.type}"


def _integer(text: str) -> int | None:
    number = parse_number(text)
    if number is None:
        return parse_count(text)
    return int(number) if number == int(number) else None
