"""The request that a browser sends for a form, by the HTML standard's submission algorithm."""

from __future__ import annotations

import re
from collections.abc import Iterator
from types import MappingProxyType
from urllib.parse import quote_plus, urlsplit

from w3lib.url import safe_url_string

from deepweb_spiders.forms.buttons import NO_BUTTON, default_button
from deepweb_spiders.forms.charsets import encoded, web_name
from deepweb_spiders.forms.controls import MULTIPART, PLAIN_TEXT
from deepweb_spiders.forms.model import (
    BUTTON_TYPES,
    CHECKABLE_TYPES,
    SELECT_TYPES,
    TEMPLATE_BOX,
    Control,
    Form,
    Values,
)
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.request import HttpRequest

Entry = tuple[str, str | None]  # None is a file input with no file

_NO_VALUES: Values = MappingProxyType({})
_LINE_BREAK = re.compile(r"\r\n?|\n")


def submission(
    form: Form, values: Values = _NO_VALUES, button: Control | None = None
) -> HttpRequest:
    """The request for a form filled with `values` and sent with `button`.

    With no button given, the form's safe search button is pressed; `NO_BUTTON` presses none. A
    value whose name no control has is added at the end, as a page's own script would add it.
    """
    if button is None:
        button = NO_BUTTON if values.get("__EVENTTARGET") else default_button(form)
    if button.type == "postback":
        values = {**values, "__EVENTTARGET": button.name, "__EVENTARGUMENT": ""}
    entries = list(_entries(form, values, button))
    action = button.action or form.action
    if form.is_template:
        action, entries = _fill_template(action, entries, form.charset)
    if (button.method or form.method) != "POST":
        address = safe_url_string(action.partition("?")[0])
        query = _urlencoded(entries, form.charset)
        return HttpRequest(f"{address}?{query}" if query or not form.is_template else address)
    content_type, body = _body(entries, button.enctype or form.enctype, form.charset)
    headers = (("Content-Type", content_type), *_provenance(form.page_url, action))
    return HttpRequest(safe_url_string(action, form.charset), "POST", body, headers)


def _entries(form: Form, values: Values, button: Control) -> Iterator[Entry]:
    given = {name: [v] if isinstance(v, str) else list(v) for name, v in values.items()}
    fields = [control for control in form.controls if control.type not in BUTTON_TYPES]
    # A hidden twin of a checkbox keeps its value, so given values go to the visible control.
    last = {c.name: c for c in fields} | {c.name: c for c in fields if c.type != "hidden"}
    pressed = next((c for c in form.controls if c is button), None)
    pressed = pressed or next((c for c in form.buttons if c == button), None)
    for control in form.controls:
        if control is pressed:
            yield from _button_entries(control)
        elif control.name and control.type not in BUTTON_TYPES:
            final = last[control.name]
            if control.name in given and (control.type != "hidden" or final.type == "hidden"):
                sent = _take(control, given[control.name], control is final)
                yield from ((control.name, value) for value in sent)
            else:
                yield from _default_entries(control, form.charset)
            if control.direction_name:
                yield control.direction_name, "ltr"
    if pressed is None:
        yield from _button_entries(button)
    known = last.keys() | {control.name for control in form.inert}
    yield from ((name, v) for name, rest in given.items() if name not in known for v in rest)


def _button_entries(button: Control) -> Iterator[Entry]:
    if button.type == "image":
        prefix = f"{button.name}." if button.name else ""
        yield from ((f"{prefix}x", "0"), (f"{prefix}y", "0"))
    elif button.name and button.type == "submit":
        yield button.name, button.value


def _default_entries(control: Control, charset: str) -> Iterator[Entry]:
    if control.type in CHECKABLE_TYPES or control.type in SELECT_TYPES:
        yield from ((control.name, option.value) for option in control.options if option.selected)
    elif control.type == "hidden" and control.name.lower() == "_charset_":
        yield control.name, web_name(charset)
    else:
        yield control.name, None if control.type == "file" else control.value


def _take(control: Control, pending: list[str], is_last: bool) -> list[str]:
    """Remove and return a control's share of the values given for its name."""
    if control.type in CHECKABLE_TYPES or control.type in SELECT_TYPES:
        offered = dict.fromkeys(option.value for option in control.options)
        wanted = set(pending)
        taken = [value for value in offered if value in wanted]
        taken = taken[:1] if control.type == "select" else taken
        for value in taken:
            pending.remove(value)
    else:
        taken = [pending.pop(0) if pending else control.value]
    if is_last:
        taken += [value for value in pending if value or control.type not in CHECKABLE_TYPES]
    return taken


def _fill_template(action: str, entries: list[Entry], charset: str) -> tuple[str, list[Entry]]:
    words = dict(entries).get(TEMPLATE_BOX) or ""
    mark = f"{{{TEMPLATE_BOX}}}"
    return (
        action.replace(mark, _escaped(words, charset).replace("+", "%20")),
        [(n, (v or "").replace(mark, words)) for n, v in entries if n != TEMPLATE_BOX],
    )


def _encoded(text: str | None, charset: str) -> bytes:
    return encoded(_LINE_BREAK.sub("\r\n", text or ""), charset)


def _escaped(text: str | None, charset: str) -> str:
    return quote_plus(_encoded(text, charset), safe="*").replace("~", "%7E")


def _urlencoded(entries: list[Entry], charset: str) -> str:
    return "&".join(f"{_escaped(n, charset)}={_escaped(v, charset)}" for n, v in entries)


def _body(entries: list[Entry], enctype: str, charset: str) -> tuple[str, bytes]:
    if enctype == PLAIN_TEXT:
        return enctype, b"".join(_encoded(f"{n}={v or ''}\r\n", charset) for n, v in entries)
    if enctype != MULTIPART:
        return enctype, _urlencoded(entries, charset).encode()
    # A digest of the content cannot occur in it, and makes equal submissions equal requests.
    boundary = f"----FormBoundary{digest(_urlencoded(entries, charset))}"
    parts = []
    for name, value in entries:
        quoted = _encoded(name, charset).replace(b"\r\n", b"%0D%0A").replace(b'"', b"%22")
        file = b'; filename=""\r\nContent-Type: application/octet-stream' if value is None else b""
        parts.append(
            b'--%b\r\nContent-Disposition: form-data; name="%b"%b\r\n\r\n%b\r\n'
            % (boundary.encode(), quoted, file, _encoded(value, charset))
        )
    return f"{enctype}; boundary={boundary}", b"".join(parts) + f"--{boundary}--\r\n".encode()


def _provenance(page_url: str, action: str) -> tuple[tuple[str, str], ...]:
    """Origin and Referer, which servers check against forged posts, by the default policy."""
    source, target = urlsplit(safe_url_string(page_url)), urlsplit(action)
    if (source.scheme, target.scheme) == ("https", "http"):
        return (("Origin", "null"),)
    origin = f"{source.scheme}://{source.netloc}"
    referrer = source._replace(fragment="").geturl() if source[:2] == target[:2] else f"{origin}/"
    return ("Origin", origin), ("Referer", referrer)
