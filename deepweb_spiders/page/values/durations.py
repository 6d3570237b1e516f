"""Lengths of time, in seconds."""

from __future__ import annotations

import re

from deepweb_spiders.page.values.numbers import LONGEST_VALUE, Number, plain

_UNITS = {
    86400: "d day days 天",
    3600: "h hr hrs hour hours std 小时 小時 時間 时 時",
    60: "m min mins minute minutes minuten mn 分钟 分鐘 分 '",
    1: 's sec secs second seconds sek 秒钟 秒 "',
}
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names.split()}
_UNIT = "|".join(sorted(_SECONDS, key=len, reverse=True))
_FIGURE = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_PART = re.compile(rf"({_FIGURE}) ?个?({_UNIT})(?![a-z])")
_PARTS = rf"(?:{_FIGURE} ?个?(?:{_UNIT})(?![a-z])\.?,? ?(?:and )?){{1,4}}"
_CLOCK = r"(?:[0-9]{1,3}:[0-5]?[0-9]|[0-9]{1,4}):[0-5][0-9](?:\.[0-9]{1,9})?"
_ISO = rf"p(?:0y)?(?:0m)?((?:{_FIGURE}d)?t(?:{_FIGURE}[hms]){{1,3}}|{_FIGURE}d)"
_DURATION = re.compile(rf"(?<![a-z0-9.])(?:({_CLOCK})(?![0-9:]| ?[ap]m\b)|{_ISO}|({_PARTS}))")
_BARE = re.compile(_FIGURE)
# Alone, these are as often metres, marks out of ten, feet, inches or a decade.
_DOUBTFUL = re.compile(r"[0-9.]+ ?[md分'\"时時]|[0-9]*0s|[0-9]+' ?[0-9]+\"")


def parse_duration(text: str) -> Number | None:
    """The first length of time in a short text: `1:02:03`, `PT1M53S`, `1小时5分`, bare seconds."""
    if len(text) > LONGEST_VALUE:
        return None
    text = plain(text).lower()
    if _BARE.fullmatch(text):
        return _tidy(float(text))
    found = _DURATION.search(text)
    return _seconds(found) if found else None


def cell_duration(text: str) -> Number | None:
    """The length of time that is the whole of a cell."""
    minutes, _, seconds = text.partition(":")
    if len(seconds) == 2 and seconds < "60" and minutes.isdecimal() and seconds.isdecimal():
        return int(minutes) * 60 + int(seconds)
    found = _DURATION.fullmatch(plain(text).lower().strip("()[]"))
    return _seconds(found) if found else None


def is_plainly_duration(text: str) -> bool:
    return cell_duration(text) is not None and not _DOUBTFUL.fullmatch(text.lower())


def _seconds(found: re.Match[str]) -> Number:
    clock, iso, parts = found.groups()
    if clock:
        return _tidy(sum(float(n) * 60**i for i, n in enumerate(reversed(clock.split(":")))))
    spelled = parts or iso.replace("t", " ")
    return _tidy(sum(float(n) * _SECONDS[unit] for n, unit in _PART.findall(spelled)))


def _tidy(seconds: float) -> Number:
    return int(seconds) if seconds == int(seconds) else round(seconds, 6)
