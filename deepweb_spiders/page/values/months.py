"""The names of the months."""

from __future__ import annotations

from functools import cache
from importlib import import_module

MONTHS = "january february march april may june july august september october november december"
ENGLISH = {
    spelling: number
    for number, name in enumerate(MONTHS.split(), 1)
    for spelling in (name, name[:3], name.replace("september", "sept"))
}
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs ro hu tr id ru uk el".split()


def month_number(name: str) -> int | None:
    name = name.lower()
    return ENGLISH.get(name) or _in_other_languages().get(name)


@cache
def _in_other_languages() -> dict[str, int | None]:
    """dateparser's month names, less those that two languages give to different months."""
    numbers: dict[str, int | None] = {}
    for language in _LANGUAGES:
        names = import_module(f"dateparser.data.date_translation_data.{language}").info
        for number, month in enumerate(MONTHS.split(), 1):
            for name in names[month]:
                numbers[name] = number if numbers.get(name, number) == number else None
    return numbers
