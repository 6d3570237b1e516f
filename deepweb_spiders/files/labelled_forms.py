"""Saved pages with the kinds of their forms, for training the classifier."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, ValidationError, field_validator

from deepweb_spiders.errors import DeepwebError, InputError
from deepweb_spiders.files.pages import UNKNOWN_ORIGIN, html_content_type
from deepweb_spiders.files.text import read_text
from deepweb_spiders.forms.labels import Labeller
from deepweb_spiders.forms.lexicon import terms
from deepweb_spiders.forms.model import Kind
from deepweb_spiders.forms.owners import form_markup
from deepweb_spiders.forms.read import read_form
from deepweb_spiders.forms.sketch import Example, sketch
from deepweb_spiders.limits import MAX_PAGE_BYTES
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import registrable_domain, seed_address, site_of


class _LabelledForm(BaseModel):
    index: NonNegativeInt
    kind: Kind | None

    @field_validator("kind", mode="before")
    @classmethod
    def _as_typed(cls, kind: object) -> object:
        if not isinstance(kind, str):
            return kind
        return "_".join(terms(kind)) or kind.strip() or None


class _LabelledPage(BaseModel):
    page: str
    url: str | None = None
    forms: list[_LabelledForm]


def read_examples(path: Path, encoding: str | None = None) -> Iterator[Example]:
    """The labelled forms of a JSON Lines file. `encoding` overrules what its pages declare."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith(("#", "//")):
            continue
        try:
            yield from _examples(_LabelledPage.model_validate_json(line), path.parent, encoding)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, problem["loc"])), problem["msg"])))
            raise InputError(f"{path}, line {number}: {cause}") from None
        except DeepwebError as error:
            raise InputError(f"{path}, line {number}: {error}") from None


def _examples(row: _LabelledPage, folder: Path, encoding: str | None) -> Iterator[Example]:
    url = seed_address(row.url) if row.url else UNKNOWN_ORIGIN
    body = _page_bytes(folder / row.page.strip().replace("\\", "/"))
    page = Page.from_bytes(url, body, html_content_type(encoding))
    domain = registrable_domain(site_of(url)) if row.url else row.page
    elements = list(page.root.iter("form"))
    markups = {markup.form: markup for markup in form_markup(page)}
    labeller = Labeller(page)
    for labelled in row.forms:
        if labelled.kind is None:
            continue
        if labelled.index >= len(elements):
            raise InputError(
                f"{row.page} has no form {labelled.index}: it has {len(elements)}, counted from 0"
            )
        # A form inside a form is none to a browser, so there is nothing to learn from it.
        if markup := markups.get(elements[labelled.index]):
            drawn = sketch(labeller, markup.form, *read_form(page, markup))
            yield Example(drawn, labelled.kind, domain)


def _page_bytes(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return file.read(MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None
