"""A catalogue's search engine: every word and every filter must match."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from deepweb_spiders.demo.catalog_design import Design, Query
from deepweb_spiders.demo.items import Item
from deepweb_spiders.page.text import words
from deepweb_spiders.page.values import parse_number

CONTROLS = {
    "keyword": ("q",),
    "title": ("title",),
    "author": ("author",),
    "subject": ("subject",),
    "price": ("price",),
    "price_range": ("price_min", "price_max"),
    "year": ("year_min", "year_max"),
}


class Engine:
    def __init__(self, design: Design) -> None:
        self._design = design
        self.search = lru_cache(maxsize=64)(self._search)

    def query(self, parameters: Mapping[str, str]) -> Query:
        names = (name for question in self._design.asks for name in CONTROLS[question])
        return tuple((n, value) for n in names if (value := parameters.get(n, "").strip()))

    def _search(self, query: Query) -> Sequence[Item]:
        typed = [w for name, text in query if name in ("q", "title", "author") for w in words(text)]
        lists = (self._index.get(word, []) for word in typed)
        found = min(lists, key=len, default=self._design.items)
        for name, value in query:
            found = list(filter(self._test(name, value), found))
        return found

    def _test(self, name: str, value: str) -> Callable[[Item], bool]:
        if name == "subject":
            return lambda item: item.subject == value
        if name == "price":
            low, high = self._design.bands.get(value, (0, 0))
            return lambda item: low <= item.price < high
        attribute, _, end = name.partition("_")
        if end:
            bound, sign = parse_number(value), 1 if end == "min" else -1
            return lambda item: bound is None or sign * getattr(item, attribute) >= sign * bound
        phrases = [_spaced(part) for part in value.split()]
        texts = self._texts
        column = ("q", "title", "author").index(name)
        return lambda item: all(phrase in texts[item.id][column] for phrase in phrases)

    @cached_property
    def _texts(self) -> dict[int, tuple[str, ...]]:
        """For each item: all its words, those of its title, and those of its author."""
        return {
            i.id: tuple(map(_spaced, (f"{i.title} {i.author} {i.subject} {i.summary}", *i[1:3])))
            for i in self._design.items
        }

    @cached_property
    def _index(self) -> Mapping[str, Sequence[Item]]:
        index = defaultdict(list)
        for item in self._design.items:
            for word in set(self._texts[item.id][0].split()):
                index[word].append(item)
        return index


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
