"""The GEEF paper's two rates: accuracy, and coverage."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.apply import apply_kind
from deepweb_spiders.templates.embedded_json import listed
from deepweb_spiders.templates.fields import typed
from deepweb_spiders.templates.learn.wanted import Example, copied_texts, loose
from deepweb_spiders.templates.model import Field, PageKind
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.rows import ruled_value

_MISTAKES_KEPT = 5


class Rates(NamedTuple):
    pages: int
    coverage: float  # the share of the wanted values that were extracted
    accuracy: float | None  # the share of extracted values that are right; None with no answers


@dataclass
class _Tally:
    covered: list[float] = field(default_factory=list)  # one share for each page
    right: list[float] = field(default_factory=list)

    def add(self, covered: Sequence[bool], right: Sequence[bool]) -> None:
        self.covered.append(fmean(covered))
        self.right += [fmean(right)] if right else []

    def rates(self) -> Rates:
        return Rates(
            len(self.covered), fmean(self.covered), fmean(self.right) if self.right else None
        )


class SiteCheck:
    """The rates of one site, each a mean over its pages."""

    def __init__(self) -> None:
        self._site = _Tally()
        self._fields: dict[str, _Tally] = defaultdict(_Tally)
        self.mistakes: dict[str, list[str]] = defaultdict(list)  # the first few, by field

    def add_page(self, kind: PageKind, example: Example) -> None:
        page = example.page
        extraction = apply_kind(kind, Reading(page))
        verdicts: dict[str, bool] = {}
        for name, spec in kind.fields.items():
            found, mistake = extraction.values.get(name), extraction.problems.get(name)
            if name in example.fields:
                expected = copied_texts(name, example.fields[name])
                agrees = _agrees(name, spec, found, expected, page)
                verdicts |= {} if found is None else {name: agrees}
                mistake = mistake or (None if agrees else f"found {found!r}, not {expected!r}")
            if mistake and len(self.mistakes[name]) < _MISTAKES_KEPT:
                self.mistakes[name].append(f"{page.url}: {mistake}")
        self._add({name: name in extraction.values for name in kind.fields}, verdicts)

    def add_row(self, kind: PageKind, row: Mapping[str, Any]) -> None:
        self._add({name: ruled_value(row, name) is not None for name in kind.fields}, {})

    def _add(self, covered: dict[str, bool], right: dict[str, bool]) -> None:
        if covered:
            self._site.add(list(covered.values()), list(right.values()))
        for name, found in covered.items():
            self._fields[name].add([found], [right[name]] if name in right else [])

    def rates(self) -> Iterator[tuple[str | None, Rates]]:
        """Each field's, and then the whole site's under None."""
        yield from ((name, tally.rates()) for name, tally in self._fields.items())
        if self._fields:
            yield None, self._site.rates()


def _agrees(name: str, spec: Field, found: Any, expected: list[str], page: Page) -> bool:
    kind = spec.type_as(name)
    if kind == "text":
        return set(map(loose, listed(found))) == set(map(loose, expected))
    values = [typed(text, kind, page, spec.day_first) for text in expected]
    return set(map(repr, listed(found))) == set(map(repr, values))
