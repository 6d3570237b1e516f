"""What an EVENT comes to on a page: a link to follow, a form to send or a click."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from deepweb_spiders.forms.buttons import NO_BUTTON
from deepweb_spiders.forms.classifier import FormModel
from deepweb_spiders.forms.detect import detect_interfaces
from deepweb_spiders.forms.model import BUTTON_TYPES, Control, Form, Interface
from deepweb_spiders.forms.owners import Markup, form_markup
from deepweb_spiders.forms.read import read_form
from deepweb_spiders.forms.safety import button_refusal, link_refusal
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.scripts.model import Event
from deepweb_spiders.scripts.nodes import Frame, Node, element_of, text_of
from deepweb_spiders.scripts.tags import suggestion

_POSTBACK = re.compile(r"""__doPostBack\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)""")
_IF_IT_READS = '; if it only reads, put read-only="yes" on the EVENT'


class Follow(NamedTuple):
    url: str
    fragment: str = ""


class Send(NamedTuple):
    form: Form
    values: dict[str, list[str]]  # secrets aside
    button: Control | None

    def request(self, secrets: Mapping[str, list[str]]) -> HttpRequest:
        return submission(self.form, {**self.values, **secrets}, self.button)


class Click(NamedTuple):
    element: Element  # a form is submitted, and anything else is pressed
    values: dict[str, list[str]]


class Refusal(NamedTuple):
    reason: str


Move: TypeAlias = Follow | Send | Click | Refusal
Moves: TypeAlias = list[tuple[Event, Move]]


def move_of(frame: Frame, event: Event, in_browser: bool, model: FormModel | None) -> Move | None:
    """None when the EVENT finds nothing to act on, as NEXT does on the last page."""
    nodes = frame.select(event.selector)
    if not nodes:
        return None
    page, element = frame.page, element_of(nodes[0])
    if not event.inputs and (link := _link(page, nodes[0])):
        if refusal := link_refusal(link.url):
            return Refusal(refusal)
        refusal = None if event.vouched else link_refusal(link.url, _caption(nodes[0]))
        return Refusal(refusal + _IF_IT_READS) if refusal else link
    if element is None or _is_disabled(element):
        return None
    values = _typed(frame, event)
    postback = _POSTBACK.search(f"{element.get('href')} {element.get('onclick')}")
    markup = _form_of(page, element, bool(postback or event.inputs))
    refusal = None if event.vouched else link_refusal("", visible_text(element))
    if markup is None or (postback and refusal):
        if refusal:
            return Refusal(refusal + _IF_IT_READS)
        return Click(element, values) if _runs_scripts(page, element) else None
    if postback:
        values |= {"__EVENTTARGET": [postback[1]], "__EVENTARGUMENT": [postback[2]]}
    move = _submission(page, markup, element, event, values, model)
    if isinstance(move, Send) and (in_browser or move.form.action_scheme == "javascript"):
        return Click(element, _typed(frame, event))
    if isinstance(move, Send) and not event.has_secret:
        request = move.request({})
        return Follow(request.url) if request.method == "GET" else move
    return move


def own_link(page: Page, node: Node) -> Follow | None:
    """Where a node leads if it is a link, or lies within one."""
    element = element_of(node)
    if isinstance(node, str) and not (getattr(node, "is_text", 0) or getattr(node, "is_tail", 0)):
        return _address(page, node)
    while element is not None:
        if element.tag in ("a", "area", "link", "frame", "iframe"):
            return _address(page, element.get("href") or element.get("src") or "")
        element = element.getparent()
    return None


def _link(page: Page, node: Node) -> Follow | None:
    if link := own_link(page, node):
        return link
    if isinstance(node, str):
        return _address(page, node) if node.lstrip().startswith(("http", "/")) else None
    inside = {own_link(page, anchor) for anchor in node.iter("a")} if node.tag != "form" else set()
    return inside.pop() if len(inside) == 1 else None


def _address(page: Page, reference: str) -> Follow | None:
    address, _, fragment = reference.strip().partition("#")
    url = page.resolve(address) if address else None
    return Follow(url, fragment) if url else None


def _caption(node: Node) -> str:
    element = element_of(node)
    return "" if element is None else visible_text(element)


def _is_disabled(element: Element) -> bool:
    parent = element.getparent()
    return any(
        one.get("disabled") is not None
        or one.get("aria-disabled") == "true"
        or "disabled" in (one.get("class") or "").split()
        for one in ((element,) if parent is None else (element, parent))
    )


def _runs_scripts(page: Page, element: Element) -> bool:
    inline = element.get("onclick") or (element.get("href") or "").startswith("javascript:")
    return bool(inline) or page.root.find(".//script") is not None


def _typed(frame: Frame, event: Event) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for given in event.inputs:
        if not given.env:
            node = frame.named.get(given.var) if given.var else given.value
            text = (
                given.value or frame.texts.get(given.var) or ("" if node is None else text_of(node))
            )
            values.setdefault(given.name, []).extend([text] if isinstance(text, str) else text)
    return values


def _form_of(page: Page, element: Element, any_part: bool) -> Markup | None:
    """The form that an element is or submits; with `any_part`, also one that it lies in."""
    default_type = "submit" if element.tag == "button" else ""
    submits = (element.get("type") or default_type).lower() in BUTTON_TYPES and element.tag != "a"
    if not (submits or any_part or element.tag == "form"):
        return None
    forms = {element, *element.iterancestors("form")}
    return next((m for m in form_markup(page) if m.form in forms or element in m.controls), None)


def _submission(
    page: Page,
    markup: Markup,
    element: Element,
    event: Event,
    values: dict[str, list[str]],
    model: FormModel | None,
) -> Send | Click | Refusal:
    form, fields = read_form(page, markup)
    names = form.control_names
    for given in event.inputs:
        if given.name not in names:
            return Refusal(f"the form has no control {given.name!r}{suggestion(given.name, names)}")
    pressed = next((control for source, control in fields if source is element), None)
    button = pressed if pressed and pressed.type in BUTTON_TYPES else None
    is_login = any(c.type == "password" for c in form.controls) and bool(event.inputs)
    if not event.vouched:
        position = [other.form for other in form_markup(page)].index(markup.form)
        interface = detect_interfaces(page, model)[position]
        if reason := _form_refusal(interface, button, event, "__EVENTTARGET" in values):
            return Refusal(reason + _IF_IT_READS)
    if pressed and pressed.type == "button":
        return Click(element, values)
    if button is None and is_login:
        button = next(iter(form.buttons), NO_BUTTON)  # the one that Enter presses
    if event.has_secret and ((button and button.method) or form.method) != "POST":
        if _runs_scripts(page, element):
            return Click(element, values)
        return Refusal("the form is sent by GET, which would put the secret in an address")
    return Send(form, values, button)


def _form_refusal(
    interface: Interface, button: Control | None, event: Event, is_postback: bool
) -> str | None:
    controls = interface.form.controls
    passwords = [control.name for control in controls if control.type == "password"]
    writes = any(control.type in ("file", "textarea") for control in controls)
    filled = {given.name for given in event.inputs}
    if len(passwords) == 1 and passwords[0] in filled and interface.kind != "registration":
        return "the form does more than log in" if writes else None
    if button and (reason := button_refusal(button)):
        return reason
    # A pager's form searches for nothing, so only what it would write speaks against it.
    only_pages = not event.inputs and (event.is_next or is_postback)
    if interface.refusal and not (only_pages and not passwords and not writes):
        return f"the form is not sent: {interface.refusal}"
    return None
