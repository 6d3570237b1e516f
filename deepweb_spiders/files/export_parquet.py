"""A table as Parquet, written a row group at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from deepweb_spiders.files.export_table import Kind, Table, cell_text

_CELLS_PER_GROUP = 300_000
_CHARACTERS_PER_GROUP = 16_000_000
_TYPES = {
    "text": pa.string(),
    "texts": pa.list_(pa.string()),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "day": pa.date32(),
    "moment": pa.timestamp("us", "UTC"),
}


def write_parquet(table: Table, path: Path) -> None:
    schema = pa.schema([(column.name, _TYPES[column.kind]) for column in table.columns])
    kinds = [column.kind for column in table.columns]
    with ParquetWriter(path, schema, compression="zstd") as writer:
        for rows in _row_groups(table):
            arrays = list(map(_array, kinds, zip(*rows, strict=True)))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _row_groups(table: Table) -> Iterator[list[list[Any]]]:
    long_columns = [at for at, column in enumerate(table.columns) if column.longest > 200]
    rows, characters = [], 0
    for row in table.rows():
        rows.append(row)
        characters += sum(len(cell_text(row[at])) for at in long_columns)
        if len(rows) * len(row) >= _CELLS_PER_GROUP or characters >= _CHARACTERS_PER_GROUP:
            yield rows
            rows, characters = [], 0
    if rows:
        yield rows


def _array(kind: Kind, cells: Sequence[Any]) -> Any:
    if kind in ("day", "moment"):
        return pa.array(cells, pa.string()).cast(_TYPES[kind])
    if kind == "text":
        cells = [cell if cell is None or type(cell) is str else cell_text(cell) for cell in cells]
    elif kind == "texts":
        cells = [[cell] if type(cell) is str else cell for cell in cells]
    return pa.array(cells, _TYPES[kind])
