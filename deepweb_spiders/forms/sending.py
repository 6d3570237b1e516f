"""Whether a form may be sent. It needs evidence that it reads, and no sign that it writes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import quote_plus

from deepweb_spiders.forms.addresses import address_command, parameter_commands, path_and_query
from deepweb_spiders.forms.buttons import NO_BUTTON, button_refusal, default_button, says_search
from deepweb_spiders.forms.hidden import ROUTING_NAMES
from deepweb_spiders.forms.model import TEXT_TYPES, WRITING_KINDS, Control, Form, Kind
from deepweb_spiders.forms.sketch import Sketch
from deepweb_spiders.forms.vocabulary import (
    EMAIL,
    MESSAGE,
    PASSWORD,
    PAYMENT,
    QUERY_NAMES,
    SEARCH,
    WRITING_PURPOSE,
)


def form_refusal(sketch: Sketch, chances: Mapping[Kind, float]) -> str | None:
    """Why a form must not be sent, if it must not. `chances` are the classifier's."""
    return command_refusal(sketch.form) or content_refusal(sketch, chances)


def command_refusal(form: Form) -> str | None:
    """The reasons that lie in values, which differ between copies of one form."""
    if form.action_scheme not in ("", "javascript") or form.method == "DIALOG":
        return "it is not sent to a web address"
    button = default_button(form)
    if button is NO_BUTTON and form.buttons:
        return button_refusal(form.buttons[0])
    action = button.action or form.action
    is_get = (button.method or form.method) == "GET"
    if command := address_command(action.partition("?")[0] if is_get else action):
        return f"its address says {command!r}"
    for control in form.controls:
        name = control.name.lower()
        if control.type == "hidden" and (name in ROUTING_NAMES or name == "_method"):
            if parameter_commands(f"{name}={quote_plus(control.value[:100])}"):
                return f"its field {control.name!r} says {control.value[:60]!r}"
    return None


def content_refusal(sketch: Sketch, chances: Mapping[Kind, float]) -> str | None:
    """The reasons that lie in what a form asks and says."""
    for control in sketch.asked:
        if control.type == "password":
            return "it asks for a password"
        if control.type == "file":
            return "it uploads a file"
        if control.type == "textarea" or control.type == "email":
            return "it asks for a message"
    return None if chances["search"] > 0.8 else "nothing shows that it only reads"
