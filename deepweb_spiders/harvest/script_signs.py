"""Signs in a plainly fetched page that a site keeps its forms or results behind JavaScript."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deepweb_spiders.forms.lexicon import Lexicon
from deepweb_spiders.forms.model import TEXT_TYPES, Form, Interface
from deepweb_spiders.forms.safety import link_refusal
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.links import Link
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text, words
from deepweb_spiders.records.cues import nothing_found_notices

_FEW_WORDS = 30
_MOUNT = re.compile(r"(?:^|[\s_-])(?:root|app|next|nuxt|mount)(?:$|[\s_-])", re.I)
_DRAWS_A_FORM = re.compile(r"""<form\b|<input\b|createElement\(\s*['"](?:form|input)""", re.I)
_ENDLESS = re.compile(r"(?:infinite|endless)[-_]?(?:scroll|load|list)|sentinel|load[-_]?more", re.I)
_WATCHES_SCROLLING = re.compile(r"""IntersectionObserver|onscroll|["']scroll["']""")
_FETCHES = re.compile(r"fetch\(|XMLHttpRequest|\$\.(?:get|post|ajax)")
_MORE = Lexicon("""
    load_more show_more view_more see_more more_results more_items load_next older
    mehr_laden mehr_anzeigen weitere voir_plus afficher_plus charger_plus cargar_más ver_más
    mostrar_más carregar_mais ver_mais carica_altri mostra_altri meer_laden toon_meer
    показать_ещё показать_еще 加载更多 查看更多 載入更多 もっと見る さらに表示 더보기
""")
_NEXT = Lexicon("""
    next weiter nächste suivant suivante siguiente próxima successiva volgende далее следующая
    下一页 下一頁 次へ 다음
""")
_BARE_MORE = ("more", "mehr", "plus", "más", "更多")
_ARROWS = (">", "›", "»", "→")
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
    return any(
        map(_awaits_a_form, page.root.iter("div", "main", "section", "input", "script"))
    ) or any(
        "-" in str(element.tag) and _is_empty(element) and _names_a_mount(str(element.tag))
        for element in page.root.iter()
    )


def hides_results(page: Page, typed: str) -> bool:
    """Whether the answer to a query for nonsense may be a shell that scripts fill."""
    if not has_scripts(page):
        return False
    # A shell may hold the notice too, ready to be shown, but it has not seen the query.
    has_searched = not typed or typed in page.html
    return not (has_searched and nothing_found_notices(map(str, page.root.itertext())))


def more_buttons(page: Page) -> list[Element]:
    """What a visitor might press for more results and no address stands for, likeliest first."""
    found: list[tuple[bool, int, Element]] = []
    for index, element in enumerate(page.root.iter("button", "a", "input", "div", "span", "li")):
        if not _is_pressable(element):
            continue
        caption = element.get("value") or "" if element.tag == "input" else Link("", element).text
        said = f"{caption} {element.get('aria-label') or ''}"
        is_more = _MORE.found_in(said) or caption.lower().strip(" .…") in _BARE_MORE
        is_next = _NEXT.found_in(said) or caption in _ARROWS
        if (is_more or is_next) and len(caption) <= 40 and not link_refusal("", caption):
            found.append((not is_more, -index, element))
    # One in every row unfolds that row.
    captions = [visible_text(element) for *_, element in found]
    ranked = sorted(found, key=lambda entry: entry[:2])
    return [
        element
        for *_, element in ranked
        if captions.count(visible_text(element)) <= 2 and not _is_aside(element)
    ]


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


def _is_empty(element: Element) -> bool:
    return len(element) <= 2 and len(words(visible_text(element))) <= 3


def _names_a_mount(name: str) -> bool:
    return name != "fb-root" and (bool(_MOUNT.search(name)) or SEARCH.found_in(name))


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
