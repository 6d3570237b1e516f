"""The records that each site's latest pass found new, changed or gone."""

from __future__ import annotations

from collections.abc import Iterator

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.base import Document, Where
from deepweb_spiders.store.selection import Selection

# Later ones win: a look at a site's forms does not hide the changes that its harvest found.
_RECORD_SPIDERS = ("form_finder", "harvester")


def changes(selection: Selection) -> Iterator[Document]:
    """The selected records that changed, each with `change` set to new, changed or gone."""
    if selection.collection != "records":
        raise InputError("--changes works on records only")
    starts = {
        run["site"]: run["started_at"]
        for spider in _RECORD_SPIDERS
        for run in selection.store.find("runs", {"spider": spider})
    }
    for site, start in starts.items():
        since, before = {"$gte": start}, {"$lt": start}
        kinds: dict[str, Where] = {
            "new": {"first_seen": since, "gone_at": None},
            "changed": {"changed_at": since, "first_seen": before, "gone_at": None},
            "gone": {"gone_at": since},
        }
        for change, where in kinds.items():
            for record in selection.narrowed({"site": site, **where}).documents():
                yield {"change": change, **record}
