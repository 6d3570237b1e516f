"""The interfaces of a page. What is learned about a form is kept for its other copies."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from lxml import etree

from deepweb_spiders.forms.actions import action_address
from deepweb_spiders.forms.classifier import FormModel, packaged_model
from deepweb_spiders.forms.features import features
from deepweb_spiders.forms.labels import Labeller, Naming
from deepweb_spiders.forms.memo import Memo
from deepweb_spiders.forms.model import CHECKABLE_TYPES, Control, Form, Interface, Kind, Option
from deepweb_spiders.forms.owners import CONTROL_TAGS, Markup, form_markup
from deepweb_spiders.forms.questions import read_questions
from deepweb_spiders.forms.read import read_form
from deepweb_spiders.forms.schema import Schema, read_schema, unseen_roles
from deepweb_spiders.forms.sending import command_refusal, judge
from deepweb_spiders.forms.sketch import asked_fields, sketch
from deepweb_spiders.page.page import Page


class _Verdict(NamedTuple):
    kind: Kind
    refusal: str | None
    asked: list[Control]
    namings: list[Naming]
    schema: Schema


_MOST_COPIED_CONTROLS = 20
_CopyKey = tuple[FormModel, str, str, bytes]

_verdicts: Memo[tuple[object, ...], _Verdict] = Memo(200_000)
_copies: Memo[_CopyKey, Interface] = Memo(4_000_000)


def detect_interfaces(page: Page, model: FormModel | None = None) -> list[Interface]:
    """Every form of a page in document order, with this page's own values and tokens."""
    labeller, model = Labeller(page), model or packaged_model()
    found = []
    for markup in form_markup(page):
        key = _copy_key(page, markup, model)
        interface = _copies.get(key) if key else None
        if interface is None:
            interface = _interface(labeller, page, markup, model)
            if key:
                _copies.put(key, interface, 1000 + len(key[-1]))
        elif interface.form.page_url != page.url:
            interface = replace(interface, form=replace(interface.form, page_url=page.url))
        found.append(interface)
    return found


def _copy_key(page: Page, markup: Markup, model: FormModel) -> _CopyKey | None:
    """A key for a form that is the same to the letter, if its own markup is all that shapes it."""
    form, controls = markup
    # Writing out a large form would cost more than the key can save.
    if len(controls) > _MOST_COPIED_CONTROLS or _is_whole_page(markup):
        return None
    if list(form.iter(*CONTROL_TAGS)) != controls:
        return None
    written = etree.tostring(form, encoding="utf-8", with_tail=False)
    if b"formaction" in written:
        return None
    return model, page.encoding, action_address(page, form.get("action") or "") or page.url, written


def _is_whole_page(markup: Markup) -> bool:
    return any(control.get("name") == "__VIEWSTATE" for control in markup.controls[:10])


def _wording(markup: Markup) -> int:
    """Tells apart forms with the same controls but other captions."""
    prompts = tuple(control.get("placeholder") for control in markup.controls)
    if _is_whole_page(markup):
        return hash(prompts)
    return hash((prompts, etree.tostring(markup.form, method="text", encoding="utf-8")))


def _interface(labeller: Labeller, page: Page, markup: Markup, model: FormModel) -> Interface:
    form, fields = read_form(page, markup)
    asked = [control for _, control in asked_fields(fields)]
    key = (
        model,
        form.signature,
        _wording(markup),
        tuple((c.name, c.value if c.type in CHECKABLE_TYPES else "") for c in asked),
        tuple((c.name, c.label) for c in (*form.buttons, *form.inert)),
    )
    verdict = _verdicts.get(key)
    if verdict is None:
        drawn = sketch(labeller, markup.form, form, fields)
        kind, refusal = judge(drawn, model.probabilities(features(drawn)))
        schema = read_schema(form, drawn.questions, kind == "search" or refusal is None)
        verdict = _Verdict(kind, refusal, asked, drawn.namings, schema)
        _verdicts.put(key, verdict, 20 + sum(5 + len(control.options) for control in asked))
    attributes, roles = verdict.schema
    if asked != verdict.asked:
        is_search = verdict.kind == "search" or verdict.refusal is None
        attributes, roles = read_schema(
            form, read_questions(form, asked, verdict.namings), is_search
        )
    refusal = verdict.refusal or command_refusal(form)
    form = _with_choice_labels(form, asked, verdict.namings)
    return Interface(form, verdict.kind, refusal, attributes, {**unseen_roles(form), **roles})


def _with_choice_labels(form: Form, asked: list[Control], namings: list[Naming]) -> Form:
    """Give radio buttons and checkboxes their captions, as the options of a list have theirs."""
    labels = {id(c): n.choice for c, n in zip(asked, namings, strict=True) if n.choice}
    if not labels:
        return form
    controls = (
        replace(c, options=(Option(c.value, labels[id(c)], c.options[0].selected),))
        if id(c) in labels
        else c
        for c in form.controls
    )
    return replace(form, controls=tuple(controls))
