"""The elements of a script file, read without regard to case and blamed by their line."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable

from lxml import etree

from deepweb_spiders.errors import InputError
from deepweb_spiders.page.page import Element

_NAME = re.compile(r"\w(?:[\w -]{0,98}\w)?")
_FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def fault(place: str, message: str) -> InputError:
    return InputError(f"{place}: {message}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    spelled = {other.casefold(): other for other in known}
    if close := difflib.get_close_matches(name.casefold(), spelled, 1):
        return f"; did you mean {spelled[close[0]]!r}?"
    return f"; there are: {', '.join(list(spelled.values())[:12])}" if spelled else ""


class Tag:
    def __init__(self, element: Element, source: str) -> None:
        self._element, self._source = element, source
        self.kind = etree.QName(element).localname.upper()
        self.place = f"{source}, line {element.sourceline}"
        self._attributes = {
            name.lower(): value for name, value in element.items() if not name.startswith("{")
        }

    def fault(self, message: str) -> InputError:
        return fault(self.place, message)

    def allow(self, attributes: str) -> None:
        allowed = attributes.split()
        for name in self._attributes:
            if name not in allowed:
                raise self.fault(
                    f"{self.kind} has no attribute {name!r}{suggestion(name, allowed)}"
                )

    def children(self, kinds: Collection[str] = ()) -> list[Tag]:
        tags = [Tag(child, self._source) for child in self._element.iterchildren(etree.Element)]
        for tag in tags:
            if tag.kind not in kinds:
                raise tag.fault(f"{self.kind} cannot hold {tag.kind}{suggestion(tag.kind, kinds)}")
        return tags

    def raw(self, attribute: str) -> str | None:
        return self._attributes.get(attribute)

    def get(self, attribute: str) -> str | None:
        value = self.raw(attribute)
        return None if value is None else value.strip()

    def need(self, attribute: str) -> str:
        if value := self.get(attribute):
            return value
        raise self.fault(f"{self.kind} needs the attribute {attribute}")

    def name(self, attribute: str = "name") -> str:
        value = self.need(attribute)
        if not _NAME.fullmatch(value):
            raise self.fault(
                f"{value!r} is no name: use up to 100 letters, digits, _, - and spaces"
            )
        return value

    def optional_name(self, attribute: str) -> str | None:
        """A name, "" for an empty attribute and None for a missing one."""
        return self.get(attribute) and self.name(attribute)

    def flag(self, attribute: str) -> bool:
        value = (self.get(attribute) or "no").lower()
        if value not in _FLAGS:
            raise self.fault(f"{attribute} must be yes or no, not {value!r}")
        return _FLAGS[value]
