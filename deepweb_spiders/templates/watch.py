"""Noticing, in the middle of a crawl, that a field has stopped working."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from deepweb_spiders.templates.rows import Described

_FIRST_ALARM = 6  # pages in a row
_USUAL_YIELD = 0.8
_MOST_REMEMBERED = 1000


@dataclass
class _Record:
    pages: int = 0
    good: int = 0
    failing: list[str] = field(default_factory=list)  # since the last good page
    alarm_at: int = _FIRST_ALARM


class YieldWatch:
    def __init__(self) -> None:
        self._records: dict[tuple[str, str], _Record] = defaultdict(_Record)

    def is_alarmed_by(self, described: Described) -> bool:
        """Whether a field that used to work has now failed on many pages in a row."""
        alarmed = False
        kind = described.kind
        for name in kind.fields if kind else ():
            assert kind is not None
            record = self._records[kind.url, name]
            if described.by_rule(name) and name not in described.contradicted:
                record.pages += len(record.failing) + 1
                record.good += 1
                record.failing.clear()
            elif len(record.failing) < _MOST_REMEMBERED:
                record.failing.append(described.url)
                usual = record.good >= max(_FIRST_ALARM, _USUAL_YIELD * record.pages)
                if usual and len(record.failing) == record.alarm_at:
                    record.alarm_at *= 4
                    alarmed = True
        return alarmed

    def suspects(self) -> list[str]:
        """The pages on which some field that used to work has been failing."""
        broken = (record for record in self._records.values() if record.good)
        return list(dict.fromkeys(url for record in broken for url in record.failing))
