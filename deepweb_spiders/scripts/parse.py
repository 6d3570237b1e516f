"""From the XML of a script to a Script, refusing every fault that shows without a request."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Element
from deepweb_spiders.page.urls import seed_address
from deepweb_spiders.scripts.definitions import apply_maps, read_class
from deepweb_spiders.scripts.generate import complete_model
from deepweb_spiders.scripts.model import (
    SAVE,
    Bodedlet,
    ClassDef,
    Event,
    Init,
    Input,
    Scope,
    Script,
    Selector,
    Var,
)
from deepweb_spiders.scripts.parents import resolve_parents
from deepweb_spiders.scripts.tags import Tag, fault, suggestion
from deepweb_spiders.scripts.xpaths import compile_xpath, gives_nodes

_EVENT_TYPES = ("OnClick", "Click", "Link", "Next", "Submit", "OnSubmit", "Info")
_DEFINITIONS = ("CLASS", "MAP")


def parse_script(root: Element, source: str, models: Sequence[tuple[Element, str]] = ()) -> Script:
    """`models` are files of CLASS and MAP definitions, each with its name. They overrule the
    script's own.
    """
    top = Tag(root, source)
    if top.kind != "BODED":
        raise top.fault(f"a script starts with BODED, not {top.kind}")
    top.allow("name positions-from")
    tags = top.children(("INIT", "PAGE", *_DEFINITIONS))
    script = _ScriptReader(top, tags).script()
    given = [tag for element, name in models for tag in _definitions(Tag(element, name))]
    script.classes = _classes(tags) | _classes(given)
    maps = [tag for tag in given if tag.kind != "CLASS"] or [t for t in tags if t.kind == "MAP"]
    apply_maps(maps, script)
    complete_model(script)
    resolve_parents(script)
    trees = (root, *(element for element, _ in models))
    script.version = digest([(e.tag, e.items()) for t in trees for e in t.iter(etree.Element)])
    return script


def _definitions(model: Tag) -> Iterator[Tag]:
    for tag in model.children(("MODEL", "PAGE", *_DEFINITIONS)):
        yield from _definitions(tag) if tag.kind == "MODEL" else [tag]


def _classes(tags: list[Tag]) -> dict[str, ClassDef]:
    classes: dict[str, ClassDef] = {}
    for tag in tags:
        if tag.kind == "CLASS":
            definition = read_class(tag)
            if classes.setdefault(definition.name, definition) is not definition:
                raise tag.fault(f"there are two classes named {definition.name!r}")
    return classes


class _ScriptReader:
    def __init__(self, top: Tag, tags: list[Tag]) -> None:
        self.top, self.tags = top, tags
        self.page_names = [tag.name() for tag in tags if tag.kind == "PAGE"]
        first = top.get("positions-from") or "1"
        if first not in ("0", "1"):
            raise top.fault(f"positions-from must be 0 or 1, not {first!r}")
        self.first_position = int(first)

    def script(self) -> Script:
        pages: dict[str, Scope] = {}
        for tag in self.tags:
            if tag.kind == "PAGE":
                if tag.name() in pages:
                    raise tag.fault(f"there are two pages named {tag.name()!r}")
                tag.allow("name browser")
                page = Scope(
                    tag.name(), tag.place, tag.name(), None, in_browser=tag.flag("browser")
                )
                pages[page.name] = self._fill(page, tag, page.name, ())
        inits = [self._init(tag) for tag in self.tags if tag.kind == "INIT"]
        if not inits:
            raise self.top.fault("the script has no INIT to say where it starts")
        return Script(self.top.name(), inits, pages)

    def _init(self, tag: Tag) -> Init:
        tag.allow("name page service url")
        tag.children()
        page, url = self._target(tag), tag.get("url")
        try:
            return Init(page, seed_address(url) if url else "")
        except InputError as error:
            raise tag.fault(str(error)) from None

    def _target(self, tag: Tag) -> str:
        name = tag.get("service") or tag.need("page")
        if name not in self.page_names:
            raise tag.fault(f"there is no PAGE named {name!r}{suggestion(name, self.page_names)}")
        return name

    def _fill(self, scope: Scope, tag: Tag, page: str, outer: Collection[str]) -> Scope:
        tags = tag.children(("VAR", "FOREACH", "EVENT", "BODEDLET"))
        # VARs are read first, in their order, so everything else may start from any of them.
        known = [*outer]
        for child in tags:
            if child.kind == "VAR":
                child.allow("name xpath from multiple")
                child.children()
                selector = self._selector(child, known)
                variable = Var(child.name(), child.place, selector, child.flag("multiple"))
                scope.variables.append(variable)
                known.append(variable.name)
        for child in tags:
            if child.kind == "FOREACH":
                child.allow("name xpath from")
                name, selector = child.name(), self._selector(child, known)
                if not gives_nodes(selector.xpath):
                    raise child.fault(f"the XPath {selector.written!r} gives a value, not nodes")
                inner = Scope(name, child.place, f"{scope.path}/{name}", selector)
                scope.scopes.append(self._fill(inner, child, page, [*known, name]))
            elif child.kind == "EVENT":
                scope.events.append(self._event(child, scope, page, known))
            elif child.kind == "BODEDLET":
                child.allow("name code archive value")
                value = child.get("value") or ""
                scope.bodedlets.append(Bodedlet(child.place, child.need("code"), value))
        _check_names(scope, known)
        return scope

    def _selector(self, tag: Tag, known: Collection[str]) -> Selector:
        written, start = tag.need("xpath"), tag.get("from")
        if start and start not in known:
            raise tag.fault(f"from={start!r} names no VAR or FOREACH{suggestion(start, known)}")
        try:
            return Selector(written, compile_xpath(written, self.first_position), start)
        except InputError as error:
            raise tag.fault(str(error)) from None

    def _event(self, tag: Tag, scope: Scope, page: str, known: Collection[str]) -> Event:
        tag.allow("name xpath from page service type read-only")
        kind = (tag.get("type") or "OnClick").lower()
        if kind not in map(str.lower, _EVENT_TYPES):
            raise tag.fault(f"there is no EVENT type {kind!r}{suggestion(kind, _EVENT_TYPES)}")
        names_page = tag.get("page") or tag.get("service")
        target = page if kind == "next" and not names_page else self._target(tag)
        if kind == "next" and (scope.selector or target != page):
            raise tag.fault("a Next EVENT stands directly in a PAGE and leads to that same PAGE")
        inputs = tuple(_input(child, known) for child in tag.children(("INPUT",)))
        return Event(
            tag.optional_name("name") or "",
            tag.place,
            f"{scope.path}#{len(scope.events) + 1}",
            self._selector(tag, known),
            target,
            inputs,
            waits=kind == "info",
            vouched=tag.flag("read-only"),
            is_next=scope.selector is None and target == page,
            continues=kind == "next",
        )


def _input(tag: Tag, known: Collection[str]) -> Input:
    tag.allow("name value var env")
    tag.children()
    if sum(tag.get(way) is not None for way in ("value", "var", "env")) != 1:
        raise tag.fault("INPUT needs exactly one of value, var and env")
    variable = tag.get("var")
    if variable is not None and variable not in known:
        raise tag.fault(f"var={variable!r} names no VAR or FOREACH{suggestion(variable, known)}")
    secret = "" if tag.get("env") is None else tag.need("env")
    return Input(tag.need("name"), tag.raw("value") or "", variable or "", secret)


def _check_names(scope: Scope, known: Collection[str]) -> None:
    kinds: list[Sequence[Var | Scope | Event]] = [scope.variables, scope.scopes, scope.events]
    for parts in kinds:
        seen = set()
        for part in parts:
            if part.name and part.name in seen:
                raise fault(part.place, f"{scope.name} has two parts named {part.name!r}")
            seen.add(part.name)
    named = [*known, *(event.name for event in scope.events if event.name)]
    for bodedlet in scope.bodedlets:
        if bodedlet.code == SAVE and bodedlet.value and bodedlet.value not in named:
            hint = suggestion(bodedlet.value, named)
            raise fault(bodedlet.place, f"value={bodedlet.value!r} names no EVENT here{hint}")
