"""The settings that a crawl runs on, read and checked once before it starts."""

from __future__ import annotations

import math
from dataclasses import dataclass
from difflib import get_close_matches

from scrapy.settings import BaseSettings

from deepweb_spiders import settings as project
from deepweb_spiders.crawl.frontiers import check_shared
from deepweb_spiders.errors import InputError


@dataclass(frozen=True)
class Config:
    store: str
    uses_redis: bool
    delay: float
    max_requests: int | None
    downloads: int
    downloads_per_site: int
    sites_per_worker: int
    retries: int
    retry_statuses: frozenset[int]
    retry_seconds: float
    timeout: float
    lease_seconds: float
    outage_seconds: float
    flush_seconds: float

    @classmethod
    def read(cls, settings: BaseSettings) -> Config:
        def number(name: str, least: float, *, whole: bool = False) -> float:
            try:
                value = float(settings[name])
            except (TypeError, ValueError):
                value = math.nan
            if not least <= value < math.inf or (whole and value % 1):
                kind = "a whole number" if whole else "a number"
                raise InputError(
                    f"{name} must be {kind} of {least} or more, not {settings[name]!r}"
                )
            return value

        def count(name: str, least: int) -> int:
            return int(number(name, least, whole=True))

        _check_names_and_flags(settings)
        store = str(settings["DEEPWEB_STORE"])
        uses_redis = bool(settings["REDIS_URL"] or settings["REDIS_HOST"])
        if uses_redis:
            check_shared(store)
        has_budget = settings["DEEPWEB_MAX_REQUESTS"] not in (None, "")
        return cls(
            store=store,
            uses_redis=uses_redis,
            delay=number("DOWNLOAD_DELAY", 0),
            max_requests=count("DEEPWEB_MAX_REQUESTS", 1) if has_budget else None,
            downloads=count("CONCURRENT_REQUESTS", 1),
            downloads_per_site=count("CONCURRENT_REQUESTS_PER_DOMAIN", 1),
            sites_per_worker=count("DEEPWEB_SITES_PER_WORKER", 1),
            retries=count("RETRY_TIMES", 0) if settings.getbool("RETRY_ENABLED") else 0,
            retry_statuses=frozenset(map(int, settings.getlist("RETRY_HTTP_CODES"))),
            retry_seconds=number("DEEPWEB_RETRY_SECONDS", 0),
            timeout=number("DOWNLOAD_TIMEOUT", 0.1),
            lease_seconds=number("DEEPWEB_LEASE_SECONDS", 1),
            outage_seconds=number("DEEPWEB_OUTAGE_SECONDS", 0),
            flush_seconds=number("DEEPWEB_FLUSH_SECONDS", 0.01),
        )


def _check_names_and_flags(settings: BaseSettings) -> None:
    # A misspelt budget would otherwise mean no budget.
    known = [name for name in vars(project) if name.startswith("DEEPWEB_")]
    for name in map(str, settings):
        if (
            name.startswith("DEEP")
            and name not in known
            and (close := get_close_matches(name, known, 1, cutoff=0.9))
        ):
            raise InputError(f"there is no setting {name}: did you mean {close[0]}?")
    for name in ("ROBOTSTXT_OBEY", "RETRY_ENABLED", "DOWNLOAD_VERIFY_CERTIFICATES"):
        try:
            settings.getbool(name)
        except ValueError:
            raise InputError(f"{name} must be true or false, not {settings[name]!r}") from None
