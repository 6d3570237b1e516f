"""The text that a visitor sees, and its words."""

from __future__ import annotations

import re
import unicodedata

from lxml import etree

from deepweb_spiders.page.page import Element

UNSEEN_TAGS = frozenset({"script", "style", "template", "head", "title"})
# Text runs on through these tags, so a word that highlighting splits stays whole.
INLINE_TAGS = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp small "
    "span strike strong sub sup time tt u var wbr".split()
)
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"

_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.I)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


def is_hidden(element: Element) -> bool:
    if element.tag in UNSEEN_TAGS or element.get("hidden") is not None:
        return True
    style = element.get("style")
    return style is not None and _HIDING_STYLE.search(style) is not None


def visible_text(element: Element) -> str:
    """An element's text with white space collapsed and hidden descendants left out."""
    parts: list[str] = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag not in INLINE_TAGS:
            parts.append(" ")
        if event == "end":
            if node is not element and node.tail:
                parts.append(node.tail)
        elif node is not element and is_hidden(node):
            walk.skip_subtree()
        elif node.text:
            parts.append(node.text)
    return " ".join("".join(parts).split())


def words(text: str) -> list[str]:
    """Case-folded words. In scripts written without spaces each character counts as one."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
