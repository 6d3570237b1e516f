"""A form as plain data, and what we understand of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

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

KINDS: tuple[Kind, ...] = get_args(Kind)
WRITING_KINDS = frozenset(KINDS) - {"search", "other"}
# "postback" is an ASP.NET link that submits the form with its name as the event's target.
BUTTON_TYPES = frozenset({"submit", "image", "postback"})
TEMPLATE_BOX = "searchTerms"
CHECKABLE_TYPES = frozenset({"checkbox", "radio"})
SELECT_TYPES = frozenset({"select", "select-multiple"})
TEXT_TYPES = frozenset({"text", "search", "textarea", "email", "tel", "url"})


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
    read_only: bool = False
    direction_name: str = ""  # the dirname attribute
    # A button's own way of sending the form, where it has one.
    action: str = ""
    method: str = ""
    enctype: str = ""
    hint: str = ""  # a button's id, classes and picture, which speak for it when it has no caption


@dataclass(frozen=True, slots=True)
class Form:
    page_url: str
    action: str
    method: str
    enctype: str
    charset: str
    controls: tuple[Control, ...]
    signature: str  # equal wherever a site repeats the form, whatever its tokens and values
    inert: tuple[Control, ...] = ()  # never sent: disabled controls, reset and plain buttons
    action_scheme: str = ""  # of an action that is no web address; `action` is then the page's
    is_template: bool = False  # the words go wherever `action` or a value has `{searchTerms}`

    @property
    def buttons(self) -> list[Control]:
        return [control for control in self.controls if control.type in BUTTON_TYPES]

    @property
    def control_names(self) -> list[str]:
        """The name of every control, sent or not, once each."""
        every = (*self.controls, *self.inert)
        return list(dict.fromkeys(c.name for c in every if c.name and c.type != "postback"))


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
    operators: tuple[Option, ...] = ()  # the choices of the control whose part is "operator"
    end_labels: tuple[str, ...] = ()  # of a range's two ends, when the page captions each by itself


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
