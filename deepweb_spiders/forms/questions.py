"""What each named control asks for, judged by itself: its type, unit and role."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from deepweb_spiders.forms.labels import NO_CHOICE_VALUES, Naming
from deepweb_spiders.forms.lexicon import Lexicon, terms
from deepweb_spiders.forms.model import (
    CHECKABLE_TYPES,
    SELECT_TYPES,
    TEXT_TYPES,
    AttributeType,
    Control,
    Form,
    Option,
    Role,
)
from deepweb_spiders.forms.vocabulary import EMAIL, MESSAGE, PHONE, QUANTITY, QUERY_NAMES, SEARCH

_SORT = Lexicon("""
    sort* *sortby* orderby order_by group_by groupby group_results ordering
    ordenar orden ordem ordina* tri trier classer
    reihenfolge rendez* řazení řadit sırala* сортир* упорядоч* 排序 並び 並べ替 정렬
""")
_YES = Lexicon("yes ja oui sí sim tak ano да 是 はい")
_SORT_NAMES = frozenset({"order", "ord", "dir", "direction"})
_SORT_CHOICES = Lexicon("""
    asc desc ascending descending relevan* newest oldest aufsteigend absteigend croissant
    décroissant ascendente descendente возрастанию убыванию 升序 降序 相关度
""")
_REVERSES = Lexicon(
    "descending ascending reverse_order reverse_sort absteigend décroissant 降序 倒序"
)
_PAGE_SIZE = Lexicon("""
    *perpage* per_page *pagesize* page_size page_length pro_seite par_page por_página per_pagina
    на_странице на_страницу na_stronie 每页 每頁 表示件数 件表示 개씩
""")
_MAYBE_PAGE_SIZE = Lexicon("""
    limit rows results hits num count show display size items max n rpp pp ps per records entries
    numresults maxresults anzahl treffer résultats resultados показывать 显示
""")
_OPERATOR_CHOICES = Lexicon("""
    exact* phrase contain* equals begins starts start_of starting ends all_words any_words any_word
    all_terms any_terms any_term all_of any_of all_the_words all_these_words match_all match_any
    boolean regex* alle_wörter enthält beginnt tous_les_mots un_des_mots contient
    todas_las_palabras cualquier_palabra contiene frase все_слова любое_слово содержит точн* 精确
    模糊 包含 任意词 任一 完全一致 部分一致 前方一致 いずれか
""")
_OPERATOR_VALUES = frozenset("and or not all any exact phrase und oder et ou и или".split())
_DATE = Lexicon("""
    date dates *datum* pubdate startdate enddate datefrom dateto fecha dato dag päivä* дата даты
    check_in check_out 日期 日付 날짜
""")
_DATE_FORMAT = re.compile(
    r"(?:dd|mm|tt|jj)\W(?:dd|mm)\W\w\w|yyyy\Wmm|\d{1,4}([-/.])\d\d?\1\d\d", re.I
)
_NUMBER = Lexicon("""
    price* cost salary amount year years age mileage weight rating pages rooms beds bedrooms preis*
    jahr prix année precio año preço ano prezzo anno prijs jaar pris år cena rok ár fiyat цена год
    стоимость 价格 價格 年份 価格 가격
""")
_UNIT = re.compile(
    r"[$€£¥₽₹₩元円㎡%]|\b(?:usd|eur|gbp|chf|kr|zł|kč|руб|km|mi|miles|kg|lbs?|cm|mm|m²|m2|"
    r"sq\.? ?ft|[kmg]b|minutes|hours|days)\b",
    re.I,
)
_NUMERAL = re.compile(r"\D{0,12}?(\d[\d.,\s]{0,14})\D{0,24}")
_SAMPLE = 12  # options that are enough to tell what a list holds


@dataclass(slots=True)
class Question:
    """The controls of one name: a box, a list, or a group of radio buttons or checkboxes."""

    control: Control
    naming: Naming
    label: str
    options: tuple[Option, ...]
    type: AttributeType
    role: Role = "filter"

    @property
    def name(self) -> str:
        return self.control.name

    @property
    def short_name(self) -> str:
        """Without the containers in a name such as `ctl00$search$year`."""
        return self.name.rpartition("$")[2]

    @property
    def is_box(self) -> bool:
        return self.control.type not in CHECKABLE_TYPES and self.control.type not in SELECT_TYPES

    @property
    def is_search_box(self) -> bool:
        if self.control.type == "search" or self.name.lower() in QUERY_NAMES:
            return True
        return SEARCH.found_in(f"{self.name} {self.label} {self.naming.prompt}")

    @property
    def is_personal(self) -> bool:
        """Whether it is a box for the visitor's own address, words or order."""
        kind = self.control.type
        if kind not in TEXT_TYPES and kind != "number":
            return False
        if kind == "email" or kind == "tel":
            return True
        said = f"{self.short_name} {self.label[:40]}"
        if kind != "textarea" and self.is_search_box:
            prompt = f"{self.label} {self.naming.prompt}"
            return EMAIL.found_in(f"{said} {prompt}") and not SEARCH.found_in(prompt)
        return any(words.found_in(said) for words in (EMAIL, MESSAGE, PHONE, QUANTITY))

    @property
    def default(self) -> str:
        if not self.is_box:
            return next((option.value for option in self.options if option.selected), "")
        value = self.control.value
        is_prompt = self.naming.prompt and value.strip().startswith(self.naming.prompt)
        return "" if is_prompt or self.control.type == "password" else value

    @property
    def real_options(self) -> list[Option]:
        """A sample of the options, without "any" and the like."""
        return [o for o in self.options[:_SAMPLE] if o.value.lower() not in NO_CHOICE_VALUES]

    @property
    def lists_numbers(self) -> bool:
        labels = [option.label for option in self.real_options[1:] or self.real_options]
        return bool(labels) and sum(not _NUMERAL.fullmatch(t) for t in labels) <= len(labels) // 5

    @property
    def unit(self) -> str:
        if self.type not in ("number", "choice") and len(self.naming.after) not in range(1, 6):
            return ""
        texts = [self.label, self.naming.prompt]
        if self.is_box or self.lists_numbers:
            texts += [self.naming.after[:8], *(option.label for option in self.real_options[1:2])]
        return next((found[0] for text in texts if (found := _UNIT.search(text))), "")


def read_questions(form: Form, controls: list[Control], namings: list[Naming]) -> list[Question]:
    """One question for each name, in document order."""
    groups: dict[str, list[tuple[Control, Naming]]] = {}
    for control, naming in zip(controls, namings, strict=True):
        if control.name:
            groups.setdefault(control.name, []).append((control, naming))
    inert = {c.name for c in form.inert} - {c.name for c in form.controls if c.type != "hidden"}
    found = [_question(group) for group in groups.values()]
    for question in found:
        is_closed = question.name in inert or (
            question.control.read_only and question.type != "date"
        )
        question.role = "fixed" if is_closed else _role(question)
    return found


def _question(group: list[tuple[Control, Naming]]) -> Question:
    control, naming = group[0]
    label = naming.label
    if control.type in CHECKABLE_TYPES:
        options = tuple(
            replace(c.options[0], label=n.choice or n.prompt or c.value)
            for c, n in group
            if c.type in CHECKABLE_TYPES
        )
        kind: AttributeType = "choice" if control.type == "radio" else "multi_choice"
        if len(options) > 1:
            label = naming.caption
        elif control.type == "checkbox":
            kind = "boolean"
            if _YES.is_all_of(label):
                label = naming.caption or label
        return Question(control, naming, label, options, kind)
    if control.type in SELECT_TYPES:
        kind = "choice" if control.type == "select" else "multi_choice"
        return Question(control, naming, label, control.options, kind)
    return Question(control, naming, label, (), _box_type(control, naming))


def _box_type(control: Control, naming: Naming) -> AttributeType:
    if control.type in ("date", "month", "week", "datetime-local"):
        return "date"
    if control.type in ("number", "range"):
        return "number"
    if control.type != "text":
        return "text"
    # A long prompt lists what can be searched for: "title, author or year".
    label = naming.label if len(terms(naming.label)) <= 3 else ""
    said = f"{control.name.rpartition('$')[2]} {label}"
    if _DATE.found_in(said) or _DATE_FORMAT.search(f"{naming.prompt} {control.value[:20]}"):
        return "number" if _NUMBER.found_in(control.name) else "date"
    return "number" if _NUMBER.found_in(said) else "text"


def _role(question: Question) -> Role:
    said = f"{question.short_name} {question.label}"
    if question.is_box and question.control.type not in ("text", "number"):
        return "filter"
    if question.is_box:
        return "page_size" if _is_typed_page_size(question, said) else "filter"
    if question.type == "boolean" and _REVERSES.found_in(said):
        return "sort"
    if question.type != "choice":
        return "filter"
    sample = question.options[:_SAMPLE]
    if _is_page_size(question, said):
        return "page_size"
    sorts = sum(_SORT_CHOICES.found_in(f"{option.value} {option.label}") for option in sample)
    is_named_so = question.short_name.lower() in _SORT_NAMES and sorts
    if _SORT.found_in(said) or is_named_so or sorts >= max(2, len(sample) / 2):
        return "sort"
    return "operator" if _is_operator(question.options) else "filter"


def _is_typed_page_size(question: Question, said: str) -> bool:
    if _PAGE_SIZE.found_in(f"{said} {question.naming.after[:20]}"):
        return True
    default, names = question.control.value, terms(said)
    is_round = default.isdecimal() and len(default) < 5 and int(default) in range(10, 1001, 5)
    return is_round and bool(names) and all(map(_MAYBE_PAGE_SIZE.has, names))


def _is_page_size(question: Question, said: str) -> bool:
    sizes = [
        int(o.value) for o in question.real_options if o.value.isdecimal() and len(o.value) < 6
    ]
    first = question.options[0].label if question.options else ""
    if _PAGE_SIZE.found_in(f"{said} {first} {question.naming.after[:24]}"):
        return bool(sizes) or question.lists_numbers
    are_round = len(sizes) > 1 and all(
        n >= 5 and (n % 5 == 0 or n % 4 == 0 or n % 6 == 0) for n in sizes
    )
    is_measure = _NUMBER.found_in(said) or question.unit or "size" in terms(question.label)
    is_named_so = all(map(_MAYBE_PAGE_SIZE.has, terms(question.short_name)))
    return (
        are_round and not is_measure and (is_named_so or _MAYBE_PAGE_SIZE.found_in(question.label))
    )


def _is_operator(options: tuple[Option, ...]) -> bool:
    if not 2 <= len(options) <= 8:
        return False
    hits = sum(
        _OPERATOR_CHOICES.found_in(option.label)
        or not _OPERATOR_VALUES.isdisjoint((option.value.lower(), option.label.lower()))
        for option in options
    )
    return hits >= 2 and hits * 2 >= len(options)
