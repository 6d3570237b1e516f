"""Conditions as users type them, such as `price<20`, and their meaning on a typed column."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeAlias

from deepweb_spiders.errors import InputError

Kind: TypeAlias = Literal["number", "date", "moment", "boolean", "text"]

_TYPED = re.compile(r"(.*?)\s*(<=|>=|!=|==?|<|>|~)\s*(.*)", re.S)
ISO_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)([T ]\d\d:\d\d.*)?)?)?")
_OPERATORS = {"<": "$lt", "<=": "$lte", ">": "$gt", ">=": "$gte", "=": "$eq", "!=": "$ne"}
_EXAMPLES = {"number": "a number", "boolean": "true or false"}


@dataclass(frozen=True)
class Criterion:
    name: str
    sign: str
    operand: str

    @classmethod
    def parse(cls, typed: str) -> Criterion:
        match = _TYPED.fullmatch(typed.strip())
        if not match or not match[1]:
            raise InputError(
                f"cannot read the condition {typed!r}: write NAME=VALUE, NAME=LOW..HIGH, "
                "NAME~WORD or 'NAME<VALUE' (in quotes, or the shell takes < and > for files)"
            )
        return cls(match[1], match[2].replace("==", "="), match[3])

    @property
    def reads_text(self) -> bool:
        """Whether it asks about the text as shown, whatever the column's type."""
        return self.sign == "~" or not self.operand

    def operators(self, kind: Kind) -> dict[str, Any]:
        """The store's operators for a column of this kind. Raises InputError if there are none."""
        if self.sign == "~":
            return {"$contains": self.operand}
        if not self.operand and self.sign in ("=", "!="):
            return {_OPERATORS[self.sign]: None}
        low, dots, high = self.operand.partition("..")
        if kind == "text":
            if self.sign not in ("=", "!="):
                raise InputError(f"{self.name} holds text, which takes only =, != and ~")
            return {_OPERATORS[self.sign]: self.operand}
        if dots and self.sign == "=":
            ends = {">=": low.strip(), "<=": high.strip()}
            return {
                operator: operand
                for sign, end in ends.items()
                if end
                for operator, operand in self._compared(kind, sign, end).items()
            }
        return self._compared(kind, self.sign, self.operand)

    def _compared(self, kind: Kind, sign: str, operand: str) -> dict[str, Any]:
        if kind in ("date", "moment") and (period := _period(operand, kind)):
            # A date stands for its whole period, so `<=2012` takes in December 2012.
            start, end = period
            return {
                "<": {"$lt": start},
                "<=": {"$lt": end},
                ">": {"$gte": end},
                ">=": {"$gte": start},
                "=": {"$gte": start, "$lt": end},
                "!=": {"$not": {"$gte": start, "$lt": end}},
            }[sign]
        if kind == "number" and (number := _number(operand)) is not None:
            return {_OPERATORS[sign]: number}
        if kind == "boolean" and operand.lower() in ("true", "false"):
            return {_OPERATORS[sign]: operand.lower() == "true"}
        wanted = _EXAMPLES.get(kind, "a date such as 2020, 2020-04 or 2020-04-03")
        raise InputError(f"{self.name} needs {wanted}, not {operand!r}")


def _number(text: str) -> float | None:
    # Typed by a user, a point is always the decimal point.
    if re.fullmatch(r"[+-]?\d{1,18}", text):
        return int(text)
    if re.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d\d?)?", text):
        return float(text)
    from deepweb_spiders.page.values import parse_number

    return parse_number(text)


def _period(text: str, kind: Kind) -> tuple[Any, Any] | None:
    """The start of the period that a date names, and a value just past its end."""
    if not (match := ISO_DATE.fullmatch(text)):
        return None
    year, month, day, time = match.groups()
    try:
        start = datetime.fromisoformat(f"{year}-{month or '01'}-{day or '01'}{time or ''}")
        if kind == "date":
            return text.replace(" ", "T"), text.replace(" ", "T") + "~"
        start = start if start.tzinfo else start.replace(tzinfo=UTC)
        if time:
            return start, start + timedelta(seconds=60 if len(time) == len("T12:00") else 1)
        if day:
            return start, start + timedelta(days=1)
        return start, (start + timedelta(days=31 if month else 366)).replace(day=1)
    except (ValueError, OverflowError):
        return None
