"""Amounts of money, with their currency as an ISO 4217 code."""

from __future__ import annotations

import re
from typing import TypedDict

from deepweb_spiders.page.values.numbers import (
    FIGURE,
    LONGEST_VALUE,
    SCALE,
    Number,
    figure_value,
    parse_number,
    plain,
)


class Price(TypedDict):
    amount: Number
    currency: str | None


_SPELLINGS = """
    USD $ US$ U$S dollar dollars 美元 美金; EUR € euro euros Euro Euros 欧元 歐元; GBP £ 英镑 英鎊;
    CNY ¥ CN¥ RMB yuan 元 人民币; JPY JP¥ 円 yen 日元; HKD HK$ 港元 港币 港幣; KRW ₩ 원 韩元;
    TWD NT$ 新台币 新台幣; CAD C$ CA$ CDN$; AUD A$ AU$; NZD NZ$; SGD S$; BRL R$; MXN MX$;
    INR ₹ Rs Rs.; RUB ₽ руб руб. р.; UAH ₴ грн грн.; PLN zł; CZK Kč; HUF Ft; TRY ₺ TL; ILS ₪;
    VND ₫; THB ฿; PHP ₱; NGN ₦; IDR Rp; MYR RM; RON lei; CHF; SEK; NOK; DKK; ISK; ZAR; AED; SAR;
    EGP; ARS; CLP; COP; PKR
"""
_CURRENCIES: dict[str, str | None] = {
    **{sign: group.split()[0] for group in _SPELLINGS.split(";") for sign in group.split()},
    **dict.fromkeys(["kr", "kr."]),  # four currencies are written so
}
_SIGN = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_AMOUNT = (
    rf"((?<!\w)[-−])?(?:(?<![A-Za-z])({_SIGN}) ?([-−])?)?({FIGURE})(?:[.,][-–]+)?"
    rf"({SCALE}|m\b)?(?: ?({_SIGN})(?![A-Za-zа-я0-9]))?"
)
_IN_TEXT = re.compile(_AMOUNT)
_CELL = re.compile(
    rf"(?:[^\d:]{{1,24}}: ?|(?i:from|only|now|ab|от|约|售价|价格) ?)?{_AMOUNT}"
    r"(?: ?(?:[*+起]|each|/ ?[^\W\d]{1,10}|per [a-z]{1,10}))?"
)
_FREE = frozenset({"free", "gratis", "免费", "免費"})
_COMMON_SIGNS = {sign: _CURRENCIES[sign] for sign in "$£€¥"} | {"￥": "CNY"}
# Where these are spent, 1.234 is a thousand and more.
_GROUPED_BY_POINTS = frozenset("EUR BRL IDR VND TRY DKK ARS CLP COP RON".split())


def parse_price(text: str) -> Price | None:
    """The first amount with a currency in a short text, or else its first number."""
    if len(text) > LONGEST_VALUE:
        return None
    text = plain(text)
    for found in _IN_TEXT.finditer(text):
        if found[2] or found[6]:
            return _price(found, "", None)
    amount = 0 if text.lower() in _FREE else parse_number(text)
    return None if amount is None else {"amount": amount, "currency": None}


def cell_price(text: str, decimal: str = "", currency: str | None = None) -> Price | None:
    """The price that is the whole of a cell. A bare amount is in its column's `currency`."""
    if (sign := text[:1]) in _COMMON_SIGNS and text[-3:-2] == ".":
        digits = text[1:-3] + text[-2:]
        if digits.isdecimal() and len(digits) < 16:
            return {"amount": float(text[1:]), "currency": _COMMON_SIGNS[sign]}
    text = plain(text)
    if found := _CELL.fullmatch(text):
        return _price(found, decimal, currency)
    return {"amount": 0, "currency": currency} if text.lower() in _FREE else None


def names_a_currency(text: str) -> bool:
    """Whether a cell is a price by itself, with no help from its column."""
    found = _CELL.fullmatch(text)
    return bool(found and (found[2] or found[6]))


def _price(found: re.Match[str], decimal: str, currency: str | None) -> Price | None:
    minus, before, inner_minus, figure, scale, after = found.groups()
    if sign := (after if after and before in (None, "$", "¥") else before):  # "$5 CAD"
        currency = _CURRENCIES[sign]
    if not decimal:
        decimal = "," if currency in _GROUPED_BY_POINTS and "." in figure and not scale else "."
    amount = figure_value(figure, decimal, "M" if scale == "m" else scale)
    if amount is None:
        return None
    return {"amount": -amount if minus or inner_minus else amount, "currency": currency}
