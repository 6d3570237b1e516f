"""Finding the fields that a redesign broke, and learning them again from stored values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.apply import read_field
from deepweb_spiders.templates.embedded_json import listed
from deepweb_spiders.templates.learn.field import learn_field
from deepweb_spiders.templates.learn.spots import Sample
from deepweb_spiders.templates.learn.template import is_right
from deepweb_spiders.templates.learn.wanted import Wanted, plain
from deepweb_spiders.templates.model import Field, PageKind
from deepweb_spiders.templates.rows import has_grown, is_redesigned, layout_of, ruled_value

Row: TypeAlias = Mapping[str, Any]

_PAGES_FOR_A_FIELD = 10
_MOST_PAGES = 24
_MOST_LEARNED_FROM = 4
_SOUND = 0.75  # the share of pages that rules must get right; some pages do change
_MOST_RULES = 5
# How far a count may have grown since it was stored, as a factor and a step; the closest first.
_GROWTHS = (None, (1.1, 3), (1.5, 30), (3.0, 100))


class Finding(NamedTuple):
    field: str
    # "lost": its rules find nothing. "withheld": they find what cannot be trusted.
    outcome: Literal["repaired", "lost", "withheld"]
    detail: str


class _Case(NamedTuple):
    sample: Sample
    stored: Any
    redesigned: bool


def witnesses(kind: PageKind, rows: Iterable[Row]) -> list[Row]:
    """A few stored rows that between them have enough values of each field."""
    chosen: list[Row] = []
    counts: Counter[str] = Counter()
    for row in rows:
        held = [name for name in kind.fields if ruled_value(row, name) is not None]
        if len(chosen) < _MOST_PAGES and any(counts[name] < _PAGES_FOR_A_FIELD for name in held):
            chosen.append(row)
            counts.update(held)
    return chosen


def repair_kind(
    kind: PageKind, known: Sequence[tuple[Page, Row]]
) -> tuple[PageKind, list[Finding]]:
    """Check a kind on today's pages of stored rows, and mend the fields that no longer hold."""
    samples = [Sample(page) for page, _ in known]
    layouts = [layout_of(page) for page, _ in known]
    for sample, (_, row) in zip(samples, known, strict=True):
        stored = (value for name in kind.fields for value in listed(row.get(name)))
        sample.known_values = {plain(value) for value in stored if isinstance(value, str)}
    fields, findings = dict(kind.fields), []
    for name, spec in kind.fields.items():
        cases = [
            _Case(sample, ruled_value(row, name), is_redesigned(row, name, layout))
            for sample, (_, row), layout in zip(samples, known, layouts, strict=True)
            if ruled_value(row, name) is not None or name not in row
        ]
        fields[name], finding = _mended(name, spec, cases)
        findings += [finding] if finding else []
    return kind.model_copy(update={"fields": fields}), findings


def _mended(name: str, spec: Field, cases: list[_Case]) -> tuple[Field, Finding | None]:
    held = [case for case in cases if case.stored is not None]
    if len(held) < 2:
        return spec, None
    lacking = [case.sample for case in cases if case.stored is None][:2]
    now = [read_field(name, spec, case.sample)[0] for case in held]
    # Values that were all different and are now one are no edit, whatever the markup says.
    were_distinct = len({repr(case.stored) for case in held}) == len(held) > 2
    collapsed = were_distinct and now.count(now[0]) == len(now)
    changed = [
        value not in (None, case.stored) and (case.redesigned or collapsed or _has_moved(case))
        for case, value in zip(held, now, strict=True)
    ]
    lost = now.count(None)
    wrong = sum(
        c and not has_grown(case.stored, v) for c, case, v in zip(changed, held, now, strict=True)
    )
    if _is_sound(len(held) - lost - sum(changed), len(held)):
        return spec, None
    for growth in _GROWTHS if spec.type_as(name) == "integer" else _GROWTHS[:1]:
        wanted = [(case.sample, _wanted(name, spec, case, growth)) for case in held]
        failing = [pair for pair in wanted if not is_right(name, spec, *pair)]
        if _is_sound(len(held) - len(failing), len(held)):
            return spec, None
        for mended, others in _relearned(
            name, spec, failing, wanted, lacking, keep_old=not any(changed)
        ):
            right = sum(is_right(name, mended, *pair) for pair in others)
            if right and right >= _SOUND * len(others):
                detail = f"failed on {len(failing)} of {len(held)} stored pages; the new rules are"
                return mended, Finding(
                    name, "repaired", f"{detail} right on {right} of {len(others)} others"
                )
    if not _is_sound(len(held) - wrong, len(held)):
        detail = f"contradicts the stored value on {wrong} of {len(held)} redesigned pages"
        return spec, Finding(name, "withheld", detail)
    if not _is_sound(len(held) - lost, len(held)):
        return spec, Finding(
            name, "lost", f"is no longer found on {lost} of {len(held)} stored pages"
        )
    return spec, None


def _has_moved(case: _Case) -> bool:
    """Whether a stored text still stands on the page, so that it was not edited."""
    is_text = isinstance(case.stored, str)
    return is_text and bool(case.sample.whole_spots(Wanted(plain(case.stored), case.sample.page)))


def _is_sound(right: int, total: int) -> bool:
    return right > _SOUND * total or total - right < 2


def _wanted(name: str, spec: Field, case: _Case, growth: tuple[float, int] | None) -> list[Wanted]:
    kind, page = spec.type_as(name), case.sample.page
    wanted = []
    for value in listed(case.stored):
        # A stored value has another type than its field if the template was edited since.
        highest = int(value * growth[0] + growth[1]) if growth and isinstance(value, int) else None
        wanted.append(Wanted(plain(str(value)), page, kind, value, spec.day_first, highest))
    return wanted


_Pair: TypeAlias = tuple[Sample, list[Wanted]]


def _relearned(
    name: str,
    spec: Field,
    failing: list[_Pair],
    every: list[_Pair],
    lacking: list[Sample],
    keep_old: bool,
) -> Iterator[tuple[Field, list[_Pair]]]:
    """New rules from some of the failing pages, each with the pages that they did not come from."""
    teachable = [(sample, values) for sample, values in failing if all(map(sample.has, values))]
    size = min(_MOST_LEARNED_FROM, (len(failing) + 1) // 2)
    select = spec.select_as(name)
    kept = "all" if select in ("all", "any") else "first"
    blank = spec.model_copy(update={"type": spec.type_as(name), "select": kept})
    same_choice = select in ("first", "all", "any")
    for taught in (teachable[:size], teachable[-size:]) if teachable else ():
        samples = [sample for sample, _ in taught]
        values = [*(own for _, own in taught), *([] for _ in lacking)]
        if learned := learn_field(name, [*samples, *lacking], values, blank):
            old = [r for r in spec.rules if keep_old and same_choice and r not in learned.rules]
            changes = {
                "rules": (*learned.rules, *old)[:_MOST_RULES],
                "select": spec.select if same_choice else None,
            }
            yield spec.model_copy(update=changes), [p for p in every if p[0] not in samples]
