"""Whether a text is about a topic."""

from __future__ import annotations

import re
from functools import lru_cache


def topic_match(topic: str, text: str) -> float:
    """The share of the topic's words that the text has."""
    words, folded = _words(topic), text.casefold()
    return sum(word.search(folded) is not None for word in words) / max(len(words), 1)


@lru_cache(maxsize=256)
def _words(topic: str) -> list[re.Pattern[str]]:
    # Only Latin letters and digits continue a word, since Chinese leaves no space between words.
    return [
        re.compile(rf"(?<![a-z\d]){re.escape(word)}(?:e?s)?(?![a-z\d])")
        for word in topic.casefold().split()
    ]
