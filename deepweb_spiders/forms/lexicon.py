"""Matching lists of words against captions and against names such as `btnSearch`."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from deepweb_spiders.page.text import UNSPACED

_UNSPACED = f"{UNSPACED}\u0e00-\u0e7f\uac00-\ud7af"  # Thai and Korean glue words together too
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z]{2})[a-z]?")
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u097f])+")
_ACCENT = re.compile("[\u0300-\u036f]")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LONGEST_TEXT = 400


def terms(text: str) -> tuple[str, ...]:
    """The words of a caption or a name: lower case, without accents or digits."""
    return _terms(text[:_LONGEST_TEXT])


@lru_cache(maxsize=16384)
def _terms(text: str) -> tuple[str, ...]:
    if text.isascii():
        return tuple(" ".join(_ASCII_WORD.findall(text)).lower().split())
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", _HUMP.sub(" ", text).casefold()))
    return tuple(_WORD.findall(unicodedata.normalize("NFC", plain)))


class Lexicon:
    """Words separated by spaces: `word`, `prefix*`, `*anywhere*` or `two_words`.

    Entries in scripts that are written without spaces match anywhere.
    """

    def __init__(self, entries: str) -> None:
        self._words: set[str] = set()
        self.phrases: dict[str, list[str]] = {}
        prefixes, self._parts, self._unspaced = [], [], []
        for entry in entries.split():
            words = terms(entry)
            if _HAS_UNSPACED.search(entry):
                self._unspaced.append(words[0])
            elif len(words) > 1:
                self.phrases.setdefault(words[0], []).append(f" {' '.join(words)} ")
                self._words.add("".join(words))
            elif entry.startswith("*"):
                self._parts.append(words[0])
            elif entry.endswith("*"):
                prefixes.append(words[0])
            else:
                self._words.add(words[0])
        self._prefixes = tuple(prefixes)
        self._found = lru_cache(maxsize=4096)(self._search)
        self.has = lru_cache(maxsize=4096)(self._has)

    def found_in(self, text: str) -> bool:
        return self._found(text[:_LONGEST_TEXT])

    def is_all_of(self, text: str) -> bool:
        """Whether a text is one entry and nothing else."""
        return self.has("".join(terms(text)))

    def _search(self, text: str) -> bool:
        words = terms(text)
        return any(map(self.has, words)) or self.has_phrase(words)

    def has_phrase(self, words: tuple[str, ...]) -> bool:
        if self.phrases.keys().isdisjoint(words):
            return False
        spaced = f" {' '.join(words)} "
        return any(phrase in spaced for word in words for phrase in self.phrases.get(word, ()))

    def _has(self, word: str) -> bool:
        if word in self._words or word.startswith(self._prefixes):
            return True
        return any(map(word.__contains__, self._parts if word.isascii() else self._unspaced))
