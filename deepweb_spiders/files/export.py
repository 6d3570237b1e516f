"""Write documents to a file in the format that its extension names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

from deepweb_spiders.errors import InputError, MissingExtra
from deepweb_spiders.files.export_csv import write_csv
from deepweb_spiders.files.export_json import json_array, json_lines
from deepweb_spiders.files.export_table import Table
from deepweb_spiders.files.replace import check_writable, replacing
from deepweb_spiders.store.base import Document

FORMATS = ("csv", "xlsx", "jsonl", "json", "parquet")
_JSON_FORMATS = {"jsonl": json_lines, "json": json_array}
_OTHER_NAMES = {"jl": "jsonl", "ndjson": "jsonl", "jsonlines": "jsonl"}


def check_output(path: Path) -> None:
    """Fail now, before any long work, if `export` could not write this file."""
    if _format(path) not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"cannot tell the format of {path}: end it with one of {endings}")
    if _format(path) == "parquet" and not find_spec("pyarrow"):
        raise MissingExtra("Parquet needs pyarrow", "parquet")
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

    with replacing(path) as draft:
        if encode := _JSON_FORMATS.get(_format(path)):
            with draft.open("wb") as file:
                file.writelines(encode(counted()))
        else:
            # Beside the output, since the system's temporary folder may be held in memory.
            with TemporaryFile(dir=draft.parent) as spool:
                _write_table(Table(counted(), spool), draft, _format(path), collection)
    return count


def _format(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    return _OTHER_NAMES.get(ending, ending)


def _write_table(table: Table, path: Path, format_name: str, collection: str) -> None:
    if format_name == "csv":
        write_csv(table, path)
    elif format_name == "xlsx":
        from deepweb_spiders.files.export_xlsx import write_xlsx

        write_xlsx(table, path, collection)
    else:
        from deepweb_spiders.files.export_parquet import write_parquet

        write_parquet(table, path)
