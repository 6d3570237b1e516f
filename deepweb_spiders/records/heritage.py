"""Keeping column names when a source's markup changes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from deepweb_spiders.page.values import column_type


class Heritage:
    """The columns that a source has had, offered to those of a new layout."""

    def __init__(
        self,
        samples: Mapping[str, Sequence[str]],
        by_place: Mapping[tuple[str, int], str],
        title: str | None,
    ) -> None:
        self.title = title
        self._samples = {name: texts for name, texts in samples.items() if name != title}
        self._by_place = by_place

    def name(
        self, place: tuple[str, int], texts: Sequence[str], offered: str, taken: Collection[str]
    ) -> str:
        """The old name of a column that would now be called `offered`, or else that."""
        free = {name: known for name, known in self._samples.items() if name not in taken}
        shared = {name: len({t[:100] for t in texts}.intersection(free[name])) for name in free}
        likeliest = max(shared, key=shared.__getitem__, default="")
        if likeliest and shared[likeliest] * 2 >= len(set(texts)) and offered not in free:
            return likeliest
        kind = _kind(texts)
        alike = [name for name, known in free.items() if _kind(known) == kind]
        if self._by_place.get(place) in alike and not (offered in free and shared[offered]):
            return self._by_place[place]
        # A label or header says that a column is something new; a class name does not.
        is_captioned = place[0].startswith("=")
        return alike[0] if len(alike) == 1 and offered not in free and not is_captioned else offered


def _kind(texts: Sequence[str]) -> tuple[str, bool]:
    return column_type(texts).name, sum(map(len, texts)) > 50 * len(texts)
