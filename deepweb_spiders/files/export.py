"""Write documents to a file in the format that its extension names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.export_json import json_array, json_lines
from deepweb_spiders.files.replace import check_writable, replacing
from deepweb_spiders.store.base import Document

_FORMATS = {".jsonl": json_lines, ".json": json_array}


def check_output(path: Path) -> None:
    """Fail now, before any long work, if `export` could not write this file."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"cannot tell the format of {path}: end it with {', '.join(_FORMATS)}")
    check_writable(path)


def export(documents: Callable[[], Iterable[Document]], path: Path, collection: str) -> int:
    """Stream the documents into the file, and return how many there were."""
    check_output(path)
    count = 0

    def counted() -> Iterator[Document]:
        nonlocal count
        for document in documents():
            count += 1
            yield document

    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(_FORMATS[path.suffix.lower()](counted()))
    return count
