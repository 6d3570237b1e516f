"""Evaluating a script's selectors on a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import UNSEEN_TAGS, visible_text
from deepweb_spiders.scripts.model import Scope, Selector, Text

Node: TypeAlias = Element | str


def element_of(node: Node) -> Element | None:
    """An element itself, or the one that holds a text or an attribute."""
    if isinstance(node, etree._ElementUnicodeResult):
        holder = node.getparent()
        return holder.getparent() if node.is_tail and holder is not None else holder
    return None if isinstance(node, str) else node


def text_of(node: Node) -> str:
    if isinstance(node, str):
        return " ".join(node.split())
    if node.tag in UNSEEN_TAGS and node.text:
        return node.text.strip()
    return visible_text(node)


@dataclass(slots=True)
class Frame:
    """A PAGE on its page, or a FOREACH on one of its rows, with its variables read."""

    page: Page
    scope: Scope
    node: Node
    rows: tuple[int, ...]
    named: dict[str, Node | None]  # what each VAR and FOREACH in sight stands on
    texts: dict[str, Text]  # this scope's own VARs that found something

    @classmethod
    def of_page(cls, page: Page, scope: Scope) -> Frame:
        return cls(page, scope, page.root, (), {}, {})._with_variables()

    def inner(self, scope: Scope) -> Iterator[Frame]:
        assert scope.selector is not None
        for index, node in enumerate(self.select(scope.selector)):
            named = {**self.named, scope.name: node}
            frame = Frame(self.page, scope, node, (*self.rows, index), named, {})
            yield frame._with_variables()

    def select(self, selector: Selector) -> list[Node]:
        start = self.node if selector.start is None else self.named.get(selector.start)
        if selector.start == "":
            start = self.page.root
        if start is None:
            return []
        if selector.written == ".":
            return [start]
        element = element_of(start)
        try:
            found = [] if element is None else selector.xpath(element)
        except etree.XPathEvalError as error:
            raise InputError(f"bad XPath {selector.written!r}: {str(error).lower()}") from None
        if isinstance(found, list):
            return [node for node in found if not isinstance(node, tuple)]
        if isinstance(found, bool):
            return [str(found).lower()]
        if isinstance(found, float):
            return [] if found != found else [str(int(found) if found.is_integer() else found)]
        return [found]

    def _with_variables(self) -> Frame:
        for variable in self.scope.variables:
            nodes = self.select(variable.selector)
            self.named[variable.name] = nodes[0] if nodes else None
            texts = filter(None, map(text_of, nodes))
            if text := list(texts) if variable.multiple else next(texts, None):
                self.texts[variable.name] = text
        return self
