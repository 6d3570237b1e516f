"""Numbers and counts, with their groupings, decimal marks and scales such as K and 万."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import TypeAlias

Number: TypeAlias = int | float

LONGEST_VALUE = 200
_LONGEST_FIGURE = 30
_INTEGER_LIMIT = 2**63  # of the stores
_SCALES = {
    **dict.fromkeys(["k", "K", "thousand", "千", "тыс", "천"], 10**3),
    **dict.fromkeys(["w", "万", "萬", "만"], 10**4),
    **dict.fromkeys(["M", "mn", "million", "Million", "Mio", "百万", "百萬", "млн"], 10**6),
    **dict.fromkeys(["千万", "千萬"], 10**7),
    **dict.fromkeys(["亿", "億", "억"], 10**8),
    **dict.fromkeys(["B", "bn", "billion", "Billion", "Mrd"], 10**9),
    **dict.fromkeys(["万亿", "萬億"], 10**12),
}
FIGURE = r"[0-9]{1,3}(?:[ '’][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|\.[0-9]+"
# A lone letter scales only when it touches the figure: "12 B" is a size and "300 K" is cold.
SCALE = (
    r"(?:[kKMB]|w| ?(?:thousand|[mMbB]illion|mn|bn|Mio|Mrd|тыс|млн)\.?)(?![A-Za-zа-я])"
    r"| ?(?:万亿|萬億|[百千][万萬]|[万萬亿億천만억]|千(?![克米瓦卡字]))"
)
_IN_TEXT = re.compile(
    rf"(?<![A-Za-z0-9])((?<!\w)[-−])?({FIGURE})(?:[eE]([-+]?[0-9]{{1,2}})\b)?({SCALE})?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])(?:[0-9]{2,3}\1)*[0-9]{3}|[1-9][0-9]{0,2}[.,][0-9]{3}")
_SMALL_SCALE = re.compile(r"(?<=[0-9])(?: ?[mbW]| [KkMB])\b")
_MIXED_SCALES = re.compile(r"(?:([0-9]+)[亿億])?(?:([0-9]{1,4})[万萬])?([0-9]{1,4})?(?![0-9.千])")
_NONE = re.compile(r"(?:no|zero) [a-z]+", re.I)
NUMERALS = "〇零一二两三四五六七八九十百千万亿"
_IN_NUMERALS = re.compile(rf"[{NUMERALS}]+(?:点[{NUMERALS}]+)?")


def plain(text: str) -> str:
    """A text with ordinary digits, signs and single spaces in place of full-width ones."""
    return " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).split())


def decimal_mark(figure: str) -> str:
    """The decimal mark that a figure proves, or "" when it has none or could be read both ways."""
    last = max(figure.rfind("."), figure.rfind(","))
    if last < 0:
        return ""
    mark = figure[last]
    if figure.count(mark) > 1:
        return ("," if mark == "." else ".") if _GROUPED.fullmatch(figure) else ""
    return "" if _GROUPED.fullmatch(figure) else mark


def figure_value(figure: str, decimal: str = ".", scale: str | None = None) -> Number | None:
    """The value of a match of FIGURE. `decimal` settles only those such as 1.234 and 1,234."""
    if len(figure) > _LONGEST_FIGURE:
        return None
    whole, mark, fraction = figure.rpartition(".")
    if not (mark and len(fraction) != 3 and whole.isdigit() and fraction.isdigit()):
        if figure.isdigit():
            whole, mark = figure, ""
        else:
            whole, mark, fraction = figure.partition(decimal_mark(figure) or decimal)
            if ("." in whole or "," in whole) and not _GROUPED.fullmatch(whole):
                return None
            if mark and not fraction.isdigit():
                return None
            whole = "".join(filter(str.isdigit, whole)) or "0"
    if mark and not scale:
        return float(f"{whole}.{fraction}")
    scaled: Decimal | int = int(whole)
    if scale:
        scaled = Decimal(f"{whole}.{fraction if mark else 0}") * _SCALES[scale.strip(" .")]
    return int(scaled) if scaled == int(scaled) < _INTEGER_LIMIT else float(scaled)


def parse_number(text: str, decimal: str = ".") -> Number | None:
    """The first number in a short text: `-1,234.5`, `4.5 stars`, `3.5万`, `三百`."""
    if len(text) > LONGEST_VALUE:
        return None
    text = plain(text)
    if not (found := _IN_TEXT.search(text)):
        return numeral_value(text) if _IN_NUMERALS.fullmatch(text) else None
    sign, figure, exponent, scale = found.groups()
    value = figure_value(figure, decimal, scale)
    if value is not None and exponent:
        value = float(f"{Decimal(str(value)):f}e{exponent}")
    return -value if sign and value else value


def parse_count(text: str) -> int | None:
    """How many a short text says: `12K views`, `播放：3.5万`, `1.234 Aufrufe`, `No comments`."""
    if len(text) > LONGEST_VALUE:
        return None
    # Nothing counted is in metres or bytes, so every spelling of a scale is one.
    text = _SMALL_SCALE.sub(lambda found: found[0].strip().upper().replace("W", "w"), plain(text))
    if not (found := _IN_TEXT.search(text)):
        value = 0 if _NONE.fullmatch(text) else parse_number(text)
    elif (
        found[4]
        and (mixed := _MIXED_SCALES.match(text, found.start(2)))
        and mixed.end() > found.end()
    ):
        value = sum(
            int(n or 0) * unit for n, unit in zip(mixed.groups(), (10**8, 10**4, 1), strict=True)
        )
    else:
        value = parse_number(found[0], "," if not found[4] and "." in found[2] else ".")
    return int(value) if value is not None and value >= 0 and value == int(value) else None


def numeral_value(numerals: str) -> Number | None:
    """The value of Chinese numerals, such as 三百二十 or 二〇一二."""
    from cn2an import cn2an

    try:
        value = float(cn2an(numerals.replace("〇", "零"), "smart"))
    except (ValueError, KeyError, IndexError):
        return None
    return int(value) if value.is_integer() else value
