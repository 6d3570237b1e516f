"""The terms of a text that a visitor could type into a search box, in any script."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from operator import add

from deepweb_spiders.page.text import UNSPACED

NONSENSE = ("qzxjvkwq", "wqkvjxzq")
# To begin with, where a site's own pages give no word that its database holds.
COMMON_WORDS = {
    "latin": ("the", "of", "and", "a", "in", "de", "data", "new", "e", "la", "der", "john", "1"),
    "cyrillic": ("и", "на", "для", "в", "года", "а"),
    "han": ("的", "人", "之", "一", "中", "不", "大", "中国"),
}
# An engine may read these as operators in any case.
_OPERATORS = frozenset({"and", "or", "not", "near", "xor", "adj"})
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e00-\u0e7f"
_WORD = re.compile(rf"(?:[^\W_{UNSPACED}]|[{_MARKS}])+")
_UNSPACED_RUN = re.compile(rf"[{UNSPACED}]+")
# Engines that index such text by character often index its punctuation too.
_WIDE_PUNCTUATION = re.compile(r"\u2014+|[\u3001-\u3011\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f]")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_LONGEST = 24


def terms_of(text: str) -> set[str]:
    text = text.lower()
    if text.isascii():
        return set(_ASCII_WORD.findall(text)) - _OPERATORS
    terms = set(_WORD.findall(text)) - _OPERATORS
    if runs := _UNSPACED_RUN.findall(text):
        terms.update(_WIDE_PUNCTUATION.findall(text))
        for run in runs:
            terms.update(run, map(add, run, run[1:]))
    return terms


def shape_of(term: str) -> tuple[str, int]:
    """A term's kind and length. Engines tend to ignore all short terms of a kind, or none."""
    if _UNSPACED_RUN.match(term):
        return "unspaced", len(term)
    if term.endswith("*"):
        return "prefix", len(term)
    if term.isdigit():
        return "number", min(len(term), 4)
    return ("word", min(len(term), 5)) if _WORD.match(term) else ("mark", 1)


def probe_words(texts: Iterable[str], most: int = 12) -> list[str]:
    """Words to try on an untried form: the site's own, by turns with common ones of its script."""
    counts: Counter[str] = Counter()
    for text in texts:
        for sentence in re.split(r"[.!?。！？|\n]", text):
            counts.update(terms_of(sentence))
    own = [
        term
        for term, _ in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        if shape_of(term) in (("word", 4), ("word", 5), ("unspaced", 2)) and len(term) <= _LONGEST
    ]
    scripts = Counter(map(_script_of, own[:50])) or Counter(["latin"])
    common = COMMON_WORDS[scripts.most_common(1)[0][0]]
    turns = [word for at in range(most) for word in (*own[at : at + 1], *common[at : at + 1])]
    return list(dict.fromkeys(turns))[:most]


def _script_of(term: str) -> str:
    if _UNSPACED_RUN.match(term):
        return "han"
    return "cyrillic" if "\u0400" <= term[0] <= "\u04ff" else "latin"
