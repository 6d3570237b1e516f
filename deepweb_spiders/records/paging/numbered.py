"""Rows of page numbers, and the number after the present one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.page.text import INLINE_TAGS
from deepweb_spiders.records.paging.steps import step
from deepweb_spiders.records.paging.surroundings import lineage, names
from deepweb_spiders.records.paging.wording import caption

NUMBER = re.compile(
    r"[\[(]? ?(?:[Pp]age |第)?([0-9]{1,6})(?: ?[-–] ?([0-9]{1,6}))?[页頁]? ?[\]),]?"
)
_BETWEEN = re.compile(r"[\s|·,.…:：\[\]()<>«»]+")
_CURRENT = re.compile(r"(?<![a-z])(?:cur|active|sel|on\b|this|now\b)|Current|Active|Selected")
_FIGURE = re.compile(r"[0-9]+")
_LEVELS = 4
_MOST_ELEMENTS = 3000


class _Entry(NamedTuple):
    first: int
    last: int  # differs in rows such as "1-20 21-40"
    control: Element | None  # None for a number that cannot be clicked


class Row(NamedTuple):
    box: Element
    following: Element | None  # None on the last page
    is_regular: bool  # its addresses differ only in their figures


def number_rows(page: Page, numbered: Mapping[Element, re.Match[str]]) -> Iterator[Row]:
    """The pagers among the controls whose captions are numbers."""
    rows: set[Element] = set()
    tried: set[Element] = set()
    for control in numbered:
        for box in list(lineage(control, _LEVELS + 1))[1:]:
            if box in rows:
                break
            if box not in tried:
                tried.add(box)
                if row := row_in(page, box, numbered):
                    rows.add(box)
                    yield row
                    break


def row_in(page: Page, box: Element, numbered: Mapping[Element, re.Match[str]]) -> Row | None:
    entries = _entries(box, numbered) or _loose_entries(box, numbered)
    for run in _runs(entries):
        present = [i for i, entry in enumerate(run) if _is_present(page, entry)]
        addresses = {e.control.get("href", "") for e in run if e.control is not None}
        is_regular = len({_FIGURE.sub("", address) for address in addresses}) < len(addresses)
        # Several numbers that lead nowhere make a calendar or a ranking.
        if len(present) == 1:
            after = run[present[0] + 1 :]
            return Row(box, after[0].control if after else _dots(box, numbered), is_regular)
        if not present and run[0].first == 2:
            return Row(box, run[0].control, is_regular)
    return None


def _dots(box: Element, numbered: Mapping[Element, re.Match[str]]) -> Element | None:
    """The link "…" after a row's last number, which opens the next block of pages."""
    marks = [a for a in box.iter("a") if a in numbered or caption(a) in ("...", "…")]
    return marks[-1] if len(marks) > 1 and marks[-1] not in numbered else None


def _entries(box: Element, numbered: Mapping[Element, re.Match[str]]) -> list[_Entry]:
    """The numbers in a box, or none when it holds much else."""
    entries: list[_Entry] = []
    other_text = 0
    walk = etree.iterwalk(box, events=("start", "end"))
    for count, (event, node) in enumerate(walk):
        text = node.text if event == "start" else node.tail if node is not box else None
        if event == "start" and (found := numbered.get(node)):
            entries.append(_Entry(int(found[1]), int(found[2] or found[1]), node))
            walk.skip_subtree()
        elif event == "start" and node.tag in ("select", "script", "style"):
            walk.skip_subtree()
        elif text:
            for word in _BETWEEN.split(text):
                if found := NUMBER.fullmatch(word):
                    entries.append(_Entry(int(found[1]), int(found[2] or found[1]), None))
                else:
                    other_text += len(word)
        if other_text > 200 or count > _MOST_ELEMENTS:
            return []
    return entries


def _loose_entries(box: Element, numbered: Mapping[Element, re.Match[str]]) -> list[_Entry]:
    """Numbers that have no box of their own, and stand beside the records in theirs."""
    controls = [child for child in box.iterchildren("a") if child in numbered]
    entries: list[_Entry] = []
    if not controls:
        return entries
    start, end = max(box.index(controls[0]) - 1, 0), box.index(controls[-1]) + 2
    for child in box[start:end][:_MOST_ELEMENTS]:
        is_mark = child.tag in INLINE_TAGS and len(child) < 2
        own = "".join(child.itertext()) if is_mark else ""
        for text, control in ((own, child if child in numbered else None), (child.tail, None)):
            said = [word for word in _BETWEEN.split(text or "") if word]
            if said and (found := NUMBER.fullmatch(said[-1])) and len(said) < 3:
                entries.append(_Entry(int(found[1]), int(found[2] or found[1]), control))
            elif len(said) > 2 and child in controls[:-1]:
                return []  # numbered records
    return entries


def _runs(entries: list[_Entry]) -> list[list[_Entry]]:
    runs: list[list[_Entry]] = []
    for entry in entries:
        if runs and entry.first == runs[-1][-1].last + 1:
            runs[-1].append(entry)
        else:
            runs.append([entry])
    linked = (run for run in runs if len(run) > 1 and any(e.control is not None for e in run))
    # In "1 2 … 7 8 9 … 20" the present page is in the longest run more often than not.
    return sorted(linked, key=len, reverse=True)


def _is_present(page: Page, entry: _Entry) -> bool:
    control = entry.control
    if control is None or control.get("disabled") is not None:
        return True
    for element in lineage(control, 2):
        if element is control or len(element) == 1:
            is_marked = element.get("aria-current") not in (None, "false")
            if is_marked or _CURRENT.search(names(element)):
                return True
    reference = control.get("href")
    if reference is None:
        return control.tag == "a" and control.get("onclick") is None
    url = None if reference.startswith("#") else page.resolve(reference)
    return url is not None and step(page.url, url) == "same"
