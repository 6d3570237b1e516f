"""A page's fields: by its template, and from what it embeds for the rest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.apply import Extraction, apply_kind
from deepweb_spiders.templates.embedded.video import EmbeddedVideo
from deepweb_spiders.templates.fields import STANDARD_TYPES, VIDEOS
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.shipped import shipped_template

if TYPE_CHECKING:
    from deepweb_spiders.templates.model import PageKind, Template


def page_metadata(page: Page, template: Template | None = None) -> dict[str, Any]:
    return page_extraction(page, template).values


def page_extraction(page: Page, template: Template | None = None) -> Extraction:
    """The fields of any page. A template that is given applies whatever the page's address."""
    reading = Reading(page)
    if template is not None:
        return extract(reading, closest_kind(template, reading))
    shipped = shipped_template(page.url)
    return extract(reading, shipped.kind_of(page.url) if shipped else None)


def closest_kind(template: Template, reading: Reading) -> PageKind | None:
    """The kind that the address names, or else the one that finds the most on the page."""
    kinds = [kind for kind in template.pages if not kind.is_list]
    if len(kinds) < 2:
        return next(iter(kinds), None)
    named = next((kind for kind in kinds if kind.fits(reading.page.url)), None)
    return named or max(kinds, key=lambda kind: len(apply_kind(kind, reading).values))


def extract(reading: Reading, kind: PageKind | None) -> Extraction:
    extraction = apply_kind(kind, reading) if kind else Extraction()
    if kind is None or kind.rows_go_to == VIDEOS:
        lacking = [name for name in STANDARD_TYPES if _may_fill(name, kind, extraction)]
        embedded = EmbeddedVideo(reading).values(lacking)
        extraction.embedded = set(embedded)
        values = extraction.values | embedded
        extraction.values = {
            name: values[name] for name in STANDARD_TYPES if name in values
        } | values
    return extraction


def _may_fill(name: str, kind: PageKind | None, extraction: Extraction) -> bool:
    """Metadata must not slip past the checks or the type that a template gives a field."""
    if name in extraction.values or name in extraction.problems:
        return False
    spec = kind.fields.get(name) if kind else None
    return spec is None or (
        spec.type_as(name) == STANDARD_TYPES[name] and not spec.validation.limits
    )
