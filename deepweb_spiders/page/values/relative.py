"""Dates that count back from the fetch, such as "3 days ago" and 昨天."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from functools import lru_cache

from deepweb_spiders.page.values.numbers import NUMERALS, numeral_value

_MONTH, _YEAR, _DAY = -1, -12, 86400  # negative lengths are in months
_UNITS = {
    1: "s sec second 秒 秒钟",
    60: "m min minute 分 分钟 分鐘",
    3600: "h hr hour 小时 小時 時間",
    _DAY: "d day 天 日",
    7 * _DAY: "w wk week 周 週 週間 星期",
    _MONTH: "mo month 月 ヶ月 か月",
    _YEAR: "y yr year 年",
}
_LENGTHS = {name: length for length, names in _UNITS.items() for name in names.split()}
_NAMED = {
    **dict.fromkeys(["just now", "today", "刚刚", "剛剛", "今天", "今日"], (0, _DAY)),
    **dict.fromkeys(["yesterday", "昨天", "昨日"], (1, _DAY)),
    **dict.fromkeys(["前天"], (2, _DAY)),
    **dict.fromkeys(["last week", "上周", "上週"], (7, _DAY)),
    **dict.fromkeys(["last month", "上个月", "上個月"], (1, _MONTH)),
    **dict.fromkeys(["last year", "去年"], (1, _YEAR)),
}
_UNIT = "|".join(sorted(_LENGTHS, key=len, reverse=True))
_FOREIGN = {
    "de": r"vor (?:\d{1,3}|eine[mr]) \w+",
    "fr": r"il y a (?:\d{1,3}|une?) \w+",
    "es": r"hace (?:\d{1,3}|una?) \w+",
    "pt": r"há (?:\d{1,3}|uma?) \w+",
    "ru": r"\d{1,3} \w+ назад",
}
RELATIVE = re.compile(
    rf"(?:(?P<count>[0-9]{{1,4}}|an?|one|半|[{NUMERALS}]{{1,4}})\+? ?[个個]?(?P<unit>{_UNIT})s?\.?"
    rf"(?:,? [0-9]+ [a-z]+)? ?(?:ago|以?前)|(?P<named>{'|'.join(_NAMED)})|"
    + "|".join(f"(?P<{language}>{pattern})" for language, pattern in _FOREIGN.items())
    + ")"
)


def relative_date(found: re.Match[str], now: datetime) -> str | None:
    """The date that a match of RELATIVE means, no finer than its unit: "2 years ago" is a year."""
    if found.lastgroup in _FOREIGN:
        return _foreign(found[0], str(found.lastgroup), now.replace(second=0, microsecond=0))
    count: float | None
    if found["named"]:
        count, length = _NAMED[found["named"]]
    else:
        count, length = _count(found["count"]), _LENGTHS[found["unit"]]
    if count is None or count * abs(length) > (12_000 if length < 0 else 10**10):
        return None
    if length > 0:
        return (now - timedelta(seconds=count * length)).date().isoformat()
    if count < 1 and length == _MONTH:
        return (now - timedelta(days=15)).date().isoformat()
    year, month = divmod(now.year * 12 + now.month - 1 + int(count * length), 12)
    return f"{year:04}" if length == _YEAR and count >= 1 else f"{year:04}-{month + 1:02}"


def _count(text: str) -> float | None:
    if text.isdigit():
        return int(text)
    return 1 if text.isascii() else 0.5 if text == "半" else numeral_value(text)


@lru_cache(maxsize=1024)
def _foreign(text: str, language: str, now: datetime) -> str | None:
    from dateparser.date import DateDataParser

    settings = {"RELATIVE_BASE": now.replace(tzinfo=None), "PARSERS": ["relative-time"]}
    read = DateDataParser([language], settings=settings).get_date_data(text)
    length = {"year": 4, "month": 7}.get(read.period, 10)
    return str(read.date_obj.date())[:length] if read.date_obj else None
