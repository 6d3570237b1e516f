"""Aligning the cells that share a place: by position, or by their look when some are missing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from deepweb_spiders.records.cells import Cell

_MOST_SLOTS = 12
_LINK_FORM = re.compile(r"(?:\w+:)?(?://[^/]*)?[./]*([A-Za-z_-]*[/?.])?")
_NUMBER = re.compile(r"\d[\d,.]*")
_WORDS = re.compile(r"[^\W\d]+(?:[\s'’.,-]+[^\W\d]+)*\.?")


@dataclass(slots=True)
class Slot:
    name: str
    looks: list[str]
    many: bool = False  # it holds a list, even of one


def look(cell: Cell) -> str:
    """What kind of thing a cell holds, whatever its value."""
    _, text, link = cell
    if link is not None:
        form = _LINK_FORM.match(link)
        return f"link {form[1] if form else ''}"
    if len(text) > 60:
        return "prose"
    if not _NUMBER.search(text):
        return "words"
    return _NUMBER.sub("9", _WORDS.sub("a", text))[:8]


def learn_slots(records: Sequence[Sequence[Cell]], holds_title: bool = False) -> list[Slot]:
    """Unnamed slots for one place, given the cells that some records have there."""
    counts = Counter(map(len, records))
    most = max(counts)
    if most == 1:
        return [Slot("", [])]
    place = records[0][0][0]
    fullest = [[look(cell) for cell in cells] for cells in records if len(cells) == most]
    is_uniform = len({kind for looks in fullest for kind in looks}) == 1
    is_listing = (
        is_uniform and not holds_title and (place.tag in ("li", "a") or "/li" in place.path[-6:])
    )
    is_steady = counts[most] * 2 > len(records) or (len(counts) == 2 and not is_uniform)
    if is_steady and most <= _MOST_SLOTS and not is_listing:
        return [Slot("", sorted(set(looks))) for looks in zip(*fullest, strict=True)]
    stretches = [(kind, len(list(same))) for kind, same in groupby(fullest[0])]
    if len(stretches) > 4:
        stretches = [(stretches[0][0], most)]
    slots = [Slot("", [kind], many=length > 1) for kind, length in stretches]
    if holds_title and slots[0].many:
        slots.insert(0, Slot("", slots[0].looks))
    return slots


def align(slots: Sequence[Slot], cells: Sequence[Cell]) -> list[list[Cell]]:
    """The cells of each slot. Their order is kept and none is lost."""
    if len(slots) == 1:
        return [list(cells)]
    is_fixed = not any(slot.many for slot in slots)
    if is_fixed and len(cells) == len(slots):
        return [[cell] for cell in cells]
    aligned: list[list[Cell]] = [[] for _ in slots]
    at = 0
    for number, cell in enumerate(cells):
        kind = look(cell)
        # Without lists, each cell still to come needs a slot of its own.
        end = len(slots) - (len(cells) - number - 1 if is_fixed else 0)
        at = next((i for i in range(at, end) if kind in slots[i].looks), at)
        aligned[at].append(cell)
        if not slots[at].many and at + 1 < len(slots):
            at += 1
    return aligned
