"""Write a file whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deepweb_spiders.errors import InputError
from deepweb_spiders.store.sqlite_file import is_store


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block succeeds."""
    target = path.resolve()
    with _draft(path) as draft:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: Path) -> None:
    with _draft(path):
        pass


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    target = path.resolve()
    draft = target.parent / f".deepweb-{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            cause = "read-only" if target.is_file() else "a folder or a device"
            raise InputError(f"cannot write {path}: it is {cause}")
        if is_store(target):
            raise InputError(f"cannot write {path}: it is a deepweb store")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
