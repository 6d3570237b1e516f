"""The forms of a page as plain data."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from deepweb_spiders.forms.charsets import submission_charset
from deepweb_spiders.forms.controls import known_enctype, known_method, read_control
from deepweb_spiders.forms.hidden import routing_fields
from deepweb_spiders.forms.model import BUTTON_TYPES, Control, Form
from deepweb_spiders.forms.owners import CONTROL_TAGS, Markup, form_markup
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.links import Link
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.urls import canonical

Field = tuple[Element, Control]

_OTHER_SCHEME = re.compile(r"\s*(?!https?:)([a-z][a-z0-9+.-]*):", re.I)
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9.-]+/[\w./-]*", re.A)
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*)*/|(?:/[\w-][\w.-]*)+", re.A)
_ORIGIN = re.compile(r"https?://[^/?#]+")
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
    action = form_action(page, element)
    scheme = _OTHER_SCHEME.match(element.get("action") or "")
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
        scheme[1].lower() if scheme else "",
    )
    return form, fields


def form_action(page: Page, form: Element) -> str:
    written = (form.get("action") or "").strip()
    if _PLAIN_ADDRESS.fullmatch(written) and "/." not in written:
        return written
    if _PLAIN_PATH.fullmatch(written) and (origin := _ORIGIN.match(page.base_url)):
        return origin[0] + written
    return (written and page.resolve(written)) or page.url.partition("#")[0]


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
        _plain_address(address),
        sorted(set(route)),
        sorted(pair for pair in asked if pair[0] or pair[1] not in BUTTON_TYPES),
    )


def _plain_address(address: str) -> str:
    plain = address if _PLAIN_ADDRESS.fullmatch(address) else canonical(address)
    return plain.partition("://")[2].removeprefix("www.")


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


def _search_postbacks(form: Element) -> list[Control]:
    buttons = []
    for link in form.iter("a"):
        if target := _POSTBACK.search(link.get("href") or ""):
            caption, own_name = Link("", link).text, target[1].rpartition("$")[2]
            if SEARCH.found_in(f"{caption} {own_name}"):
                buttons.append(Control(target[1], "postback", label=caption))
    return buttons
