"""A row of links from A to Z, read as a form with one choice."""

from __future__ import annotations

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
    action, _, query = f"{head}{_MARK}{tail}".partition("?")
    controls = [Control(name, "hidden", value) for name, value in parse_qsl(query)]
    controls.append(Control(TEMPLATE_BOX, "select", options=options))
    signature = form_signature("GET", action, controls)
    form = Form(
        page.url,
        action,
        "GET",
        URLENCODED,
        page.encoding,
        tuple(controls),
        signature,
        is_template=True,
    )
    attribute = Attribute("Initial", "choice", (TEMPLATE_BOX,), values=options)
    return Interface(
        form, "search", None, (attribute,), {**unseen_roles(form), TEMPLATE_BOX: "filter"}
    )
