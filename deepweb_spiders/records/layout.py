"""A layout turns the markup of one list's records into rows of named texts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.records.alignment import Slot, align, learn_slots
from deepweb_spiders.records.cells import LONE, Cell, Cells
from deepweb_spiders.records.labels import LABELLED, Labels, learn_labels
from deepweb_spiders.records.model import Row, Text
from deepweb_spiders.records.naming import Clues, column_name, table_headers, unused
from deepweb_spiders.records.places import Places
from deepweb_spiders.records.regions import sample
from deepweb_spiders.records.roles import learn_places
from deepweb_spiders.records.runs import Span
from deepweb_spiders.records.titles import detail_link_path, likeliest_title, title_merit

# Later places share one column, so that odd markup cannot widen a table for ever.
MOST_COLUMNS = 200
_OVERFLOW = "other"
_CLASSES = re.compile(r"\.[^/]*")
_TELLING_PATH = re.compile(r"\.|/(?:h[1-6]|dt)/a")
_STUDIED_RECORDS = 7
_NAMING_RECORDS = 12
_FILE_LINK = re.compile(r"\.(?:pdf|docx?|xlsx?|csv|zip|epub|mp[34])(?:\?|$)", re.I)
_SCRIPTED_LINK = re.compile(
    r"""['"]((?:https?:/)?/[^'"\s]+|[\w./-]+\.\w{2,4}(?:\?[^'"\s]*)?)['"]"""
)

Sorted = dict[str, list[Cell]]


class Reading(NamedTuple):
    """One record's cells, before they have columns."""

    first: Element | None
    cells: Cells
    fields: Sorted
    text: str


@dataclass
class Layout:
    places: Places
    labels: Labels
    headers: list[str]
    slots: dict[str, list[Slot]] = field(default_factory=dict)  # by path or label
    core: set[str] = field(default_factory=set)  # what nearly every record has
    title_key: str | None = None
    title_slot: int = 0
    link_path: str | None = None
    files: set[str] = field(default_factory=set)  # the keys whose links are downloads

    @classmethod
    def learn(cls, spans: Sequence[Span], terms: Sequence[str]) -> tuple[Layout, list[Reading]]:
        """A layout with no columns yet, and its reading of each record."""
        places = learn_places(sample(spans, _STUDIED_RECORDS), terms)
        records = [Cells(places, span) for span in spans]
        some = sample(records, _NAMING_RECORDS)
        labels = learn_labels([record.texts for record in some], terms)
        row = next((element for element in spans[0].elements if len(element)), None)
        layout = cls(places, labels, [] if row is None else table_headers(row))
        layout.link_path = detail_link_path(some)
        readings = [layout.read(*pair) for pair in zip(spans, records, strict=True)]
        readings = [reading for reading in readings if reading.text]
        layout._study([reading.fields for reading in sample(readings, _NAMING_RECORDS)])
        return layout, [r._replace(fields=layout._with_usual_classes(r.fields)) for r in readings]

    def read(self, span: Span, cells: Cells | None = None) -> Reading:
        cells = cells or Cells(self.places, span)
        text = " ".join([cell[1] for cell in cells.texts])
        first = span.elements[0] if span.elements else None
        record = self.labels.sort(cells.texts)
        return Reading(first, cells, self._with_usual_classes(record), text)

    def _with_usual_classes(self, record: Sorted) -> Sorted:
        """A record whose title has another class, as `closed`, if it is otherwise complete."""
        if self.title_key in record or len(self.core) < 2:
            return record
        missing = {_CLASSES.sub("", key): key for key in sorted(self.core - record.keys())}
        renamed = {
            key if key in self.core else missing.pop(_CLASSES.sub("", key), key): cells
            for key, cells in record.items()
        }
        return renamed if self.title_key in renamed and not missing else record

    def _study(self, records: Sequence[Sorted]) -> None:
        merits, by_key = {}, _by_key(records)
        for key, held in by_key.items():
            if len(held) >= 0.8 * len(records):
                self.core.add(key)
            slots = learn_slots(held, holds_title=True)
            keys = next(list(record) for record in records if key in record)
            for number, cells in enumerate(_by_slot(slots, held)):
                if cells and not slots[number].many:
                    order = min(keys.index(key) + number, 8) / 8
                    caption = self._caption(key, cells)
                    merits[key, number] = title_merit(cells, len(records), caption, order)
        if merits:
            key, self.title_slot = max(merits, key=merits.__getitem__)
            self.title_key, self.slots[key] = key, learn_slots(by_key[key], holds_title=True)

    def fits(self, reading: Reading) -> bool:
        record = reading.fields
        if self.title_key in record and _TELLING_PATH.search(self.title_key):
            return True
        held = len(self.core & record.keys())
        return held > 0 and held * 2 >= len(self.core) + (self.title_key not in record)

    def resembles(self, reading: Reading) -> bool:
        has_linked_heading = any(
            link and place.in_heading for place, _, link in reading.cells.texts
        )
        held = len(self.core & reading.fields.keys())
        return has_linked_heading or (held > 1 and held * 3 >= len(self.core))

    def is_whole(self, reading: Reading) -> bool:
        """Whether something that is not marked as a record has a record's form all the same."""
        record = reading.fields
        is_linked = any(place.path == self.link_path for place, _ in reading.cells.links)
        held = len(self.core & record.keys())
        return self.title_key in record and held >= 0.7 * len(self.core) and (is_linked or held > 2)

    @property
    def has_columns(self) -> bool:
        return any(slots[0].name for slots in self.slots.values())

    def rows(self, readings: Sequence[Reading], clues: Clues) -> list[Row]:
        records = [reading.fields for reading in readings]
        new = set[str]().union(*records) - self.slots.keys()
        if self.title_key is not None and not self.slots[self.title_key][self.title_slot].name:
            new.add(self.title_key)
        if new and len(self.slots) < MOST_COLUMNS:
            self._add_columns(new, records, clues)
        return [self._row(clues.page, reading) for reading in readings]

    def _add_columns(self, new: set[str], records: Sequence[Sorted], clues: Clues) -> None:
        slots, heritage = self.slots, clues.heritage
        unnamed = []
        for key, held in _by_key(records).items():
            if key in new and (len(slots) < MOST_COLUMNS or key in slots):
                some = sample(held, _NAMING_RECORDS)
                own = slots[key] = slots.get(key) or learn_slots(some)
                for number, cells in enumerate(_by_slot(own, some)):
                    is_title = (key, number) == (self.title_key, self.title_slot)
                    unnamed.append((is_title, len(held), key, number, cells or some[0]))
                place, _, link = some[0][0]
                is_own_link = place.tag == "a" and key not in (self.title_key, LONE)
                if is_own_link and _FILE_LINK.search(link or ""):
                    self.files.add(key)
        taken = {slot.name for own in slots.values() for slot in own} | {"image", _OVERFLOW}
        # The title and the fullest columns have the first pick of names.
        for is_title, _, key, number, cells in sorted(unnamed, key=lambda c: (not c[0], -c[1])):
            name = self._name(key, cells, is_title, clues, taken)
            if heritage and is_title:
                name = heritage.title or name
            elif heritage:
                name = heritage.name((key, number), [text for _, text, _ in cells], name, taken)
            slots[key][number].name = name
            taken |= {name, "title"}

    def _caption(self, key: str, cells: Sequence[Cell]) -> str:
        if key.startswith(LABELLED):
            return key[1:]
        cell = cells[0][0].cell
        return self.headers[cell] if cell is not None and cell < len(self.headers) else ""

    def _name(
        self, key: str, cells: Sequence[Cell], is_title: bool, clues: Clues, taken: set[str]
    ) -> str:
        caption = column_name(self._caption(key, cells))
        if is_title or (caption and caption not in taken):
            return unused(caption or "title", taken)
        names = []
        for name in filter(None, clues.names(cells)):
            if name not in taken and name != "field":
                return name
            names.append(name)
        if caption or len(names) > 1:
            return unused(caption or names[0], taken)
        return unused(f"field_{len(taken - {'', 'image', _OVERFLOW}) + 1}", taken)

    @property
    def title(self) -> Slot | None:
        return None if self.title_key is None else self.slots[self.title_key][self.title_slot]

    def _row(self, page: Page, reading: Reading) -> Row:
        first, cells, record, text = reading
        fields: dict[str, Text] = {}
        all_slots, title = self.slots, None
        for key, held in record.items():
            slots = all_slots.get(key)
            if slots is None:
                others = fields.setdefault(_OVERFLOW, [])
                fields[_OVERFLOW] = [*others, *(cell[1] for cell in held)]
            elif len(held) == 1 == len(slots):
                fields[slots[0].name] = [held[0][1]] if slots[0].many else held[0][1]
                if key == self.title_key:
                    title = held[0]
            else:
                for slot, own in zip(slots, align(slots, held), strict=True):
                    if own and slot is self.title:
                        title = (own[0][0], " ".join([cell[1] for cell in own]), own[0][2])
                        fields[slot.name] = title[1]
                    elif own:
                        texts = [cell[1] for cell in own]
                        fields[slot.name] = texts if slot.many or len(own) > 1 else texts[0]
        for key in self.files:
            if key in record and (url := page.resolve(record[key][0][2] or "")):
                fields[f"{all_slots[key][0].name}_url"] = url
        if cells.image and (url := page.resolve(cells.image)):
            fields["image"] = url
        if title is None:
            title = likeliest_title(cells.texts)
            fields = {self.title.name if self.title else "title": title[1]} | fields
        return Row(self._link(page, first, cells, title[2]), title[1], text, fields)

    def _link(
        self, page: Page, first: Element | None, cells: Cells, link: str | None
    ) -> str | None:
        """The record's own address, with its fragment."""
        if not link or link[0] == "#":
            link = next((to for place, to in cells.links if place.path == self.link_path), link)
        if first is not None and (not link or link[0] == "#" or link.startswith("javascript:")):
            scripted = _SCRIPTED_LINK.search(f"{link} {first.get('onclick')}")
            link = first.get("data-href") or (scripted[1] if scripted else None)
        if not link or link[0] == "#" or not (url := page.resolve(link)):
            return None
        return url + link[link.index("#") :] if "#" in link else url

    def to_data(self) -> dict[str, Any]:
        return {
            **vars(self),
            "places": self.places.to_data(),
            "labels": self.labels.to_data(),
            "slots": {key: [asdict(slot) for slot in own] for key, own in self.slots.items()},
            "core": sorted(self.core),
            "files": sorted(self.files),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Layout:
        revived: dict[str, Any] = {
            "places": Places.from_data(data["places"]),
            "labels": Labels.from_data(data["labels"]),
            "slots": {key: [Slot(**slot) for slot in own] for key, own in data["slots"].items()},
            "core": set(data["core"]),
            "files": set(data["files"]),
        }
        return cls(**data | revived)


def _by_key(records: Sequence[Sorted]) -> dict[str, list[list[Cell]]]:
    held: defaultdict[str, list[list[Cell]]] = defaultdict(list)
    for record in records:
        for key, cells in record.items():
            held[key].append(cells)
    return held


def _by_slot(slots: Sequence[Slot], records: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """The first cell that each record gives each slot."""
    aligned = zip(*(align(slots, cells) for cells in records), strict=True)
    return [[cells[0] for cells in column if cells] for column in aligned]
