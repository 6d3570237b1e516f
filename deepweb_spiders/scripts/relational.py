"""The relational mapping: a table for each class, with foreign keys and join tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from deepweb_spiders.scripts.merging import ranked_sources
from deepweb_spiders.scripts.model import ClassDef, FieldDef, RelationKind

Pairs: TypeAlias = set[tuple[str, str]]  # container and element
Row: TypeAlias = tuple[str, tuple[Any, ...]]  # the table's name, and its cells

_SQL_TYPES = {
    "integer": "INTEGER", "number": "REAL", "price": "REAL", "duration": "REAL",
    "boolean": "BOOLEAN",
}  # fmt: skip


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unused(name: str, taken: set[str]) -> str:
    """SQL names are the same in either case, and SQLite keeps a prefix for itself."""
    name = f"_{name}" if name.lower().startswith("sqlite_") else name
    spellings = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 3))
    free = next(spelling for spelling in spellings if spelling.lower() not in taken)
    taken.add(free.lower())
    return free


@dataclass
class Table:
    name: str
    columns: dict[str, str] = field(default_factory=dict)
    primary_key: str = ""  # when it spans columns
    indexes: list[list[str]] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)

    def add(self, name: str, declaration: str) -> str:
        column = _unused(name, self.taken)
        self.columns[column] = declaration
        return column

    def add_reference(self, name: str, other: Table, rule: str) -> str:
        return self.add(name, f'TEXT{rule} REFERENCES {quoted(other.name)} ("_id")')

    def add_field(self, definition: FieldDef) -> str:
        text = f"VARCHAR({definition.length})" if definition.length else "TEXT"
        column = self.add(definition.name, _SQL_TYPES.get(definition.type, text))
        if definition.type == "price":
            self.add(f"{definition.name}_currency", "TEXT")
        return column

    def insertion(self) -> str:
        return f"INSERT INTO {quoted(self.name)} VALUES ({', '.join('?' * len(self.columns))})"

    def statement(self) -> str:
        lines = [f"{quoted(name)} {declaration}" for name, declaration in self.columns.items()]
        lines += [f"PRIMARY KEY ({self.primary_key})"] if self.primary_key else []
        return f"CREATE TABLE {quoted(self.name)} (\n  " + ",\n  ".join(lines) + "\n);"


class Schema:
    """How a relation is held depends on its pairs: a foreign key if one side has one partner."""

    def __init__(self, classes: Mapping[str, ClassDef], pairs: Mapping[RelationKind, Pairs]):
        self.tables: list[Table] = []
        self._names: set[str] = set()
        self._classes = classes
        self._of_class = {name: self._table(name) for name in classes}
        self._lists: dict[tuple[str, str], Table] = {}
        self._partners: dict[str, list[dict[str, str]]] = {name: [] for name in classes}
        self._joins: list[tuple[Table, Pairs]] = []
        for definition in classes.values():
            self._add_class(definition)
        for kind, linked in _without_mirrors(pairs).items():
            self._add_relation(kind, linked)
        self._sources = self._table("_sources")
        for name in ("class", "object_id", "field", "value", "site", "url", "script"):
            self._sources.add(name, "TEXT NOT NULL")
        self._sources.add("problem", "TEXT")
        self._sources.indexes.append(["object_id"])
        self.index_statements = [
            f"CREATE INDEX {quoted(_unused('_'.join([table.name, 'by', *columns]), self._names))} "
            f"ON {quoted(table.name)} ({', '.join(map(quoted, columns))});"
            for table in self.tables
            for columns in table.indexes
        ]

    @property
    def ddl(self) -> str:
        tables = "\n\n".join(table.statement() for table in self.tables)
        return "\n".join([tables, "", *self.index_statements, ""])

    def object_rows(self, document: Mapping[str, Any]) -> Iterator[Row]:
        identifier, definition = document["_id"], self._classes[document["class"]]
        cells = [identifier, document["url"]]
        for name, one in definition.fields.items():
            value = document["values"].get(name, document["fields"].get(name))
            if one.multiple:
                items = value if isinstance(value, list) else [] if value is None else [value]
                table = self._lists[definition.name, name].name
                for position, item in enumerate(items, 1):
                    yield table, (identifier, position, *_cells(one, item))
            else:
                cells += _cells(one, value)
        cells += [partners.get(identifier) for partners in self._partners[definition.name]]
        yield self._of_class[definition.name].name, tuple(cells)
        for source in ranked_sources(document):
            origin = source["site"], source["url"], source["script"]
            for name, text in source["fields"].items():
                problem = source["problems"].get(name)
                for item in text if isinstance(text, list) else [text]:
                    row = definition.name, identifier, name, item, *origin, problem
                    yield self._sources.name, row

    def join_rows(self) -> Iterator[Row]:
        return ((table.name, pair) for table, pairs in self._joins for pair in sorted(pairs))

    def _table(self, name: str) -> Table:
        self.tables.append(Table(_unused(name, self._names)))
        return self.tables[-1]

    def _add_class(self, definition: ClassDef) -> None:
        table = self._of_class[definition.name]
        table.add("_id", "TEXT PRIMARY KEY")
        table.add("_url", "TEXT")
        columns = {}
        for name, one in definition.fields.items():
            if one.multiple:
                items = self._lists[definition.name, name] = self._table(f"{table.name}_{name}")
                owner = items.add_reference(f"{table.name}_id", table, " NOT NULL")
                items.primary_key = f"{quoted(owner)}, {quoted(items.add('position', 'INTEGER'))}"
                items.add_field(one)
            else:
                columns[name] = table.add_field(one)
        if key := [columns[name] for name in definition.key if name in columns]:
            table.indexes.append(key)

    def _add_relation(self, kind: RelationKind, pairs: Pairs) -> None:
        outer, inner = self._of_class[kind.container], self._of_class[kind.element]
        elements, containers = dict(pairs), {element: holder for holder, element in pairs}
        one_element, one_container = len(elements) == len(pairs), len(containers) == len(pairs)
        role = "" if kind.name == kind.element else f"{kind.name}_"
        if one_container:
            rule = " UNIQUE" if one_element else ""
            column = inner.add_reference(f"{role}{outer.name}_id", outer, rule)
            inner.indexes += [] if one_element else [[column]]
            self._partners[kind.element].append(containers)
        elif one_element:
            outer.indexes.append([outer.add_reference(f"{kind.name}_id", inner, "")])
            self._partners[kind.container].append(elements)
        else:
            join = self._table(f"{outer.name}_{kind.name}")
            ends = [join.add_reference(f"{t.name}_id", t, " NOT NULL") for t in (outer, inner)]
            join.primary_key = ", ".join(map(quoted, ends))
            join.indexes.append(ends[1:])
            self._joins.append((join, pairs))


def _without_mirrors(pairs: Mapping[RelationKind, Pairs]) -> dict[RelationKind, Pairs]:
    """A paper's authors and an author's papers are one relation when they hold the same pairs."""
    kept: dict[RelationKind, Pairs] = {}
    for kind, linked in pairs.items():
        opposite = [kept[other] for other in kept if other[:2] == (kind.element, kind.container)]
        mirrored = {(element, holder) for holder, element in linked} if opposite else None
        if linked and (kind.container == kind.element or mirrored not in opposite):
            kept[kind] = linked
    return kept


def _cells(definition: FieldDef, value: Any) -> list[Any]:
    """A value that failed its type stays the text that it was, which SQLite allows."""
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, dict):
        priced = [value["amount"], value.get("currency")]
        return priced if definition.type == "price" else priced[:1]
    return [value, None] if definition.type == "price" else [value]
