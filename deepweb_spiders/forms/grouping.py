"""Joining questions into attributes: dates in parts, ranges, and a box with its operator."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from deepweb_spiders.forms.lexicon import Lexicon, terms, word_set
from deepweb_spiders.forms.model import Attribute, AttributeType
from deepweb_spiders.forms.questions import Question

_LOW = word_set("""
    min minimum from start low lower after since between begin above over gte von ab début desde
    inicio vanaf fra från od mínimo от 从 從 最低 起始 开始
""")
_HIGH = word_set("""
    max maximum to end high upper before until till through below under lte bis fin hasta até fim
    tot til máximo massimo до 到 至 最高 截止 结束
""")
# These also have other jobs, as in "date de fin", so they count only when nothing else does.
_WEAK_LOW = word_set("de du da dal van lo gt ge с")
_WEAK_HIGH = word_set("and a au al do hi lt le по")
_END_WORDS = _LOW | _HIGH | _WEAK_LOW | _WEAK_HIGH
_GLUED_END = re.compile(
    r"^(min|max|from|to|start|end)(?=\w{3})|(?<=\w{3})(min|max|from|to|start|end)$"
)
_AMOUNT = re.compile(r"\d[\d,.]{2}|[$€£]\d")
_DATE_PARTS = {
    "year": Lexicon("year yr yy yyyy jahr année annee año ano anno jaar rok год 年 년"),
    "month": Lexicon("month mon mm monat mois mes mese maand miesiąc месяц 月 월"),
    "day": Lexicon("day dd tag jour día dia giorno dag dzień день 일"),
}
_FEBRUARY = Lexicon("feb february februar februari février febrero fevereiro febbraio февраль")


class _Group(NamedTuple):
    """An attribute in the making, and the questions in it."""

    attribute: Attribute
    members: tuple[Question, ...]


def attributes(questions: list[Question]) -> list[Attribute]:
    groups = [_Group(_attribute(question), (question,)) for question in questions]
    for join in (_date, _range, _with_operator):
        groups = _joined(groups, join)
    found: list[Attribute] = []
    for attribute, members in groups:
        shares_caption = found and not attribute.label and members[0].naming.is_adjacent
        # A list after a box of words is not more of the same: it says where to look, say.
        is_more = found and (found[-1].type != "text" or attribute.type == "text")
        if shares_caption and is_more and found[-1].role == attribute.role:
            attribute = replace(attribute, label=found[-1].label)
        found.append(attribute)
    return found


def _attribute(question: Question) -> Attribute:
    return Attribute(
        question.label,
        question.type,
        (question.name,),
        question.role,
        question.options,
        question.default,
        question.unit,
    )


def _joined(
    groups: list[_Group], join: Callable[[_Group, _Group], Attribute | None]
) -> list[_Group]:
    result = groups[:1]
    for group in groups[1:]:
        if attribute := join(result[-1], group):
            result[-1] = _Group(attribute, result[-1].members + group.members)
        else:
            result.append(group)
    return result


def _date(first: _Group, second: _Group) -> Attribute | None:
    start, question = first.members[0], second.members[0]
    if not question.naming.is_adjacent or first.attribute.role != "filter":
        return None
    parts = first.attribute.parts or (_date_part(start),)
    part = _date_part(question) if parts[0] else ""
    if not part or part in parts or {*parts, part} == {"year", "day"}:
        return None
    if _end(question) not in ("", _end(start)):
        return None
    is_named_by_part = _DATE_PARTS[parts[0]].is_all_of(start.naming.caption)
    if is_named_by_part and _DATE_PARTS[part].is_all_of(question.naming.caption):
        return None  # "Year" and "Month" are then two questions
    label = start.naming.caption or start.naming.heading or start.label
    controls = (*first.attribute.controls, question.name)
    return Attribute(label, "date", controls, parts=(*parts, part))


def _date_part(question: Question) -> str:
    if question.type in ("multi_choice", "boolean", "date") or question.role != "filter":
        return ""
    labels = [option.label for option in question.options[:40]]
    if any(map(_FEBRUARY.found_in, labels[:14])) and len(labels) < 30:
        return "month"
    numbers = [int(label) for label in labels if label.isdecimal() and len(label) < 5]
    if len(numbers) == 31 and max(numbers) == 31:
        return "day"
    if numbers and all(1900 < number < 2100 for number in numbers):
        return "year"
    for text in (question.short_name, question.naming.prompt):
        for part, lexicon in _DATE_PARTS.items():
            if lexicon.found_in(text):
                return part
    return "month" if numbers == list(range(1, 13)) else ""


def _range(first: _Group, second: _Group) -> Attribute | None:
    low, high = first.attribute, second.attribute
    start, end = first.members[0], second.members[0]
    if low.role != "filter" or high.role != "filter" or sorted(low.parts) != sorted(high.parts):
        return None
    kind = _range_type(first, second)
    if kind is None or not _are_ends(first, second):
        return None
    own = (low.label, high.label)
    subject = _subject(low.label)
    # "Min price" and "Max price" each stand by themselves, where a bare "to" does not.
    leans = not _subject(high.label) and (subject or not end.naming.is_labelled)
    is_shared = bool(start.naming.caption) and (not end.naming.caption or leans)
    return Attribute(
        subject or start.naming.heading or _subject(" ".join(terms(start.short_name))) or low.label,
        kind,
        low.controls + high.controls,
        values=low.values,
        unit=low.unit or high.unit,
        parts=tuple(
            f"{name} {part}".strip()
            for name, half in (("min", low), ("max", high))
            for part in half.parts or ("",)
        ),
        end_labels=() if is_shared or not all(own) or low.label == high.label else own,
    )


def _range_type(first: _Group, second: _Group) -> AttributeType | None:
    types = {first.attribute.type, second.attribute.type}
    if "date" in types:
        return "date_range" if types <= {"date", "text"} else None
    members = (first.members[0], second.members[0])
    if types == {"choice"}:
        return "number_range" if all(member.lists_numbers for member in members) else None
    if "number" in types:
        return "number_range" if types <= {"number", "text"} else None
    if types != {"text"}:
        return None
    # Bare "from" and "to" boxes are as often two places.
    low, high = members
    are_bounds = (
        "min" in f"{low.name} {low.label}".lower() and "max" in f"{high.name} {high.label}".lower()
    )
    has_numbers = low.control.value.isdecimal() and high.control.value.isdecimal()
    is_measured = are_bounds or has_numbers or first.attribute.unit or second.attribute.unit
    return "number_range" if is_measured else None


def _are_ends(first: _Group, second: _Group) -> bool:
    start, end = first.members[0], second.members[0]
    if _end(end) == "max":
        return _end(start) != "max" and _measure_the_same(start, end)
    if _end(end) or end.naming.caption or not end.naming.is_adjacent or not start.label:
        return False
    # Two like controls under one caption.
    if start.is_box:
        return end.is_box and not end.naming.prompt
    return bool(first.attribute.parts) or _list_the_same_amounts(start, end)


def _measure_the_same(start: Question, end: Question) -> bool:
    stems = [[word for word in _name_words(q) if word not in _END_WORDS] for q in (start, end)]
    if stems[0] == stems[1] and (stems[0] or _end(start)):
        return True
    subjects = [terms(_subject(question.label)) for question in (start, end)]
    return subjects[0] == subjects[1] or (end.naming.is_adjacent and not subjects[1])


def _list_the_same_amounts(start: Question, end: Question) -> bool:
    """Small numbers do not count: they are as often the hours and minutes of one time."""
    lows, highs = ({option.label for option in q.options[:200]} for q in (start, end))
    shared = lows & highs
    return len(shared) * 2 >= len(lows) and any(map(_AMOUNT.search, shared))


def _end(question: Question) -> str:
    """Which end of a range a question's name or label makes it: min, max or neither."""
    name = [word for word in _name_words(question) if len(word) > 1]
    caption, prompt = terms(question.naming.caption), terms(question.naming.prompt)
    for low, high in ((_LOW, _HIGH), (_WEAK_LOW, _WEAK_HIGH)):
        for words in (caption, name, prompt):
            is_low, is_high = not low.isdisjoint(words), not high.isdisjoint(words)
            if is_low != is_high:
                return "min" if is_low else "max"
    return ""


def _name_words(question: Question) -> list[str]:
    words = terms(question.short_name)
    return [part for word in words for part in _GLUED_END.split(word) if part]


def _subject(label: str) -> str:
    """A label without the words that mark an end: "Price" for "Price (from)"."""
    words = label.split()
    for index in (-1, 0):
        while words and _END_WORDS.issuperset(terms(words[index])) and not words[index].isdecimal():
            del words[index]
    return " ".join(words).strip(" :：")


def _with_operator(first: _Group, second: _Group) -> Attribute | None:
    """Join a box and the "any word / all words" beside it, unless each has a caption."""
    if first.attribute.parts or second.attribute.parts or second.members[0].naming.caption:
        return None
    leads = first.attribute.role == "operator"
    box, operator = (second, first) if leads else (first, second)
    if operator.attribute.role != "operator" or not box.members[0].is_box:
        return None
    return replace(
        box.attribute,
        label=(first.members[0].naming.caption if leads else "") or box.attribute.label,
        controls=box.attribute.controls + operator.attribute.controls,
        parts=("value", "operator"),
        operators=operator.attribute.values,
    )
