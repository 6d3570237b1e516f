"""Anybody's crawl: lists of addresses and WARC files."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from deepweb_spiders.coverage.addresses import address_key, site_of_key
from deepweb_spiders.coverage.holdings import Holdings
from deepweb_spiders.coverage.reading import embedded_resources
from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.files.address_lists import listed_addresses
from deepweb_spiders.files.pages import is_warc, warc_records
from deepweb_spiders.limits import MAX_PAGE_BYTES
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import registrable_domain, site_of


def read_crawl(
    paths: Sequence[Path], seeds: Sequence[str], encoding: str | None = None
) -> Holdings:
    """What the files hold together. Only archived pages near the seeds are opened."""
    holdings = Holdings(", ".join(path.name for path in paths))
    domains = {registrable_domain(site_of(seed)) for seed in seeds}
    for path in paths:
        if is_warc(path):
            _add_archive(holdings, path, domains)
        else:
            for url in listed_addresses(path, encoding):
                holdings.add(url)
    return holdings


def _add_archive(holdings: Holdings, path: Path, domains: set[str]) -> None:
    has_copies = False
    with warc_records(path) as records:
        for record in records:
            url = record.rec_headers.get_header("WARC-Target-URI") or ""
            is_copy = record.rec_type in ("response", "revisit", "resource")
            if not (is_copy and url.lower().startswith(("http://", "https://"))):
                continue
            has_copies, http = True, record.http_headers
            if http and not http.get_statuscode().startswith(("2", "304")):
                continue
            content_type = (http or record.rec_headers).get_header("Content-Type") or "text/html"
            holdings.add(url, content_type)
            key = address_key(url)
            has_markup = record.rec_type != "revisit" and "html" in content_type.lower()
            if has_markup and registrable_domain(site_of_key(key)) in domains:
                body = record.content_stream().read(MAX_PAGE_BYTES + 1)
                # A page that is too large to parse is held all the same.
                with suppress(LimitError):
                    page = Page.from_bytes(url, body, content_type)
                    holdings.embedded[key] = embedded_resources(page)
    if not has_copies:
        raise InputError(f"{path} holds no copy of a web address")
