"""Saved pages: HTML files and WARC files."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from deepweb_spiders.errors import InputError
from deepweb_spiders.limits import MAX_PAGE_BYTES
from deepweb_spiders.page.page import Page

# A saved page has no address, so its relative links resolve against one that cannot exist.
UNKNOWN_ORIGIN = "http://saved.invalid/"


def is_warc(path: Path) -> bool:
    return path.name.lower().endswith((".warc", ".warc.gz"))


def read_pages(path: Path, encoding: str | None = None) -> Iterator[Page]:
    """The pages of a file. `encoding` overrules what they declare."""
    try:
        if is_warc(path):
            yield from _archived_pages(path, encoding)
        else:
            yield read_html(path, encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_html(path: Path, encoding: str | None = None, url: str | None = None) -> Page:
    with path.open("rb") as file:
        body = file.read(MAX_PAGE_BYTES + 1)
    saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return Page.from_bytes(
        url or UNKNOWN_ORIGIN + path.name, body, html_content_type(encoding), saved_at
    )


def _archived_pages(path: Path, encoding: str | None) -> Iterator[Page]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with path.open("rb") as file:
        try:
            for record in ArchiveIterator(file):
                if record.rec_type != "response" or not record.http_headers:
                    continue
                content_type = record.http_headers.get_header("Content-Type") or "text/html"
                if "html" in content_type.lower():
                    yield Page.from_bytes(
                        record.rec_headers.get_header("WARC-Target-URI"),
                        record.content_stream().read(MAX_PAGE_BYTES + 1),
                        html_content_type(encoding) or content_type,
                        datetime.fromisoformat(record.rec_headers.get_header("WARC-Date")),
                        int(record.http_headers.get_statuscode()),
                    )
        except (ArchiveLoadFailed, ValueError) as error:
            raise InputError(f"{path} is not a valid WARC file: {error}".splitlines()[0]) from None


def html_content_type(encoding: str | None) -> str | None:
    if encoding is None:
        return None
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    return f"text/html; charset={encoding}"
