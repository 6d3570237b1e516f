"""Whether a form may be sent. It needs evidence that it reads, and no sign that it writes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import quote_plus

from deepweb_spiders.forms.addresses import address_command, is_command, parameter_commands
from deepweb_spiders.forms.buttons import NO_BUTTON, button_refusal, default_button, telling_button
from deepweb_spiders.forms.evidence import Evidence, route
from deepweb_spiders.forms.hidden import routing_fields
from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.forms.model import TEXT_TYPES, WRITING_KINDS, Control, Form, Kind
from deepweb_spiders.forms.sketch import Sketch
from deepweb_spiders.forms.vocabulary import (
    PASSWORD,
    PAYMENT,
    SEARCH,
    SEND,
    SHOW,
    UPDATE,
    WRITING_PURPOSE,
)

Chances = Mapping[Kind, float]

ASKS_FOR_CONSENT = "it asks you to accept terms"
SEARCHES_BUT = "it has a search button, but"

_AGREE = Lexicon("accept agree acknowledge akzeptier* zustimmen accepte* acept* accett* 同意")
_ANY = re.compile(r"\W*(?:(?:any|all|alle|tous|tout|tod[oa]s|все)\b|全部|不限)", re.I)
_RECORD_ADDRESS = re.compile(r"[a-z]/\d+(?:/[\w-]*)?/?$")


def judge(sketch: Sketch, chances: Chances) -> tuple[Kind, str | None]:
    """A form's kind, and why what it asks and says forbids sending it, if it does."""
    refusal = _content_refusal(sketch, chances)
    # The classifier calls most long searches "other", as it has learned from few of them.
    return max(chances, key=chances.__getitem__) if refusal else "search", refusal


def command_refusal(form: Form) -> str | None:
    """The reasons not to send a form that lie in values, which differ between its copies."""
    if form.action_scheme not in ("", "javascript") or form.method == "DIALOG":
        return "it is not sent to a web address"
    button = default_button(form)
    if form.buttons and telling_button(form) is NO_BUTTON:
        return button_refusal(form.buttons[0])
    action = button.action or form.action
    is_get = (button.method or form.method) == "GET"
    if command := address_command(action.partition("?")[0] if is_get else action):
        return f"its address says {command!r}"
    flags = ((c.name, c.value) for c in form.controls if c.type == "hidden" and is_command(c.name))
    for name, value in (*routing_fields(form.controls), *flags):
        if parameter_commands(f"{name}={quote_plus(value[:100])}"):
            return f"its field {name!r} says {value[:60]!r}"
    return None


def _content_refusal(sketch: Sketch, chances: Chances) -> str | None:
    if secret := next(filter(None, map(_secret, sketch.asked)), None):
        return f"{SEARCHES_BUT} {secret}" if _has_own_search_button(sketch) else secret
    if _asks_for_consent(sketch):
        return ASKS_FOR_CONSENT
    button, evidence = sketch.button, sketch.evidence
    is_get = (button.method or sketch.form.method) == "GET"
    doubt = _doubt(sketch, button, is_get)
    if doubt and not _is_outweighed(sketch, evidence, chances, is_get):
        return doubt
    reads = (
        _get_reads(sketch, evidence, chances) if is_get else _post_reads(sketch, evidence, chances)
    )
    return None if reads else "too little shows that it only reads"


def _asks_for_consent(sketch: Sketch) -> bool:
    """Terms of use are for the user to accept."""
    if any(question.type != "boolean" for question in sketch.questions):
        return False
    said = f"{sketch.text} {sketch.identity} {sketch.form.action}".lower()
    agrees = any(_AGREE.found_in(button.label) for button in sketch.form.buttons)
    return agrees and "cookie" not in said


def _get_reads(sketch: Sketch, evidence: Evidence, chances: Chances) -> bool:
    """GET is meant for reading, so it needs less evidence; but old sites write with it too."""
    writing = sum(chances[kind] for kind in WRITING_KINDS)
    if _is_advanced_search(sketch):
        return True
    if any(evidence):
        return writing < (0.5 if sum(evidence) > 1 else 0.25)
    asked = sketch.questions
    # "Any topic" narrows a list; it is nothing that could be saved.
    offers_any = any(q.options and _ANY.match(q.options[0].label) for q in asked)
    if offers_any and SHOW.found_in(sketch.button.label) and writing < 0.25:
        return True
    has_little_text = sum(question.type == "text" for question in asked) * 3 < len(asked)
    narrows = has_little_text and sum(question.type != "boolean" for question in asked) > 1
    return bool(asked) and writing < 0.1 and chances["search"] >= (0.05 if narrows else 0.5)


def _post_reads(sketch: Sketch, evidence: Evidence, chances: Chances) -> bool:
    if not sketch.asked or (UPDATE.found_in(sketch.button.label) and not evidence.address):
        return False
    writing = sum(chances[kind] for kind in WRITING_KINDS)
    if evidence.button and (sum(evidence) > 1 or _has_own_search_button(sketch)):
        return writing < 0.5 or sum(evidence) > 2 or chances["search"] > 0.02
    needed = 0.05 if evidence.button or evidence.order else 0.5 if evidence.box else 0.7
    return any(evidence) and chances["search"] >= needed and writing < 0.15


def _secret(control: Control) -> str | None:
    if control.type == "file":
        return "it uploads a file"
    own_name = control.name.rpartition("$")[2] if control.type in TEXT_TYPES else ""
    if control.type == "password" or PASSWORD.is_all_of(own_name):
        return "it asks for a password"
    return "it asks for a payment" if PAYMENT.found_in(own_name) else None


def _doubt(sketch: Sketch, button: Control, is_get: bool) -> str | None:
    """A sign of writing that a search form can also show."""
    if _has_message(sketch):
        return "it asks for a message"
    for question in sketch.questions:
        if question.is_personal:
            return f"it asks for {(question.label or question.name)[:60]!r}"
    form = sketch.form
    scripted = (control for control in form.inert if control.type == "button")
    if refusal := next(filter(None, map(button_refusal, (*form.buttons, *scripted))), None):
        return refusal
    is_plain_search = len(sketch.questions) == 1 and sum(sketch.evidence) > 1
    if not is_get and SEND.found_in(button.label) and not is_plain_search:
        return f"the button {button.label[:60]!r} sends something"
    is_for_record = form.action != form.page_url and _RECORD_ADDRESS.search(form.action)
    if not is_get and is_for_record and not sketch.evidence.button:
        return "it is posted to the address of one record"
    if WRITING_PURPOSE.found_in(f"{route(form, button)} {sketch.identity}"):
        return "its address or name is that of a form that writes"
    return None


def _is_outweighed(sketch: Sketch, evidence: Evidence, chances: Chances, is_get: bool) -> bool:
    """Whether a form shows in several ways that it searches, despite a doubt."""
    boxes = [question for question in sketch.questions if question.control.type in TEXT_TYPES]
    if boxes and all(box.is_personal for box in boxes):
        return False  # newsletter boxes often borrow the markup of the site's search
    if is_get and (_is_advanced_search(sketch) or (sum(evidence) > 1 and chances["search"] >= 0.9)):
        return True
    if not evidence.button:
        return False
    if not any(button_refusal(b) or SEND.found_in(b.label) for b in sketch.form.buttons):
        if evidence.address:
            return True
        return (evidence.box or evidence.identity) and chances["search"] >= 0.5
    # One form around a whole page: only its search button is ever pressed.
    is_aimed = evidence.box or evidence.address or _has_own_search_button(sketch)
    return is_aimed and not _has_message(sketch) and chances["search"] >= 0.02


def _has_own_search_button(sketch: Sketch) -> bool:
    """In a page-wide form, a button that both its caption and its name set apart for searching."""
    is_page_wide = any(control.name == "__VIEWSTATE" for control in sketch.form.controls)
    own_name = sketch.button.name.rpartition("$")[2]
    return is_page_wide and _is_advanced_search(sketch) and SEARCH.found_in(own_name)


def _is_advanced_search(sketch: Sketch) -> bool:
    """Several criteria over a button whose caption says "search"."""
    is_captioned = sketch.evidence.button and SEARCH.found_in(sketch.button.label)
    return is_captioned and sum(not question.is_personal for question in sketch.questions) > 1


def _has_message(sketch: Sketch) -> bool:
    areas = (question for question in sketch.questions if question.control.type == "textarea")
    return any(area.is_personal or not area.is_search_box for area in areas)
