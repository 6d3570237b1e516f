"""Conditions, sort orders and text search, in the one form that both stores translate."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.documents import path_keys, storable
from deepweb_spiders.store.schema import INDEXES

OPERATORS = frozenset("$eq $ne $gt $gte $lt $lte $in $exists $contains $not".split())
# A word in a record's text or, if its detail page has added columns, in any of its fields.
RECORD_SEARCH = "$search"
# MongoDB's order of types. Values compare only with others of their own kind.
NULL, NUMBER, TEXT, OBJECT, ARRAY, BOOLEAN, DATE = range(7)


class Condition(NamedTuple):
    path: str
    operator: str
    operand: Any


def conditions(where: Mapping[str, Any]) -> list[Condition]:
    found = []
    for dotted, test in where.items():
        if dotted == "$and":
            found += [condition for part in test for condition in conditions(part)]
            continue
        has_operators = isinstance(test, Mapping) and any(key.startswith("$") for key in test)
        for operator, operand in test.items() if has_operators else [("$eq", test)]:
            if operator not in OPERATORS:
                raise InputError(f"unknown operator {operator} in the condition on {dotted}")
            if operator == "$not":
                operand = conditions({dotted: operand})
            else:
                operand = storable(list(operand) if operator == "$in" else operand)
            if operator == "$in" and len(operand) == 1:
                operator, operand = "$eq", operand[0]
            found.append(Condition(".".join(path_keys(dotted)), operator, operand))
    return found


def sort_keys(sort: Sequence[str]) -> list[tuple[str, int]]:
    """Paths with 1 or -1. The key comes last, so that ties fall the same way in every store."""
    keys: dict[str, int] = {}
    for name in sort:
        direction = -1 if name.startswith("-") else 1
        keys.setdefault(".".join(path_keys(name.removeprefix("-"))), direction)
    if keys:
        keys.setdefault("_id", direction)
    return list(keys.items())


def kind_of(value: Any) -> int:
    kinds = {bool: BOOLEAN, int: NUMBER, float: NUMBER, str: TEXT, datetime: DATE, list: ARRAY}
    return NULL if value is None else kinds.get(type(value), OBJECT)


@dataclass(frozen=True)
class _Reversed:
    key: tuple[int, Any]

    def __lt__(self, other: _Reversed) -> bool:
        return other.key < self.key


def sort_value(value: Any, descending: bool) -> object:
    """A key by which Python orders values as the stores do."""
    keys = [
        (kind, 0 if kind in (NULL, OBJECT, ARRAY) else item)
        for item in (value if isinstance(value, list) else [value])
        for kind in [kind_of(item)]
    ] or [(-1, 0)]
    return _Reversed(max(keys)) if descending else min(keys)


def leading_index(collection: str, tests: Sequence[Condition]) -> str | None:
    """The index that serves these conditions, and so gives unsorted documents their order."""
    selected = {
        test.path
        for test in tests
        if test.operator in ("$eq", "$in") or (test.path == "_id" and test.operator != "$ne")
    }
    return next((path for path in ("_id", *INDEXES.get(collection, ())) if path in selected), None)


def spellings(letter: str) -> str:
    """A letter in each of its cases. Spelt out, since each database folds case its own way."""
    lower = letter.upper().lower() if len(letter.upper()) == 1 else letter
    forms = {letter, lower, letter.lower(), letter.upper(), "ς" if lower == "σ" else letter}
    return "".join(sorted(form for form in forms if len(form) == 1))


def text_pattern(text: str) -> str:
    """A regular expression for the text in any case, valid in Python and in MongoDB."""
    return "".join(
        f"[{forms}]" if len(forms) > 1 else re.escape(forms).replace("\0", r"\x00")
        for forms in map(spellings, text)
    )


def holds_words(words: Sequence[str]) -> Callable[[Mapping[str, Any]], bool]:
    patterns = [re.compile(text_pattern(word)) for word in words]

    def test(document: Mapping[str, Any]) -> bool:
        text = " ".join(_texts([value for key, value in document.items() if key != "_id"]))
        return all(pattern.search(text) for pattern in patterns)

    return test


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
