"""Users' text files."""

from __future__ import annotations

from pathlib import Path

from w3lib.encoding import read_bom

from deepweb_spiders.errors import InputError


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """A file's text with \\n for every line end. A byte order mark overrules `encoding`."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    marked, mark = read_bom(content)
    encoding = marked or encoding or "utf-8"
    try:
        text = content.removeprefix(mark or b"").decode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not {encoding} text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path} is not {encoding} text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
