"""Running rules on a page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from lxml import etree

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.templates import timed
from deepweb_spiders.templates.cleaning import text_of_markup, tidy, without_escapes
from deepweb_spiders.templates.embedded_json import (
    embedded_json,
    objects_in,
    scalar_text,
    values_at,
)
from deepweb_spiders.templates.selectors import css_query, xpath_query

if TYPE_CHECKING:
    from deepweb_spiders.templates.model import Rule

CODE_TAGS = ("script", "style")
LABEL_ENDS = (":", "：")


class TextNode(NamedTuple):
    text: str  # white space collapsed
    parent: Element
    after: Element | None  # the child that it follows


class Reading:
    """A page with what rules look things up in, each built when a rule first needs it."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def json_values(self) -> list[Any]:
        return embedded_json(self.page)

    @cached_property
    def json_objects(self) -> list[dict[str, Any]]:
        return list(objects_in(self.json_values))

    @cached_property
    def text_nodes(self) -> list[TextNode]:
        nodes = []
        for event, element in etree.iterwalk(self.page.root, events=("start", "end")):
            if event == "start":
                if (text := element.text) and not text.isspace() and element.tag not in CODE_TAGS:
                    nodes.append(TextNode(" ".join(text.split()), element, None))
            elif (text := element.tail) and not text.isspace():
                parent = element.getparent()
                if parent is not None:
                    nodes.append(TextNode(" ".join(text.split()), parent, element))
        return nodes

    def texts(self, rule: Rule) -> Iterator[str]:
        """What a rule finds, in page order and without blanks. May raise PatternTimeout."""
        found: Iterable[str] = self._found(rule)
        if keep := rule.keep:
            found = (timed.captured(match) for text in found for match in timed.matches(keep, text))
        if split := rule.split:
            found = (part for text in found for part in _split(split, text))
        return islice(filter(None, map(tidy, found)), rule.limit)

    def _found(self, rule: Rule) -> Iterator[str]:
        if rule.regex:
            return map(_text_of_match, timed.matches(rule.regex, self.page.html))
        if rule.json_path:
            values = values_at(self.json_objects, rule.json_path)
            return (text_of_markup(scalar_text(value)) for value in values)
        if rule.together:
            return (text for part in rule.together for text in self.texts(part))
        if rule.either:
            return iter(next(filter(None, (list(self.texts(part)) for part in rule.either)), ()))
        if rule.anchor:
            return self._anchored(rule.anchor, rule.xpath)
        query = css_query(rule.css) if rule.css else xpath_query(rule.xpath or "")
        return _selected(query, self.page.root)

    def _anchored(self, anchor: str, xpath: str | None) -> Iterator[str]:
        label = " ".join(anchor.split()).rstrip(":： ")
        label = label.removesuffix("s") or label  # "Author" is "Authors" where there are two
        nodes = self.text_nodes
        for index in [index for index, node in enumerate(nodes) if node.text.startswith(label)]:
            rest = nodes[index].text[len(label) :].removeprefix("(s)").removeprefix("s").lstrip()
            if rest and not rest.startswith(LABEL_ENDS):
                continue
            if xpath:
                yield from _selected(xpath_query(xpath), nodes[index].parent)
            elif rest[1:]:
                yield rest[1:]
            else:
                following = (tidy(node.text) for node in nodes[index + 1 : index + 4])
                text = next(filter(None, following), "")
                # A label with nothing beside it is followed by the next label.
                if not text.endswith(LABEL_ENDS):
                    yield text


def _text_of_match(match: timed.Match) -> str:
    source = timed.captured(match)
    if "\\" in source and (f'"{source}' in match[0] or f"'{source}" in match[0]):
        source = without_escapes(source)
    return text_of_markup(source)


def _selected(query: etree.XPath, context: Element) -> Iterator[str]:
    try:
        result = query(context)
    except etree.XPathError:
        return
    for item in result if isinstance(result, list) else [result]:
        if isinstance(item, etree._Element):
            yield item.get("content") or visible_text(item)
        elif isinstance(item, float):
            yield "" if item != item else f"{item:.15g}"
        else:
            yield " ".join(scalar_text(item).split())


def _split(pattern: str, text: str) -> Iterator[str]:
    start = 0
    for match in timed.matches(pattern, text):
        yield text[start : match.start()]
        start = match.end()
    yield text[start:]
