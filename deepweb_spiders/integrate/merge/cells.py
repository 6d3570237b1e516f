"""What one shared column says about pairs of records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deepweb_spiders.integrate.columns import SharedColumn
from deepweb_spiders.integrate.rows import Row, is_date
from deepweb_spiders.integrate.tokens import record_words
from deepweb_spiders.integrate.vectors import Numbers, pair_products, presence, rarity

_CELL_CHARACTERS = 600
_LONG_WORDS = 14


class CellEvidence(NamedTuple):
    """Both are 0 for a pair that lacks a value, so that a gap counts for nothing."""

    agrees: Numbers
    differs: Numbers
    # What full agreement and full disagreement are worth until the data says otherwise.
    reward: float
    penalty: float
    years: Numbers | None = None  # of every record, if the column holds dates


def compare_cells(
    rows: Sequence[Row], column: SharedColumn, left: Numbers, right: Numbers
) -> CellEvidence:
    names = [column.members.get(row.source, "") for row in rows]
    cells = list(zip(rows, names, strict=True))
    amounts = np.array([row.amount(name) for row, name in cells], float)
    filled = sum(bool(row.known(name)) for row, name in cells)
    known = ~np.isnan(amounts)
    if known.sum() <= 0.7 * filled:
        return _texts([row.known(name)[:_CELL_CHARACTERS] for row, name in cells], left, right)
    dated = np.array([is_date(row.values.get(name)) for row, name in cells])
    years = ~dated & (amounts >= 1800) & (amounts <= 2100) & (amounts == np.round(amounts))
    if (dated | years).sum() > 0.9 * known.sum():
        amounts = np.where(dated, amounts, amounts * 10_000)
        return _dates(amounts[left], amounts[right])._replace(years=amounts // 10_000)
    priced = any(isinstance(row.values.get(name), dict) for row, name in cells)
    are_counts = not priced and bool(np.all(amounts[known] == np.round(amounts[known])))
    if are_counts:
        return _counts(amounts, left, right)
    amounts[amounts == 0] = np.nan  # shops write 0 for a price or a weight that they do not know
    return _measures(amounts[left], amounts[right])


def _dates(first: Numbers, second: Numbers) -> CellEvidence:
    apart = np.abs(first // 10_000 - second // 10_000)
    both_days = (first % 100 > 0) & (second % 100 > 0)
    agrees = (apart == 0) * np.where(both_days & (first != second), 0.3, 1)
    return CellEvidence(agrees, np.nan_to_num(np.minimum(apart / 2, 1)), 1.0, 3.0)


def _counts(amounts: Numbers, left: Numbers, right: Numbers) -> CellEvidence:
    _, value, held = np.unique(amounts, return_inverse=True, return_counts=True)
    # Agreeing on season 1 says less than agreeing on episode 23.
    surprise = np.log((np.count_nonzero(~np.isnan(amounts)) + 20) / held[value[left]]) / 3
    agrees = (amounts[left] == amounts[right]) * np.minimum(surprise, 2)
    return CellEvidence(agrees, np.minimum(8 * _apart(amounts[left], amounts[right]), 1), 1.0, 1.5)


def _measures(first: Numbers, second: Numbers) -> CellEvidence:
    apart = _apart(first, second)
    agrees = ~np.isnan(first + second) * np.maximum(1 - 4 * apart, 0)
    return CellEvidence(agrees, np.minimum(1.5 * apart, 1) ** 2, 0.7, 2.0)


def _apart(first: Numbers, second: Numbers) -> Numbers:
    scale = np.maximum(np.maximum(np.abs(first), np.abs(second)), 1e-9)
    return np.asarray(np.nan_to_num(np.abs(first - second) / scale))


def _texts(texts: list[str], left: Numbers, right: Numbers) -> CellEvidence:
    spellings: list[int] = []

    def words(text: str) -> list[str]:
        found = record_words(text)
        spellings.append(hash("".join(found)))
        return found

    held, _ = presence(map(words, texts))
    weights = held.copy()
    weights.data = rarity(held)[held.indices]
    totals = np.asarray(weights.sum(axis=1)).ravel()
    shared = pair_products(weights, held, left, right)
    smaller = np.minimum(totals[left], totals[right])
    larger = np.maximum(totals[left], totals[right])
    agrees = shared / np.maximum(0.7 * smaller + 0.3 * larger, 1e-9)
    spelled = np.array(spellings)
    agrees[(spelled[left] == spelled[right]) & (smaller > 0)] = 1  # KX-TG67 is KXTG67
    differs = (smaller > 0) * np.maximum(1 - 2 * agrees, 0)
    filled = np.count_nonzero(totals) or 1
    if held.nnz / filled > _LONG_WORDS:  # two descriptions of one thing may share little
        return CellEvidence(agrees, differs, 2.0, 0.3)
    # Agreeing on one of a few categories says less than agreeing on an author.
    variety = min(1.0, len(set(spellings)) / min(filled, 200))
    return CellEvidence(agrees, differs, 0.5 + 1.5 * variety, 0.7 + 1.3 * variety)
