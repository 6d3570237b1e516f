"""The JSON that a page carries in its scripts and attributes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.cleaning import encodable, without_escapes

# An object or a list of them that is assigned, passed or alone, with the variable that names it.
_OPENING = re.compile(r"""(?:\A|[=(,:])\s*+((?:\[\s*+)?\{\s*+(?:"|'|[\w$]++\s*+:))""")
_VARIABLE = re.compile(r"""(\w+)["'\]\s]*[=:]\Z""")
_PARSED_STRING = re.compile(r"""JSON\.parse\(\s*(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')""")
_DECODER = json.JSONDecoder(strict=False)
# Program text is full of braces; these bound the time that is spent on what is not data.
_MOST_LOOSE_LITERALS = 200
_LONGEST_LOOSE_LITERAL = 50_000


def embedded_json(page: Page) -> list[Any]:
    """Each JSON value in document order; one that is assigned comes as {variable: value}."""
    found: list[Any] = []
    attempts = iter(range(_MOST_LOOSE_LITERALS))
    for script in page.root.iter("script"):
        code = script.text or ""
        found += _literals(code, attempts)
        for double, single in _PARSED_STRING.findall(code) if "JSON.parse" in code else ():
            found += _literals(without_escapes(double or single), attempts)
    for attribute in page.root.xpath("//@*[starts-with(., '{\"')]", smart_strings=False):
        with suppress(ValueError, RecursionError):
            found.append(_DECODER.decode(attribute))
    return found


def _literals(code: str, attempts: Iterator[int]) -> Iterator[Any]:
    position = 0
    while opening := _OPENING.search(code, position):
        start = opening.start(1)
        try:
            value, position = _DECODER.raw_decode(code, start)
        except (ValueError, RecursionError):
            if next(attempts, None) is None:
                return
            value, position = loose_literal(code[start : start + _LONGEST_LOOSE_LITERAL]), start + 1
        if value:
            named = _VARIABLE.search(code[max(0, opening.start() - 60) : opening.start() + 1])
            yield {named[1]: value} if named else value


def loose_literal(code: str) -> Any:
    """The JavaScript object at the start of the code, or None."""
    from chompjs import parse_js_object

    try:
        return parse_js_object(code, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    """Every object at any depth, each before those inside it."""
    pending = [value]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            node = node.values()
        elif not isinstance(node, list):
            continue
        pending += [child for child in reversed(node) if isinstance(child, dict | list)]


def values_at(objects: Iterable[dict[str, Any]], path: str) -> Iterator[Any]:
    """What a dotted path leads to from any of the objects. It passes through lists."""
    steps = re.findall(r"[^.\[\]]+", path.removeprefix("$."))
    for start in objects if steps else ():
        if steps[0] in start:
            nodes = [start]
            for step in steps:
                nodes = [child for node in nodes for child in _children(node, step)]
            yield from (item for node in nodes for item in listed(node))


def _children(node: Any, step: str) -> list[Any]:
    if isinstance(node, list):
        if step.isdecimal():
            return node[int(step) : int(step) + 1]
        if step == "*":
            return node
        return [item[step] for item in node if isinstance(item, dict) and step in item]
    if not isinstance(node, dict):
        return []
    return list(node.values()) if step == "*" else [node[step]] if step in node else []


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def scalar_text(value: Any) -> str:
    """A JSON string, number or boolean as text; anything else is empty."""
    if isinstance(value, str):
        return encodable(value)
    return json.dumps(value) if isinstance(value, int | float) else ""
