"""Conditions and sort orders as SQL that answers as MongoDB does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from deepweb_spiders.store.conditions import (
    ARRAY,
    BOOLEAN,
    DATE,
    NULL,
    NUMBER,
    OBJECT,
    RECORD_SEARCH,
    TEXT,
    Condition,
    kind_of,
    spellings,
)
from deepweb_spiders.store.sqlite_json import DATE_START, to_json

_SIGNS = {"$eq": "=", "$gt": ">", "$gte": ">=", "$lt": "<", "$lte": "<="}

# Takes the SQL for a value's kind and for the value, and gives the SQL of a test on them.
_Test: TypeAlias = Callable[[str, str], str]


def value_at(path: str) -> str:
    return "id" if path == "_id" else f"json_extract(doc, {_json_path(path.split('.'))})"


def kind_at(path: str) -> str:
    """The kind of the value at a path, which is ARRAY also when the path goes through a list."""
    keys = path.split(".")
    lists = " OR ".join(f"json_type(doc, {at}) = 'array'" for at, _ in _splits(keys)) or "0"
    kind = _kind(f"json_type(doc, {_json_path(keys)})", value_at(path))
    return f"CASE WHEN {lists} THEN {ARRAY} ELSE {kind} END"


def _splits(keys: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """Each place on a path's way, with the keys that remain after it."""
    return [(_json_path(keys[:depth]), keys[depth:]) for depth in range(1, len(keys))]


def _items_at(path: str) -> str:
    """A subquery of the items of the list at a path, or of what the path reaches through one."""
    selects = [f"SELECT type, value FROM json_each({value_at(path)})"] + [
        f"SELECT json_type(value, {_json_path(rest)}), json_extract(value, {_json_path(rest)}) "
        f"FROM json_each(doc, {at}) WHERE typeof(key) = 'integer' AND type = 'object'"
        for at, rest in _splits(path.split("."))
    ]
    return f"({' UNION ALL '.join(selects)})"


def _json_path(keys: Sequence[str]) -> str:
    return "'$" + "".join(f'."{key}"' for key in keys).replace("'", "''") + "'"


def _kind(json_type: str, value: str) -> str:
    return (
        f"CASE {json_type} WHEN 'text' THEN {TEXT} WHEN 'integer' THEN {NUMBER} "
        f"WHEN 'real' THEN {NUMBER} WHEN 'array' THEN {ARRAY} "
        f"WHEN 'true' THEN {BOOLEAN} WHEN 'false' THEN {BOOLEAN} WHEN 'object' THEN "
        f"CASE WHEN instr({value}, '{DATE_START}') = 1 THEN {DATE} ELSE {OBJECT} END "
        f"ELSE {NULL} END"
    )


def _kind_and_value(operand: Any) -> tuple[int, Any]:
    kind = kind_of(operand)
    return kind, to_json(operand) if kind in (DATE, ARRAY, OBJECT) else operand


class Query:
    """The clauses of one statement, and the parameters that they name.

    `text_paths` are known to hold one text, and `flat_paths` never to meet a list. Both get the
    plain expressions that their indexes were built on.
    """

    def __init__(self, text_paths: Collection[str], flat_paths: Collection[str] = ()) -> None:
        self.parameters: dict[str, Any] = {}
        self._text_paths = {"_id", *text_paths}
        self._flat_paths = flat_paths

    def where(self, tests: Sequence[Condition]) -> str:
        return " AND ".join(f"({self._condition(*test)})" for test in tests) or "1"

    def order_by(self, order: Sequence[tuple[str, int]], tests: Sequence[Condition]) -> list[str]:
        return [
            f"{term} {'DESC' if direction < 0 else 'ASC'}"
            for path, direction in order
            for term in self._sort_terms(
                path, direction, {t.operator for t in tests if t.path == path}
            )
        ]

    def _sort_terms(self, path: str, direction: int, operators: set[str]) -> list[str]:
        kind, value = kind_at(path), value_at(path)
        # A term that the conditions fix is left out, or SQLite sorts what its index has in order.
        if path in self._text_paths:
            return [] if "$eq" in operators else [value]
        if path in self._flat_paths:
            return (
                [] if "$eq" in operators else [value] if operators & set(_SIGNS) else [kind, value]
            )
        # A list sorts by its least item going up, by its greatest going down; an empty one lowest.
        item_kind, way = _kind("type", "value"), "DESC" if direction < 0 else "ASC"
        items = f"FROM {_items_at(path)} ORDER BY {item_kind} {way}, value {way} LIMIT 1"
        return [
            f"CASE {kind} WHEN {ARRAY} THEN ifnull((SELECT {item_kind} {items}), -1) "
            f"ELSE {kind} END",
            f"CASE {kind} WHEN {ARRAY} THEN (SELECT value {items}) ELSE {value} END",
        ]

    def _bind(self, value: Any) -> str:
        name = f"p{len(self.parameters)}"
        self.parameters[name] = value
        return f":{name}"

    def _condition(self, path: str, operator: str, operand: Any) -> str:
        keys = path.split(".")
        if operator == "$ne" and operand is None and path in self._flat_paths:
            return f"{kind_at(path)} > {NULL}"
        if operator == "$ne":
            return f"({self._condition(path, '$eq', operand)}) IS NOT 1"
        if operator == RECORD_SEARCH:
            match = self._text_match(operand)
            return self._if_raw_text_has(
                operand,
                f"{value_at(path)} {match} OR json_type(doc, '$.detail_columns') IS NOT NULL AND "
                f"EXISTS (SELECT 1 FROM json_tree(doc, '$.fields') WHERE atom {match})",
            )
        if operator == "$not":
            return f"({self.where(operand)}) IS NOT 1"
        if operator == "$exists":
            found = _along(keys, lambda doc, at: f"json_type({doc}, {at}) IS NOT NULL")
            return found if operand else f"({found}) IS NOT 1"
        test = self._test(operator, operand)
        operands = operand if operator == "$in" else [operand]
        if path in self._text_paths and all(isinstance(item, str) for item in operands):
            return test(str(TEXT), value_at(path))
        if path in self._flat_paths:
            return test(kind_at(path), value_at(path))
        sql = _along(keys, lambda doc, at: _itself_or_an_item(test, doc, at))
        return self._if_raw_text_has(operand, sql) if operator == "$contains" else sql

    def _if_raw_text_has(self, text: str, sql: str) -> str:
        """Most documents fail on their raw JSON, before any of it is parsed."""
        is_escaped = to_json(text) != f'"{text}"'
        return sql if is_escaped else f"doc {self._text_match(text)} AND ({sql})"

    def _test(self, operator: str, operand: Any) -> _Test:
        if operator == "$contains":
            match = self._text_match(operand)
            return lambda kind, value: f"{kind} = {TEXT} AND {value} {match}"
        if operator == "$in":
            by_kind: dict[int, list[Any]] = {}
            for kind, value in map(_kind_and_value, operand):
                by_kind.setdefault(kind, []).append(value)
            tests = [self._among(kind, values) for kind, values in by_kind.items()]
            return lambda kind, value: " OR ".join(f"({t(kind, value)})" for t in tests) or "0"
        wanted, bound = _kind_and_value(operand)
        sign = _SIGNS[operator]
        if wanted == NULL:
            return lambda kind, value: (
                f"{kind} = {NULL} AND {value} IS NULL" if "=" in sign else "0"
            )
        name = self._bind(bound)
        return lambda kind, value: f"{kind} = {wanted} AND {value} {sign} {name}"

    def _among(self, wanted: int, values: list[Any]) -> _Test:
        if wanted == NULL:
            return self._test("$eq", None)
        listed = f"(SELECT value FROM json_each({self._bind(to_json(values))}))"
        return lambda kind, value: f"{kind} = {wanted} AND {value} IN {listed}"

    def _text_match(self, text: str) -> str:
        letters = [spellings(letter) for letter in text.replace("\0", "\ufffd")]
        # LIKE is the faster, but knows the cases of ASCII letters only.
        if all(len(forms) == 1 or forms.isascii() for forms in letters):
            escaped = "".join("\\" + f if f in "\\%_" else f[0] for f in letters)
            return f"LIKE {self._bind(f'%{escaped}%')} ESCAPE '\\'"
        classes = "".join(f"[{f}]" if len(f) > 1 or f in "*?[" else f for f in letters)
        return f"GLOB {self._bind(f'*{classes}*')}"


def _itself_or_an_item(test: _Test, document: str, at: str) -> str:
    json_type, value = f"json_type({document}, {at})", f"json_extract({document}, {at})"
    item_test = test(_kind("item.type", "item.value"), "item.value")
    return (
        f"({test(_kind(json_type, value), value)}) OR {json_type} = 'array' AND "
        f"EXISTS (SELECT 1 FROM json_each({document}, {at}) item WHERE {item_test})"
    )


def _along(keys: Sequence[str], test: Callable[[str, str], str], document: str = "doc") -> str:
    """A test at the end of a path, which fans out over the documents of any list on its way."""
    branches = []
    item = f"item{len(keys)}"
    for at, rest in _splits(keys):
        inner = _along(rest, test, f"{item}.value")
        branches.append(
            f"WHEN json_type({document}, {at}) = 'array' THEN EXISTS (SELECT 1 FROM "
            f"json_each({document}, {at}) {item} WHERE CASE {item}.type WHEN 'object' "
            f"THEN {inner} END)"
        )
    direct = test(document, _json_path(keys))
    return f"CASE {' '.join(branches)} ELSE {direct} END" if branches else direct
