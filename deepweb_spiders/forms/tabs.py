"""Links such as "Open" and "Closed" beside a search form, read as one more of its choices."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from deepweb_spiders.forms.model import Attribute, Control, Interface, Option
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page

_STATE = re.compile(r"(?:\w+_)?(?:state|status)", re.I)
_EVERY = ("all", "any")
_PAST = ("closed", "archived", "resolved", "done", "past", "expired", "inactive")
_MOST_TABS = 8


def with_state_tabs(page: Page, interface: Interface) -> Interface:
    """The form with a control for the state of records, if only links can choose one."""
    form = interface.form
    if interface.refusal or form.method != "GET" or form.is_template:
        return interface
    asked = {control.name for control in form.controls if control.type != "hidden"}
    for name, offered in _tabs(page, form.action).items():
        present = next((c.value for c in form.controls if c.name == name), "")
        if name not in asked and (control := _control(name, present, offered)):
            controls = (*(c for c in form.controls if c.name != name), control)
            return replace(
                interface,
                form=replace(form, controls=controls),
                attributes=(
                    *interface.attributes,
                    Attribute(name, "choice", (name,), values=control.options),
                ),
                roles={**interface.roles, name: "filter"},
            )
    return interface


def _tabs(page: Page, action: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    start = action.partition("?")[0] + "?"
    for link in links(page):
        if link.url.startswith(start) and not link_refusal(link.url, link.text):
            for name, value in parse_qsl(link.url[len(start) :]):
                if _STATE.fullmatch(name):
                    found.setdefault(name, []).append(value)
    return found


def _control(name: str, present: str, offered: list[str]) -> Control | None:
    values = list(dict.fromkeys(filter(None, [present, *offered])))
    if len(values) > _MOST_TABS:
        return None
    if (present and len(values) > 1) or any(value in _EVERY for value in values):
        options = tuple(Option(value, value, not at) for at, value in enumerate(values))
        return Control(name, "select", options=options)
    # What the form shows by default is unknown, so the default stays one of the settings.
    past = next((value for value in values if value in _PAST and not present), None)
    return Control(name, "checkbox", past, (Option(past, past, False),)) if past else None
