"""Words as they are compared: free of case, accents and the usual variations of spelling."""

from __future__ import annotations

import re
import unicodedata
from html import unescape

from deepweb_spiders.page.text import words

_ACCENT = re.compile("[\u0300-\u036f]")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_IDLE = re.compile(r"(?<=[a-z])['’](?=[a-z])|(?<=\d)\.0+\b|(?<=\d),(?=\d{3}\b)")
_JOINED = re.compile(r"[a-z0-9]+(?:[-/.][a-z0-9]+)*")
_NUMERALS = {
    word: str(number)
    for series in ("ii iii iv v vi vii viii ix", "two three four five six seven eight nine ten")
    for number, word in enumerate(series.split(), 2)
}
_SUFFIX = re.compile(r"(?<=\w{3})(?:ure|ing|ion|al|ed|es|(?<!s)s|e|y|i)$")


def folded(text: str) -> str:
    text = unescape(text)
    if not text.isascii():
        plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", plain)
    return _IDLE.sub("", text.casefold())


def plain_words(text: str) -> list[str]:
    return _split(folded(text))


def record_words(text: str) -> list[str]:
    """Words with `II` and `two` both read as 2."""
    return [_NUMERALS.get(word, word) for word in plain_words(text)]


def codes(text: str) -> list[str]:
    """What look like model or serial numbers, without their punctuation."""
    joined = ("".join(_ASCII_WORD.findall(run)) for run in _JOINED.findall(folded(text)))
    return [code for code in joined if _is_code(code)]


def stem(word: str) -> str:
    return _SUFFIX.sub("", _SUFFIX.sub("", word)) if word.isalpha() else word


def _split(text: str) -> list[str]:
    return _ASCII_WORD.findall(text) if text.isascii() else words(text)


def _is_code(word: str) -> bool:
    if word.isdigit():
        return 5 <= len(word) <= 20
    return 4 <= len(word) <= 20 and not word.isalpha()
