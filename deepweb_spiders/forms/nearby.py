"""The text around a control. It is read outward, so the size of the form costs nothing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from deepweb_spiders.forms.owners import CONTROL_TAGS
from deepweb_spiders.page.page import Element
from deepweb_spiders.page.text import INLINE_TAGS, is_hidden, visible_text

_MOST_STEPS = 60
_MOST_SNIPPETS = 5
_MOST_COLUMNS = 50
_TELLING_TAGS = frozenset("label legend caption th dt h1 h2 h3 h4 h5 h6 a li".split())
_BREAK = None


class Snippet(NamedTuple):
    """A run of text within one block."""

    text: str
    element: Element  # the nearest element around it that tells what it is

    @property
    def tag(self) -> str:
        return str(self.element.tag)


class Gap(NamedTuple):
    """What lies between a control and the one before it."""

    snippets: list[Snippet]  # nearest first
    previous: Element | None


def gap_before(control: Element, form: Element) -> Gap:
    snippets: list[Snippet] = []
    run: list[tuple[str, Element]] = []
    previous = None
    for text, element in islice(_backwards(control, form), _MOST_STEPS):
        if text is not _BREAK:
            if run or not text.isspace():
                run.append((text, element))
            continue
        if run:
            snippets.append(_snippet(run))
            run = []
        if element.tag in CONTROL_TAGS:
            previous = element
        if previous is not None or len(snippets) == _MOST_SNIPPETS:
            break
    return Gap([*snippets, _snippet(run)] if run else snippets, previous)


def text_after(control: Element, levels: int = 3) -> str:
    """The text that follows a control on its line or, some `levels` up, in the next cell."""
    node = control
    for _ in range(levels):
        parts = [node.tail or ""]
        for sibling in islice(node.itersiblings(), 6):
            has_text = bool("".join(parts).strip())
            if _holds_control(sibling) or (has_text and sibling.tag not in INLINE_TAGS):
                return " ".join("".join(parts).split())
            if sibling.tag == "br" or (sibling.tag == "label" and sibling.get("for") and has_text):
                return " ".join("".join(parts).split())
            parts += ["" if is_hidden(sibling) else visible_text(sibling), sibling.tail or ""]
            if sibling.tag not in INLINE_TAGS and parts[-2]:
                break
        text, parent = " ".join("".join(parts).split()), node.getparent()
        if text or parent is None or parent.tag in ("form", "tr", "li", "p", "fieldset"):
            return text
        node = parent
    return ""


def text_above(control: Element) -> str:
    """The heading of a control's column, in a table with a row of captions over a row of boxes."""
    cell = next(control.iterancestors("td"), None)
    row = None if cell is None else cell.getparent()
    if cell is None or row is None or not 1 < child_count(row) < _MOST_COLUMNS:
        return ""
    if child_count(cell) > 3:
        return ""
    above, section = row.getprevious(), row.getparent()
    if above is None and section is not None and (head := section.getprevious()) is not None:
        above = head[-1] if head.tag == "thead" and len(head) else None
    if above is None or child_count(above) != len(row) or _holds_control(above):
        return ""
    return (
        visible_text(above[row.index(cell)]) if cell in islice(control.iterancestors(), 3) else ""
    )


def child_count(element: Element) -> int:
    """How many children an element has, up to a bound: `len` would walk them all."""
    return len(list(islice(element, _MOST_COLUMNS)))


def _holds_control(element: Element) -> bool:
    return any(inner.get("type") != "hidden" for inner in element.iter(*CONTROL_TAGS))


def _snippet(run: list[tuple[str, Element]]) -> Snippet:
    text, holder = run[0]
    for earlier, element in run[1:]:
        text = earlier + text
        if holder.tag == "a" and not earlier.isspace():  # a link within a caption is no mere link
            holder = element
    text = " ".join(text.split())
    if holder.tag not in _TELLING_TAGS:
        around = islice(holder.iterancestors(), 2)
        holder = next((element for element in around if element.tag in _TELLING_TAGS), holder)
    return Snippet(text, holder)


def _backwards(node: Element, form: Element) -> Iterator[tuple[str | None, Element]]:
    """Texts with the elements that hold them, and breaks with the elements that cause them."""
    while (parent := node.getparent()) is not None:
        previous = node.getprevious()
        if previous is None:
            if parent.text:
                yield parent.text, parent
            if parent is form:
                return
            if _breaks(parent):
                yield _BREAK, parent
            node = parent
            continue
        while True:
            node = previous
            if node.tail:
                yield node.tail, parent
            if node.tag in CONTROL_TAGS:
                yield (" ", parent) if node.get("type") == "hidden" else (_BREAK, node)
                break
            if is_hidden(node):
                break
            if _breaks(node):
                yield _BREAK, node
            if not len(node):
                if node.text:
                    yield node.text, node
                    if _breaks(node):
                        yield _BREAK, node
                break
            parent, previous = node, node[-1]


def _breaks(element: Element) -> bool:
    return element.tag == "label" or element.tag not in INLINE_TAGS
