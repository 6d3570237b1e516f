"""Copy every document of one store into another."""

from __future__ import annotations

from itertools import islice

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.base import Store, Write
from deepweb_spiders.store.documents import safe_key
from deepweb_spiders.store.schema import write_rank

_BATCH_SIZE = 2000


def copy_store(origin: Store, target: Store, *, merge: bool = False) -> dict[str, int]:
    """Returns how many documents each collection had. After a break, repeat it with `merge`."""
    if not merge and target.collections():
        raise InputError(
            f"{target.name} is not empty: add --merge to write over the documents that both hold"
        )
    counts = {}
    for collection in sorted(origin.collections(), key=write_rank):
        writes = (
            Write(collection, document["_id"], {safe_key(k): v for k, v in document.items()})
            for document in origin.find(collection)
        )
        counts[collection] = 0
        while batch := list(islice(writes, _BATCH_SIZE)):
            target.write(batch)
            counts[collection] += len(batch)
    return counts
