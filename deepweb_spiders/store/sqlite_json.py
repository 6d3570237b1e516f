"""Documents as SQLite's JSON text. A datetime is {"$date": "..."}, as in MongoDB's own JSON."""

from __future__ import annotations

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

import orjson

from deepweb_spiders.store.base import Document
from deepweb_spiders.store.documents import original_key

DATE_START = '{"$date":'
_ESCAPED_KEY = re.compile(r'%[^"%]*":')


def to_json(stored: Any) -> str:
    return orjson.dumps(stored, _tagged, orjson.OPT_PASSTHROUGH_DATETIME).decode()


@lru_cache(maxsize=64)
def _tagged(moment: datetime) -> dict[str, str]:
    # Always the same width, so that the texts compare as the moments do.
    return {"$date": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")}


def from_json(text: str) -> Document:
    document: Document = orjson.loads(text)
    # Dates are nearly always at the top and keys plain, which spares the walk of the whole.
    dates = text.count(DATE_START)
    for key, value in document.items():
        if type(value) is dict and "$date" in value:
            document[key] = datetime.fromisoformat(value["$date"])
            dates -= 1
    if dates or _ESCAPED_KEY.search(text):
        document = _restored(document)
    return document


def _restored(value: Any) -> Any:
    if type(value) is dict:
        if "$date" in value:
            return datetime.fromisoformat(value["$date"])
        return {original_key(key): _restored(item) for key, item in value.items()}
    return [_restored(item) for item in value] if type(value) is list else value
