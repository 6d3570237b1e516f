"""Name a group of sources by the word that its members share and others lack."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from deepweb_spiders.forms.lexicon import terms, word_set
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.integrate.schema.model import Source
from deepweb_spiders.integrate.schema.questions import FILLER
from deepweb_spiders.integrate.tokens import stem
from deepweb_spiders.page.text import UNSPACED

# What sites say of themselves, whatever they hold.
_FURNITURE = FILLER | word_set("""
    home contact log login logout sign out about help our site page pages website welcome new
    advanced results catalogue catalog database online privacy policy terms copyright rights
    reserved cookies account menu skip content not from has have its can will was their www com
    name title type date number category price year min max submit reset cart register
    首页 联系 我们 登录 退出 搜索 检索 注册 网站
""")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_UNNAMED = "other"


class Namer:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._spellings: dict[str, Counter[str]] = {}
        self._said = {source.id: self._prominence(source) for source in sources}
        self._users = Counter(word for said in self._said.values() for word in said)

    def name(self, group: Sequence[Source]) -> str:
        prominence: dict[str, float] = {}
        users = Counter(word for source in group for word in self._said[source.id])
        for source in group:
            for word, weight in self._said[source.id].items():
                prominence[word] = prominence.get(word, 0) + weight

        def merit(word: str) -> float:
            return prominence[word] * users[word] ** 2 / self._users[word]

        if not prominence:
            return _UNNAMED
        spellings = self._spellings[max(prominence, key=merit)]
        # A subject is many things, so a plural suits it where the sites use one.
        return max(spellings, key=lambda word: (word.endswith("s"), spellings[word]))

    def _prominence(self, source: Source) -> Mapping[str, float]:
        """A page's title counts most, and early words more than late ones."""
        labels = " ".join(attribute.label for attribute in source.interface.attributes)
        said: dict[str, float] = {}
        for text, weight in ((source.title, 1.0), (labels, 0.5), (source.text, 1.0)):
            for at, word in enumerate(_candidates(text)):
                self._spellings.setdefault(stem(word), Counter())[word] += 1
                earlier = said.get(stem(word), 0)
                said[stem(word)] = earlier + weight / (1 + at / 10) / (1 + earlier)
        return said


def _candidates(text: str) -> list[str]:
    found = []
    for word in (word for piece in text.split() for word in terms(piece)):
        if _UNSPACED_RUN.fullmatch(word):
            found += [word[at : at + 2] for at in range(len(word) - 1)]
        elif len(word) > 2:
            found.append(word)
    return [word for word in found if word not in _FURNITURE and not SEARCH.has(word)]
