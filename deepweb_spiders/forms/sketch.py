"""All that is read from a form's markup in order to judge it."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from deepweb_spiders.forms.buttons import telling_button
from deepweb_spiders.forms.evidence import Evidence, search_evidence
from deepweb_spiders.forms.labels import Labeller, Naming
from deepweb_spiders.forms.model import BUTTON_TYPES, Control, Form, Kind
from deepweb_spiders.forms.questions import Question, read_questions
from deepweb_spiders.forms.read import Field
from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import UNSEEN_TAGS

_NOT_ASKED = BUTTON_TYPES | {"hidden", "reset", "button"}
_NOT_PROSE = UNSEEN_TAGS | {"option", "textarea"}
_IDENTIFYING = ("id", "name", "class", "role", "aria-label", "title")
_MOST_ELEMENTS = 50


class Sketch(NamedTuple):
    form: Form
    button: Control  # the one that would be pressed
    asked: list[Control]  # the controls that a visitor fills in, disabled ones too
    namings: list[Naming]  # one for each of those
    questions: list[Question]
    evidence: Evidence
    identity: str  # the form's own id, name, classes and role
    text: str  # the start of its text
    links: str  # the text of its first links


class Example(NamedTuple):
    """A form whose kind is known."""

    sketch: Sketch
    kind: Kind
    domain: str


def asked_fields(fields: list[Field]) -> list[Field]:
    return [field for field in fields if field[1].type not in _NOT_ASKED]


def sketch(labeller: Labeller, element: Element, form: Form, fields: list[Field]) -> Sketch:
    asked = asked_fields(fields)
    texts: list[str] = []
    links: list[str] = []
    for inner in islice(element.iter(), _MOST_ELEMENTS):
        text, tail = inner.text, inner.tail
        if text and not text.isspace() and inner.tag not in _NOT_PROSE:
            (links if inner.tag == "a" else texts).append(text.strip()[:100])
        if tail and not tail.isspace() and inner is not element:
            texts.append(tail.strip()[:100])
    controls, namings = [control for _, control in asked], labeller.namings(element, asked)
    questions = read_questions(form, controls, namings)
    identity = " ".join(filter(None, map(element.get, _IDENTIFYING)))
    button = telling_button(form)
    return Sketch(
        form,
        button,
        controls,
        namings,
        questions,
        search_evidence(form, button, questions, identity),
        identity,
        " ".join(texts),
        " ".join(links[:8]),
    )
