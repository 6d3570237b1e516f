"""Files of examples: pages with the values that a template should find on them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.pages import read_html
from deepweb_spiders.files.text import read_text
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import seed_address
from deepweb_spiders.templates.embedded_json import listed, scalar_text
from deepweb_spiders.templates.learn.wanted import Example

# Examples may stand one to a line, over several lines or in a list, with comments between.
_BETWEEN = re.compile(r"(?:[\s,\[\]]|(?:#|//)[^\n]*)*+")
_KEYS = ("page", "url", "fields")


def read_examples(path: Path, encoding: str | None, fetch: Callable[[str], Page]) -> list[Example]:
    """`encoding` is that of the saved pages; `fetch` gets the pages that are not saved."""
    examples = []
    for line, entry in list(_entries(path)):
        try:
            fields = _fields(entry)
            examples.append(Example(_page(entry, path.parent, encoding, fetch), fields))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not examples:
        raise InputError(f"{path} holds no examples")
    return examples


def _entries(path: Path) -> Iterator[tuple[int, Any]]:
    text = read_text(path)
    # Numbers stay as they were written: 4.50 on the page is not 4.5.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    position, line = 0, 1
    while (gap := _BETWEEN.match(text, position)) and (start := gap.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            entry, position = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise InputError(f"{path}, line {line}: not JSON: {cause}") from None
        yield line, entry
        line += text.count("\n", start, position)


def _fields(entry: Any) -> dict[str, list[str]]:
    if not isinstance(entry, dict):
        raise InputError('an example is {"page": ..., "url": ..., "fields": {...}}')
    if "fields" not in entry and (unknown := [key for key in entry if key not in _KEYS]):
        raise InputError(f'unknown key {unknown[0]!r}; the values go under "fields"')
    fields = entry.get("fields") or {}
    if not isinstance(fields, dict):
        raise InputError('"fields" should be {name: value}')
    for name, value in fields.items():
        if not all(isinstance(part, str | None) for part in listed(value)):
            raise InputError(f"{name} should be a text, a list of texts or null")
    return {name.strip(): list(map(scalar_text, listed(value))) for name, value in fields.items()}


def _page(
    entry: dict[str, Any], folder: Path, encoding: str | None, fetch: Callable[[str], Page]
) -> Page:
    url = seed_address(str(entry["url"])) if entry.get("url") else None
    if entry.get("page"):
        path = folder / str(entry["page"]).strip().replace("\\", "/")
        try:
            return read_html(path, encoding, url)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except ValueError:
            raise InputError(f"{entry['page']!r} cannot be the name of a file") from None
    if url is None:
        raise InputError('an example needs a "url", a "page" or both')
    return fetch(url)
