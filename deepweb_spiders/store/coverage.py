"""What coverage reads from a store, and the reports that it keeps there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from deepweb_spiders.page.digest import digest
from deepweb_spiders.store.base import Document, Store, Write

REPORTS = "coverage"
SAMPLES = "samples"  # the pages of a sample, until it is finished


def fetched_addresses(store: Store) -> Iterator[str]:
    return (page["url"] for page in store.find("pages", {"status": {"$lt": 400}}))


def harvested_databases(store: Store, sites: Sequence[str]) -> list[dict[str, Any]]:
    """Each database that was harvested on these sites, with the harvester's own estimate."""
    databases = []
    for source in store.find("interfaces", {"site": {"$in": list(sites)}, "records": {"$gt": 0}}):
        records, size = source["records"], source.get("estimate") or {}
        databases.append(
            {
                "source": source["_id"],
                "url": source["url"],
                "title": source.get("title") or "",
                "records": records,
                "size": size.get("size"),
                "estimate": source.get("coverage"),
                "low": _share(records, size.get("high")),
                "high": _share(records, size.get("low")),
            }
        )
    return databases


def save_report(store: Store, report: Mapping[str, Any]) -> Document:
    now = datetime.now(UTC)
    key = digest(now.isoformat(), *report["sites"])
    fields = {**report, "measured_at": now.replace(microsecond=now.microsecond // 1000 * 1000)}
    store.write([Write(REPORTS, key, fields)])
    return {"_id": key, **fields}


def stored_reports(store: Store, limit: int = 50) -> list[Document]:
    """The newest first."""
    return list(store.find(REPORTS, sort=["-measured_at"], limit=limit))


def _share(records: int, size: float | None) -> float | None:
    return round(min(1, records / size), 4) if size else None
