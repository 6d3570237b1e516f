"""What a source shows whatever the query, as its no-result page reveals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from zlib import crc32

_MOST_TEXTS = 5000
_MOSTLY = 0.8


class Furniture:
    def __init__(self, checksums: Iterable[int] = ()) -> None:
        self.checksums = set(checksums)

    def add(self, texts: Iterable[str], terms: Sequence[str]) -> None:
        for text in texts:
            if len(self.checksums) < _MOST_TEXTS:
                self.checksums.add(_checksum(_without_terms(text, terms)))

    def covers(self, texts: Iterable[str], terms: Sequence[str]) -> bool:
        """Whether these texts are nearly all furniture, once the query's echo is taken out."""
        total = known = 0
        for text in texts if self.checksums else ():
            rest = _without_terms(text, terms)
            total += len(rest)
            if _checksum(rest) in self.checksums or _checksum(text.lower()) in self.checksums:
                known += len(rest)
        return known >= _MOSTLY * total > 0


def _without_terms(text: str, terms: Sequence[str]) -> str:
    text = text.lower()
    for term in terms:
        text = text.replace(term, "")
    return text


def _checksum(text: str) -> int:
    return crc32("".join(text.split()).encode("utf-8", "replace"))
