"""The objects of a store as a static, linked web site."""

from __future__ import annotations

import re
import shutil
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, TemplateError, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from deepweb_spiders.errors import InputError
from deepweb_spiders.scripts.facts import class_of
from deepweb_spiders.scripts.merging import ranked_sources
from deepweb_spiders.scripts.model import Model, RelationKind
from deepweb_spiders.store.base import Document, Store
from deepweb_spiders.store.objects import CURRENT, labels_and_pairs, required_model

OBJECTS_PER_LIST = 500
_OWN_TEMPLATES = Path(__file__).with_name("site_templates")
_MARK = ".deepweb-site"  # in a folder that we made, and so may write over
_OWN_PAGE = re.compile(r"(?:index(?:-\d+)?|[0-9a-f]{24})\.html")
_SAFE_NAME = re.compile(r"[^\w-]")


def export_site(store: Store, folder: Path, templates: Path | None = None) -> int:
    """Write the site, and return how many objects it shows. `templates` override ours by name."""
    model = required_model(store)
    if templates and not templates.is_dir():
        raise InputError(f"there is no folder of templates at {templates}")
    try:
        if folder.exists() and any(folder.iterdir()) and not (folder / _MARK).exists():
            raise InputError(f"{folder} holds other files: give a new or empty folder")
        return _Site(store, model, folder, templates).write()
    except OSError as error:
        raise InputError(f"cannot write {error.filename or folder}: {error.strerror}") from None
    except TemplateSyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except (TemplateError, TypeError, ArithmeticError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = next((frame for frame in frames[::-1] if not frame.filename.endswith(".py")), None)
        if last is None:
            raise
        raise InputError(f"{last.filename}, line {last.lineno}: {error}") from None


class _Site:
    def __init__(self, store: Store, model: Model, folder: Path, templates: Path | None) -> None:
        self.store, self.model, self.folder, self.templates = store, model, folder, templates
        folders = [templates, _OWN_TEMPLATES] if templates else [_OWN_TEMPLATES]
        self.jinja = SandboxedEnvironment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            autoescape=True,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.labels, pairs = labels_and_pairs(store)
        self.folders = _class_folders(model)
        self.members: dict[str, list[str]] = {name: [] for name in model.classes}
        for identifier in self._sorted(self.labels):
            self.members[class_of(identifier)].append(identifier)
        self.related: dict[str, dict[str, list[str]]] = {}
        for kind, linked in pairs.items():
            inward, outward = _headings(kind)
            for container, element in linked:
                self.related.setdefault(container, {}).setdefault(inward, []).append(element)
                self.related.setdefault(element, {}).setdefault(outward, []).append(container)
        self.classes = [
            {"name": name, "count": len(ids), "path": f"{self.folders[name]}/index.html"}
            for name, ids in self.members.items()
        ]

    def write(self) -> int:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / _MARK).touch()
        old = {page for page in self.folder.glob("*/*.html") if _OWN_PAGE.fullmatch(page.name)}
        for name in self.folders.values():
            (self.folder / name).mkdir(exist_ok=True)
        for path, text in self._pages():
            (self.folder / path).write_text(text, encoding="utf-8")
            old.discard(self.folder / path)
        for page in old:
            page.unlink()
        for source in filter(None, (_OWN_TEMPLATES, self.templates)):
            if (source / "static").is_dir():
                shutil.copytree(source / "static", self.folder / "static", dirs_exist_ok=True)
        return len(self.labels)

    def _pages(self) -> Iterator[tuple[str, str]]:
        index = self.jinja.get_template("index.html")
        yield "index.html", index.render(root="", classes=self.classes)
        shared = {"root": "../", "classes": self.classes}
        for name, ids in self.members.items():
            template = self.jinja.select_template([f"{name}.list.html", "list.html"])
            starts = range(0, len(ids) or 1, OBJECTS_PER_LIST)
            pages = ["index.html", *(f"index-{n}.html" for n in range(2, len(starts) + 1))]
            for number, start in enumerate(starts):
                text = template.render(
                    shared,
                    class_name=name,
                    objects=[self._link(one) for one in ids[start : start + OBJECTS_PER_LIST]],
                    number=number + 1,
                    previous=pages[number - 1] if number else None,
                    next=pages[number + 1] if number + 1 < len(pages) else None,
                )
                yield f"{self.folders[name]}/{pages[number]}", text
        templates = {
            name: self.jinja.select_template([f"{name}.object.html", "object.html"])
            for name in self.members
        }
        for document in self.store.find("objects", CURRENT):
            if document["_id"] in self.labels:
                text = templates[document["class"]].render(shared, **self._about(document))
                yield self._path(document["_id"]), text

    def _about(self, document: Document) -> dict[str, Any]:
        related = self.related.get(document["_id"], {})
        order = [*self.model.classes[document["class"]].fields, *document["fields"]]
        return {
            "class_name": document["class"],
            "label": document["label"],
            "fields": {
                name: document["fields"][name] for name in order if name in document["fields"]
            },
            "values": document["values"],
            "related": {
                heading: [self._link(other) for other in self._sorted(set(ids))]
                for heading, ids in related.items()
            },
            "sources": list(dict.fromkeys(s["link"] or s["url"] for s in ranked_sources(document))),
        }

    def _sorted(self, ids: Iterable[str]) -> list[str]:
        return sorted(ids, key=lambda identifier: (self.labels[identifier].casefold(), identifier))

    def _path(self, identifier: str) -> str:
        class_name, _, key = identifier.partition(":")
        return f"{self.folders[class_name]}/{key}.html"

    def _link(self, identifier: str) -> dict[str, str]:
        label = self.labels[identifier] or class_of(identifier)
        return {"label": label, "href": f"../{self._path(identifier)}"}


def _class_folders(model: Model) -> dict[str, str]:
    """Folder names that differ even where file names ignore case."""
    folders: dict[str, str] = {}
    for name in model.classes:
        folder = _SAFE_NAME.sub("-", name.lower())
        while folder == "static" or folder in folders.values():
            folder += "-"
        folders[name] = folder
    return folders


def _headings(kind: RelationKind) -> tuple[str, str]:
    """What a container calls its elements, and they call it."""
    is_plain = kind.name == kind.element and kind.container != kind.element
    return kind.name, kind.container if is_plain else f"{kind.container} (as {kind.name})"
