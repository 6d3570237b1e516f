"""What commands print: tables for people and JSON Lines for programs."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence

import orjson

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(line: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()


def printable(value: object) -> str:
    """A value as text that cannot steer the terminal."""
    if isinstance(value, list | tuple):
        return ", ".join(map(printable, value))
    return "" if value is None else _CONTROL_CHARACTERS.sub("", str(value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(printable(title)), title_justify="left", box=box.SIMPLE_HEAD)
    for column in columns:
        table.add_column(Text(printable(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
