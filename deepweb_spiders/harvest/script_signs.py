"""Signs in a plainly fetched page that a site keeps its forms or results behind JavaScript."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from deepweb_spiders.forms.buttons import button_refusal, says_search
from deepweb_spiders.forms.model import TEXT_TYPES, Control, Form, Interface
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text, words
from deepweb_spiders.records.cues import nothing_found_notices
from deepweb_spiders.records.paging.wording import caption, caption_saying, hint_saying

_FEW_WORDS = 30
_MOUNT = re.compile(r"(?:^|[\s_-])(?:root|app|next|nuxt|mount)(?:$|[\s_-])", re.I)
_DRAWS_A_FORM = re.compile(r"""<form\b|<input\b|createElement\(\s*['"](?:form|input)""", re.I)
_ENDLESS = re.compile(r"(?:infinite|endless)[-_]?(?:scroll|load|list)|sentinel|load[-_]?more", re.I)
_WATCHES_SCROLLING = re.compile(r"""IntersectionObserver|onscroll|["']scroll["']""")
_FETCHES = re.compile(r"fetch\(|XMLHttpRequest|\$\.(?:get|post|ajax)")
_LOADS_MORE = re.compile(r"(?:load|show|view|see) (?:\d+ )?more\b|more\W*$", re.I)
_ONWARD = ("more", "next page", "next", "arrow")  # the plainest first
_NOT_RESULTS = re.compile(
    r"facet|filter|carousel|slide|swiper|calendar|datepicker|sidebar|menu", re.I
)


def has_scripts(page: Page) -> bool:
    return any("json" not in (script.get("type") or "") for script in page.root.iter("script"))


def hides_forms(page: Page, interfaces: Sequence[Interface]) -> bool:
    """Whether running a page may show a search form that it lacks as it was sent."""
    forms = [one.form for one in interfaces if one.submittable or one.kind == "search"]
    if forms:
        return all(map(_has_unnamed_box, forms))
    if len(words(visible_text(page.root))) < _FEW_WORDS and len(page.root.findall(".//a")) < 3:
        return True
    if search_openers(page):
        return True
    return any(
        map(_awaits_a_form, page.root.iter("div", "main", "section", "input", "script"))
    ) or any(
        "-" in str(element.tag) and _is_empty(element) and _names_a_mount(str(element.tag))
        for element in page.root.iter()
    )


def search_openers(page: Page) -> list[Element]:
    """Buttons outside any form that may bring up a search box."""
    pressable = filter(_is_pressable, page.root.iter("button", "a", "div", "span"))
    return [
        element
        for element in pressable
        if next(element.iterancestors("form"), None) is None and _offers_search(element)
    ]


def hides_results(page: Page, typed: str) -> bool:
    """Whether the answer to a query for nonsense may be a shell that scripts fill."""
    if not has_scripts(page):
        return False
    # A shell may hold the notice too, ready to be shown, but it has not seen the query.
    has_searched = not typed or typed in page.html
    return not (has_searched and nothing_found_notices(map(str, page.root.itertext())))


def more_buttons(page: Page) -> list[Element]:
    """What a visitor might press for more results and no address stands for, likeliest first."""
    pressable = filter(_is_pressable, page.root.iter("button", "a", "input", "div", "span", "li"))
    said = {element: _saying(element) for element in pressable}
    found = [element for element, saying in said.items() if saying in _ONWARD]
    captions = Counter(map(caption, found))  # one in every row unfolds that row
    kept = [one for one in reversed(found) if captions[caption(one)] <= 2 and not _is_aside(one)]
    return sorted(kept, key=lambda element: _ONWARD.index(said[element]))


def may_scroll_on(page: Page, counts_more: bool) -> bool:
    """Whether a list with no next page may grow. `counts_more`: its total is above its length."""
    if counts_more or _ENDLESS.search(page.html):
        return True
    code = (script.text or "" for script in page.root.iter("script"))
    return any(_WATCHES_SCROLLING.search(text) and _FETCHES.search(text) for text in code)


def _has_unnamed_box(form: Form) -> bool:
    boxes = [control for control in form.controls if control.type in TEXT_TYPES]
    return bool(boxes) and not any(box.name for box in boxes)


def _awaits_a_form(element: Element) -> bool:
    if element.tag == "script":
        return "json" not in (element.get("type") or "") and bool(
            _DRAWS_A_FORM.search(element.text or "")
        )
    if element.tag == "input":
        said = " ".join(
            element.get(name) or "" for name in ("type", "id", "name", "placeholder", "aria-label")
        )
        is_box = element.get("type", "text") in ("text", "search")
        return (
            is_box and next(element.iterancestors("form"), None) is None and SEARCH.found_in(said)
        )
    named = element.get("id") or ""
    return bool(named) and _is_empty(element) and _names_a_mount(named)


def _offers_search(element: Element) -> bool:
    said = caption(element) or element.get("aria-label") or element.get("title") or ""
    button = Control("", "button", label=said or f"{element.get('id')} {element.get('class')}")
    return len(words(said)) <= 5 and says_search(button) and not button_refusal(button)


def _is_empty(element: Element) -> bool:
    return len(element) <= 2 and len(words(visible_text(element))) <= 3


def _names_a_mount(name: str) -> bool:
    return name != "fb-root" and (bool(_MOUNT.search(name)) or SEARCH.found_in(name))


def _saying(element: Element) -> str:
    text = caption(element)
    # "Load 20 more" and "Show more books" say more than the wording of paging knows.
    if len(text) <= 40 and _LOADS_MORE.match(text):
        return "more"
    return caption_saying(text) or hint_saying(element)


def _is_pressable(element: Element) -> bool:
    if element.get("disabled") is not None or element.get("aria-disabled") == "true":
        return False
    classes = (element.get("class") or "").lower()
    if "disabled" in classes.split():
        return False
    if element.tag == "a":
        return (element.get("href") or "#").startswith(("#", "javascript:"))
    if element.tag == "input":
        return element.get("type") == "button"
    acts = element.get("role") == "button" or element.get("onclick") is not None
    return element.tag == "button" or acts or ("more" in classes and not len(element))


def _is_aside(element: Element) -> bool:
    return any(
        outer.tag in ("aside", "header")
        or _NOT_RESULTS.search(f"{outer.get('class')} {outer.get('id')}")
        for outer in list(element.iterancestors())[:3]
        if outer.tag not in ("body", "html")
    )
