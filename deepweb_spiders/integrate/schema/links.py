"""Which column of a source's records shows what each of its questions asks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from deepweb_spiders.integrate.columns import SharedColumn, is_nameless
from deepweb_spiders.integrate.rows import Row, is_date
from deepweb_spiders.integrate.schema.questions import Question, label_words, telling_words

_LEAST_EVIDENCE = 0.5
_SCALES = ("money", "year", "date", "number")


class Shown:
    """One column of one source, with the names that it has anywhere."""

    def __init__(self, column: str, rows: Sequence[Row], shared: SharedColumn) -> None:
        self._column = column
        self._rows = [row for row in rows if row.text(column)]
        names = {name for name in shared.members.values() if not is_nameless(name)}
        self._names = {name: set(label_words(name, is_scale=True)) for name in names}

    @cached_property
    def kind(self) -> str:
        kinds = [_kind(row, self._column) for row in self._rows]
        return max(sorted(set(kinds)), key=kinds.count, default="text")

    def evidence(self, question: Question) -> float:
        is_scale = question.kind in _SCALES
        if question.is_general or (is_scale and self.kind == "text" and not question.values):
            return 0
        same_kind = question.kind == self.kind != "text"
        unit = self.kind == "money" and any(attribute.unit for attribute in question.attributes)
        by_kind = (0.2 if self.kind == "number" else 0.5) * same_kind + 0.3 * (unit and is_scale)
        return (
            self._name_likeness(question) + by_kind + (0 if is_scale else self._offered(question))
        )

    def _name_likeness(self, question: Question) -> float:
        asked = set(question.words)
        return max(
            (
                (1 if name == self._column else 0.9)
                * 2
                * len(asked & words)
                / len([*asked, *words])
                for name, words in self._names.items()
                if asked <= words or words <= asked
                if asked and words
            ),
            default=0,
        )

    def _offered(self, question: Question) -> float:
        """The share of the cells that are among the question's options."""
        if not question.values or not self._rows:
            return 0
        cells = (set(telling_words(row.text(self._column)[:200])) for row in self._rows)
        return sum(bool(cell) and cell <= question.values for cell in cells) / len(self._rows)


def link_questions(
    questions: Sequence[Question], shown: Mapping[int, Shown]
) -> dict[Question, int]:
    """The key in `shown` for each of one source's questions that has a column."""
    scored = [
        (evidence, question, key)
        for question in questions
        for key, column in shown.items()
        if (evidence := column.evidence(question)) >= _LEAST_EVIDENCE
    ]
    links: dict[Question, int] = {}
    best: dict[int, float] = {}
    for evidence, question, key in sorted(scored, key=lambda link: -link[0]):
        # Equals share a column, as the boxes for the lowest and the highest price do.
        if question not in links and best.setdefault(key, evidence) == evidence:
            links[question] = key
    return links


def _kind(row: Row, column: str) -> str:
    value, amount = row.values.get(column), row.amount(column)
    if amount is None:
        return "text"
    if isinstance(value, dict):
        return "money"
    if is_date(value):
        return "year" if len(str(value)) == 4 else "date"
    return "year" if is_date(str(value)) and 1400 <= amount <= 2100 else "number"
