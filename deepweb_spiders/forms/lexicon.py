"""Matching lists of words against captions and against names such as `btnSearch`."""

from __future__ import annotations

import re
import unicodedata
from functools import cached_property, lru_cache
from itertools import pairwise

from deepweb_spiders.page.text import UNSPACED

_UNSPACED = f"{UNSPACED}\u0e00-\u0e7f\uac00-\ud7af"  # Thai and Korean glue words together too
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z]{2})[a-z]?")
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0dff])+")
_ACCENT = re.compile("[\u0300-\u036f]")
# Buttons spread a word of two characters out with spaces.
_SPREAD = re.compile(r"\A\s*([^\W\d\0-\u2e7f])\s+([^\W\d\0-\u2e7f])\s*\Z")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LONGEST_TEXT = 400


def terms(text: str) -> tuple[str, ...]:
    """The words of a caption or a name: lower case, without accents or digits."""
    return _terms(text[:_LONGEST_TEXT])


def word_set(text: str) -> frozenset[str]:
    """A list of words, spelled as `terms` gives them."""
    return frozenset(_terms(text))


@lru_cache(maxsize=16384)
def _terms(text: str) -> tuple[str, ...]:
    if text.isascii():
        return tuple(" ".join(_ASCII_WORD.findall(text)).lower().split())
    plain = _ACCENT.sub(
        "", unicodedata.normalize("NFKD", _HUMP.sub(" ", _SPREAD.sub(r"\1\2", text)).casefold())
    )
    return tuple(_WORD.findall(unicodedata.normalize("NFC", plain)))


class Lexicon:
    """Words separated by spaces: `word`, `prefix*`, `*anywhere*` or `two_words`.

    Entries in scripts that are written without spaces match anywhere. A word that starts with one
    of `unless` never matches.
    """

    def __init__(self, entries: str, unless: str = "") -> None:
        self._unless = terms(unless)
        self.words: set[str] = set()
        self.pairs: set[tuple[str, ...]] = set()  # the first two words of each phrase
        self.parts: list[str] = []
        self._phrases: list[str] = []
        prefixes = []
        for entry in entries.split():
            words = terms(entry)
            if entry.startswith("*") or _HAS_UNSPACED.search(entry):
                self.parts.append(words[0])
            elif entry.endswith("*"):
                prefixes.append(words[0])
            else:
                self.words.add("".join(words))
            if len(words) > 1:
                self.pairs.add(words[:2])
                self._phrases.append(f" {' '.join(words)} ")
        self.prefixes = tuple(prefixes)
        self._found = lru_cache(maxsize=4096)(self._search)
        self.has = lru_cache(maxsize=4096)(self._has)

    def found_in(self, text: str) -> bool:
        return self._found(text[:_LONGEST_TEXT])

    def is_all_of(self, text: str) -> bool:
        """Whether a text is one entry and nothing else."""
        return self.has("".join(terms(text)))

    def has_phrase(self, words: tuple[str, ...]) -> bool:
        if self.pairs.isdisjoint(pairwise(words)):
            return False
        return any(map(f" {' '.join(words)} ".__contains__, self._phrases))

    @cached_property
    def _part(self) -> re.Pattern[str]:
        return re.compile("|".join(self.parts) or "(?!)")

    def _search(self, text: str) -> bool:
        words = _terms(text)
        return any(map(self.has, words)) or self.has_phrase(words)

    def _has(self, word: str) -> bool:
        is_listed = word in self.words or word.startswith(self.prefixes) or self._part.search(word)
        return bool(is_listed) and not word.startswith(self._unless)
