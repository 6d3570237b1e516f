"""Users' CSV tables, as spreadsheets and people really save them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.files.text import read_text
from deepweb_spiders.integrate.rows import PLACEHOLDERS, Row
from deepweb_spiders.limits import MAX_TABLE_COLUMNS
from deepweb_spiders.page.values import column_type, typed_value

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[^\w\n]*(?=\n)', re.I)
_FIRST_LINES = 50
_TYPED_FROM = 300
_LONGEST_VALUE = 60


class _Line(NamedTuple):
    number: int
    cells: list[str]


def read_tables(
    paths: Sequence[Path], id_columns: Sequence[str] = (), encoding: str | None = None
) -> list[Row]:
    """The rows of several tables. Each file is a source, named as it was given."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a file is named twice; name it once to find the duplicates within it")
    return [row for path in paths for row in read_table(path, id_columns, encoding)]


def read_table(
    path: Path, id_columns: Sequence[str] = (), encoding: str | None = None
) -> list[Row]:
    """A row's id comes from the first of `id_columns` that the table has, or is its number."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl"):
        raise InputError(f"{path} is not a CSV table; save it as CSV")
    text = read_text(path, encoding)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    lines = _lines(path, text, declared[1] if declared else _delimiter(text, id_columns))
    first = list(islice(lines, _FIRST_LINES))
    if not first:
        raise InputError(f"{path} is empty")
    start = _header_at(first, id_columns)
    header = first[start].cells
    if len(header) > MAX_TABLE_COLUMNS:
        raise LimitError(f"{path} has {len(header):,} columns; the limit is {MAX_TABLE_COLUMNS:,}")
    names = _column_names(header)
    key = _id_column(path, names, id_columns)
    rows: dict[str, dict[str, str]] = {}
    for line in (line for part in (first[start + 1 :], lines) for line in part):
        if line.cells == header or _is_comment(line, names):
            continue
        if len(line.cells) > len(names):
            raise InputError(
                f"{path}, line {line.number}: {len(line.cells)} cells under {len(names)} column "
                "names; put quotes around a cell that holds the separator"
            )
        cells = {name: cell for name, cell in zip(names, line.cells, strict=False) if cell}
        identity = cells.pop(key, "") if key else str(len(rows) + 1)
        if not identity or identity in rows:
            fault = f"repeats the {key} {identity!r}" if identity else f"has no {key}"
            raise InputError(f"{path}, line {line.number} {fault}")
        rows[identity] = cells
    typed = _typed(names, list(rows.values()))
    source = str(path)
    return [Row(source, *row, values) for row, values in zip(rows.items(), typed, strict=True)]


def _lines(path: Path, text: str, delimiter: str) -> Iterator[_Line]:
    """The lines that are not blank, without padding or empty cells at their ends."""
    physical = text.split("\n")
    ended = (line + "\n" for line in physical)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    number = 1
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if reader.line_num > number and _is_unclosed(
            physical[number - 1 : reader.line_num], delimiter
        ):
            raise InputError(f"{path}, line {number}: a quote is opened and not closed")
        if cells:
            yield _Line(number, cells)
        number = reader.line_num + 1


def _is_unclosed(lines: list[str], delimiter: str) -> bool:
    """A stray quote swallows rows up to the end, or to a quote that does not end a cell."""
    text = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', "\n".join(lines))
    try:
        next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _delimiter(text: str, id_columns: Sequence[str]) -> str:
    """The one that cuts the first lines into the same number of cells, the more the better."""
    start = text[:200_000]

    def merit(delimiter: str) -> tuple[bool, bool, int, int]:
        reader = csv.reader(io.StringIO(start), delimiter=delimiter, skipinitialspace=True)
        lines = [cells for cells in islice(reader, _FIRST_LINES) if any(cells)]
        width, count = (Counter(map(len, lines)).most_common(1) or [(0, 0)])[0]
        has_id = any(_find(cells, id_columns) for cells in lines)
        return has_id, width > 1 and count > len(lines) / 2, count * (width > 1), width

    best = max(_DELIMITERS, key=merit)
    return best if any(merit(best)[:2]) else ","


def _header_at(lines: list[_Line], id_columns: Sequence[str]) -> int:
    """Titles and notes above a table fill fewer cells than its column names."""
    width = Counter(len(line.cells) for line in lines[len(lines) // 2 :]).most_common(1)[0][0]
    with_id = [at for at, line in enumerate(lines) if _find(line.cells, id_columns)]
    full = [
        at
        for at, line in enumerate(lines)
        if len(line.cells) >= width
        and sum(map(bool, line.cells)) > width / 2
        and not line.cells[0].startswith("# ")
    ]
    return next(iter(with_id + full), 0)


def _is_comment(line: _Line, names: Sequence[str]) -> bool:
    return line.cells[0].startswith(("# ", "```")) and len(line.cells) != len(names)


def _column_names(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column {position}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _find(names: Sequence[str], wanted: Sequence[str]) -> str:
    exact = (name for each in wanted for name in names if name == each)
    loose = (n for each in wanted for n in names if n.strip().casefold() == each.casefold())
    return next(exact, "") or next(loose, "")


def _id_column(path: Path, names: Sequence[str], wanted: Sequence[str]) -> str:
    if wanted and not _find(names, wanted):
        listed = ", ".join(name[:40] for name in names[:20])
        raise InputError(f"{path} has no column {' or '.join(wanted)}; its columns are {listed!r}")
    return _find(names, wanted)


def _typed(names: Sequence[str], rows: list[dict[str, str]]) -> list[dict[str, Any]]:
    typed: list[dict[str, Any]] = [{} for _ in rows]
    for name in names:
        texts = [row[name] for row in rows if row.get(name, "-") not in PLACEHOLDERS]
        kind = column_type(texts[:: 1 + len(texts) // _TYPED_FROM], name)
        if kind.name == "text":
            continue
        meanings = {t: typed_value(t, kind) for t in set(texts) if len(t) <= _LONGEST_VALUE}
        for row, values in zip(rows, typed, strict=True):
            if (value := meanings.get(row.get(name, ""))) is not None:
                values[name] = value
    return typed
