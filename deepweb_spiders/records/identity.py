"""One identity for a record, whichever query or page shows it.

The rule is learned from a source's first rows and may change while they come. The identities
already given out are kept as aliases of what the new rule makes of the same rows.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deepweb_spiders.page.digest import digest
from deepweb_spiders.records.link_keys import (
    LinkSighting,
    ignorable_parts,
    link_key,
    link_parts,
    shared_parameters,
    tells_apart,
)
from deepweb_spiders.records.model import Row
from deepweb_spiders.records.shared_parts import SharedParts
from deepweb_spiders.records.volatility import as_text, volatile_by_title

_TRIAL_QUERIES = 6
_FEWEST_TRIAL_ROWS = 120
_MOST_TRIAL_ROWS = 400
_ID_COLUMN = re.compile(r"(?:\w+_)?(?:id|isbn|issn|doi|sku|编号)")
_RANK = re.compile(r"^\d{1,2}[.)] ")
_LONGEST_FACT = 40  # characters; longer cells may be snippets
_SHARING = 0.05
_NOT_PLAIN = re.compile(r"[?#;(]")


class _Sighting(NamedTuple):
    page: int
    terms: list[str]
    row: Row
    identity: str


@dataclass
class _Rule:
    by_link: bool = True
    ignored: list[str] = field(default_factory=list)  # parts of links
    judged: list[str] = field(default_factory=list)  # every part that has been met
    id_column: str | None = None
    left_out: list[str] = field(default_factory=list)  # columns


class Identifier:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {}
        self._changes = 0
        self._shared = SharedParts(stored.get("shared"))
        self._rule = _Rule(**stored.get("rule", {}))
        self._aliases: dict[str, str] = dict(stored.get("aliases", {}))
        # For a link that records with different titles share: the title that had it first.
        self._owners: dict[str, str] = dict(stored.get("owners", {}))
        trial = stored.get("trial", [])
        self._trial: list[_Sighting] | None = None
        if trial is not None:
            self._trial = [_Sighting(page, terms, Row(*row), i) for page, terms, row, i in trial]

    @property
    def revision(self) -> int:
        return self._changes + self._shared.revision

    @property
    def is_learning(self) -> bool:
        return self._trial is not None

    @property
    def left_out(self) -> list[str]:
        return self._rule.left_out

    @property
    def goes_by_link(self) -> bool:
        return self._rule.by_link

    def identity_of(self, row: Row) -> str:
        """By the present rule, and by those parts of its link that the lists' links have too."""
        address, _, query = (row.url or "").partition("?")
        pairs = [p for p in query.split("&") if f"?{p.partition('=')[0]}" in self._rule.judged]
        key = self._key(row._replace(url=f"{address}?{'&'.join(pairs)}".rstrip("?")))
        return self._aliases.get(key, key)

    def identify(self, rows: Sequence[Row], terms: Sequence[str], volatile: set[str]) -> list[str]:
        trial = self._trial
        if trial is None:
            return self._identities(rows, terms)
        page = trial[-1].page + 1 if trial else 0
        new = [_Sighting(page, list(terms), row, "") for row in rows]
        if page < 3 or trial[-1].terms != list(terms):
            self._learn(trial, new[:_MOST_TRIAL_ROWS], volatile)
        identities = self._identities(rows, terms)
        queries = {tuple(sighting.terms) for sighting in trial} | {tuple(terms)}
        enough = _FEWEST_TRIAL_ROWS if len(queries) >= _TRIAL_QUERIES else _MOST_TRIAL_ROWS
        given = [one._replace(identity=i) for one, i in zip(new, identities, strict=True)]
        self._trial = None if len(trial) + len(given) >= enough else trial + given
        self._changes += 1
        return identities

    def _learn(self, given: list[_Sighting], new: list[_Sighting], volatile: set[str]) -> None:
        sightings = given + new
        links = [_link(s.page, s.terms, s.row) for s in sightings if s.row.url]
        ignored = ignorable_parts(links)
        rule = _Rule(not links or tells_apart(links, ignored), sorted(ignored))
        rule.by_link = rule.by_link and not _share_links(sightings, ignored, volatile)
        rule.judged = sorted({name for link in links for name in link.parts})
        if not rule.by_link or len(links) < len(sightings):
            volatile = volatile | volatile_by_title((s.terms, s.row) for s in sightings)
            rule.id_column = _id_column(sightings, volatile)
        rule.left_out = sorted(volatile)
        if rule != self._rule:
            self._rule, self._owners = rule, {}
            kept: dict[str, str] = {}
            claimed = set()
            for sighting in given:
                key = self._key(sighting.row)
                if key not in kept and sighting.identity not in claimed:
                    kept[key] = sighting.identity
                    claimed.add(sighting.identity)
            self._aliases = {key: identity for key, identity in kept.items() if key != identity}
        self._shared.suspect(shared_parameters(links, ignored) if rule.by_link else {})
        self._shared.rejoin([s.row for s in given], [s.identity for s in given], ignored)

    def _identities(self, rows: Sequence[Row], terms: Sequence[str]) -> list[str]:
        self._judge_new_parts(rows, terms)
        keys = [self._key(row) for row in rows]
        owners = self._owners
        if len(set(keys)) < len(keys):
            titles: dict[str, str] = {}
            for key, row in zip(keys, rows, strict=True):
                if titles.setdefault(key, row.title) != row.title and key not in owners:
                    owners[key] = titles[key]
                    self._changes += 1
        if owners:
            keys = [
                key if owners.get(key, row.title) == row.title else digest(key, row.title)
                for key, row in zip(keys, rows, strict=True)
            ]
        if self._aliases:
            keys = [self._aliases.get(key, key) for key in keys]
        return self._shared.rejoin(rows, keys, self._rule.ignored)

    def _judge_new_parts(self, rows: Sequence[Row], terms: Sequence[str]) -> None:
        """No identity rests on a parameter that appears only now, so it can be judged freely."""
        rule, url = self._rule, rows[0].url
        if not url or not _NOT_PLAIN.search(url) or set(link_parts(url)) <= set(rule.judged):
            return
        links = [_link(0, terms, row) for row in rows[:_MOST_TRIAL_ROWS] if row.url]
        new = set(links[0].parts) - set(rule.judged)
        # Beside a known link, what all records share was carried over from the search form.
        is_known_form = set(rule.judged) - set(rule.ignored) <= set(links[0].parts)
        carried = {
            n for n in new if len({link.parts.get(n) for link in links}) == 1 and n[0] == "?"
        }
        ignored = ignorable_parts(links) if len(links) > 1 or is_known_form else set()
        rule.ignored = sorted(
            {*rule.ignored, *(ignored & new), *(carried if is_known_form else ())}
        )
        rule.judged = sorted({*rule.judged, *new})
        self._changes += 1

    def _key(self, row: Row) -> str:
        rule, url = self._rule, row.url
        link = ""
        if url and (_NOT_PLAIN.search(url) or any(name[0] == "/" for name in rule.ignored)):
            link = link_key(link_parts(url) | self._shared.pinned, rule.ignored)
        elif url:
            link = url.partition("//")[2]  # the same as above, and much faster
        if link and rule.by_link:
            return digest(link)
        if rule.id_column in row.fields:
            return digest(row.fields[rule.id_column])
        # The text, unlike the fields, is the same however a layout divides it.
        text = row.text
        for name in rule.left_out:
            value = row.fields.get(name, ())
            for part in [value] if isinstance(value, str) else value:
                text = _without(text, part, row.title)
        if rule.left_out and not row.fields.keys() & rule.left_out and text.find(row.title) > 0:
            text = _RANK.sub("", text)  # a layout guessed from one hit has other column names
        picture = as_text(row.fields.get("image", "")).partition("?")[0]
        return digest("".join(text.split()), picture)

    def to_data(self) -> dict[str, Any]:
        trial = [[s.page, s.terms, list(s.row), s.identity] for s in self._trial or ()]
        return {
            "rule": dict(vars(self._rule)),
            "aliases": dict(self._aliases),
            "owners": dict(self._owners),
            "shared": self._shared.to_data(),
            "trial": trial if self.is_learning else None,
        }


def _link(page: int, terms: Sequence[str], row: Row) -> LinkSighting:
    return LinkSighting(page, terms, row.title, link_parts(row.url or ""))


def _share_links(sightings: Sequence[_Sighting], ignored: set[str], volatile: set[str]) -> bool:
    """Whether a page's rows often differ under one link, as the inspections of a business do."""
    first: dict[tuple[int, str], Row] = {}
    differing = 0
    for page, _, row, _ in sightings:
        key = link_key(link_parts(row.url), ignored) if row.url else ""
        if key and (earlier := first.setdefault((page, key), row)) is not row:
            differing += earlier.title == row.title and any(
                cell != earlier.fields.get(name, cell) and len(as_text(cell)) <= _LONGEST_FACT
                for name, cell in row.fields.items()
                if name not in volatile
            )
    return differing >= max(3, _SHARING * len(sightings))


def _without(text: str, part: str, title: str) -> str:
    """A text less one of its cells, which may be as short as a rank and recur in the title."""
    head, found, tail = text.partition(title)
    rest = f" {head}\0{tail} "
    for cell in (f" {part} ", f" {part}", part):
        if cell in rest:
            return rest.replace(cell, " ", 1).replace("\0", found)
    return text.replace(part, "", 1)


def _id_column(sightings: Sequence[_Sighting], volatile: set[str]) -> str | None:
    """A column that calls itself an identifier and never gives one value to two titles."""
    for name in sightings[0].row.fields:
        if _ID_COLUMN.fullmatch(name) and name not in volatile:
            held = [(as_text(s.row.fields.get(name, "")), s.row.title) for s in sightings]
            if len(dict(held)) == len(set(held)) > 2:
                return name
    return None
