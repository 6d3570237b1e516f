"""Regular expressions from users' files, which run under a time limit."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

import regex

from deepweb_spiders.errors import LimitError
from deepweb_spiders.limits import MAX_PATTERN_REPEATS, MAX_PATTERN_SECONDS

Match: TypeAlias = "regex.Match[str]"

_COUNTED_REPEAT = regex.compile(r"(\)?)(?<!\\)\{(\d+)[,}]")


class PatternTimeout(LimitError):
    def __init__(self, pattern: str) -> None:
        super().__init__(f"the pattern {pattern!r} ran for more than {MAX_PATTERN_SECONDS} s")


@lru_cache(maxsize=8192)
def compiled(pattern: str) -> regex.Pattern[str]:
    """The pattern, with `.` matching line ends too. Raises ValueError when it is not one."""
    # Compiling unrolls counted repeats, and no time limit covers that.
    repeats = [(group, int(count) or 1) for group, count in _COUNTED_REPEAT.findall(pattern)]
    of_groups = math.prod(count for group, count in repeats if group)
    of_characters = max((count for group, count in repeats if not group), default=1)
    if of_groups * of_characters > MAX_PATTERN_REPEATS:
        raise ValueError(f"the pattern asks for more than {MAX_PATTERN_REPEATS:,} repeats")
    try:
        return regex.compile(pattern, regex.DOTALL)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None


def matches(pattern: str, text: str) -> Iterator[Match]:
    try:
        yield from compiled(pattern).finditer(text, timeout=MAX_PATTERN_SECONDS)
    except (TimeoutError, MemoryError):
        raise PatternTimeout(pattern) from None


def fits(pattern: str, text: str, partial: bool = False) -> bool:
    """Whether the pattern matches the whole text or, if `partial`, could after more."""
    try:
        return bool(compiled(pattern).fullmatch(text, partial=partial, timeout=MAX_PATTERN_SECONDS))
    except (TimeoutError, MemoryError):
        raise PatternTimeout(pattern) from None


def captured(match: Match) -> str:
    """The first group that took part, or the whole match if the pattern has no group."""
    if not match.re.groups:
        return match[0]
    return next((group for group in match.groups() if group is not None), "")
