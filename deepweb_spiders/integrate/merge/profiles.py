"""What each record is called, and the rest of what it says, ready to be compared."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from sys import intern

from deepweb_spiders.integrate.columns import spread
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.tokens import codes, record_words

_NAME_WORDS = 40
_CELL_CHARACTERS = 1200
_SHORT_CELL = 40
_NAMING = re.compile(
    r"(?:^|[/#:]|(?:product|item|movie|film|book|full|primary|original)[\W_]?)"
    r"(?:title|name|label|titel|titre|nom|nombre|t[ií]tulo|titolo|название|名称|标题|书名)$",
    re.I,
)
_ADDRESS = re.compile(r"https?://\S+")
# Model numbers with no digit show only by their capitals.
_CAPITALS = re.compile(r"(?<![\w-])[A-Z](?:-?[A-Z]){4,19}(?![\w-])")
# Days and phone numbers look like codes, but many things share one.
_NO_CODE = re.compile(r"\d{4}-\d\d-\d\d|(?:\d\d?[-/.]){2}\d{2,4}$|(?:\d{3}[-/.]){2}\d{4}$")
_YEAR = re.compile(r"[(\[]\s*((?:18|19|20)\d\d)\s*[)\]]")


@dataclass(slots=True)
class Profile:
    name: tuple[str, ...]
    short: tuple[str, ...]  # the words of short cells, such as a brand
    long: str  # the words of long cells, between spaces
    codes: tuple[str, ...]  # from the name and the short cells
    year: int  # given in brackets in the name
    naming: tuple[str, ...]  # the columns that gave the name

    def name_terms(self) -> Iterator[str]:
        yield from self.name
        yield from map("".join, pairwise(self.name))
        yield "".join(self.name)
        for code in self.codes:
            yield code
            yield code[:6]

    def short_terms(self) -> tuple[str, ...]:
        return self.short

    def long_terms(self) -> list[str]:
        return self.long.split()

    def trigrams(self) -> list[str]:
        joined = f" {''.join(self.name)} "
        return [joined[at : at + 3] for at in range(len(joined) - 2)]


def profiles_of(rows: Sequence[Row]) -> Iterator[Profile]:
    """The profile of each row of one source."""
    naming = _NamingColumns(rows)
    for row in rows:
        cells = {
            column: _ADDRESS.sub("", text[:_CELL_CHARACTERS]) or text[:_CELL_CHARACTERS]
            for column in row.fields
            if (text := row.known(column)) and not isinstance(row.values.get(column), dict | float)
        }
        columns = naming.of(row, cells)
        name = " ".join(cells.pop(column) for column in columns)
        yield _profile(row.title[:_CELL_CHARACTERS] or name, cells, columns)


def _profile(name: str, cells: Mapping[str, str], naming: tuple[str, ...]) -> Profile:
    year = _YEAR.search(name)
    words = record_words(_YEAR.sub(" ", name)) or record_words(name)
    short = [text for text in cells.values() if len(text) <= _SHORT_CELL]
    long = [text for text in cells.values() if len(text) > _SHORT_CELL]
    lone = [text for text in short if " " not in text.strip() and not _NO_CODE.match(text)]
    capitals = [] if name.isupper() else _CAPITALS.findall(name)
    lettered = [code.lower().replace("-", "") for code in capitals]
    return Profile(
        tuple(map(intern, words[:_NAME_WORDS])),
        tuple(map(intern, record_words(" ".join(short)))),
        " ".join(words[_NAME_WORDS:] + record_words(" ".join(long))),
        tuple(dict.fromkeys(codes(" ".join([name, *lone])) + lettered)),
        int(year[1]) if year else 0,
        naming,
    )


class _NamingColumns:
    """The columns that name a source's rows, the best first."""

    def __init__(self, rows: Sequence[Row]) -> None:
        sample = spread(rows, 1000)
        texts: dict[str, list[str]] = defaultdict(list)
        for row in sample:
            for column in row.fields:
                if text := row.known(column):
                    texts[column].append(text)
        self._variety = {name: len(set(cells)) / len(cells) for name, cells in texts.items()}
        merit = Counter[str]()
        for position, (name, cells) in enumerate(texts.items()):
            score = _looks_like_names(cells) * (0.3 + self._variety[name]) * 0.9**position
            merit[name] = round(1e4 * score * (4 if _NAMING.search(name) else 1))
        self._ranked = [name for name, score in merit.most_common() if score]

    def of(self, row: Row, cells: Mapping[str, str]) -> tuple[str, ...]:
        if row.title:
            return tuple(column for column, text in cells.items() if text == row.title)
        present = [column for column in self._ranked if column in cells] or list(cells)
        parts = [column for column in present if column.lower().endswith("name")][:2]
        # People's names often come in two columns, neither of which tells them apart.
        in_parts = len(parts) == 2 and parts[0] == present[0] and not _NAMING.search(parts[0])
        return tuple(parts if in_parts else present[:1])


def _looks_like_names(cells: list[str]) -> float:
    text = "".join(cell[:200] for cell in cells if not _ADDRESS.match(cell))
    letters = sum(map(str.isalpha, text)) / (len(text) or 1)
    length = fmean(map(len, cells))
    return letters * min(1.0, length / 10, 100 / length)
