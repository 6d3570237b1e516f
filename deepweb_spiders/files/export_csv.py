"""A table as CSV that a spreadsheet opens rightly and never takes for formulas."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deepweb_spiders.files.export_table import Table, cell_text

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"[+-]?(\d+(\.\d+)?)?")


def write_csv(table: Table, path: Path) -> None:
    cells: list[Callable[[Any], object]] = [
        _moment if column.kind == "moment" else _cell for column in table.columns
    ]
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_cell(column.name) for column in table.columns)
        writer.writerows(
            [None if value is None else cell(value) for cell, value in zip(cells, row, strict=True)]
            for row in table.rows()
        )


def _cell(value: Any) -> object:
    if type(value) is int or type(value) is float:
        return value
    text = value if type(value) is str else cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _moment(iso: str) -> str:
    """In UTC, and in the one spelling that spreadsheets take for a time."""
    return f"{iso[:10]} {iso[11:19]}"
