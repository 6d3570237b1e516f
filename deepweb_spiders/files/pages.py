"""Saved pages: HTML files and WARC files."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.limits import MAX_PAGE_BYTES
from deepweb_spiders.page.page import Page

# A saved page has no address, so its relative links resolve against one that cannot exist.
UNKNOWN_ORIGIN = "http://saved.invalid/"


class UnreadPage(NamedTuple):
    url: str
    reason: str


def is_warc(path: Path) -> bool:
    return path.name.lower().endswith((".warc", ".warc.gz"))


def read_pages(path: Path, encoding: str | None = None) -> Iterator[Page]:
    """The pages of a file. `encoding` overrules what they declare."""
    for page in read_pages_or_failures(path, encoding):
        if isinstance(page, UnreadPage):
            raise LimitError(page.reason)
        yield page


def read_pages_or_failures(path: Path, encoding: str | None = None) -> Iterator[Page | UnreadPage]:
    """The same, going on after a page that is too large."""
    try:
        if is_warc(path):
            yield from _archived_pages(path, encoding)
        else:
            yield read_html(path, encoding)
    except LimitError as error:
        yield UnreadPage(UNKNOWN_ORIGIN + path.name, str(error))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_html(path: Path, encoding: str | None = None, url: str | None = None) -> Page:
    with path.open("rb") as file:
        body = file.read(MAX_PAGE_BYTES + 1)
    saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return Page.from_bytes(
        url or UNKNOWN_ORIGIN + path.name, body, html_content_type(encoding), saved_at
    )


@contextmanager
def warc_records(path: Path) -> Iterator[Iterator[Any]]:
    """warcio's records. Damage that shows while they are read becomes an `InputError`."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    try:
        with path.open("rb") as file:
            yield ArchiveIterator(file)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    # warcio meets a record with no address by an AttributeError.
    except (ArchiveLoadFailed, ValueError, AttributeError) as error:
        raise InputError(f"{path} is not a valid WARC file: {error}".splitlines()[0]) from None


def _archived_pages(path: Path, encoding: str | None) -> Iterator[Page | UnreadPage]:
    with warc_records(path) as records:
        for record in records:
            if record.rec_type != "response" or not record.http_headers:
                continue
            content_type = record.http_headers.get_header("Content-Type") or "text/html"
            if "html" not in content_type.lower():
                continue
            url = record.rec_headers.get_header("WARC-Target-URI")
            try:
                yield Page.from_bytes(
                    url,
                    record.content_stream().read(MAX_PAGE_BYTES + 1),
                    html_content_type(encoding) or content_type,
                    datetime.fromisoformat(record.rec_headers.get_header("WARC-Date")),
                    int(record.http_headers.get_statuscode()),
                )
            except LimitError as error:
                yield UnreadPage(url, str(error))


def html_content_type(encoding: str | None) -> str | None:
    if encoding is None:
        return None
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    return f"text/html; charset={encoding}"
