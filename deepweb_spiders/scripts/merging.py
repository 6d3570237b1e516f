"""One object from all that was seen of it, on any page of any site.

A stored object keeps every sighting under `sources`. What it shows is chosen from those by rank,
so it does not depend on the order in which pages were read.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

Source = Mapping[str, Any]


def shown_parts(sources: Sequence[Source], label_fields: Sequence[str]) -> dict[str, Any]:
    """An object's label, url, fields, values and problems, from sources with the best first."""
    fields: dict[str, Any] = {}
    values: dict[str, Any] = {}
    problems: dict[str, str] = {}
    for source in sources:
        for name, text in source["fields"].items():
            if name not in fields:
                fields[name] = text
                if name in source["values"]:
                    values[name] = source["values"][name]
                if name in source["problems"]:
                    problems[name] = source["problems"][name]
            elif isinstance(text, list) and isinstance(fields[name], list):
                fields[name] = _united(fields[name], text)
                if isinstance(values.get(name), list) and name in source["values"]:
                    values[name] = _united(values[name], source["values"][name])
    for source in sources:
        problems |= {name: why for name, why in source["problems"].items() if name not in fields}
    url = next((source["link"] for source in sources if source["link"]), None)
    label = next((fields[name] for name in label_fields if name in fields), None)
    label = label or next(iter(fields.values()), url or "")
    label = label if isinstance(label, str) else ", ".join(label)
    return {"label": label, "url": url, "fields": fields, "values": values, "problems": problems}


def ranked_sources(document: Mapping[str, Any]) -> list[Source]:
    """The sources that still stand: the latest pass first, and a whole page before a list's row."""

    def rank(source: Source) -> tuple[Any, ...]:
        is_stale = source["seen"] < document["seen_by"][source["script"]][source["site"]]
        is_row = "/" in source["rule"]
        origin = (source["script"], source["site"], source["rule"])
        return is_stale, is_row, not source["link"], origin, len(source["url"]), source["url"]

    sources = list(document["sources"].values())
    return sorted([source for source in sources if not source.get("gone")] or sources, key=rank)


def _united(first: list[Any], second: list[Any]) -> list[Any]:
    known = set(map(repr, first))
    return [*first, *(item for item in second if repr(item) not in known)]
