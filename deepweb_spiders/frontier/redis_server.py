"""Connecting to Redis."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.address import without_secrets

# An outage should be told, and waited out, by the caller.
CONNECTION: dict[str, Any] = {
    "socket_connect_timeout": 5,
    "socket_timeout": 30,
    "retry": Retry(NoBackoff(), 1),
    "decode_responses": False,
}


def connect(url: str) -> Redis:
    with checking_address(url):
        return Redis.from_url(url, **CONNECTION)


@contextmanager
def checking_address(url: str) -> Iterator[None]:
    try:
        # scrapy-redis passes options that the client has since renamed.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            yield
    except ValueError:
        shown = without_secrets(url if "://" in url else url.rpartition("@")[2])
        raise InputError(f"REDIS_URL must be like redis://host:6379/0, not {shown!r}") from None
