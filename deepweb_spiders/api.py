"""The Python API, for notebooks and for other Scrapy projects. Results are plain dicts and lists.

Every function raises `DeepwebError`, with one line that names the cause, for what a user can fix.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from deepweb_spiders.child import Command, harvest_options
from deepweb_spiders.errors import DeepwebError, InputError
from deepweb_spiders.files import export as exporting
from deepweb_spiders.files.pages import UNKNOWN_ORIGIN, read_pages
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import seed_address, site_of
from deepweb_spiders.store.base import Document
from deepweb_spiders.store.open import default_address, open_store
from deepweb_spiders.store.scope import select
from deepweb_spiders.store.views import current_rows

if TYPE_CHECKING:
    from scrapy.http import Response

__all__ = [
    "DeepwebError",
    "apply_template",
    "export",
    "fetch",
    "harvest",
    "mine_records",
    "next_page",
    "query",
    "read_forms",
    "to_page",
]

PageLike: TypeAlias = "Page | Response | Path | str | bytes"


def to_page(page: PageLike, url: str | None = None) -> Page:
    """A page from HTML, a saved file or a Scrapy response. Links resolve against `url`."""
    if isinstance(page, Page):
        return page
    if isinstance(page, Path):
        if (saved := next(read_pages(page), None)) is None:
            raise InputError(f"{page} holds no page")
        return replace(saved, url=url) if url else saved
    now = datetime.now(UTC)
    if isinstance(page, bytes):
        return Page.from_bytes(url or UNKNOWN_ORIGIN, page, fetched_at=now)
    if isinstance(page, str):
        if page.strip() and "<" not in page:
            raise InputError(f"{page[:80]!r} is not HTML: use fetch(address) or Path(file name)")
        return Page(url or UNKNOWN_ORIGIN, page, fetched_at=now)
    content_type = (page.headers.get("Content-Type") or b"").decode("latin-1")
    return Page.from_bytes(url or page.url, page.body, content_type or None, now, page.status)


def fetch(address: str) -> Page:
    """Download one page, under the same rules as a crawl."""
    from deepweb_spiders.spiders.inputs import pages_of

    (page,) = pages_of([seed_address(address)])
    return page


def mine_records(page: PageLike, url: str | None = None) -> list[Document]:
    """The records that a result page lists: url, title, text, fields and values."""
    from deepweb_spiders.records import mine

    return [asdict(record) for record in mine.mine_records(to_page(page, url))]


def next_page(page: PageLike, url: str | None = None) -> dict[str, Any] | None:
    """The request for a result page's next page, as arguments for `scrapy.Request`."""
    from deepweb_spiders.records.paging import read_paging

    request = read_paging(to_page(page, url)).next
    return None if request is None else {**request._asdict(), "headers": dict(request.headers)}


def read_forms(page: PageLike, url: str | None = None) -> list[Document]:
    """Every form of a page, with its kind, its attributes and whether it is safe to send."""
    from deepweb_spiders.forms.detect import detect_interfaces
    from deepweb_spiders.forms.summary import interface_summary

    return list(map(interface_summary, detect_interfaces(to_page(page, url))))


def apply_template(
    page: PageLike, template: Path | str | None = None, url: str | None = None
) -> Document:
    """A page's fields by a template file or, without one, from the metadata that it embeds."""
    from deepweb_spiders.files.templates import load_template
    from deepweb_spiders.templates.metadata import page_metadata

    return page_metadata(to_page(page, url), load_template(Path(template)) if template else None)


def harvest(
    *addresses: str,
    store: Path | str | None = None,
    delay: float | None = None,
    max_requests: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> Iterator[Document]:
    """Harvest sites to the end, as `deepweb harvest` does; then stream their records."""
    seeds, address = list(map(seed_address, addresses)), str(store or default_address())
    options = harvest_options(delay, max_requests)
    options += [f"--set={name}={value}" for name, value in (settings or {}).items()]
    with closing(Command(["harvest", *options, *seeds], address)) as command:
        command.wait()
    return _records_of(address, sorted(set(map(site_of, seeds))))


def _records_of(address: str, sites: list[str]) -> Iterator[Document]:
    with open_store(address, create=False) as opened:
        yield from current_rows(opened, "records", {"site": {"$in": sites}})


def query(
    collection: str,
    *conditions: str,
    store: Path | str | None = None,
    search: str = "",
    sort: str | Sequence[str] = (),
    limit: int | None = None,
    source: str | None = None,
    site: str | None = None,
    subject: str | None = None,
) -> Iterator[Document]:
    """Stream stored documents, chosen as by `deepweb query`."""
    with open_store(store or default_address(), create=False) as opened:
        yield from select(
            opened,
            collection,
            conditions,
            search=search,
            sort=[sort] if isinstance(sort, str) else sort,
            source=source,
            site=site,
            subject=subject,
        ).documents(limit=limit)


def export(documents: Iterable[Document], path: Path | str) -> int:
    """Write documents as .csv, .xlsx, .jsonl, .json or .parquet; return how many there were."""
    return exporting.export(lambda: documents, Path(path), "records")
