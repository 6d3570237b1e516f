"""Short stable keys for tasks and documents."""

from hashlib import blake2b

import orjson


def digest(*parts: object) -> str:
    """A key for JSON-like values that is the same in every process and release."""
    return blake2b(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS), digest_size=12).hexdigest()
