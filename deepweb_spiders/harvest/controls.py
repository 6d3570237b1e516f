"""An interface's controls, sorted by what a harvest can do with them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from deepweb_spiders.forms.model import SELECT_TYPES, Attribute, Control, Interface, Option
from deepweb_spiders.harvest.axes import Axis, axis_of
from deepweb_spiders.harvest.query import Bound
from deepweb_spiders.harvest.scopes import names_fields, widest_field

_NEUTRAL = re.compile(
    r"^\W*(?:$|(?:all|any|every\w*|both|either|no preference|(?:please )?(?:select|choose)|"
    r"alle[ns]?|beliebig|egal|tous|toutes?|tout|tod[oa]s?|cualquiera?|tutt[ieo]|все|люб\w+)\b|"
    r"(?:bitte|auswählen|choisi\w+|sélectionne\w+|selec+ion\w+|seleziona|kies|выберите)\b|"
    r"選択|全部|所有|不限|请选择|請選擇|すべて|全て|전체)",
    re.I,
)
_ANY_WORD = re.compile(r"\b(?:any|or|oder|ou|one of|at least one)\b|任意|任一|或", re.I)
_BOOLEAN = re.compile(r"bool|布尔|布林|логическ", re.I)
_SHORT_CHOICE = 30
_TYPED_PAGE_SIZE = 500
_TYPED_IN = {"text", "number", "date"}


@dataclass(frozen=True)
class Box:
    """A place to type."""

    name: str
    label: str
    type: str
    general: bool  # whether it searches a whole record, not one field
    max_length: int | None


@dataclass(frozen=True)
class Choice:
    label: str
    options: tuple[Bound, ...]
    neutral: Bound | None  # the setting that hides nothing, where there is one

    @property
    def name(self) -> str:
        return " ".join(self.options[0])


class Controls:
    def __init__(self, interface: Interface) -> None:
        self.boxes: list[Box] = []
        self.choices: list[Choice] = []
        self.axes: list[Axis] = []
        self.sorts: list[tuple[str, Bound]] = []
        self.any_word: Bound = {}
        self.boolean: Bound = {}
        self.widest: dict[str, str | list[str]] = {}  # hides least and shows most on a page
        self.typed_page_size = ""  # the box in `widest` whose value the site may turn down
        self.labels: dict[str, str] = {}
        self._has_scope = False  # whether a list has named the field that the main box searches
        self._named: dict[str, list[Control]] = {}
        for control in interface.form.controls:
            self._named.setdefault(control.name, []).append(control)
        for attribute in interface.attributes:
            if attribute.controls and all(name in self._named for name in attribute.controls):
                self._place(attribute)
        self.boxes.sort(key=lambda box: (not box.general, box.type != "text"))

    @property
    def can_choose(self) -> bool:
        return bool(self.boxes or self.choices or self.axes)

    @property
    def main_box(self) -> Box | None:
        return next((box for box in self.boxes if box.type == "text"), None)

    @property
    def filters(self) -> list[Axis | Choice]:
        """What can split a query, the most promising first.

        The parts of a fine range can be of any size. A coarse one, such as years, is best used
        within the parts of a short choice, where several of its values fit in one query.
        """
        choices = sorted(
            (choice for choice in self.choices if choice.neutral is not None),
            key=lambda choice: len(choice.options),
        )
        return [
            *(axis for axis in self.axes if not axis.coarse),
            *(choice for choice in choices if len(choice.options) <= _SHORT_CHOICE),
            *(axis for axis in self.axes if axis.coarse),
            *(choice for choice in choices if len(choice.options) > _SHORT_CHOICE),
        ]

    @property
    def forced(self) -> list[Choice]:
        """The choices that have no neutral setting, so that any one may hide records."""
        return [choice for choice in self.choices if choice.neutral is None]

    def _place(self, attribute: Attribute) -> None:
        parts = dict(zip(attribute.controls, attribute.parts, strict=False))
        names = [name for name in attribute.controls if parts.get(name) != "operator"]
        operators = [name for name in attribute.controls if name not in names]
        if attribute.role == "operator":
            self._note_operators(list(attribute.controls))
        elif attribute.role == "page_size":
            sizes = [(_size_of(option), option.value) for option in self._options(names[0])]
            if sizes:
                self.widest[names[0]] = max(sizes)[1]
            else:
                self._type_page_size(self._named[names[0]][0])
        elif attribute.role == "sort":
            for name in names:
                self.sorts += [(o.label, {name: o.value}) for o in self._options(name)]
        elif attribute.role in ("keyword", "filter") and names:
            if attribute.role == "keyword":
                self._note_operators(operators)
            self._place_filter(attribute, names)

    def _type_page_size(self, box: Control) -> None:
        declared = int(box.maximum) if (box.maximum or "").isdecimal() else _TYPED_PAGE_SIZE
        size = min(declared, _TYPED_PAGE_SIZE, 10 ** min(box.max_length or 9, 9) - 1)
        if not box.value.isdecimal() or int(box.value) < size:
            self.widest[box.name], self.typed_page_size = str(size), box.name

    def _place_filter(self, attribute: Attribute, names: list[str]) -> None:
        first = self._named[names[0]][0]
        self.labels.update(dict.fromkeys(names, attribute.label))
        if axis := axis_of(attribute, {name: self._named[name][0] for name in names}):
            self.axes.append(axis)
            self.widest.update(axis.between(None, None))
        elif first.type == "checkbox":
            self._place_checkboxes(attribute, names)
        elif first.options or first.type in SELECT_TYPES:
            for name in names:
                self._place_options(attribute.label, name)
        elif attribute.type in _TYPED_IN and len(names) == 1:
            general = attribute.role == "keyword"
            box = Box(first.name, attribute.label, attribute.type, general, first.max_length)
            self.boxes.append(box)
            self.widest[first.name] = ""
        else:
            self.widest.update(dict.fromkeys(names, ""))

    def _place_options(self, label: str, name: str) -> None:
        options = self._options(name)
        if names_fields(options) and self._place_scope(name, options):
            return
        neutral: Bound | None = next(({name: o.value} for o in options if is_neutral(o)), None)
        kind = self._named[name][0].type
        may_stay_empty = kind == "radio" and not any(option.selected for option in options)
        if neutral is None and (kind == "select-multiple" or may_stay_empty):
            neutral = {name: []}
        others = tuple({name: o.value} for o in options if {name: o.value} != neutral)
        if others and self._named[name][0].required and neutral in ({name: ""}, {name: []}):
            neutral = None  # a browser would not send the prompt
            self.widest.update(others[0])
        self.widest.update(neutral or {})
        if len(others) > 1:
            self.choices.append(Choice(label, others, neutral))

    def _place_scope(self, name: str, options: list[Option]) -> bool:
        """False if each field has to be tried. The boxes of further rows stay empty."""
        is_further_row, self._has_scope = self._has_scope, True
        if widest := widest_field(options):
            self.widest[name] = widest.value
        return is_further_row or widest is not None

    def _place_checkboxes(self, attribute: Attribute, names: list[str]) -> None:
        boxes = [(name, option) for name in names for option in self._options(name)]
        none: Bound = {name: [] for name in names}
        if len(boxes) == 1:
            name, option = boxes[0]
            flipped = none if option.selected else {name: [option.value]}
            self.choices.append(Choice(attribute.label, (flipped,), None))
            return
        every: Bound = {name: [o.value for o in self._options(name)] for name in names}
        # Where some are ticked from the start, ticking adds records; elsewhere it narrows.
        neutral = every if any(option.selected for _, option in boxes) else none
        self.widest.update(neutral)
        singly = tuple({**none, name: [option.value]} for name, option in boxes)
        self.choices.append(Choice(attribute.label, singly, neutral))

    def _note_operators(self, names: list[str]) -> None:
        for name, option in self._each_option(names):
            if not self.any_word and _ANY_WORD.search(f"{option.label} {option.value}"):
                self.any_word = {name: option.value}
            if not self.boolean and _BOOLEAN.search(f"{option.label} {option.value}"):
                self.boolean = {name: option.value}

    def _each_option(self, names: list[str]) -> Iterator[tuple[str, Option]]:
        return ((name, option) for name in names for option in self._options(name))

    def _options(self, name: str) -> list[Option]:
        return [option for control in self._named[name] for option in control.options]


def is_neutral(option: Option) -> bool:
    # "All Saints" in the middle of a list of artists is a value like any other.
    plain_value = option.value.lower() in ("", "0", "-1", "*", "%", "all", "any")
    if not option.value.strip():
        return True
    short = len(option.label.split()) == 1 or option.selected
    return bool(_NEUTRAL.match(option.label)) and (plain_value or short)


def _size_of(option: Option) -> float:
    number = re.search(r"\d+", option.label) or re.search(r"^[1-9]\d*", option.value)
    if number:
        return int(number[0])
    return float("inf") if option.value and _NEUTRAL.match(option.label) else 0
