"""Which column is the title, and which link leads to the record's own page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from deepweb_spiders.records.cells import Cell, Cells

_TITLE_NAME = re.compile(
    r"titl|\btit\b|titel|titre|name|headline|heading|subject|caption|topic|summary|parties|style"
    r"|标题|標題|题名|名称|书名",
    re.I,
)
_OTHER_NAME = re.compile(r"author|user|categor|judge|seller|brand|date|price|tag|作者", re.I)
_ADDRESS = re.compile(r"(?:https?://|www\.|/)\S+|\S+\.(?:pdf|html?|com|org)(?:/\S*)?", re.I)
_LETTER = re.compile(r"[^\W\d_]")


def title_merit(cells: Sequence[Cell], records: int, caption: str, order: float) -> float:
    """How much a column looks like the title. `order` runs from 0 for the first to 1."""
    place, count = cells[0][0], len(cells)
    texts = [text for _, text, _ in cells]
    # A Chinese character says about as much as three letters.
    length = sorted([len(text.encode()) for text in texts])[count // 2]
    letters = sum([len(_LETTER.findall(text[:40])) / len(text[:40]) for text in texts]) / count
    links = {link for _, _, link in cells if link and link != "#"}
    own_names = " ".join(place.hints[0]) if place.hints else ""
    names = " ".join(name for names in place.hints[:2] for name in names)
    merit = 4 * len(set(texts)) / records + 3 * count / records - 1.5 * order
    merit += 2.5 * len(links) / records + 2 * place.in_heading + (place.tag in ("b", "strong"))
    merit += 5 * min(letters, 0.7) + 2 * min(length, 25) / 25 - 2 * min(length / 250, 1.5)
    merit += 2 * bool(_TITLE_NAME.search(caption)) + 1.5 * bool(_TITLE_NAME.search(names))
    merit -= 2.5 * bool(_OTHER_NAME.search(f"{caption} {own_names}"))
    return merit - 4 * sum([_ADDRESS.fullmatch(text) is not None for text in texts]) / count


def likeliest_title(cells: Sequence[Cell]) -> Cell:
    """The title of a record that lacks the usual title column."""
    merits = [title_merit([cell], 1, "", i / len(cells)) for i, cell in enumerate(cells[:30])]
    return cells[merits.index(max(merits))]


def detail_link_path(records: Sequence[Cells]) -> str | None:
    """The first place whose link differs from record to record."""
    targets: defaultdict[str, set[str]] = defaultdict(set)
    for record in records:
        for path, link in {place.path: link for place, link in reversed(record.links)}.items():
            targets[path].add(link)
    in_order = (place.path for record in records for place, _ in record.links)
    return next((path for path in in_order if len(targets[path]) >= 0.7 * len(records)), None)
