"""What a form itself says about reading or writing, whatever a classifier makes of it."""

from __future__ import annotations

from typing import NamedTuple

from deepweb_spiders.forms.addresses import path_and_query
from deepweb_spiders.forms.buttons import NO_BUTTON, says_search
from deepweb_spiders.forms.hidden import routing_fields
from deepweb_spiders.forms.model import TEXT_TYPES, Control, Form
from deepweb_spiders.forms.questions import Question
from deepweb_spiders.forms.vocabulary import SEARCH


class Evidence(NamedTuple):
    """The places in which a form says that it searches."""

    button: bool
    address: bool
    identity: bool
    box: bool
    order: bool  # it only asks how to sort a list or how much of it to show


def search_evidence(
    form: Form, button: Control, questions: list[Question], identity: str
) -> Evidence:
    scripted = [c for c in form.inert if c.type == "button"] if button is NO_BUTTON else []
    button_says = any(map(says_search, (button, *scripted)))
    boxes = [question for question in questions if question.control.type in TEXT_TYPES]
    arranges = any(question.role in ("sort", "page_size") for question in questions)
    # A form that edits a record may have a box for its keywords among many others.
    has_box = (len(boxes) == 1 or button_says) and any(box.is_search_box for box in boxes)
    return Evidence(
        button_says,
        SEARCH.found_in(route(form, button)),
        SEARCH.found_in(identity),
        has_box or (not questions and any(c.type == "search" for c in form.controls)),
        arranges and not boxes and len(questions) <= 4,
    )


def route(form: Form, button: Control) -> str:
    """The words that pick the handler. A page's own address says little of each form on it."""
    action = button.action or form.action
    address = "" if action == form.page_url and not says_search(button) else action
    hidden = (value[:40] for _, value in routing_fields(form.controls))
    return " ".join((*hidden, *path_and_query(address)))
