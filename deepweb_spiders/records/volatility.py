"""Columns that depend on the query or the moment: snippets, ranks, scores and "2 hours ago"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from deepweb_spiders.records.link_keys import counts_up
from deepweb_spiders.records.model import Row, Text

_VOLATILE_NAME = re.compile(
    r"(?:^|_)(?:snippet|relevanc[ey]|matching|matched|matches|highlights?|kwic|相关度)(?:_|$)"
)
_SCORE_NAME = re.compile(r"score|rank|weight|percent|number|integer|field")
_ID_NAME = re.compile(r"(?:^|_)(?:id|isbn|sku|code|ticket|bug|issue|year|编号)(?:_|$)")
_CUT_OPEN = re.compile(r"^(?:\.\.\.|…)|\s(?:\.\.\.|…)\s")
_RELATIVE_TIME = re.compile(
    r"\b(?:ago|yesterday|today|just now)\b|\d ?(?:秒|分钟|小时|天|周|个月)前"
)
_SCORE = re.compile(r"(\d{1,3}) ?%|(\d+\.\d+)")


def as_text(value: Text) -> str:
    return value if isinstance(value, str) else " ".join(value)


def volatile_by_look(rows: Sequence[Row], terms: Sequence[str]) -> set[str]:
    """The columns that one page gives away."""
    columns: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows[:50]:
        for name, value in row.fields.items():
            if value != row.title:
                columns[name].append(as_text(value))
    return {name for name, texts in columns.items() if _looks_volatile(name, texts, terms)}


def _looks_volatile(name: str, texts: Sequence[str], terms: Sequence[str]) -> bool:
    if _VOLATILE_NAME.search(name):
        return True
    if not _ID_NAME.search(name) and counts_up([text.strip("#.)( ") for text in texts]):
        return True
    if any(len(text) < 60 and _RELATIVE_TIME.search(text) for text in texts):
        return True
    scores = [float(m[1] or m[2]) for text in texts if (m := _SCORE.fullmatch(text))]
    if terms and len(scores) == len(texts) > 3 and _SCORE_NAME.search(name):
        return scores[0] > scores[-1] and all(a >= b for a, b in pairwise(scores))
    cut = [text.lower() for text in texts if _CUT_OPEN.search(text)]
    if not terms:
        return len(cut) > 1
    return any(term in text for text in cut for term in terms)


def differing_columns(before: Row, now: Row) -> set[str]:
    names = before.fields.keys() | now.fields.keys()
    if len(before.fields.keys() ^ now.fields.keys()) > 2:
        return set()  # the two were read by different layouts
    return {name for name in names if before.fields.get(name) != now.fields.get(name)}


def volatile_by_title(sightings: Iterable[tuple[Sequence[str], Row]]) -> set[str]:
    """The columns that change when a title comes back for another query.

    Two records may share a title, so a single difference counts only if it echoes the queries.
    """
    first: dict[str, tuple[Sequence[str], Row]] = {}
    differing: defaultdict[str, set[str]] = defaultdict(set)
    agreeing: Counter[str] = Counter()
    volatile = set()
    for terms, row in sightings:
        earlier_terms, earlier = first.setdefault(row.title, (terms, row))
        if earlier_terms == terms:
            continue
        changed = differing_columns(earlier, row)
        agreeing.update(row.fields.keys() - changed)
        for name in changed:
            differing[name].add(row.title)
            echoes = _echoes(earlier, name, earlier_terms) and _echoes(row, name, terms)
            if echoes and len(changed) * 2 < len(row.fields):
                volatile.add(name)
    return volatile | {
        name for name, titles in differing.items() if len(titles) > max(2, 2 * agreeing[name])
    }


def _echoes(row: Row, name: str, terms: Sequence[str]) -> bool:
    text = as_text(row.fields.get(name, "")).lower()
    return any(term in text for term in terms)
