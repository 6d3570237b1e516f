"""The first draft of a script, from a page and the values that someone picked on it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.links import links
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import UNSEEN_TAGS, visible_text
from deepweb_spiders.records.paging import read_paging
from deepweb_spiders.scripts.moves import own_link

_PLAIN_WORD = re.compile(
    r"[A-Za-z][A-Za-z_-]*\d?"
)  # ids and classes with long numbers are a row's own
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_LABEL_TAGS = ("td", "th", "dt", "label", "b", "strong", "span")


def draft_script(page: Page, picks: Mapping[str, str | Element], name: str = "Draft") -> str:
    """A script that reads the picked values, from every row if they stand in a list.

    A pick is an element of `page.root`, or its text as shown. For a list, pick within one row.
    """
    if not picks:
        raise InputError("pick at least one value on the page")
    picked = _elements(page, picks)
    root = etree.Element("BODED", name=_as_name(name))
    etree.SubElement(root, "INIT", page="Start", url=page.url)
    start = etree.SubElement(root, "PAGE", name="Start")
    row = _row(list(picked.values()))
    if row is None:
        for field, element in picked.items():
            etree.SubElement(start, "VAR", name=_as_name(field), xpath=_page_path(element))
    else:
        _draft_list(page, start, row, picked)
    return etree.tostring(root, encoding="unicode", pretty_print=True)


def _draft_list(page: Page, start: Element, row: Element, picked: Mapping[str, Element]) -> None:
    first = _path_within(row, next(iter(picked.values())))
    rows = _rows_path(row) + ("" if first == "." else f"[{first}]")
    loop = etree.SubElement(start, "FOREACH", name="Item", xpath=rows)
    for field, element in picked.items():
        etree.SubElement(loop, "VAR", name=_as_name(field), xpath=_path_within(row, element))
    if linked := [element for element in picked.values() if own_link(page, element) is not None]:
        event = f'<EVENT xpath="{_path_within(row, linked[0])}" page="Item"/>'.replace("--", "-")
        loop.append(
            etree.Comment(f" To read each row's own page, add a PAGE named Item and: {event} ")
        )
    following = read_paging(page).next
    for link in links(page) if following else ():
        if following and link.url == following.url:
            etree.SubElement(start, "EVENT", type="Next", xpath=_next_path(link.element))
            break


def _as_name(typed: str) -> str:
    return "_".join(re.findall(r"\w+", typed))[:100] or "Value"


def _elements(page: Page, picks: Mapping[str, str | Element]) -> dict[str, Element]:
    """Of the elements that show a text, the one nearest to the pick that is least in doubt."""
    found = {
        name: _showing(page, pick) if isinstance(pick, str) else [pick]
        for name, pick in picks.items()
    }
    for name, elements in found.items():
        if not elements:
            raise InputError(f"no element of the page shows exactly {picks[name]!r}")
    anchor = min(found.values(), key=len)[0]
    around = {anchor, *anchor.iterancestors()}
    return {
        name: max(elements, key=lambda one: len(around.intersection((one, *one.iterancestors()))))
        for name, elements in found.items()
    }


def _showing(page: Page, text: str) -> list[Element]:
    wanted = " ".join(text.split())
    packed = "".join(wanted.split())
    found = []
    waiting = [page.root] if wanted else []
    while waiting:
        element = waiting.pop()
        inside = [
            child
            for child in element.iterchildren(etree.Element)
            if child.tag not in UNSEEN_TAGS and packed in "".join(visible_text(child).split())
        ]
        if not inside and visible_text(element) == wanted:
            found.append(element)
        waiting += reversed(inside)
    return found


def _row(elements: Sequence[Element]) -> Element | None:
    """The element around the picks that is repeated most, with the same parts in it."""
    chains = [[element, *element.iterancestors()] for element in elements]
    shared = [element for element in chains[0] if all(element in chain for chain in chains)]
    best, most = None, 1
    for row in shared[:5]:
        if row.tag in ("td", "th") or (len(elements) == 1 and _label(row, ":：") is not None):
            continue
        paths = [_path_within(row, element) for element in elements]
        parent = row.getparent()
        siblings = [] if parent is None else _select(parent, _step(row, positioned=False))
        alike = sum(2 * sum(bool(_select(one, p)) for p in paths) > len(paths) for one in siblings)
        if alike > most and not (len(elements) == 1 and _label(elements[0], ":：") is not None):
            best, most = row, alike
    return best


def _select(element: Element, path: str) -> list[Element]:
    found: list[Element] = element.xpath(path)
    return found


def _step(element: Element, positioned: bool = True) -> str:
    """An element by its tag and the class that its likes share, and by position if need be."""
    tag = element.tag if _PLAIN_TAG.fullmatch(str(element.tag)) else "*"
    parent = element.getparent()
    siblings = [element] if parent is None else _select(parent, str(tag))
    words = [word for word in (element.get("class") or "").split() if _PLAIN_WORD.fullmatch(word)]
    step = str(tag)
    if words := [word for word in words if word not in ("odd", "even", "first", "last")]:
        counts = {w: sum(w in (s.get("class") or "").split() for s in siblings) for w in words}
        word = (min if positioned else max)(counts, key=counts.__getitem__)
        if positioned or counts[word] > 1:
            step += f"[contains(concat(' ', @class, ' '), ' {word} ')]"
    alike = [element] if parent is None else _select(parent, step)
    return f"{step}[{alike.index(element) + 1}]" if positioned and len(alike) > 1 else step


def _path_within(row: Element, element: Element) -> str:
    chain = [element, *element.iterancestors()]
    return "/".join(map(_step, reversed(chain[: chain.index(row)]))) or "."


def _rows_path(row: Element) -> str:
    parent = row.getparent()
    assert parent is not None
    return f"{_anchored_path(parent)}/{_step(row, positioned=False)}"


def _anchored_path(element: Element) -> str:
    """From the nearest element that its id, class or tag alone finds."""
    steps: list[str] = []
    for outer in (element, *element.iterancestors()):
        identifier = outer.get("id") or ""
        by_id = [f"*[@id='{identifier}']"] if _PLAIN_WORD.fullmatch(identifier) else []
        for step in (*by_id, re.sub(r"\[\d+\]$", "", _step(outer))):
            if len(_select(outer, f"//{step}")) == 1:
                return "/".join([f"//{step}", *steps])
        steps.insert(0, _step(outer))
    return "/" + "/".join(steps)


def _label(element: Element, endings: str = "") -> tuple[Element, Element] | None:
    """The label before an element or the cell that it fills, and that element or cell."""
    for cell in (element, *list(element.iterancestors())[:2]):
        before = cell.getprevious()
        text = "" if before is None or before.tag not in _LABEL_TAGS else visible_text(before)
        is_label = before is not None and (
            before.tag in ("th", "dt") or text[-1:] in (endings or text)
        )
        if before is not None and is_label and 0 < len(text) <= 40 and "'" not in text:
            return before, cell
    return None


def _page_path(element: Element) -> str:
    """By its label if it has one, since labels stay when rows above them come and go."""
    if found := _label(element):
        label, cell = found
        path = (
            f"//{label.tag!s}[normalize-space() = '{visible_text(label)}']/following-sibling::*[1]"
        )
        path += "" if cell is element else f"/{_path_within(cell, element)}"
        if _select(element, path)[:1] == [element]:
            return path
    return _anchored_path(element)


def _next_path(link: Element) -> str:
    text = visible_text(link)
    if "next" in (link.get("rel") or "").split():
        return "//a[contains(@rel, 'next')]"
    if text and not text.isdecimal() and "'" not in text:
        by_text = f"//a[normalize-space() = '{text}']"
        if _select(link, by_text):
            return by_text
    return _anchored_path(link)
