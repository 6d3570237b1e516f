"""Which sources are worth asking, by what their summaries promise and how much they overlap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, prod
from typing import NamedTuple

from deepweb_spiders.integrate.schema.model import KEYWORDS, Source
from deepweb_spiders.integrate.search.summaries import ColumnSummary, Summary, entity_key
from deepweb_spiders.integrate.search.wishes import Wish, meets
from deepweb_spiders.integrate.tokens import plain_words

ENOUGH = 0.95  # of the expected answers
ALWAYS_ASKED = 10  # so few are cheap to ask, and each adds its own price and link to an entity
_TELLING_SAMPLE = 5


@dataclass(eq=False)
class Holding:
    """A source, and how much of it the store has seen."""

    source: Source
    summary: Summary
    size: float
    is_whole: bool  # harvested to its end, so that what the summary lacks the source lacks

    def may_hold(self, wish: Wish, amount: float) -> bool:
        column = self.summary.columns.get(wish.field.at(self.source.id).column or "")
        if not (self.is_whole and column):
            return True
        return _in_range(column, wish, amount, amount) > 0


class Prospect(NamedTuple):
    holding: Holding
    expected: float
    keys: set[int]  # of the sample's matches
    horizon: float  # the sample has every record with a key up to this


class Choice(NamedTuple):
    asked: list[Holding]
    skipped: dict[str, str]  # the reason, by source


def choose(prospects: Sequence[Prospect]) -> Choice:
    """Take the source that adds most, again and again, until nearly all answers are expected."""
    skipped = {
        p.holding.source.id: "it has nothing that matches" for p in prospects if not p.expected
    }
    left = [prospect for prospect in prospects if prospect.expected]
    ranked: list[tuple[Prospect, float]] = []
    seen: set[int] = set()
    horizon = inf
    while left:
        gain, _, at = max((_gain(p, seen, horizon), p.expected, -at) for at, p in enumerate(left))
        best = left.pop(-at)
        ranked.append((best, gain))
        seen |= best.keys
        horizon = min(horizon, best.horizon) if best.holding.is_whole else horizon
    total, covered = sum(gain for _, gain in ranked), 0.0
    asked: list[Holding] = []
    for prospect, gain in ranked:
        if len(asked) < ALWAYS_ASKED or covered < ENOUGH * total:
            asked.append(prospect.holding)
            covered += gain
        else:
            adds = f"about {gain / total:.1%} more" if gain else "nothing new"
            skipped[prospect.holding.source.id] = f"it would add {adds}"
    return Choice(asked, skipped)


def prospect_of(holding: Holding, wishes: Sequence[Wish]) -> Prospect:
    rows, held = holding.source.rows, holding.summary.held
    matches = [row for row in rows if meets(row, wishes)]
    has_all = holding.is_whole and len(rows) == held
    is_plain = all(_is_shown(holding, wish) for wish in wishes)
    if is_plain and (has_all or len(matches) >= _TELLING_SAMPLE):
        share = len(matches) / max(len(rows), 1)
    else:
        share = prod(_share(holding, wish) for wish in wishes)
    horizon = inf if len(rows) == held else max(map(entity_key, rows), default=0)
    size = held if has_all else holding.size
    return Prospect(
        holding, max(share * size, len(matches)), set(map(entity_key, matches)), horizon
    )


def _gain(prospect: Prospect, seen: set[int], horizon: float) -> float:
    comparable = [key for key in prospect.keys if key <= horizon]
    new = sum(key not in seen for key in comparable)
    # What the samples do not reach is taken to be as new as what they do.
    unsampled = max(prospect.expected - len(comparable), 0)
    return new + unsampled * (new + 0.5) / (len(comparable) + 0.5)


def _is_shown(holding: Holding, wish: Wish) -> bool:
    """Whether stored records tell all that the site would say of a wish."""
    member = wish.field.at(holding.source.id)
    return not member.controls if wish.field.name == KEYWORDS else member.column is not None


def _share(holding: Holding, wish: Wish) -> float:
    """The share of a source that meets one wish. What was not seen may still be there."""
    summary = holding.summary
    column = summary.columns.get(wish.field.at(holding.source.id).column or "")
    columns = (
        list(summary.columns.values())
        if wish.field.name == KEYWORDS
        else [column]
        if column
        else []
    )
    if not columns or wish.is_negated or wish.is_part:
        return 0.5
    if wish.is_range:
        count = _in_range(columns[0], wish, wish.low, wish.high)
    else:
        count = sum(_with_words(column, text) for column in columns for text in wish.texts)
    unseen = 0 if holding.is_whole and _is_shown(holding, wish) else 0.5
    if wish.field.name == KEYWORDS:  # its words may lie in different columns
        unseen = 0.5
    return min((count + unseen) / (summary.held + unseen or 1), 1)


def _with_words(column: ColumnSummary, text: str) -> float:
    counts = dict(column.terms)
    return min(counts.get(word, column.rarer / 2) for word in plain_words(text))


def _in_range(column: ColumnSummary, wish: Wish, low: float, high: float) -> float:
    count = 0.0
    for least, greatest, held in column.bins:
        first, last = (wish.amount(end, column.is_date) for end in (least, greatest))
        if first <= high and low <= last:
            overlap = min(last, high) - max(first, low)
            count += max(held * overlap / (last - first), 1) if last > first else held
    return count
