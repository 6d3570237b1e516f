"""The pages that a command's inputs name: addresses, HTML files and WARC files."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from deepweb_spiders.errors import DeepwebError, InputError
from deepweb_spiders.files.pages import UnreadPage, html_content_type, read_pages_or_failures
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import seed_address

_BARE_ADDRESS = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?].*)?")
_FILE_NAME = re.compile(r"[^/]*\.(?:[xs]?html?|warc|gz|php|aspx?|xml|txt|jsonl?|csv)", re.I)


def pages_of(inputs: Sequence[str], encoding: str | None = None) -> Iterator[Page]:
    """The pages in input order, for a command that needs them all: a failure is an error."""
    for page in pages_or_failures(inputs, encoding):
        if isinstance(page, UnreadPage):
            raise InputError(page.reason)
        yield page


def pages_or_failures(
    inputs: Sequence[str], encoding: str | None = None
) -> Iterator[Page | UnreadPage]:
    """The pages in input order. Every input is checked before any is read."""
    html_content_type(encoding)
    addresses = {name: address for name in inputs if (address := _address(name))}
    fetched = _fetch(list(dict.fromkeys(addresses.values()))) if addresses else {}
    for name in inputs:
        if name in addresses:
            yield fetched[addresses[name]]
        else:
            yield from read_pages_or_failures(Path(name), encoding)


def _address(name: str) -> str | None:
    if "://" in name:
        return seed_address(name)
    try:
        Path(name).stat()
    except OSError as error:
        if _BARE_ADDRESS.fullmatch(name) and not _FILE_NAME.fullmatch(name):
            return seed_address(name)
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    return None


def _fetch(addresses: list[str]) -> dict[str, Page | UnreadPage]:
    """Fetch in a child process, so that any thread may call this, under any event loop."""
    with TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "deepweb_spiders.spiders.fetching", folder],
            input=orjson.dumps(addresses),
            capture_output=True,
        )
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise DeepwebError(lines[-1] if lines else "the download was interrupted")
    answers = orjson.loads(done.stdout)
    pages: dict[str, Page | UnreadPage] = {}
    for address in addresses:
        answer = answers[address]
        if isinstance(answer, str):
            pages[address] = UnreadPage(address, f"cannot fetch {address}: {answer}")
        else:
            when = answer["fetched_at"] and datetime.fromisoformat(answer["fetched_at"])
            pages[address] = Page(**answer | {"fetched_at": when})
    return pages
