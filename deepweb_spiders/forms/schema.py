"""A form's attributes, and the role of each control."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from deepweb_spiders.forms.buttons import button_refusal
from deepweb_spiders.forms.grouping import attributes
from deepweb_spiders.forms.hidden import is_token
from deepweb_spiders.forms.lexicon import Lexicon, terms
from deepweb_spiders.forms.model import BUTTON_TYPES, Attribute, Form, Role
from deepweb_spiders.forms.questions import Question
from deepweb_spiders.forms.vocabulary import EMAIL, QUERY_NAMES, SEARCH

_NARROW = Lexicon("""
    zip* postcode postal plz isbn issn captcha *verify* code without exclude* not none phrase exact
    street address city stock number ohne sans sin без first_name forename* given_name middle
    vorname prénom
""")
_WORDY = Lexicon("""
    title titel titre título titolo name surname last_name text words summary subject название 标题
    题名 书名
""")


class Schema(NamedTuple):
    attributes: tuple[Attribute, ...]
    roles: Mapping[str, Role]


def read_schema(form: Form, questions: list[Question], is_search: bool) -> Schema:
    """The attributes that a form's questions make, and the role of each."""
    if is_search and any(map(button_refusal, form.buttons)):
        # What belongs to the form's other buttons, such as a newsletter's box, stays as it is.
        questions = [replace(q, role="fixed") if q.is_personal else q for q in questions]
    found = attributes(questions)
    roles = {question.name: question.role for question in questions}
    if is_search and (keyword := _keyword_box(questions, found)):
        roles[keyword] = "keyword"
        found = [
            replace(a, role="keyword", type="text") if keyword in a.controls else a for a in found
        ]
    return Schema(tuple(found), roles)


def unseen_roles(form: Form) -> dict[str, Role]:
    """The roles of hidden fields and buttons."""
    roles: dict[str, Role] = {}
    for control in (*form.inert, *form.controls):
        if control.type == "hidden":
            roles[control.name] = "token" if is_token(control) else "fixed"
        elif control.type in BUTTON_TYPES or control.type in ("reset", "button"):
            roles.setdefault(control.name, "button")
    roles.pop("", None)
    return roles


def _keyword_box(questions: list[Question], found: list[Attribute]) -> str | None:
    """The name of the box that is likeliest to search all of a record's words."""
    whole = {a.controls[0] for a in found if a.role == "filter" and a.parts[:1] in ((), ("value",))}
    boxes = [
        question
        for question in questions
        if question.name in whole and question.control.type in ("text", "search", "textarea")
    ]
    best = max(boxes, key=_generality, default=None)
    return best.name if best is not None and _generality(best) >= 0 else None


def _generality(question: Question) -> int:
    name = question.short_name
    said = f"{name} {question.label}"
    if name.lower() in QUERY_NAMES:
        return 6 if question.type == "text" else 1
    if question.type != "text" or _NARROW.found_in(f"{name} {question.label[:20]}"):
        return -1
    if EMAIL.found_in(said) and not SEARCH.found_in(said):
        return -1
    if not QUERY_NAMES.isdisjoint(terms(name)[-1:] + terms(question.label)[:1]):
        return 5
    is_search_box = question.control.type == "search" or SEARCH.found_in(question.label)
    is_needed = question.control.required
    return 3 * is_search_box + 2 * is_needed + _WORDY.found_in(said) + SEARCH.found_in(name)
