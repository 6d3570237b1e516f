"""Which controls belong to which form, as a browser decides it."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from deepweb_spiders.errors import LimitError
from deepweb_spiders.limits import MAX_FORMS_PER_PAGE
from deepweb_spiders.page.page import Element, Page

CONTROL_TAGS = ("input", "select", "textarea", "button")

_TAG = re.compile(
    r"<(?:(/?form|input|select|button)(?=[\s/>])"
    r"|!--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+)*+)"
    r"|(script|style|textarea|title|iframe|noframes|noembed|xmp)(?=[\s/>])"
    r"(?:[^>]*+(?<=/)>|[^<]*+(?:<(?!/\2)[^<]*+)*+))",
    re.I | re.A,
)


class Markup(NamedTuple):
    """A form's element and the elements of its controls, in document order."""

    form: Element
    controls: list[Element]


def form_markup(page: Page) -> list[Markup]:
    elements = list(page.root.iter("form", "template", *CONTROL_TAGS))
    tags = [element.tag for element in elements]
    if "form" not in tags:
        return []
    if tags.count("form") > MAX_FORMS_PER_PAGE:
        raise LimitError(f"{page.url} has more than {MAX_FORMS_PER_PAGE} forms")
    unused: set[Element] = set()
    if "template" in tags:
        elements = [element for element in elements if element.tag != "template"]
        unused = {e for e in elements if next(e.iterancestors("template"), None) is not None}
    forms = [element for element in elements if element.tag == "form"]
    owners: dict[Element, Element] = {}
    for form in forms:
        if form not in owners:  # as in a browser, a form inside a form is not one
            owners |= dict.fromkeys(form.iter("form", *CONTROL_TAGS), form)
    if _may_be_misnested(elements, forms, owners):
        owners = _owners_in_source(page.html, elements, owners)
    found = {f: Markup(f, []) for f in forms if owners.get(f) is f and f not in unused}
    by_id = {form.get("id"): form for form in reversed(found)}
    for element in elements:
        if element.tag != "form" and element not in unused:
            named = element.get("form")
            owner = owners.get(element) if named is None else by_id.get(named)
            if owner in found:
                found[owner].controls.append(element)
    return list(found.values())


def _may_be_misnested(
    elements: list[Element], forms: list[Element], owners: dict[Element, Element]
) -> bool:
    for previous, element in pairwise(elements[elements.index(forms[0]) :]):
        if element in owners:
            continue
        # A form that was cut short leaves a field outside, or the button that ends it.
        if element.get("name") or (previous in owners and _may_submit(element)):
            return True
    return any(
        next(form.iterancestors("form"), None) is not None or form.getprevious() in owners
        for form in forms[1:]
    )


def _may_submit(element: Element) -> bool:
    kind = element.get("type", "submit" if element.tag == "button" else "")
    return kind.lower() in ("submit", "image")


def _owners_in_source(
    html: str, elements: list[Element], in_tree: dict[Element, Element]
) -> dict[Element, Element]:
    """A browser's form runs from its start tag to `</form>`, wherever the tree ends it.

    The tree has lost those end tags, so they are looked up in the source.
    """
    written = ((simple or raw).lower() for simple, raw in _TAG.findall(html))
    tags = [tag for tag in written if tag in ("form", "/form", *CONTROL_TAGS)]
    if [tag for tag in tags if tag != "/form"] != [element.tag for element in elements]:
        return in_tree
    owners: dict[Element, Element] = {}
    remaining = iter(elements)
    open_form = None
    for tag in tags:
        if tag == "/form":
            open_form = None
            continue
        element = next(remaining)
        if open_form is None and tag == "form":
            open_form = element
        if open_form is None:
            if in_tree.get(element) in owners:
                owners[element] = in_tree[element]
        elif tag != "form" or element is open_form:  # a form inside a form is ignored
            owners[element] = open_form
    return owners
