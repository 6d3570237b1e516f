"""A page rebuilt so that it can be shown and clicked, but can neither run nor load anything.

Nothing of the original is copied except its text and the names of harmless tags.
"""

from __future__ import annotations

from html import escape

from lxml import etree

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS, is_hidden

# Our own style sheet is the only thing that a preview may load.
POLICY = "default-src 'none'; style-src 'self'; sandbox allow-same-origin; frame-ancestors 'self'"
_KEPT_TAGS = frozenset(
    "a b blockquote caption code dd del dl dt em h1 h2 h3 h4 h5 h6 i li mark ol p pre small strong "
    "sub sup table tbody td tfoot th thead tr u ul".split()
)
_LEFT_OUT = frozenset({"iframe", "noembed", "noframes", "object", "select", "svg", "textarea"})


def numbered_elements(page: Page) -> list[Element]:
    """A preview's `data-n` is an element's place in this list."""
    return list(page.root.iter(etree.Element))


def preview(page: Page) -> str:
    numbers = {element: number for number, element in enumerate(numbered_elements(page))}
    parts = ['<!doctype html><meta charset="utf-8"><title>Preview</title>']
    parts.append('<link rel="stylesheet" href="/static/preview.css">')
    closers: list[str] = []
    walk = etree.iterwalk(page.root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            parts.append(closers.pop() + escape(element.tail or ""))
        elif element not in numbers or is_hidden(element) or element.tag in _LEFT_OUT:
            closers.append("")
            walk.skip_subtree()
        else:
            opener, closer = _tags(page, element, numbers[element])
            parts.append(opener + escape(element.text or ""))
            closers.append(closer)
    return "".join(parts)


def _tags(page: Page, element: Element, number: int) -> tuple[str, str]:
    tag = str(element.tag)
    if tag in ("br", "hr"):
        return f"<{tag}>", ""
    if tag == "img":
        address = escape(page.resolve(element.get("src", "")) or "")
        return f'<span class="picture" data-n="{number}" data-value="{address}"></span>', ""
    shown = tag if tag in _KEPT_TAGS else "span" if tag in INLINE_TAGS else "div"
    spans = "".join(
        f' {name}="{value}"'
        for name in ("colspan", "rowspan")
        if (value := element.get(name, "")).isdecimal()
    )
    return f'<{shown} data-n="{number}"{spans}>', f"</{shown}>"
