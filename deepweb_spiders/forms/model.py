"""A form as plain data, and what we understand of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "search", "login", "registration", "password_recovery", "contact", "mailing_list", "order",
    "other",
]  # fmt: skip
Role: TypeAlias = Literal[
    "keyword", "filter", "operator", "sort", "page_size", "token", "fixed", "button"
]
AttributeType: TypeAlias = Literal[
    "text", "number", "date", "choice", "multi_choice", "boolean", "number_range", "date_range"
]
# What a visitor typed or chose, by control name. Controls that are not named keep their defaults.
Values: TypeAlias = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True, slots=True)
class Option:
    value: str
    label: str
    selected: bool = False


@dataclass(frozen=True, slots=True)
class Control:
    """One element of a form. A radio button or a checkbox has itself as its one option."""

    name: str
    type: str  # an input's type, or select, select-multiple or textarea
    value: str = ""
    options: tuple[Option, ...] = ()
    label: str = ""  # a button's caption
    minimum: str = ""
    maximum: str = ""
    max_length: int | None = None
    required: bool = False


@dataclass(frozen=True, slots=True)
class Form:
    page_url: str
    action: str
    method: str
    enctype: str
    charset: str
    controls: tuple[Control, ...]
    signature: str  # equal wherever a site repeats the form, whatever its tokens and values


@dataclass(frozen=True, slots=True)
class Attribute:
    """One question that a form asks, through one control or several."""

    label: str
    type: AttributeType
    controls: tuple[str, ...]
    role: Role = "filter"
    values: tuple[Option, ...] = ()
    default: str = ""
    unit: str = ""
    # What each control holds when there are several: min, max, year, month, day, operator, value.
    # The two ends of a date in parts read "min year", "max year" and so on.
    parts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Interface:
    form: Form
    kind: Kind
    refusal: str | None  # why the form must not be sent
    attributes: tuple[Attribute, ...]
    roles: Mapping[str, Role]  # by control name

    @property
    def submittable(self) -> bool:
        return self.refusal is None
