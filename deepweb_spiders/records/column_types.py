"""A type for each column, decided from its first values and then kept."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from deepweb_spiders.page.values import ColumnType, column_type, typed_value
from deepweb_spiders.records.model import Text
from deepweb_spiders.records.regions import sample

_SETTLED = 20  # values after which a column's type is no longer in question
_MOST_SAMPLES = 40
_LONGEST_SAMPLE = 100


class ColumnTypes:
    def __init__(self, samples: Mapping[str, Sequence[str]] | None = None) -> None:
        self.revision = 0
        self.samples = {name: list(texts) for name, texts in (samples or {}).items()}
        self._settled: set[str] = set()
        self._types: dict[str, ColumnType] = {}  # of the columns that are not text
        for name in self.samples:
            self._decide(name)

    def learn(self, rows: Sequence[Mapping[str, Text]]) -> bool:
        """Take in one page's fields. Whether any column was still in question."""
        unsettled = set[str]().union(*rows) - self._settled
        for name in sorted(unsettled):
            values = sample([row[name] for row in rows if name in row], _MOST_SAMPLES)
            texts = [value if isinstance(value, str) else value[0] for value in values if value]
            known = self.samples.setdefault(name, [])
            known += [text[:_LONGEST_SAMPLE] for text in texts[: _MOST_SAMPLES - len(known)]]
            self._decide(name)
            self.revision += 1
        return bool(unsettled)

    def _decide(self, name: str) -> None:
        texts = self.samples[name]
        self._types.pop(name, None)
        is_plain = name in ("title", "image") or name.endswith("_url")
        if not is_plain and (kind := column_type(texts, name)).name != "text":
            self._types[name] = kind
        if len(texts) >= _SETTLED:
            self._settled.add(name)

    def values(self, fields: Mapping[str, Text], now: datetime | None) -> dict[str, Any]:
        """The typed values of the fields that have one."""
        values: dict[str, Any] = {}
        for name, kind in self._types.items():
            text = fields.get(name)
            if isinstance(text, str):
                if (value := typed_value(text, kind, now)) is not None:
                    values[name] = value
            elif text:
                typed = [typed_value(one, kind, now) for one in text]
                if None not in typed:
                    values[name] = typed
        return values

    def to_data(self) -> dict[str, list[str]]:
        return {name: list(texts) for name, texts in self.samples.items()}
