"""The XML form of a template: the YAML tree, with each key as an attribute or an element."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.template_yaml import Place, Tree
from deepweb_spiders.page.page import Element

_GROUP_TAGS = ("together", "either")
_RULE_TAGS = ("regex", "css", "xpath", "anchor", "json", *_GROUP_TAGS)
_URL_TAGS = ("start_url", "start_urls")
# These only group what is inside them.
_WRAPPERS = ("pages", "fields", "rules", "start_urls")


def tree_of_xml(root: Element, source: str) -> Tree:
    if root.tag != "site":
        raise InputError(f"{source}, line {root.sourceline}: the outermost element must be <site>")
    reader = _Reader(source)
    return Tree(reader.site(root), reader.lines)


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self.lines: dict[Place, int] = {}

    def site(self, element: Element) -> dict[str, Any]:
        data = self._keys(element, (), ("page", *_URL_TAGS))
        if "name" in data:
            data["site"] = data.pop("name")
        urls = [data.pop(tag, "") for tag in _URL_TAGS]
        urls += [_text(child) for child in _children(element) if child.tag in _URL_TAGS]
        pages = [child for child in _children(element) if child.tag == "page"]
        data["start_urls"] = " ".join(urls).split()
        data["pages"] = [self._page(page, ("pages", number)) for number, page in enumerate(pages)]
        return data

    def _page(self, element: Element, place: Place) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for field in (child for child in _children(element) if child.tag == "field"):
            name = field.get("name")
            if not name or name in fields:
                raise self._mistake(field, f"{name!r} is given twice" if name else "has no name")
            fields[name] = self._field(field, (*place, "fields", name))
        return self._keys(element, place, ("field",)) | {"fields": fields}

    def _field(self, element: Element, place: Place) -> dict[str, Any]:
        data = self._keys(element, place, (*_RULE_TAGS, "rule"))
        del data["name"]
        rules = self._rules(element, (*place, "rules"))
        if text := _text(element):
            rules.insert(0, {"regex": text})
        return data | {"rules": rules} if rules else data

    def _rules(self, element: Element, place: Place) -> list[dict[str, Any]]:
        rules = (child for child in _children(element) if child.tag in (*_RULE_TAGS, "rule"))
        return [self._rule(rule, (*place, number)) for number, rule in enumerate(rules)]

    def _rule(self, element: Element, place: Place) -> dict[str, Any]:
        if (tag := str(element.tag)) in _GROUP_TAGS:
            parts = self._rules(element, (*place, tag))
            return self._keys(element, place, (*_RULE_TAGS, "rule")) | {tag: parts}
        if len(element) and element.tag != "rule":
            raise self._mistake(element, "holds markup; write < as &lt; or use CDATA")
        data = self._keys(element, place, ())
        kind = "regex" if tag == "rule" else tag
        return data | {kind: _text(element)} if _text(element) or not data else data

    def _keys(self, element: Element, place: Place, apart: tuple[str, ...]) -> dict[str, Any]:
        self.lines[place] = element.sourceline or 1
        data: dict[str, Any] = {key: value for key, value in element.items() if "{" not in key}
        for child in _children(element):
            if (key := str(child.tag)) not in apart:
                if key in data:
                    raise self._mistake(child, "is given twice")
                inner = self._keys(child, (*place, key), ())
                data[key] = inner or _text(child)
        return data

    def _mistake(self, element: Element, cause: str) -> InputError:
        return InputError(f"{self._source}, line {element.sourceline}: <{element.tag!s}> {cause}")


def _children(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "start_urls" and len(child):
            for url in child:
                url.tag = "start_url"
        if child.tag in _WRAPPERS and (len(child) or not _text(child)):
            yield from child
        else:
            yield child


def _text(element: Element) -> str:
    return (element.text or "").strip()


def xml_text(data: dict[str, Any]) -> str:
    site = etree.Element("site", {"name": data["site"]} | _attributes(data, "site"))
    for url in data.get("start_urls", ()):
        etree.SubElement(site, "start_url").text = url
    for kind in data["pages"]:
        page = etree.SubElement(site, "page", _attributes(kind))
        for name, spec in kind.get("fields", {}).items():
            field = etree.SubElement(page, "field", {"name": name} | _attributes(spec))
            _add_rules(field, spec["rules"])
            if "validate" in spec:
                etree.SubElement(field, "validate", _attributes(spec["validate"]))
    return etree.tostring(site, encoding="unicode", pretty_print=True)


def _add_rules(parent: Element, rules: list[dict[str, Any]]) -> None:
    for rule in rules:
        tag = next(key for key in rule if key in _RULE_TAGS)
        if tag not in _GROUP_TAGS and (rule[tag] != rule[tag].strip() or "]]>" in rule[tag]):
            etree.SubElement(parent, "rule", _attributes(rule))  # an attribute keeps it exactly
            continue
        element = etree.SubElement(parent, tag, _attributes(rule, tag))
        if tag in _GROUP_TAGS:
            _add_rules(element, rule[tag])
        else:
            element.text = etree.CDATA(rule[tag]) if "<" in rule[tag] else rule[tag]


def _attributes(data: dict[str, Any], apart: str = "") -> dict[str, str]:
    plain = {k: v for k, v in data.items() if k != apart and not isinstance(v, dict | list)}
    return {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in plain.items()}
