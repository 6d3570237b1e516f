"""Decide a column's type from all its texts, then read each cell by that type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import NamedTuple, TypeAlias

from deepweb_spiders.page.values.dates import cell_date, proves_day_first
from deepweb_spiders.page.values.durations import cell_duration, is_plainly_duration
from deepweb_spiders.page.values.numbers import (
    FIGURE,
    SCALE,
    Number,
    decimal_mark,
    figure_value,
    plain,
)
from deepweb_spiders.page.values.prices import Price, cell_price, names_a_currency

Value: TypeAlias = Number | str | Price


class ColumnType(NamedTuple):
    """JSON holds it as a list, and `ColumnType(*that_list)` brings it back."""

    name: str = "text"  # or integer, number, price, date, duration
    decimal: str = ""  # the decimal mark, where the column shows it
    day_first: bool | None = None
    unit: str = ""  # the word after each number, or the currency of a bare amount


TEXT = ColumnType()

_LONGEST_CELL = 64
_SAMPLE = 1000
_MOST = 0.8
_ANY_DAY = datetime(2000, 6, 15)
_BLANK = re.compile(r"[-–—?/.]*|n/?a|none|null|unknown|tb[ad]|暂无|未知|无|面议", re.I)
_MAY_BE_TYPED = re.compile(r"\d|ago|day|now|last|free|[前天刚剛年周月费費]", re.I)
_QUANTITY = re.compile(
    rf"\(?(?:[^\d:]{{1,24}}: ?|[~≈约約共] ?|(?i:about) )?([-−+])?({FIGURE})({SCALE})?\+? ?"
    r"(%|°[CF]?|[^\W\d]{1,14}[23]?(?:[ /][^\W\d]{1,10})?\.?|(?:/|out of) ?(?:5|10|100))?\)?"
)
_FIGURE = re.compile(FIGURE)
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}|\+[0-9 ]{9,}")
_DOTTED = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{1,2}")
_CLOCK_TIME = re.compile(r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?")
_NAME_PARTS = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_NAMES_A_CODE = re.compile(
    r"\b(?:id|isbn\d*|issn|ean|upc|sku|zip|(?:post|zip|bar)?code|(?:tele)?phone|tel|fax|version|doi"
    r"|title)\b|编号|編號|电话|電話|邮编|书号|代码|版本|标题|书名"
)
_NAMES_A_PRICE = re.compile(r"price|\bcost|\bfee\b|salary|价|價|金额")
_NAMES_A_DATE = re.compile(r"date\b|日期")
_NAMES_A_DURATION = re.compile(r"duration|length|run(?:ning)? ?time|时长|時長|片长")
_NAMES_A_MOMENT = re.compile(r"time|start|open|clos|depart|arriv|posted|updated|score|时间|時間")


def column_type(texts: Iterable[str], name: str = "") -> ColumnType:
    """The type that most of a column's texts have. Its name settles what the texts leave open."""
    name = _NAME_PARTS.sub(" ", name).lower()
    filled = list(islice((text for text in texts if not _BLANK.fullmatch(text.strip())), _SAMPLE))
    cells = [plain(t) for t in filled if len(t) <= _LONGEST_CELL and _MAY_BE_TYPED.search(t)]
    needed = _MOST * len(filled)
    if not cells or len(cells) < needed or _NAMES_A_CODE.search(name):
        return TEXT
    for propose in (_as_price, _as_date, _as_duration, _as_number):
        kind = propose(cells, name)
        if kind and sum(typed_value(cell, kind, _ANY_DAY) is not None for cell in cells) >= needed:
            return kind
    return TEXT


def typed_value(text: str, column_type: ColumnType, now: datetime | None = None) -> Value | None:
    """A cell's value, or None when it is not of its column's type."""
    name, decimal, day_first, unit = column_type
    if name == "text" or len(text) > _LONGEST_CELL:
        return None
    if name == "price":
        return cell_price(text, decimal, unit or None)
    if name == "date":
        return cell_date(text, now, day_first)
    if name == "duration":
        return cell_duration(text)
    if text.isdecimal() and len(text) < 19:
        return int(text) if text[0] != "0" or len(text) == 1 else None
    whole, _, fraction = text.partition(".")
    if decimal != "," and whole.isdecimal() and fraction.isdecimal():
        return float(text)
    found = _QUANTITY.fullmatch(plain(text))
    if not found or (found[4] and _singular(found[4]) != unit):
        return None
    value = figure_value(found[2], decimal or ".", found[3])
    return -value if value and found[1] in ("-", "−") else value


def _as_price(cells: list[str], name: str) -> ColumnType | None:
    marked = [cell for cell in cells if names_a_currency(cell)]
    if 2 * len(marked) < len(cells) and not _NAMES_A_PRICE.search(name):
        return None
    currencies = {price["currency"] for cell in marked if (price := cell_price(cell))}
    only = currencies.pop() if len(currencies) == 1 else None
    return ColumnType("price", _decimal(cells), unit=only or "")


def _as_date(cells: list[str], name: str) -> ColumnType | None:
    is_named = bool(_NAMES_A_DATE.search(name))
    # Bare figures are dates only by the column's name or in the company of plain dates.
    written = (c for c in cells if not (c.isdecimal() or _DOTTED.fullmatch(c)))
    dotted = len(cells) > 2 and all(len(c) == 8 and _DOTTED.fullmatch(c) for c in cells)
    if not (is_named or dotted or any(cell_date(cell, _ANY_DAY) for cell in islice(written, 5))):
        return None
    return ColumnType("date", day_first=_commonest(map(proves_day_first, cells)))


def _as_duration(cells: list[str], name: str) -> ColumnType | None:
    if not any(map(is_plainly_duration, cells[:20])):
        return None
    if not _NAMES_A_DURATION.search(name) and all(map(_CLOCK_TIME.fullmatch, cells)):
        on_the_dot = len(cells) > 2 and all(cell[-1] in "05" for cell in cells)
        if on_the_dot or _NAMES_A_MOMENT.search(name):
            return None
    return ColumnType("duration")


def _as_number(cells: list[str], name: str) -> ColumnType | None:
    are_long_codes = len(set(map(len, cells))) == 1 and len(cells[0]) >= 10 and cells[0].isdecimal()
    if are_long_codes or any(map(_CODE.fullmatch, cells)):
        return None
    units = [found[4] or "" for cell in cells if (found := _QUANTITY.fullmatch(cell))]
    unit = Counter(map(_singular, units)).most_common(1)[0][0] if units else ""
    if unit in ("st", "nd", "rd", "th") or (len(cells) == 1 and " " in unit):
        return None
    kind = ColumnType("number", _decimal(cells), unit=unit)
    is_whole = not any(isinstance(typed_value(cell, kind), float) for cell in cells)
    return kind._replace(name="integer") if is_whole else kind


def _decimal(cells: list[str]) -> str:
    figures = [found[0] for cell in cells if (found := _FIGURE.search(cell))]
    if proven := Counter(filter(None, map(decimal_mark, figures))).most_common(1):
        return proven[0][0]
    # 980 beside 1.250 and 2.300: decimals would have been written to the same places in all.
    dotted = sum("." in figure for figure in figures)
    return "," if dotted > 1 and any(f.isdigit() and len(f) == 3 for f in figures) else ""


def _singular(unit: str) -> str:
    unit = unit.rstrip(".").replace("ies", "y")
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit


def _commonest(votes: Iterable[bool | None]) -> bool | None:
    cast = [vote for vote in votes if vote is not None]
    return 2 * sum(cast) > len(cast) if cast else None
