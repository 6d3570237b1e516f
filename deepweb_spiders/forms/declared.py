"""Searches that a site declares without a form: OpenSearch and schema.org's SearchAction."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl

import orjson
from lxml import etree

from deepweb_spiders.forms.actions import action_address
from deepweb_spiders.forms.charsets import submission_charset
from deepweb_spiders.forms.controls import URLENCODED, known_method
from deepweb_spiders.forms.model import TEMPLATE_BOX, Attribute, Control, Form, Interface
from deepweb_spiders.forms.read import form_signature
from deepweb_spiders.forms.schema import unseen_roles
from deepweb_spiders.forms.sending import command_refusal
from deepweb_spiders.page.page import Page

_PLACEHOLDER = re.compile(r"(?:\{|%7B)([\w:.-]+)(\??)(?:\}|%7D)", re.I)
_INPUT_NAME = re.compile(r"name=([\w-]+)")
# What OpenSearch has a client send for a parameter that a site requires.
_REQUIRED = {"startPage": "1", "startIndex": "1", "count": "50", "language": "*"}


def declared_interfaces(page: Page) -> list[Interface]:
    """The searches that a page declares as a SearchAction, in JSON-LD or microdata."""
    if "SearchAction" not in page.html:
        return []
    found = []
    for target, declared_input in (*_json_ld_actions(page), *_microdata_actions(page)):
        names = [placeholder[1] for placeholder in _PLACEHOLDER.finditer(target)]
        keyword = next((n for n in _INPUT_NAME.findall(declared_input) if n in names), None)
        if names:
            found.append(_interface(page, target, keyword or names[0]))
    return list({i.form.signature: i for i in found if i is not None}.values())


def opensearch_links(page: Page) -> list[str]:
    """The addresses of the OpenSearch descriptions that a page links to."""
    links = (e for e in page.root.iter("link") if "opensearchdescription" in e.get("type", ""))
    return list(
        dict.fromkeys(
            filter(None, (page.resolve(e.get("href", "#")) for e in links if e.get("href")))
        )
    )


def opensearch_interface(description: Page) -> Interface | None:
    """The search for HTML results in an OpenSearch description, if it has one."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(description.html.strip().encode("utf-8", "replace") or b"<a/>", parser)
    for url in () if root is None else root.iter("{*}Url"):
        if (
            root is None
            or "html" not in url.get("type", "")
            or url.get("rel", "results") != "results"
        ):
            continue
        listed = [
            (p.get("name", ""), p.get("value", "")) for p in url.iter("{*}Param", "{*}Parameter")
        ]
        method = next((v for key, v in url.items() if str(key).endswith("method")), "")
        encoding = root.findtext("{*}InputEncoding") or "utf-8"
        template = url.get("template", "")
        if interface := _interface(description, template, TEMPLATE_BOX, listed, method, encoding):
            return interface
    return None


def _json_ld_actions(page: Page) -> Iterator[tuple[str, str]]:
    for script in page.root.iter("script"):
        if "ld+json" not in script.get("type", "") or "SearchAction" not in (script.text or ""):
            continue
        try:
            pending: list[Any] = [orjson.loads(script.text or "")]
        except orjson.JSONDecodeError:
            continue
        for node in pending:
            if isinstance(node, list):
                pending += node
            elif isinstance(node, dict):
                pending += node.values()
                if "SearchAction" in str(node.get("@type")):
                    targets = node.get("target")
                    for target in targets if isinstance(targets, list) else [targets]:
                        template = target.get("urlTemplate") if isinstance(target, dict) else target
                        yield str(template), str(node.get("query-input"))


def _microdata_actions(page: Page) -> Iterator[tuple[str, str]]:
    for action in page.root.iterfind(".//*[@itemtype]"):
        if action.get("itemtype", "").endswith("SearchAction"):
            properties = {e.get("itemprop"): e for e in action.iterfind(".//*[@itemprop]")}
            target = properties.get("urlTemplate", properties.get("target"))
            box = properties.get("query-input")
            if target is not None:
                declared = "" if box is None else box.get("content") or f"name={box.get('name')}"
                yield target.get("content") or target.get("href") or "", declared


def _interface(
    page: Page,
    template: str,
    keyword: str,
    listed: list[tuple[str, str]] | None = None,
    method: str = "GET",
    encoding: str = "utf-8",
) -> Interface | None:
    """A template as a form, with the signature of the site's own form for the same search."""
    charset = submission_charset(page, f"{encoding} utf-8")

    def settled(text: str) -> str:
        def fill(found: re.Match[str]) -> str:
            if found[1] == keyword:
                return f"{{{TEMPLATE_BOX}}}"
            usual = encoding if found[1].endswith("Encoding") else _REQUIRED.get(found[1], "")
            return "" if found[2] else usual

        return _PLACEHOLDER.sub(fill, text)

    address, _, query = settled(template).partition("#")[0].partition("?")
    action = action_address(page, address) if template else None
    pairs = parse_qsl(query, encoding=charset) + [(n, settled(v)) for n, v in listed or ()]
    mark = f"{{{TEMPLATE_BOX}}}"
    controls = [
        Control(name, "text") if value == mark else Control(name, "hidden", value)
        for name, value in pairs
        if name and value
    ]
    is_template = mark in address or any(mark in control.value for control in controls)
    if is_template:
        controls = [c if c.type == "hidden" else Control(c.name, "hidden", mark) for c in controls]
        controls.append(Control(TEMPLATE_BOX, "text"))
    box = next((control for control in controls if control.type == "text"), None)
    if action is None or box is None:
        return None
    method = known_method(method)
    signature = form_signature(method, action, controls)
    form = Form(
        page.url,
        action,
        method,
        URLENCODED,
        charset,
        tuple(controls),
        signature,
        is_template=is_template,
    )
    attribute = Attribute("Search", "text", (box.name,), "keyword")
    roles = {**unseen_roles(form), box.name: attribute.role}
    return Interface(form, "search", command_refusal(form), (attribute,), roles)
