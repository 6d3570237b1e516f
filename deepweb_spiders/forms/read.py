"""The forms of a page as plain data."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from deepweb_spiders.forms.actions import action_address, comparable_address
from deepweb_spiders.forms.buttons import says_search
from deepweb_spiders.forms.charsets import submission_charset
from deepweb_spiders.forms.controls import known_enctype, known_method, read_control
from deepweb_spiders.forms.hidden import routing_fields
from deepweb_spiders.forms.model import BUTTON_TYPES, Control, Form
from deepweb_spiders.forms.owners import CONTROL_TAGS, Markup, form_markup
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.links import Link
from deepweb_spiders.page.page import Element, Page

Field = tuple[Element, Control]

_POSTBACK = re.compile(r"(?:__doPostBack|PostBackOptions)\(\s*['\"]([^'\"]+)")


def read_forms(page: Page) -> list[Form]:
    """Every form of a page, in document order."""
    return [read_form(page, markup)[0] for markup in form_markup(page)]


def read_form(page: Page, markup: Markup) -> tuple[Form, list[Field]]:
    """A form, and each of its controls beside the element that it was read from."""
    element = markup.form
    fields = [(control, read_control(page, control)) for control in markup.controls]
    _keep_last_checked_radio(fields)
    closed = _in_disabled_fieldsets(element)
    sent: list[Control] = []
    inert: list[Control] = []
    for source, control in fields:
        is_inert = control.type in ("reset", "button") or source.get("disabled") is not None
        (inert if is_inert or source in closed else sent).append(control)
    if any(control.name == "__EVENTTARGET" or control.name == "__VIEWSTATE" for control in sent):
        sent += _search_postbacks(element)
    elif not any(control.type in (*BUTTON_TYPES, "button") for _, control in fields):
        inert += _scripted_search_links(element)
    written = element.get("action") or ""
    address = action_address(page, written)
    action = address or page.url
    method = known_method(element.get("method") or "")
    form = Form(
        page.url,
        action,
        method,
        known_enctype(element.get("enctype") or ""),
        submission_charset(page, element.get("accept-charset") or ""),
        tuple(sent),
        form_signature(method, action, [control for _, control in fields]),
        tuple(inert),
        "" if address else written.strip().partition(":")[0].lower()[:20] or "none",
    )
    return form, fields


def form_signature(method: str, action: str, controls: list[Control]) -> str:
    """Where a form goes and what it asks, with the hidden fields that pick its handler."""
    address, _, query = action.partition("?")
    in_query = parse_qsl(query) if query and method == "POST" else []
    route = routing_fields([*controls, *(Control(n, "hidden", v) for n, v in in_query)])
    asked = {
        (c.name, "text" if c.type == "search" else c.type) for c in controls if c.type != "hidden"
    }
    return digest(
        method,
        comparable_address(address),
        sorted(set(route)),
        sorted(pair for pair in asked if pair[0] or pair[1] not in BUTTON_TYPES),
    )


def _keep_last_checked_radio(fields: list[Field]) -> None:
    checked = set()
    for index in reversed(range(len(fields))):
        element, control = fields[index]
        if control.type == "radio" and control.options[0].selected:
            if control.name in checked:
                unchecked = replace(control.options[0], selected=False)
                fields[index] = element, replace(control, options=(unchecked,))
            checked.add(control.name)


def _in_disabled_fieldsets(form: Element) -> set[Element]:
    closed: set[Element] = set()
    for fieldset in (*form.iter("fieldset"), *form.iterancestors("fieldset")):
        if fieldset.get("disabled") is not None and fieldset not in closed:
            legend = fieldset.find("legend")  # what the first legend holds stays usable
            parts = (child for child in fieldset if child is not legend)
            closed.update(e for part in parts for e in part.iter("fieldset", *CONTROL_TAGS))
    return closed


def _scripted_search_links(form: Element) -> list[Control]:
    """Links that stand in for a search button, as `<a href="javascript:go()">` round a picture."""
    buttons = []
    for link in form.iter("a"):
        if link.get("onclick") or link.get("href", "").lower().startswith("javascript:"):
            pictures = (image.get("src", "").rpartition("/")[2] for image in link.iter("img"))
            button = Control("", "button", label=Link("", link).text, hint=" ".join(pictures))
            if says_search(button):
                buttons.append(button)
    return buttons


def _search_postbacks(form: Element) -> list[Control]:
    buttons = []
    for link in form.iter("a"):
        if target := _POSTBACK.search(link.get("href") or ""):
            caption, own_name = Link("", link).text, target[1].rpartition("$")[2]
            if SEARCH.found_in(f"{caption} {own_name}"):
                buttons.append(Control(target[1], "postback", label=caption))
    return buttons
