"""The addresses that a crawl lists: a line each, a table, JSON Lines or a CDX index."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import orjson

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.seeds import bare_line, line_addresses
from deepweb_spiders.files.text import read_text

_WHOLE = re.compile(r"https?://[^\s/,;|\"<>]+(?:/[^\s\"<>]*)?", re.I)
_CDX = re.compile(r"\S+ \d{14} (?:(\{.*)|(\S+) \S+ (\d{3}|-) .*)")
_OTHER_SCHEME = re.compile(r"(?!https?:)(?:[a-z]+://|dns:|mailto:|urn:|tel:|javascript:)", re.I)
_ADDRESS_NAME = re.compile(r"(?:page[ _-]?)?(?:ur[li]s?|address(?:es)?)|original", re.I)
_STATUS_NAME = re.compile(r"(?:http[ _-]?)?status(?:[ _-]?code)?", re.I)

Lines = list[tuple[int, str]]


def listed_addresses(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Where the file gives a status, only the addresses that were fetched with success."""
    numbered = enumerate(read_text(path, encoding).split("\n"), 1)
    lines = [
        (number, kept)
        for number, line in numbered
        if (kept := line if line.isascii() and _WHOLE.fullmatch(line) else bare_line(line))
        and kept not in ("[", "]")
    ]
    table = _Table.of(lines)
    has_begun = False
    for number, line in table.rows(lines):
        try:
            found, status = _entry(line, table)
            # Titles and headings may come first.
            if not found and (has_begun or ":/" in line) and line != table.heading:
                raise InputError(f"{line[:80]!r} is not a web address")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        has_begun = has_begun or bool(found)
        if not re.match(r"[013-9]\d*|-\d", status) or status.startswith("304"):
            yield from (_with_scheme(url) for url in found if not _OTHER_SCHEME.match(url))
    if not has_begun:
        raise InputError(f"{path} has no web address: write one on each line")


class _Table:
    """How the lines are cut into cells. In a plain list, a comma is part of its address."""

    def __init__(self, delimiter: str = "", heading: str = "") -> None:
        self.delimiter, self.heading = delimiter, heading
        names = self.cells(heading) if heading else []
        self.address_at, self.status_at = (
            next((at for at, name in enumerate(names) if pattern.fullmatch(name)), None)
            for pattern in (_ADDRESS_NAME, _STATUS_NAME)
        )

    @classmethod
    def of(cls, lines: Lines) -> _Table:
        rows = [line for _, line in lines if "://" in line and line[0] != "{"]
        for delimiter in "\t;,|":
            for _, line in lines:
                if "://" in line:
                    break
                if delimiter in line and (table := cls(delimiter, line)).address_at is not None:
                    return table
        return cls(next((mark for mark in "\t;,|" if rows and all(mark in r for r in rows)), ""))

    def rows(self, lines: Lines) -> Iterator[tuple[int, str]]:
        """A quoted cell, such as a title, may go on over several lines."""
        is_open = False
        for number, line in lines:
            # A line with an address is always a row, so that a stray quote swallows none.
            if not is_open or "://" in line:
                yield number, line
            is_open ^= bool(self.heading) and line.count('"') % 2 == 1

    def cells(self, line: str) -> list[str]:
        try:
            row = next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(str(error)) from None
        return [cell.strip() for cell in row]


def _entry(line: str, table: _Table) -> tuple[list[str], str]:
    """A line's addresses, and the HTTP status if it gives one."""
    if not table.delimiter and _WHOLE.fullmatch(line):
        return [line], ""
    if index := _CDX.fullmatch(line):
        return _json_entry(index[1]) if index[1] else ([index[2]], index[3])
    if line.startswith("{"):
        return _json_entry(line)
    if table.address_at is None:
        found = _cell_addresses(line) if not table.delimiter else line_addresses(line)[:1]
        return found, ""
    cells = dict(enumerate(table.cells(line)))
    status = "" if table.status_at is None else cells.get(table.status_at, "")
    return _cell_addresses(cells.get(table.address_at, "")), status


def _cell_addresses(text: str) -> list[str]:
    bare = text.strip("\"'<>")
    if _WHOLE.fullmatch(bare) or _OTHER_SCHEME.match(bare):
        return [bare]
    return line_addresses(text)


def _json_entry(text: str) -> tuple[list[str], str]:
    try:
        entry = orjson.loads(text.removesuffix(","))
        return _cell_addresses(str(entry["url"])), str(entry.get("status", ""))
    except (ValueError, KeyError):
        raise InputError('it is not one JSON object with a "url"') from None


def _with_scheme(url: str) -> str:
    return url if "://" in url else f"http://{url}"
