"""One control, in the state that a browser gives it when the page loads."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from datetime import date
from itertools import islice

from lxml import etree

from deepweb_spiders.errors import LimitError
from deepweb_spiders.forms.actions import action_address
from deepweb_spiders.forms.memo import Memo
from deepweb_spiders.forms.model import CHECKABLE_TYPES, Control, Option
from deepweb_spiders.limits import MAX_OPTIONS_PER_CONTROL
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import visible_text

URLENCODED = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
PLAIN_TEXT = "text/plain"

_BUTTON_INPUTS = frozenset({"submit", "image", "reset", "button"})
_INPUT_TYPES = _BUTTON_INPUTS.union(
    "hidden text search tel url email password date month week time datetime-local number range "
    "color checkbox radio file".split()
)
_SPACES = " \t\n\f\r"
_SPACE_RUN = re.compile(f"[{_SPACES}]+")
_NUMBER = re.compile(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?", re.A)
_MONTH = r"\d{4}-(?:0[1-9]|1[0-2])"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?"
_VALID = {
    "number": _NUMBER,
    "month": re.compile(_MONTH),
    "week": re.compile(r"\d{4}-W(?:0[1-9]|[1-4]\d|5[0-3])"),
    "time": re.compile(_TIME),
    "datetime-local": re.compile(rf"{_MONTH}-\d\d[T ]{_TIME}"),
}
_COLOR = re.compile(r"#[0-9a-fA-F]{6}")
_options_by_markup: Memo[bytes, tuple[Option, ...]] = Memo(4_000_000)


def read_control(page: Page, element: Element) -> Control:
    attributes = dict(element.items())
    name, kind = attributes.get("name", ""), _control_type(str(element.tag), attributes)
    if kind == "hidden":
        return Control(name, kind, attributes.get("value", ""))
    if kind in _BUTTON_INPUTS:
        return _button(page, element, kind, attributes)
    required = "required" in attributes
    if kind in CHECKABLE_TYPES:
        value = attributes.get("value", "on")
        option = Option(value, "", "checked" in attributes)
        return Control(name, kind, value, (option,), required=required)
    if element.tag == "select":
        options = _remembered_options(page, element, kind)
        value = next((option.value for option in options if option.selected), "")
        return Control(name, kind, value, options, required=required)
    limit = attributes.get("maxlength", "").strip()[:9]
    return Control(
        name,
        kind,
        (element.text or "").removeprefix("\n") if kind == "textarea" else _value(kind, attributes),
        minimum=attributes.get("min", ""),
        maximum=attributes.get("max", ""),
        max_length=int(limit) if limit.isdecimal() else None,
        required=required,
        read_only="readonly" in attributes,
        direction_name=attributes.get("dirname", ""),
    )


def known_method(written: str) -> str:
    return written.upper() if written.lower() in ("post", "dialog") else "GET"


def known_enctype(written: str) -> str:
    return written.lower() if written.lower() in (MULTIPART, PLAIN_TEXT) else URLENCODED


def _control_type(tag: str, attributes: Mapping[str, str]) -> str:
    if tag == "select":
        return "select-multiple" if "multiple" in attributes else "select"
    written = attributes.get("type", "").lower()
    if tag == "button":
        return written if written in ("reset", "button") else "submit"
    if tag == "input":
        return written if written in _INPUT_TYPES else "text"
    return tag


def _button(page: Page, element: Element, kind: str, attributes: Mapping[str, str]) -> Control:
    get = attributes.get
    is_input = element.tag == "input"
    shown = get("value", "") if is_input else visible_text(element)
    inside = [] if is_input else list(islice(element.iterdescendants("i", "span", "img", "svg"), 4))
    described = (e.get(key) for e in (element, *inside) for key in ("aria-label", "alt", "title"))
    hints = [get("id"), get("class"), *(inner.get("class") for inner in inside)]
    hints += [(e.get("src") or "").rpartition("/")[2][:60] for e in (element, *inside)]
    written = get("formaction")
    action = "" if written is None else action_address(page, written)
    return Control(
        get("name", ""),
        "button" if action is None else kind,  # it can send nothing by itself
        get("value", "Submit" if is_input and kind == "submit" else ""),
        label=shown.strip() or next(filter(None, described), ""),
        action=action or "",
        method=known_method(attributes["formmethod"]) if "formmethod" in attributes else "",
        enctype=known_enctype(attributes["formenctype"]) if "formenctype" in attributes else "",
        hint=" ".join(filter(None, hints)),
    )


def _value(kind: str, attributes: Mapping[str, str]) -> str:
    """The HTML standard's value sanitization."""
    value = attributes.get("value", "")
    if kind in _VALID:
        return value.replace(" ", "T") if _VALID[kind].fullmatch(value) else ""
    if kind == "date":
        return value if _is_date(value) else ""
    if kind == "color":
        return value.lower() if _COLOR.fullmatch(value) else "#000000"
    if kind == "range":
        return _slider_value(attributes)
    value = "" if kind == "file" else value.replace("\n", "").replace("\r", "")
    return value.strip(_SPACES) if kind in ("email", "url") else value


def _is_date(value: str) -> bool:
    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False


def _slider_value(attributes: Mapping[str, str]) -> str:
    def number(key: str, default: float) -> float:
        written = attributes.get(key, "")
        return float(written) if len(written) < 30 and _NUMBER.fullmatch(written) else default

    low = number("min", 0)
    high = max(low, number("max", 100))
    value = min(max(number("value", (low + high) / 2), low), high)
    if attributes.get("step", "").lower() != "any":
        step = max(number("step", 1), 0) or 1
        base = number("min", number("value", 0))
        value = base + math.floor((value - base) / step + 0.5) * step
        value += step if value < low else -step if value > high else 0
    return f"{value:.12g}"


def _remembered_options(page: Page, select: Element, kind: str) -> tuple[Option, ...]:
    """Sites repeat long lists on every page, and writing one out is far cheaper than reading it."""
    markup = etree.tostring(select, encoding="utf-8", with_tail=False)
    options = _options_by_markup.get(markup)
    if options is None:
        options = _options(page, select, kind)
        _options_by_markup.put(markup, options, len(markup))
    return options


def _options(page: Page, select: Element, kind: str) -> tuple[Option, ...]:
    """The options that can be chosen. If a disabled one is selected, none of them is."""
    elements = list(select.iter("option"))
    if len(elements) > MAX_OPTIONS_PER_CONTROL:
        raise LimitError(f"{page.url} has a list of more than {MAX_OPTIONS_PER_CONTROL} options")
    chosen = [element for element in elements if element.get("selected") is not None]
    closed = (group for group in select.iter("optgroup") if group.get("disabled") is not None)
    disabled = {element for group in closed for element in group}
    usable = [e for e in elements if e.get("disabled") is None and e not in disabled]
    if kind == "select":
        size = (select.get("size") or "").strip()[:9]
        is_list_box = size.isdecimal() and int(size) > 1
        chosen = chosen[-1:] or ([] if is_list_box else usable[:1])
    selected = set(chosen)
    options = []
    for element in usable:
        text = "".join(element.itertext()) if len(element) else element.text or ""
        value = element.get("value")
        if value is None:
            value = _SPACE_RUN.sub(" ", text).strip(" ")
        label = " ".join(text.split()) or element.get("label") or ""
        options.append(Option(value, label, element in selected))
    return tuple(options)
