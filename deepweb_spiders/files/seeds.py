"""Seeds as people give them: in an argument, in a list or spreadsheet, or pushed to Redis."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from pathlib import Path

import orjson
from w3lib.url import safe_url_string

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.text import read_text
from deepweb_spiders.page.urls import seed_address, site_of

_HOST = r"(?:(?:[\w-]+\.)+[^\W\d_][\w-]+\.?|\d+(?:\.\d+){3}|localhost|\[[\da-f:]+\])(?::\d+)?"
_ADDRESS = re.compile(rf"[a-z]+://\S+|{_HOST}(?:[/?#]\S*)?", re.I)
# A comma or semicolon may also be part of an address, as in `?ids=1,2`.
_BETWEEN = re.compile(rf"[,;]*\s+|[,;]+(?=https?://|{_HOST}(?:[/,;\s]|$)|$)", re.I)
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//(?=\s)).*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +")
_HEADING = re.compile(r"(?i)(?:.*[ _])?(?:url|address|link|(?:web)?site|domain|homepage)|网址|链接")
_DELIMITERS = "\t;|,"
_WRAPPING = " \t\u00a0\"'“”‘’<>"


def checked_seed(typed: str) -> str:
    """An address as it will be sent, so that a host in another script has one spelling."""
    try:
        return safe_url_string(seed_address(typed))
    except ValueError as error:
        raise InputError(f"{typed!r} is not a web address: {error}") from None


def listed_seeds(text: str) -> list[str]:
    """The addresses of an argument, with commas or spaces between them."""
    return [checked_seed(part) for part in _BETWEEN.split(text.strip()) if part]


def pushed_seed(entry: bytes) -> str:
    """An address, bare or as the `{"url": ...}` that scrapy-redis also takes."""
    text = entry.decode(errors="replace").strip()
    if text.startswith("{"):
        try:
            text = str(orjson.loads(text)["url"])
        except (ValueError, KeyError):
            raise InputError('it is neither an address nor JSON with a "url"') from None
    return checked_seed(text)


def read_seeds(path: Path | str, encoding: str | None = None) -> list[str]:
    """An address a line, or a table with a column of them. Titles and headings may come first."""
    seeds: list[str] = []
    delimiter = None  # known once a row of headings has shown it
    lines = [bare_line(line) for line in read_text(path, encoding).split("\n")]
    # Where some lines have no separator the file is no table, so a comma is part of its address.
    is_list = any("://" in line and not re.search(r"[\t,;|]", line) for line in lines)
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        try:
            is_whole = is_list and re.fullmatch(r"https?://[^\s/,;|]+/\S*[^\s,;|]", line)
            found: list[str] = _in_row(line, delimiter) if delimiter else []
            found = found or (_BETWEEN.split(line) if is_whole else line_addresses(line))
            if not (found or seeds):
                delimiter = _delimiter_of_headings(line) or delimiter
            if not found and (seeds or re.search(r":/|^https?\b", line)):
                raise InputError(f"{line[:80]!r} is not a web address")
            seeds += map(checked_seed, found)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not seeds:
        raise InputError(f"{path} has no web address: write one on each line")
    return seeds


def by_site(seeds: Iterable[str]) -> dict[str, list[str]]:
    sites: dict[str, list[str]] = {}
    for seed in dict.fromkeys(seeds):
        sites.setdefault(site_of(seed), []).append(seed)
    return sites


def bare_line(line: str) -> str:
    """A line less its comment, bullet and invisible marks. Empty if only separators are left."""
    line = _BULLET.sub("", _COMMENT.sub("", _INVISIBLE.sub("", line)).strip())
    return line if line.strip(f",;|{_WRAPPING}") else ""


def line_addresses(line: str) -> list[str]:
    words = [word.rstrip(",;") for word in line.split()]
    if len(words) > 1 and all(map(_ADDRESS.fullmatch, words)) and "\t" not in line:
        return [address for word in words for address in line_addresses(word)]
    # Within a query or a path, a separator that nothing sets apart belongs to the address.
    if _ADDRESS.fullmatch(line) and re.search(r"\?[^,;]*=[^,;]*[,;]|;\w+=|/@?[\d.-]+,[\d-]", line):
        return [part for part in _BETWEEN.split(line) if part]
    return _in_row(line, next((mark for mark in _DELIMITERS if mark in line), ","))


def _delimiter_of_headings(line: str) -> str | None:
    marks = (mark for mark in _DELIMITERS if mark in line)
    return next((mark for mark in marks if any(map(_HEADING.fullmatch, _cells(line, mark)))), None)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip(_WRAPPING) for cell in row]


def _in_row(line: str, delimiter: str) -> list[str]:
    found = [cell for cell in _cells(line, delimiter) if _ADDRESS.fullmatch(cell)]
    # Beside a full address, a cell such as "Example.org" is the site's name.
    return [cell for cell in found if "://" in cell] or found
