"""Applying a template's fields to a page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates import timed
from deepweb_spiders.templates.fields import typed
from deepweb_spiders.templates.reading import Reading

if TYPE_CHECKING:
    from deepweb_spiders.templates.model import Field, PageKind, Validation


@dataclass
class Extraction:
    """What one page gave. A field with no valid value is not in `values`."""

    values: dict[str, Any] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)  # by field
    embedded: set[str] = field(default_factory=set)  # the fields that no rule gave


def apply_kind(kind: PageKind, reading: Reading) -> Extraction:
    extraction = Extraction()
    for name, spec in kind.fields.items():
        value, problem = read_field(name, spec, reading)
        if value is not None:
            extraction.values[name] = value
        if problem:
            extraction.problems[name] = problem
    return extraction


def read_field(name: str, spec: Field, reading: Reading) -> tuple[Any, str | None]:
    """The value of the first rule that gives a valid one, and what went wrong, if anything."""
    timeout = None
    refusals: list[str] = []
    for rule in spec.rules:
        try:
            value = _selected(name, spec, reading.texts(rule), reading.page, refusals)
        except timed.PatternTimeout as error:
            timeout = str(error)
            continue
        if value is not None:
            return value, timeout
    return None, timeout or next(iter(refusals), None)


def _selected(name: str, spec: Field, texts: Iterable[str], page: Page, refusals: list[str]) -> Any:
    select, kind = spec.select_as(name), spec.type_as(name)
    if select == "join":
        texts = filter(None, [spec.separator.join(texts)])
    elif select == "last":
        texts = reversed(list(texts))
    elif select == "longest":
        texts = sorted(texts, key=len, reverse=True)
    distinct: dict[str, Any] = {}
    for text in texts:
        value = typed(text, kind, page, spec.day_first)
        fault = f"is no {kind}" if value is None else _fault(text, value, spec.validation)
        if fault:
            refusals.append(f"{text[:60]!r} {fault}")
        elif select in ("all", "any"):
            distinct.setdefault(repr(value), value)
        else:
            return value
    values = list(distinct.values())
    return values[0] if select == "any" and len(values) == 1 else values or None


def _fault(text: str, value: Any, wanted: Validation) -> str | None:
    if wanted.pattern and not any(timed.matches(wanted.pattern, text)):
        return f"does not match {wanted.pattern!r}"
    if wanted.min_length is not None and len(text) < wanted.min_length:
        return f"is shorter than {wanted.min_length} characters"
    if wanted.max_length is not None and len(text) > wanted.max_length:
        return f"is longer than {wanted.max_length} characters"
    amount = value["amount"] if isinstance(value, dict) else value
    if wanted.min is not None and amount < wanted.min:
        return f"is less than {wanted.min:g}"
    if wanted.max is not None and amount > wanted.max:
        return f"is more than {wanted.max:g}"
    return None
