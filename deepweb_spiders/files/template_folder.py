"""A folder of templates, with the repaired copy of each beside it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.templates import load_template, save_template
from deepweb_spiders.page.digest import digest
from deepweb_spiders.templates.model import PageKind, Template

_SUFFIXES = (".yaml", ".yml", ".xml")
_REPAIRED = ".repaired"


@dataclass(eq=False)
class TemplateFile:
    path: Path
    template: Template  # the repaired one, while the file that it was made from is unchanged
    original_digest: str

    @classmethod
    def load(cls, path: Path) -> TemplateFile:
        original = load_template(path)
        file = cls(path, original, digest(original.to_data()))
        if file.repaired_path.is_file():
            repaired = load_template(file.repaired_path)
            if repaired.repairs == file.original_digest:
                file.template = repaired
        return file

    @property
    def repaired_path(self) -> Path:
        return self.path.with_stem(self.path.stem + _REPAIRED)

    def save_repaired(self, kinds: Iterable[PageKind]) -> None:
        """Use these kinds from now on, even if they cannot be written."""
        changes = {"pages": tuple(kinds), "repairs": self.original_digest}
        self.template = self.template.model_copy(update=changes)
        save_template(self.template, self.repaired_path)


class TemplateFolder:
    def __init__(self, files: Iterable[TemplateFile] = ()) -> None:
        self.files = list(files)
        self._by_host: dict[tuple[str, str], list[TemplateFile]] = {}

    @classmethod
    def load(cls, path: Path | str) -> TemplateFolder:
        """Read every template in a folder, or the one that the path names."""
        path = Path(path).expanduser()
        if not path.exists():
            raise InputError(f"there is no folder or file of templates at {path}")
        paths = _template_paths(path) if path.is_dir() else [path]
        if not paths:
            raise InputError(f"{path} holds no template: no file ends in .yaml, .yml or .xml")
        return cls(map(TemplateFile.load, paths))

    def covering(self, url: str) -> list[TemplateFile]:
        host = urlsplit(url)[:2]
        if host not in self._by_host:
            self._by_host[host] = [file for file in self.files if file.template.covers(url)]
        return self._by_host[host]

    def match(self, url: str) -> tuple[TemplateFile, PageKind] | None:
        """The first kind of page that the address fits, one with fields before a list."""
        kinds = [
            (file, kind) for file in self.covering(url) if (kind := file.template.kind_of(url))
        ]
        return min(kinds, key=lambda match: match[1].is_list, default=None)


def _template_paths(folder: Path) -> list[Path]:
    paths = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith((".", "~"))
    )
    copies = {path.with_stem(path.stem + _REPAIRED) for path in paths}
    return [path for path in paths if path not in copies]
