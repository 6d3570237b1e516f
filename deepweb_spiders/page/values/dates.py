"""Dates as ISO text, as fine as they were written: a year, a month or a day."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, datetime
from functools import lru_cache
from typing import TypeAlias

from deepweb_spiders.page.values.months import ENGLISH, month_number
from deepweb_spiders.page.values.numbers import LONGEST_VALUE, NUMERALS, numeral_value, plain
from deepweb_spiders.page.values.relative import RELATIVE, relative_date

_Find: TypeAlias = Callable[[re.Pattern[str], str], re.Match[str] | None]

_YEAR = r"(?P<y>(?:1[0-9]|2[01])[0-9]{2})"
_M, _D = r"(?P<m>[01]?[0-9])", r"(?P<d>[0-3]?[0-9])"
_DAY = rf"{_D}(?:st|nd|rd|th|er|\.)?"
_ENGLISH = rf"(?P<name>{'|'.join(sorted(ENGLISH, key=len, reverse=True))})\.?"
_TIME = r"[0-2]?[0-9]:[0-5][0-9](?::[0-6][0-9](?:\.[0-9]+)?)?"
_EITHER_ORDER = r"(?P<a>[0-3]?[0-9])(?P<mark>[-/.]) ?(?P<b>[0-3]?[0-9])(?P=mark) ?"
_SHAPES = [
    re.compile(rf"(?<![0-9a-z]){shape}(?![0-9]|[a-su-z]|\.[0-9])")
    for shape in (
        rf"{_YEAR}(?P<mark>[-/.]) ?{_M}(?P=mark) ?{_D}",
        rf"{_YEAR} ?[年년](?: ?{_M} ?[月월](?: ?{_D} ?[日号號일]?)?)?",
        _EITHER_ORDER + _YEAR,
        rf"{_ENGLISH} ?{_DAY}(?: {_TIME}(?: [a-z]{{3,4}})?)?,? {_YEAR}",
        rf"{_DAY}[ -]?(?:of )?{_ENGLISH},?[ -]?{_YEAR}",
        rf"{_YEAR}[ -]{_ENGLISH}(?:[ -]{_D})?",
        rf"{_DAY} (?:de )?(?P<name>[^\W\d]{{3,12}})\.?,? (?:de )?{_YEAR}(?: г\.)?",
        rf"{_ENGLISH},? {_YEAR}",
        rf"{_YEAR}[-/](?P<m>[01][0-9])",
        rf"(?P<m>[01]?[0-9])/{_YEAR}",
        rf"(?![0-9]\.|[0-9]+\.[0-9]\.){_EITHER_ORDER}(?P<yy>[0-9]{{2}})",  # 1.2.10 is a version
        rf"{_D}[ -]{_ENGLISH}[ -](?P<yy>[0-9]{{2}})(?!:)",
        rf"{_M} ?月 ?{_D} ?[日号號]",
        rf"{_ENGLISH} {_DAY}",
        rf"{_DAY} {_ENGLISH}",
    )
]
_BARE = re.compile(rf"{_YEAR}(?:(?P<m>[01][0-9])(?P<d>[0-3][0-9]))?")
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
    r"|(?:星期|周)[一二三四五六日天])"
)
_LEAD = re.compile(
    r"[(\[]?(?:[^\d:]{1,24}: ?|(?:posted|published|updated|added|created|modified|released|about)"
    rf" (?:on )?|on |[发發]布[于於] ?|更新[于於] ?)?(?:{_WEEKDAY},? ?)?"
)
_TRAIL = re.compile(
    rf"(?: ?\(?{_WEEKDAY}\)?)?(?:(?:t|,? ?(?:at |- |[上下]午 ?)?){_TIME} ?(?:[ap]\.?m\.?)? ?"
    r"(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[-+][0-9:]{2,5})?| ?(?:出版|[发發]布|更新))?[)\]]?$"
)
_IN_NUMERALS = re.compile(rf"[{NUMERALS}]{{4}}(?=年)|(?<=[年月])[{NUMERALS}]{{1,3}}(?=[月日号])")
_DAY_OR_MONTH = re.compile(rf"(?<![0-9]){_EITHER_ORDER}[0-9]{{2}}")
_LAST_SHORT_YEAR = 49


def parse_date(text: str, now: datetime | None = None, day_first: bool | None = None) -> str | None:
    """The first date in a short text. Relative dates, and those with no year, need `now`.

    Unless `day_first` says otherwise, 03/04/2020 is in March and 03.04.2020 in April.
    """
    if len(text) > LONGEST_VALUE:
        return None
    return _read(_prepared(text), re.Pattern.search, now, day_first)


def cell_date(text: str, now: datetime | None = None, day_first: bool | None = None) -> str | None:
    """The date that is the whole of a cell, but for a label, a weekday and a time of day."""
    if len(text) == 10 and text[4] == text[7] == "-":
        try:
            date.fromisoformat(text)
        except ValueError:
            return None
        return text
    fixed = _fixed_date(text, day_first)
    return (
        fixed if fixed or not now else _read(_trimmed(text), re.Pattern.fullmatch, now, day_first)
    )


def proves_day_first(text: str) -> bool | None:
    """Whether a date in figures can only begin with its day, or only with its month."""
    found = _DAY_OR_MONTH.search(text)
    if not found or (int(found["a"]) > 12) == (int(found["b"]) > 12):
        return None
    return int(found["a"]) > 12


@lru_cache(maxsize=16384)
def _fixed_date(text: str, day_first: bool | None) -> str | None:
    return _read(_trimmed(text), re.Pattern.fullmatch, None, day_first)


def _prepared(text: str) -> str:
    text = plain(text).lower()
    return _IN_NUMERALS.sub(lambda n: str(numeral_value(n[0])), text) if "年" in text else text


@lru_cache(maxsize=1024)
def _trimmed(text: str) -> str:
    text = _LEAD.sub("", _prepared(text), count=1)
    return _TRAIL.sub("", text, count=1)


def _read(text: str, find: _Find, now: datetime | None, day_first: bool | None) -> str | None:
    if found := _BARE.fullmatch(text):
        return _date(found.groupdict(), now, day_first)
    if now and (found := RELATIVE.fullmatch(text)):
        return relative_date(found, now)
    for shape in _SHAPES:
        if found := find(shape, text):
            return _date(found.groupdict(), now, day_first)
    return relative_date(found, now) if now and (found := find(RELATIVE, text)) else None


def _date(parts: dict[str, str], now: datetime | None, day_first: bool | None) -> str | None:
    month, day = (int(parts[key]) if parts.get(key) else None for key in "md")
    if "name" in parts and not (month := month_number(parts["name"])):
        return None
    if "a" in parts:
        month, day = int(parts["a"]), int(parts["b"])
        if month > 12 or (day <= 12 and (parts["mark"] == "." if day_first is None else day_first)):
            month, day = day, month
    if "y" in parts:
        year = int(parts["y"])
    elif "yy" in parts:
        year = int(parts["yy"]) + (2000 if int(parts["yy"]) <= _LAST_SHORT_YEAR else 1900)
    elif now:
        year = now.year  # sites leave out only the present year
    else:
        return None
    try:
        written = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return written[: 4 if month is None else 7 if day is None else 10]
