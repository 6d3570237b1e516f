"""The pages that a command's inputs name: HTML files and WARC files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from deepweb_spiders.errors import InputError, LimitError
from deepweb_spiders.files.pages import read_pages
from deepweb_spiders.page.page import Page


class UnreadPage(NamedTuple):
    url: str
    reason: str


def pages_or_failures(
    inputs: Sequence[str], encoding: str | None = None
) -> Iterator[Page | UnreadPage]:
    for name in inputs:
        try:
            yield from read_pages(Path(name), encoding)
        except LimitError as error:
            yield UnreadPage(name, str(error))


def pages_of(inputs: Sequence[str], encoding: str | None = None) -> Iterator[Page]:
    """The same pages for a command that needs them all: the first failure is an error."""
    for page in pages_or_failures(inputs, encoding):
        if isinstance(page, UnreadPage):
            raise InputError(page.reason)
        yield page
