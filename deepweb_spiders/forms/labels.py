"""What a page calls each control."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lxml import etree

from deepweb_spiders.forms.model import CHECKABLE_TYPES, SELECT_TYPES, Control
from deepweb_spiders.forms.nearby import (
    Gap,
    Snippet,
    child_count,
    gap_before,
    text_above,
    text_after,
)
from deepweb_spiders.forms.owners import CONTROL_TAGS
from deepweb_spiders.forms.read import Field
from deepweb_spiders.forms.vocabulary import SEARCH
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS, is_hidden, visible_text

_LONGEST_CAPTION = 60
_LONGEST_LABEL = 200
_CAPTION_TAGS = frozenset({"label", "th", "dt"})
_HEADING_TAGS = frozenset("legend caption h1 h2 h3 h4 h5 h6".split())
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_ASIDE = re.compile(r"\s*[(（].*[)）]\s*", re.S)
_REMARK = re.compile(r"\s*(?:[(（].*[)）]|\d+)\s*", re.S)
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
    is_labelled: bool = False  # the caption is a label element of its own

    @property
    def label(self) -> str:
        return self.choice or self.caption or self.prompt


class Labeller:
    """Names the controls of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._texts: dict[str, str] = {}

    def namings(self, form: Element, fields: list[Field]) -> list[Naming]:
        groups: dict[str, list[Element]] = {}
        for element, control in fields:
            if control.type in CHECKABLE_TYPES:
                groups.setdefault(control.name, []).append(element)
        backward = {name for name, group in groups.items() if self._has_texts_first(form, group)}
        return [
            self._box(form, element, control)
            if control.type not in CHECKABLE_TYPES
            else _named_before(form, element)
            if control.name in backward
            else self._checkable(form, element, element is groups[control.name][0])
            for element, control in fields
        ]

    def _has_texts_first(self, form: Element, group: list[Element]) -> bool:
        """Whether a group reads "Red ( ) Blue ( )": no text follows its last member."""
        last = group[-1]
        if len(group) == 1 or self._wrappers(last) or self._tied(form, last):
            return False
        return not text_after(last) and bool(text_after(group[0]))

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
        snippets = _unclaimed(gap)
        prompt = _prompt(element, control)
        labels = self._tied(form, element)
        if len(labels) > 1:
            labels.sort(key=lambda label: all(label is not s.element for s in snippets))
        declared = self._declared(labels + self._wrappers(element), element)
        if _ASIDE.fullmatch(declared):
            declared = ""
        if declared.count(" ") > 5:  # an instruction, which may come after the real label
            untied = (s for s in snippets if s.tag == "label" and s.element not in labels)
            declared = next(map(_snippet_text, filter(_is_caption, untied)), declared)
        caption = declared or _nearby(element, snippets, bool(prompt))
        others = snippets[1:] if caption else snippets
        headings = (s.text for s in others if _is_caption(s) and _snippet_text(s) != caption)
        return Naming(
            caption,
            prompt,
            heading=_tidy(next(headings, "")),
            after=text_after(element, 1)[:_LONGEST_CAPTION],
            is_adjacent=gap.previous is not None and sum(len(s.text) for s in snippets) <= 12,
            is_labelled=bool(declared) or any(s.tag == "label" for s in snippets[:1]),
        )

    def _checkable(self, form: Element, element: Element, is_first: bool) -> Naming:
        # A group's caption is often tied to its first member, so the last label is the member's.
        labels = self._wrappers(element) + self._tied(form, element)[::-1]
        choice = self._declared(labels, element) or _tidy(text_after(element))
        if choice and not is_first:
            return Naming(choice=choice)
        gap = gap_before(element, form)
        snippets = [s for s in _unclaimed(gap) if _snippet_text(s) != choice]
        if not choice and snippets:
            choice = _best(snippets[:1], False)
        is_adjacent = gap.previous is not None and not snippets
        if is_adjacent and gap.previous is not None and gap.previous.get("type") == "checkbox":
            snippets = _unclaimed(gap_before(gap.previous, form))  # past a "select all"
        holders = islice(element.iterancestors(), 3)
        group = next((up for up in holders if up.get("role") in ("radiogroup", "group")), None)
        caption = ("" if group is None else self._aria(group)) or _best(snippets, False)
        return Naming(caption, _tidy(element.get("title") or ""), choice, is_adjacent=is_adjacent)

    def _tied(self, form: Element, element: Element) -> list[Element]:
        own_id = element.get("id")
        labels = self._labels.get(own_id, [])[:20] if own_id else []
        if len(labels) > 1:  # pages repeat ids from form to form
            return [label for label in labels if form in label.iterancestors("form")] or labels
        return labels

    def _wrappers(self, element: Element) -> list[Element]:
        label = next(element.iterancestors("label"), None)
        if label is None:
            return []
        target = label.get("for")
        is_for_another = target and target != element.get("id") and target in self._control_ids
        return [] if is_for_another else [label]

    def _declared(self, labels: list[Element], element: Element) -> str:
        """The label that the markup ties to a control."""
        texts = (_label_text(label, element) for label in labels)
        return next(filter(None, texts), "") or self._aria(element)

    def _aria(self, element: Element) -> str:
        ids = (element.get("aria-labelledby") or "").split()[:5]
        return _tidy(" ".join(map(self._text_by_id, ids))) or _tidy(element.get("aria-label") or "")

    def _text_by_id(self, key: str) -> str:
        if key not in self._texts and key in self._by_id:
            self._texts[key] = _tidy(visible_text(self._by_id[key]))
        return self._texts.get(key, "")


def _named_before(form: Element, element: Element) -> Naming:
    snippets = gap_before(element, form).snippets
    caption, _, choice = snippets[0].text.rpartition(":") if snippets else ("", "", "")
    return Naming(_tidy(caption) or _best(snippets[1:], False), choice=_tidy(choice))


def _nearby(element: Element, snippets: list[Snippet], has_prompt: bool) -> str:
    above = text_above(element)
    cell = next(element.iterancestors("td"), None) if above else None
    in_row = cell is not None and any(_is_in_row(snippet, cell) for snippet in snippets[:1])
    return _tidy(above) if above and not in_row else _best(snippets, has_prompt)


def _unclaimed(gap: Gap) -> list[Snippet]:
    """The texts before a control that do not belong to the one before it."""
    snippets, previous = gap
    if previous is None or not snippets:
        return snippets
    if previous.get("type") in CHECKABLE_TYPES and text_after(previous):
        snippets = snippets[:-1]
    claim = previous.get("id") or False
    return [snippet for snippet in snippets if snippet.element.get("for") != claim]


def _snippet_text(snippet: Snippet) -> str:
    own = _label_text(snippet.element) if snippet.tag == "label" else ""
    return own if own and snippet.text.startswith(own[:4]) else _tidy(snippet.text)


def _is_in_row(snippet: Snippet, cell: Element) -> bool:
    row = cell.getparent()
    return any(holder is row for holder in islice(snippet.element.iterancestors(), 5))


def _is_caption(snippet: Snippet) -> bool:
    fits = len(snippet.text) <= _LONGEST_CAPTION or snippet.tag in (*_CAPTION_TAGS, "legend")
    return fits and snippet.tag != "a" and _LETTER.search(snippet.text) is not None


def _best(snippets: list[Snippet], has_prompt: bool) -> str:
    """The likeliest caption among the texts before a control."""
    captions = [snippet for snippet in snippets if _is_caption(snippet)]
    for snippet in captions:
        if snippet.tag in _CAPTION_TAGS or snippet.text.endswith((":", "：")):
            return _snippet_text(snippet)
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


def _label_text(label: Element, control: Element | None = None) -> str:
    """A label's text without the controls in it, or remarks and counts in elements of their own."""
    if not child_count(label):
        return _tidy(label.text or "")
    said = ""
    walk = etree.iterwalk(label, events=("start", "end"))
    for event, node in islice(walk, 120):
        text = node.text or node.get("alt") or ""
        if event == "end":
            said += "" if node is label else node.tail or ""
        elif node is control and said.strip() and node.get("type") not in CHECKABLE_TYPES:
            break
        elif node is not label and _is_left_out(node, bool(said.strip())):
            walk.skip_subtree()
        else:
            said += text if node.tag in INLINE_TAGS else f" {text}"
    return _tidy(said)


def _is_left_out(node: Element, follows_text: bool) -> bool:
    is_remark = node.tag in ("small", "sup") or _REMARK.fullmatch(node.text or "") is not None
    return node.tag in CONTROL_TAGS or is_hidden(node) or (follows_text and is_remark)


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
