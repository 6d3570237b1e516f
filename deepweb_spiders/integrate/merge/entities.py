"""Records in, entities out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deepweb_spiders.integrate.columns import SharedColumn
from deepweb_spiders.integrate.merge.evidence import Evidence
from deepweb_spiders.integrate.merge.fusion import Entity
from deepweb_spiders.integrate.merge.linking import link
from deepweb_spiders.integrate.rows import Row


def merge_rows(rows: Iterable[Row], columns: Sequence[SharedColumn] = ()) -> list[Entity]:
    """Every row in exactly one entity. Columns are matched here unless they are given."""
    sources: dict[str, list[Row]] = {}
    for row in rows:
        sources.setdefault(row.source, []).append(row)
    if not sources:
        return []
    evidence = Evidence(sources, columns)
    names = shared_names(evidence.columns)
    return [Entity([evidence.rows[at] for at in members], names) for members in link(evidence)]


def shared_names(columns: Iterable[SharedColumn]) -> Mapping[str, Mapping[str, str]]:
    names: dict[str, dict[str, str]] = {}
    for column in columns:
        for source, name in column.members.items():
            names.setdefault(source, {})[name] = column.name
    return names
