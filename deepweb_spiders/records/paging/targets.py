"""The request that a click on a link or a button sends, where it is safe to send."""

from __future__ import annotations

import re
from functools import cached_property

from deepweb_spiders.forms.buttons import NO_BUTTON
from deepweb_spiders.forms.model import BUTTON_TYPES, Control, Form, Values
from deepweb_spiders.forms.owners import Markup, form_markup
from deepweb_spiders.forms.read import Field, read_form
from deepweb_spiders.forms.safety import button_refusal, link_refusal
from deepweb_spiders.forms.submit import submission
from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.records.paging.steps import PAGE_NUMBER, is_position, step

_ADDRESS_ATTRIBUTES = ("data-url", "data-href", "data-next", "data-next-url", "hx-get")
_POSTBACK = re.compile(
    r"""(?:__doPostBack|PostBackOptions)\(\s*\\?['"]([^'"\\]+)\\?['"]\s*,\s*\\?['"]([^'"\\]*)"""
)
_FACES_LINK = re.compile(
    r"(?:jsfcljs|faces\.cljs|mojarra\.cljs|addSubmitParam)\([^{]{0,200}\{([^}]*'\s*:\s*'[^}]*)\}"
    r"|(?:oam\.submitForm|oamSubmitForm)\('([^']+)'\s*,\s*'([^']+)'"
)
_QUOTED_PAIR = re.compile(r"'([^']+)'\s*:\s*'([^']*)'")
_FIGURES = re.compile(r"[0-9]+")
_GOES_TO = re.compile(
    r"""location(?:\.href)?\s*(?:=|\.assign\(|\.replace\()\s*['"]([^'"]+)['"](?!\s*\+)"""
)
_CALL = re.compile(r"""(\w{1,40})\(\s*['"]?(\d{1,6})['"]?\s*\)""")
_BUILDS_ADDRESS = re.compile(
    r"""location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*\+\s*(\w+)\s*"""
    r"""(?:\+\s*['"]([^'"]*)['"]\s*)?(?:;|$)"""
)
_LONGEST_FUNCTION = 1000
_SETS_A_FIELD = re.compile(r"""(\w+)['"]?[)\]]?\.value\s*=\s*['"]?(\d+)""")
_PASSES_A_NUMBER = re.compile(r"""\w\(\s*['"]?(\d{1,6})['"]?\s*(?:\)|,\s*['"]\D)""")
_NEVER_SENT = frozenset({"password", "file", "textarea"})


class Targets:
    """The requests of one page's controls. Its forms are read only when one is needed."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.forms: dict[Element, Form] = {}  # of the controls that send one
        self._read: dict[Element, tuple[Form, list[Field]]] = {}

    def request(self, control: Element) -> HttpRequest | None:
        reference = (control.get("href") or "").strip()
        if reference and not reference.lower().startswith(("#", "javascript:")):
            return self.link(reference)
        script = f"{reference} {control.get('onclick', '')}"
        if postback := _POSTBACK.search(script):
            if control.tag == "a" or control.get("type") == "button":
                return self._post_back(control, postback[1], postback[2])
        elif pressed := _FACES_LINK.search(script):
            return self._press_faces_link(control, pressed)
        elif goes := _GOES_TO.search(script):
            return self.link(goes[1])
        for key in _ADDRESS_ATTRIBUTES:
            if (address := control.get(key)) and ("/" in address or "?" in address):
                return self.link(address)
        by_script = self._by_function(script) or self._by_page_field(control, script)
        return by_script or self._press(control)

    def link(self, reference: str) -> HttpRequest | None:
        url = self.page.resolve(reference)
        return HttpRequest(url) if url and not link_refusal(url) else None

    def _by_function(self, script: str) -> HttpRequest | None:
        """A call such as `goPage(3)`, of a function that puts its number into an address."""
        call = _CALL.search(script)
        head = call and re.search(rf"function\s+{call[1]}\s*\(\s*(\w+)\s*\)\s*\{{", self.page.html)
        if not call or not head:
            return None
        body = self.page.html[head.end() : head.end() + _LONGEST_FUNCTION].partition("}")[0]
        built = _BUILDS_ADDRESS.search(body)
        if not built or built[2] != head[1]:
            return None
        return self.link(f"{built[1]}{call[2]}{built[3] or ''}")

    def _press(self, element: Element) -> HttpRequest | None:
        for markup in self._markup if element.tag != "a" else ():
            if element in markup.controls:
                form, fields = self._form(markup)
                button = next(control for source, control in fields if source is element)
                if button.type in BUTTON_TYPES and not button_refusal(button):
                    return self._send(element, form, {}, button)
        return None

    def _post_back(self, element: Element, target: str, argument: str) -> HttpRequest | None:
        if button_refusal(Control(target, "postback", argument)):
            return None
        for markup in self._markup:
            if any(c.get("name") in ("__EVENTTARGET", "__VIEWSTATE") for c in markup.controls):
                values = {"__EVENTTARGET": target, "__EVENTARGUMENT": argument}
                return self._send(element, self._form(markup)[0], values, NO_BUTTON)
        return None

    def _press_faces_link(self, element: Element, script: re.Match[str]) -> HttpRequest | None:
        """JavaServer Faces sends the form around a link, with fields that name the link."""
        values = dict(_QUOTED_PAIR.findall(script[1] or "")) or {f"{script[2]}:_idcl": script[3]}
        around = next(element.iterancestors("form"), None)
        markup = next((markup for markup in self._markup if markup.form is around), None)
        if markup is None or any(
            button_refusal(Control(n, "postback", v)) for n, v in values.items()
        ):
            return None
        return self._send(element, self._form(markup)[0], values, NO_BUTTON)

    def by_menu(self) -> HttpRequest | None:
        """The next page, where a list of page numbers is the only way to it."""
        for menu in self.page.root.iter("select"):
            name, options = menu.get("name", ""), menu.findall("option")
            labels = [_FIGURES.findall(option.text or "")[:1] for option in options]
            if len(options) < 2 or labels != [[str(n + 1)] for n in range(len(options))]:
                continue
            at = next((n for n, o in enumerate(options) if o.get("selected") is not None), 0) + 1
            value = options[at].get("value", str(at + 1)) if at < len(options) else ""
            is_offset = is_position(name) and menu.get("onchange") and value != str(at + 1)
            if "?" in value or "/" in value:
                is_forward = step(self.page.url, self.page.resolve(value) or "") == "forward"
                return self.link(value) if is_forward else None
            if value and (PAGE_NUMBER.fullmatch(name) or is_offset):
                for markup in (markup for markup in self._markup if menu in markup.controls):
                    return self._send(menu, self._form(markup)[0], {name: value}, NO_BUTTON)
        return None

    def _by_page_field(self, element: Element, script: str) -> HttpRequest | None:
        """Scripts such as `goPage(3)` put their number in a form's page field and send the form."""
        sets, passes = _SETS_A_FIELD.search(script), _PASSES_A_NUMBER.search(script)
        number = sets[2] if sets else passes[1] if passes else element.get("data-page")
        if not number:
            return None
        around = next(element.iterancestors("form"), None)
        for markup in sorted(self._markup, key=lambda markup: markup.form is not around):
            for field in markup.controls:
                name = field.get("name", "")
                if sets[1] in (name, field.get("id")) if sets else PAGE_NUMBER.fullmatch(name):
                    return self._send(element, self._form(markup)[0], {name: number}, NO_BUTTON)
        return None

    def _send(
        self, element: Element, form: Form, values: Values, button: Control
    ) -> HttpRequest | None:
        if not may_turn_pages(form):
            return None
        self.forms[element] = form
        return submission(form, values, button)

    def _form(self, markup: Markup) -> tuple[Form, list[Field]]:
        if markup.form not in self._read:
            self._read[markup.form] = read_form(self.page, markup)
        return self._read[markup.form]

    @cached_property
    def _markup(self) -> list[Markup]:
        return form_markup(self.page)


def may_turn_pages(form: Form) -> bool:
    """Whether a form can be sent at all: it carries no password, upload, message or command."""
    carries = any(control.type in _NEVER_SENT for control in form.controls)
    return not (carries or form.action_scheme or link_refusal(form.action))
