"""The interfaces of a page. What is learned about a form is kept for its other copies."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from deepweb_spiders.forms.classifier import FormModel, packaged_model
from deepweb_spiders.forms.features import features
from deepweb_spiders.forms.labels import Labeller, Naming
from deepweb_spiders.forms.memo import Memo
from deepweb_spiders.forms.model import Attribute, Control, Form, Interface, Kind, Role
from deepweb_spiders.forms.owners import form_markup
from deepweb_spiders.forms.read import Field, read_form
from deepweb_spiders.forms.schema import read_schema, unseen_roles
from deepweb_spiders.forms.sending import command_refusal, content_refusal
from deepweb_spiders.forms.sketch import asked_fields, sketch
from deepweb_spiders.page.page import Element, Page


class _Verdict(NamedTuple):
    kind: Kind
    refusal: str | None
    asked: list[Control]
    namings: list[Naming]
    attributes: tuple[Attribute, ...]
    roles: Mapping[str, Role]


_verdicts: Memo[tuple[object, ...], _Verdict] = Memo(200_000)


def detect_interfaces(page: Page, model: FormModel | None = None) -> list[Interface]:
    """Every form of a page in document order, with this page's own values and tokens."""
    labeller = Labeller(page)
    return [
        _interface(labeller, markup.form, *read_form(page, markup), model or packaged_model())
        for markup in form_markup(page)
    ]


def _interface(
    labeller: Labeller, element: Element, form: Form, fields: list[Field], model: FormModel
) -> Interface:
    asked = [control for _, control in asked_fields(fields)]
    key = (
        model,
        form.signature,
        tuple((c.name, c.value if c.type in ("radio", "checkbox") else "") for c in asked),
        tuple((c.name, c.label) for c in (*form.buttons, *form.inert)),
    )
    verdict = _verdicts.get(key)
    if verdict is None:
        drawn = sketch(labeller, element, form, fields)
        chances = model.probabilities(features(drawn))
        kind = max(chances, key=chances.__getitem__)
        refusal = content_refusal(drawn, chances)
        schema = read_schema(form, asked, drawn.namings, kind == "search" or refusal is None)
        verdict = _Verdict(kind, refusal, asked, drawn.namings, *schema)
        _verdicts.put(key, verdict, 20 + sum(5 + len(control.options) for control in asked))
    attributes, roles = verdict.attributes, verdict.roles
    if asked != verdict.asked:
        is_search = verdict.kind == "search" or verdict.refusal is None
        attributes, roles = read_schema(form, asked, verdict.namings, is_search)
    refusal = verdict.refusal or command_refusal(form)
    return Interface(form, verdict.kind, refusal, attributes, {**unseen_roles(form), **roles})
