"""Where the parser's tree of broken markup differs from a browser's in ways that lose content."""

from __future__ import annotations

from lxml import etree

_PROPER_PARENTS = {
    "tr": frozenset({"table", "tbody", "thead", "tfoot"}),
    "td": frozenset({"tr"}),
    "th": frozenset({"tr"}),
    "li": frozenset({"ul", "ol", "menu"}),
}
_CLOSES = {"tr": ("tr",), "td": ("td", "th"), "th": ("td", "th"), "li": ("li",)}
# Nothing is moved out of a form, which would lose its controls.
_FENCES = ("table", "form", "ul", "ol", "menu")


def adopt_later_roots(root: etree._Element) -> None:
    """What follows an early </html> becomes further roots; browsers put it in the body."""
    for stray in [sibling for sibling in root.itersiblings() if sibling.tag == "html"]:
        body = root.find("body")
        stray.tag = "div"
        etree.strip_tags(stray, "body", "head")
        (root if body is None else body).append(stray)


def close_open_items(root: etree._Element) -> None:
    """A new row, cell or item ends the last one, even if a <font> in that was left open."""
    last_moved: dict[etree._Element, etree._Element] = {}
    for item in list(root.iter(*_CLOSES)):
        tag, parent = str(item.tag), item.getparent()
        if parent is None or parent.tag in _PROPER_PARENTS[tag]:
            continue
        outer = next(item.iterancestors(*_CLOSES[tag], *_FENCES), None)
        if outer is not None and outer.tag in _CLOSES[tag]:
            last_moved.get(outer, outer).addnext(item)
            last_moved[outer] = item
