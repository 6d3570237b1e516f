"""Documents as JSON Lines, or as one JSON array."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import orjson

from deepweb_spiders.store.base import Document


def json_lines(documents: Iterable[Document]) -> Iterator[bytes]:
    for document in documents:
        yield orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)


def json_array(documents: Iterable[Document]) -> Iterator[bytes]:
    yield b"["
    for number, document in enumerate(documents):
        yield (b",\n" if number else b"\n") + orjson.dumps(document)
    yield b"\n]\n"
