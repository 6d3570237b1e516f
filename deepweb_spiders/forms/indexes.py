"""Links that stand in for a form: a row from A to Z, or the address of a paged list."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from urllib.parse import parse_qsl, unquote

from deepweb_spiders.forms.controls import URLENCODED
from deepweb_spiders.forms.model import TEMPLATE_BOX, Attribute, Control, Form, Interface, Option
from deepweb_spiders.forms.read import form_signature
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.forms.schema import unseen_roles
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Page

_LEAST_LETTERS = 12
_MARK = f"{{{TEMPLATE_BOX}}}"


def _shared_start(texts: list[str]) -> str:
    alike = takewhile(lambda column: len(set(column)) == 1, zip(*texts, strict=False))
    return "".join(column[0] for column in alike)


def letter_index(page: Page) -> Interface | None:
    """The index of a page, if its links differ only by their letter."""
    short = {link.text: link.url for link in links(page) if 0 < len(link.text) <= 5}
    lettered = [url for text, url in short.items() if len(text) == 1 and text.isalpha()]
    if len(set(lettered)) < _LEAST_LETTERS or any("#" in url for url in lettered):
        return None
    head = _shared_start(lettered)
    head = head[: head.rindex("%")] if "%" in head[-6:] else head
    tail = _shared_start([url[len(head) :][::-1] for url in lettered])[::-1]
    if head.count("/") < 3 or link_refusal(lettered[0]):
        return None
    # "0-9", "#" and "Other" belong to it too, and so does the letter that the page itself shows.
    values = {
        unquote(url[len(head) : len(url) - len(tail)], page.encoding)
        for url in (*short.values(), page.url)
        if url.startswith(head) and url.endswith(tail)
    }
    values = {v for v in values if 0 < len(v) <= 5 and not set(v) & set("&/?")}
    values |= {first for first in "Aa" if chr(ord(first) + 1) in values}
    if len(values) < _LEAST_LETTERS:
        return None
    options = tuple(Option(value, value, not at) for at, value in enumerate(sorted(values)))
    form = _form_for(page, f"{head}{_MARK}{tail}", Control(TEMPLATE_BOX, "select", options=options))
    attribute = Attribute("Initial", "choice", (TEMPLATE_BOX,), values=options)
    return Interface(
        form, "search", None, (attribute,), {**unseen_roles(form), TEMPLATE_BOX: "filter"}
    )


def plain_list(page: Page) -> Interface:
    """A list's own address, as a form that asks nothing."""
    form = _form_for(page, page.url.partition("#")[0])
    # An empty form on the same page would have the same signature.
    form = replace(form, signature=f"list {form.signature}")
    return Interface(form, "search", None, (), unseen_roles(form))


def is_plain_list(interface: Interface) -> bool:
    return interface.form.is_template and not interface.attributes


def _form_for(page: Page, address: str, *asked: Control) -> Form:
    action, _, query = address.partition("?")
    pairs = parse_qsl(query, keep_blank_values=True)
    controls = [*(Control(name, "hidden", value) for name, value in pairs), *asked]
    return Form(
        page.url,
        action,
        "GET",
        URLENCODED,
        page.encoding,
        tuple(controls),
        form_signature("GET", action, controls),
        is_template=True,
    )
