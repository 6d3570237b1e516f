"""What a page calls each control."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from deepweb_spiders.forms.model import CHECKABLE_TYPES, SELECT_TYPES, Control
from deepweb_spiders.forms.nearby import Gap, Snippet, gap_before, text_above, text_after
from deepweb_spiders.forms.owners import CONTROL_TAGS
from deepweb_spiders.forms.read import Field
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import is_hidden, visible_text

_LONGEST_CAPTION = 60
_LONGEST_LABEL = 200
_CAPTION_TAGS = frozenset({"label", "th", "dt"})
_HEADING_TAGS = frozenset("legend caption h1 h2 h3 h4 h5 h6".split())
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_ASIDE = re.compile(r"\s*[(（].*[)）]\s*", re.S)
_DECORATION = " :：*\u00a0\u3000-–—>»|"
NO_CHOICE_VALUES = frozenset({"", "0", "-1", "all", "any", "none", "null", "*", "%"})


class Naming(NamedTuple):
    """The texts that name one control."""

    caption: str = ""  # outside it; for a radio button or a checkbox, that of its group
    prompt: str = ""  # inside it: a placeholder, a title or a first option
    choice: str = ""  # of a radio button or a checkbox itself
    heading: str = ""  # further off: a legend, or the caption before a "from"
    after: str = ""  # a short text that follows, which may be a unit
    is_adjacent: bool = False  # no more than a word parts it from the control before

    @property
    def label(self) -> str:
        return self.choice or self.caption or self.prompt


class Labeller:
    """Names the controls of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def namings(self, form: Element, fields: list[Field]) -> list[Naming]:
        names: set[str] = set()
        namings = []
        for element, control in fields:
            if control.type in CHECKABLE_TYPES:
                namings.append(self._checkable(form, element, control.name not in names))
            else:
                namings.append(self._box(form, element, control))
            names.add(control.name)
        return namings

    @cached_property
    def _labels(self) -> dict[str, list[Element]]:
        labels: dict[str, list[Element]] = {}
        for label in self._page.root.iter("label"):
            if target := label.get("for"):
                labels.setdefault(target, []).append(label)
        return labels

    @cached_property
    def _control_ids(self) -> set[str | None]:
        return {control.get("id") for control in self._page.root.iter(*CONTROL_TAGS)} - {None}

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {element.get("id"): element for element in self._page.root.iterfind(".//*[@id]")}

    def _box(self, form: Element, element: Element, control: Control) -> Naming:
        gap = gap_before(element, form)
        snippets = self._unclaimed(gap, element)
        prompt = _prompt(element, control)
        declared = self._declared(form, element)
        if declared and _ASIDE.fullmatch(declared):
            declared = ""
        caption = declared or self._nearby(element, snippets, bool(prompt))
        headings = (s.text for s in snippets if _is_caption(s) and _tidy(s.text) != caption)
        return Naming(
            caption,
            prompt,
            heading=_tidy(next(headings, "")),
            after=text_after(element)[:_LONGEST_CAPTION],
            is_adjacent=gap.previous is not None and sum(len(s.text) for s in snippets) <= 12,
        )

    def _checkable(self, form: Element, element: Element, is_first: bool) -> Naming:
        choice = self._declared(form, element) or _tidy(text_after(element))
        if choice and not is_first:
            return Naming(choice=choice)
        gap = gap_before(element, form)
        snippets = [s for s in self._unclaimed(gap, element) if _tidy(s.text) != choice]
        holders = islice(element.iterancestors(), 3)
        group = next((up for up in holders if up.get("role") in ("radiogroup", "group")), None)
        caption = "" if group is None else self._aria(group)
        return Naming(
            caption or _best(snippets, False),
            _tidy(element.get("title") or ""),
            choice,
            is_adjacent=gap.previous is not None and not snippets,
        )

    def _declared(self, form: Element, element: Element) -> str:
        """The label that the markup ties to a control."""
        labels = self._labels.get(element.get("id") or "", [])[:20]
        if len(labels) > 1:  # pages repeat ids from form to form
            labels = [label for label in labels if form in label.iterancestors("form")] or labels
        wrappers = [
            label
            for label in element.iterancestors("label")
            if label.get("for") not in self._control_ids or label.get("for") == element.get("id")
        ]
        texts = (_label_text(label, element) for label in (*labels, *wrappers[:1]))
        return next(filter(None, texts), "") or self._aria(element)

    def _aria(self, element: Element) -> str:
        ids = (element.get("aria-labelledby") or "").split()[:5]
        named = " ".join(visible_text(self._by_id[key]) for key in ids if key in self._by_id)
        return _tidy(named or element.get("aria-label") or "")

    def _nearby(self, element: Element, snippets: list[Snippet], has_prompt: bool) -> str:
        above = text_above(element)
        cell = next(element.iterancestors("td"), None) if above else None
        in_row = bool(snippets) and cell is not None and _is_in_row(snippets[0], cell)
        return _tidy(above) if above and not in_row else _best(snippets, has_prompt)

    def _unclaimed(self, gap: Gap, element: Element) -> list[Snippet]:
        """The texts before a control that do not belong to another one."""
        snippets, previous = gap.snippets, gap.previous
        follows_choice = previous is not None and previous.get("type") in CHECKABLE_TYPES
        if snippets and previous is not None and follows_choice and text_after(previous):
            snippets = snippets[:-1]
        own_id = element.get("id")
        return [
            snippet
            for snippet in snippets
            if (target := snippet.element.get("for")) in (None, own_id)
            or target not in self._control_ids
            or element.get("type") in CHECKABLE_TYPES
            and snippet.text.endswith((":", "："))
        ]


def _is_in_row(snippet: Snippet, cell: Element) -> bool:
    return cell.getparent() in islice(snippet.element.iterancestors(), 5)


def _is_caption(snippet: Snippet) -> bool:
    fits = len(snippet.text) <= _LONGEST_CAPTION or snippet.tag in _CAPTION_TAGS
    return fits and snippet.tag != "a" and _LETTER.search(snippet.text) is not None


def _best(snippets: list[Snippet], has_prompt: bool) -> str:
    """The likeliest caption among the texts before a control."""
    captions = [snippet for snippet in snippets if _is_caption(snippet)]
    for snippet in captions:
        if snippet.tag in _CAPTION_TAGS or snippet.text.endswith((":", "：")):
            return _tidy(snippet.text)
        if snippet.tag in _HEADING_TAGS:
            break
    nearest = next((s for s in captions if not _ASIDE.fullmatch(s.text)), None)
    if nearest is None or snippets.index(nearest) > 2:
        return ""
    # A heading or a sentence speaks of the whole form, where a prompt speaks of this control.
    is_general = nearest.tag in _HEADING_TAGS or nearest.text.count(" ") > 4
    is_sole = nearest.tag == "legend" and _holds_one_question(nearest.element.getparent())
    return "" if has_prompt and is_general and not is_sole else _tidy(nearest.text)


def _holds_one_question(fieldset: Element | None) -> bool:
    """Whether a fieldset is one row of a form, and not the frame around all of it."""
    if fieldset is None:
        return False
    beside = (fieldset.getprevious(), fieldset.getnext())
    is_row = any(other is not None and other.tag == "fieldset" for other in beside)
    return is_row or len(list(islice(fieldset.iter(*CONTROL_TAGS), 2))) == 1


def _label_text(label: Element, control: Element) -> str:
    """A label's text without the controls in it, or remarks and counts in elements of their own."""
    parts = [label.text or ""]
    for child in islice(label, 30):
        if next(child.iter(*CONTROL_TAGS), None) is not None:
            is_box = control.get("type") not in CHECKABLE_TYPES
            if is_box and control in child.iter(*CONTROL_TAGS) and "".join(parts).strip():
                break
            if child.tag not in CONTROL_TAGS and child.find(".//select") is None:
                parts.append(visible_text(child))
        elif not is_hidden(child):
            text = visible_text(child) or child.get("alt") or ""
            is_remark = child.tag in ("small", "sup") or _ASIDE.fullmatch(text) or text.isdecimal()
            parts.append(" " if is_remark and "".join(parts).strip() else text or " ")
        parts.append(child.tail or "")
    return _tidy("".join(parts))


def _prompt(element: Element, control: Control) -> str:
    if control.type in SELECT_TYPES:
        inside = _first_option_prompt(element, control)
    else:
        inside = element.get("placeholder") or _value_prompt(element, control.value)
    return _tidy(inside or element.get("data-placeholder") or element.get("title") or "")


def _first_option_prompt(select: Element, control: Control) -> str:
    first = next(select.iter("option"), None)
    text = "" if first is None else first.text or ""
    if first is None or not _LETTER.search(text):
        return ""
    others = control.options[1:4]
    heads_numbers = others and all(_DIGIT.search(option.label) for option in others)
    is_prompt = (
        first.get("value", text).strip().lower() in NO_CHOICE_VALUES
        or first.get("disabled") is not None
        or text.strip().startswith(("-", "—", "["))
        or text.strip().endswith(("...", "…", ":"))
        or (heads_numbers and not _DIGIT.search(text))
    )
    return text if is_prompt else ""


def _value_prompt(element: Element, value: str) -> str:
    """A starting value that only tells what to type, as pages did before placeholders."""
    if not _LETTER.search(value) or len(value) > _LONGEST_CAPTION:
        return ""
    is_cleared = any(element.get(event) for event in ("onfocus", "onclick", "onblur"))
    sounds_so = value.endswith(("...", "…")) or SEARCH.found_in(value) or " " in value.strip()
    return value if is_cleared or sounds_so or value.lower() in element.get("name", "") else ""


def _tidy(text: str) -> str:
    return " ".join(text[: _LONGEST_LABEL * 4].split()).strip(_DECORATION)[:_LONGEST_LABEL]
