"""The conditions of a search, and whether a record meets them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from math import inf, nextafter

from deepweb_spiders.errors import InputError
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.model import KEYWORDS, Field
from deepweb_spiders.integrate.tokens import folded, plain_words
from deepweb_spiders.page.values import parse_price

YEAR = 10_000  # a date is a number like 20200403
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_PLAIN_NUMBER = re.compile(r"[+-]?\d{0,18}\.?\d{1,18}")
_ONE_AMOUNT = re.compile(r"\D{0,4}\d[\d.,]{0,20}\D{0,4}")
_LIST_MARK = re.compile(r"[,;/|、，]")


@dataclass(frozen=True, eq=False)
class Wish:
    """A closed range of amounts, or texts of which one must occur."""

    field: Field
    texts: tuple[str, ...] = ()
    low: float = -inf
    high: float = inf
    is_whole: bool = False  # a text must be the whole value, as one of a list of choices is
    is_part: bool = False  # a text may lie inside a word
    is_negated: bool = False

    @property
    def is_range(self) -> bool:
        return not self.texts

    def amount(self, amount: float, is_date: bool) -> float:
        """An amount on the field's scale, since one source may show years and another dates."""
        if is_date == (self.field.type == "date"):
            return amount
        return amount // YEAR if is_date else amount * YEAR

    def takes_text(self, cell: str) -> bool:
        if self.is_part:
            return any(folded(text) in folded(cell) for text in self.texts)
        if self.is_whole:
            values = set(map(_spaced, {cell, *_LIST_MARK.split(cell)}))
            return any(_spaced_term(text) in values for text in self.texts)
        spaced = _spaced(cell)
        return any(all(_spaced_term(w) in spaced for w in text.split()) for text in self.texts)

    def shown(self, row: Row) -> str:
        if self.field.name == KEYWORDS:
            return " ".join([row.title, *map(row.text, row.fields)])
        return row.text(self.field.at(row.source).column or "")

    def holds(self, row: Row) -> bool | None:
        """None when the record does not show the field."""
        if not self.is_range:
            return self.takes_text(cell) != self.is_negated if (cell := self.shown(row)) else None
        column = self.field.at(row.source).column or ""
        if (amount := row.amount(column)) is None:
            return None
        amount = self.amount(amount, isinstance(row.values[column], str))
        return (self.low <= amount <= self.high) != self.is_negated


def meets(row: Row, wishes: Iterable[Wish], vouched: Iterable[Wish] = ()) -> bool | None:
    """None when it cannot be told. The source itself has applied the `vouched` wishes exactly."""
    is_certain = True
    for wish in wishes:
        verdict = wish.holds(row)
        # A site's keyword search sees more of a record than its list shows.
        is_trusted = wish in vouched and (verdict is None or wish.field.name == KEYWORDS)
        if verdict is False and not is_trusted:
            return False
        is_certain &= is_trusted or verdict is not None
    return is_certain or None


def read_wish(field: Field, sign: str, operand: str) -> Wish:
    if not plain_words(operand):
        raise InputError(f"{field.name}{sign}{operand} needs a value")
    if field.is_scale and sign != "~":
        return _range_wish(field, sign, operand)
    ends = [end.strip() for end in operand.split("..")]
    is_span = len(ends) == 2 and all(_PLAIN_NUMBER.fullmatch(end) for end in ends if end)
    if sign not in ("=", "!=", "~") or is_span:
        raise InputError(f"{field.name} holds text, which takes words and no range")
    if field.type == "boolean" and (sign, operand.lower()) != ("=", "true"):
        raise InputError(f"{field.name} is a box to tick, so it takes only {field.name}=true")
    alternatives = (
        [word for word in text.split() if plain_words(word)] for text in operand.split("|")
    )
    texts = tuple(" ".join(words) for words in alternatives if words)
    offered = set(map(_spaced, field.values))
    is_whole = field.type == "choice" and all(_spaced(text) in offered for text in texts)
    return Wish(field, texts, is_whole=is_whole, is_part=sign == "~", is_negated=sign == "!=")


def joined(wishes: Sequence[Wish]) -> list[Wish]:
    """The same request with one range for each field."""
    ranges: dict[str, Wish] = {}
    others = []
    for wish in wishes:
        if not wish.is_range or wish.is_negated:
            others.append(wish)
            continue
        earlier = ranges.get(wish.field.name, wish)
        low, high = max(wish.low, earlier.low), min(wish.high, earlier.high)
        if low > high:
            raise InputError(f"the range of {wish.field.name} is empty: it ends below its start")
        ranges[wish.field.name] = replace(wish, low=low, high=high)
    return [*others, *ranges.values()]


def _range_wish(field: Field, sign: str, operand: str) -> Wish:
    first, dots, last = (part.strip() for part in operand.partition(".."))
    if dots and sign not in ("=", "!="):
        raise InputError(f"a range is written {field.name}=LOW..HIGH")
    last = last if dots else first
    low = _extent(field, first)[0] if first else -inf
    high = _extent(field, last)[1] if last else inf
    low, high = {
        "<": (-inf, nextafter(low, -inf)),
        "<=": (-inf, high),
        ">": (nextafter(high, inf), inf),
        ">=": (low, inf),
    }.get(sign, (low, high))
    return Wish(field, (), low, high, is_negated=sign == "!=")


def _extent(field: Field, typed: str) -> tuple[float, float]:
    """The least and the greatest amount that a text stands for: a year holds all its days."""
    if field.type == "date":
        found = _DATE.fullmatch(typed)
        try:
            year, month, day = (int(part or 0) for part in (found.groups() if found else "000"))
            date(year, month or 1, day or 1)
        except ValueError:
            raise InputError(
                f"{field.name} needs a date such as 2020, 2020-04 or 2020-04-03, not {typed!r}"
            ) from None
        return year * YEAR + month * 100 + day, year * YEAR + (month or 99) * 100 + (day or 99)
    # Typed by a user, a point is always the decimal point.
    number = float(typed) if _PLAIN_NUMBER.fullmatch(typed) else _written_number(typed)
    if number is None:
        raise InputError(f"{field.name} needs a number or a range like 10..30, not {typed!r}")
    return number, number


def _written_number(typed: str) -> float | None:
    price = parse_price(typed) if _ONE_AMOUNT.fullmatch(typed) else None
    return float(price["amount"]) if price else None


def _spaced(text: str) -> str:
    return f" {' '.join(plain_words(text))} "


_spaced_term = lru_cache(maxsize=1024)(_spaced)
