"""Reading one source's result pages: mining the first, then wrapping the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deepweb_spiders.page.page import Element, Page
from deepweb_spiders.records.adverts import is_heading_or_pager, without_adverts, without_page_links
from deepweb_spiders.records.collector import collector_paused
from deepweb_spiders.records.cues import nothing_found_notices, own_query, search_terms
from deepweb_spiders.records.evidence import notices_beside
from deepweb_spiders.records.furniture import Furniture
from deepweb_spiders.records.heritage import Heritage
from deepweb_spiders.records.layout import Layout, Reading
from deepweb_spiders.records.locator import Locator
from deepweb_spiders.records.lone import kind_of_address, lone_row
from deepweb_spiders.records.model import Record
from deepweb_spiders.records.naming import Clues
from deepweb_spiders.records.outline import DATA_CELL, LINK
from deepweb_spiders.records.ranking import Ranking, rank_regions
from deepweb_spiders.records.regions import Region, common_shape, sample
from deepweb_spiders.records.table import Table
from deepweb_spiders.records.wrapper import LONG_ENOUGH, Wrapper

_MOST_WRAPPERS = 8
_CONSIDERED = 12  # regions
# Log odds that are added to the ranker's, from what only a crawl knows.
_SHOWS_QUERY = 3.0
_UNLIKE_EMPTY_PAGE = 2.5
_ALSO_ON_EMPTY_PAGE = -4.0
_MAY_BE_PROSE = -1.5
_AFTER_NOTICE = -6.0
_REPLACES_WRAPPER = -4.0


class SourceReader:
    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {}
        self._wrappers = [Wrapper.from_data(data) for data in stored.get("wrappers", ())]
        self._furniture = Furniture(stored.get("furniture", ()))
        self._barren: list[str] = list(stored.get("barren", ()))  # where the empty page has lists
        self._changes = 0
        self._link_kinds: set[str] = set()  # of the addresses of records
        self._list_kinds: set[str] = {"/"}  # and of those of result pages, and the home page
        self.table = Table(stored.get("table"))

    @property
    def revision(self) -> int:
        """Grows when `to_data` changes. It starts again in each process."""
        return self._changes + self.table.revision

    @property
    def volatile_columns(self) -> set[str]:
        """The columns that vary with the query, which say nothing about a record's changing."""
        return self.table.volatile_columns

    def learn_empty(self, page: Page) -> None:
        """Take in the answer to a query that can have no results."""
        terms = own_query(page)
        ranking = rank_regions(page, terms)
        self._furniture.add(ranking.outline.pieces, terms)
        lists = [region for _, region in ranking.regions if len(region.members) > 1]
        self._barren = [_address(region) for region in lists[:_CONSIDERED]]
        for wrapper in self._wrappers:
            if wrapper.read(page):
                wrapper.confirmed_by.clear()
        self._changes += 1

    @collector_paused()
    def read(
        self, page: Page, query_words: Iterable[str] = (), bound: Mapping[str, Any] | None = None
    ) -> list[Record]:
        """A page's records in order. One that is listed twice comes twice, with one identity."""
        if page.status >= 400:
            return []
        terms = search_terms(query_words)
        for wrapper in self._wrappers:
            if wrapper.is_trusted and (readings := wrapper.read(page)):
                break
        else:
            if not (mined := self._mine(page, terms or own_query(page))):
                return []
            wrapper, readings = mined
            self._changes += 1
        if terms and self._stands_in(page, readings, terms):
            return []
        layout = wrapper.layout
        headings = {" ".join(filter(None, other.layout.headers)) for other in self._wrappers}
        readings = [r for r in readings if not is_heading_or_pager(r.text, headings)]
        width = len(layout.slots)
        rows = layout.rows(readings, Clues(page, bound, self._heritage(layout)))
        self._changes += len(layout.slots) - width
        rows = without_page_links(without_adverts(rows), page.url)
        if len(rows) > 1 and len(self._link_kinds) < _MOST_WRAPPERS and rows[-1].url:
            self._link_kinds.add(kind_of_address(rows[-1].url))
            self._list_kinds.add(kind_of_address(page.url))
        return self.table.records(rows, terms, page.fetched_at)

    def read_lone(self, page: Page) -> list[Record] | None:
        """The one record of a page that a search was redirected to, if it is a record's page."""
        layout = next((w.layout for w in self._wrappers if w.layout.title), None)
        is_record = kind_of_address(page.url) in self._link_kinds - self._list_kinds
        if not (is_record and layout and layout.title and self.table.goes_by_link):
            return None
        row = lone_row(page, layout.title.name, self.table.types.samples)
        return [self.table.lone_record(row, page.fetched_at)] if row else []

    def _stands_in(self, page: Page, readings: Sequence[Reading], terms: Sequence[str]) -> bool:
        """Whether a list is what a source offers instead when it finds nothing."""
        if _shows((reading.text for reading in readings), terms):
            return False
        texts = (text for reading in readings for _, text, _ in reading.cells.texts)
        is_familiar = self._furniture.covers(texts, terms)
        if is_familiar and len(readings) > 1:
            return True
        pieces = list(page.root.itertext())
        notices = [pieces[at] for at in nothing_found_notices(map(str, pieces))]
        if not notices:
            return False
        # A style sheet may hide a notice on every page, so it must name the query or be believed.
        ranking = rank_regions(page, terms)
        shown = ranking.outline.pieces
        if any(_shows(shown[at : at + 2], terms) for at in ranking.notices):
            return True
        doubted = not ranking.regions or ranking.regions[0][0] < 0
        return bool(ranking.notices) and (is_familiar or doubted)

    def _mine(self, page: Page, terms: Sequence[str]) -> tuple[Wrapper, list[Reading]] | None:
        tried = [(wrapper, wrapper.read(page)) for wrapper in self._wrappers]
        wrapped = {r.first for wrapper, readings in tried if wrapper.is_credible for r in readings}
        region = self._choose(rank_regions(page, terms), terms, wrapped)
        spans = [member.span() for member in region.members] if region else []
        mined = {span.elements[0] for span in spans if span.elements}
        for wrapper, readings in tried:
            agreed = sum(reading.first in mined for reading in readings)
            is_leading = wrapper is self._wrappers[0] and wrapper.is_credible
            is_new = bool(readings) and not wrapper.has_shown(readings)
            if is_leading and is_new and len(spans) < LONG_ENOUGH:
                return wrapper, readings  # what a long list taught outweighs a guess at a short one
            is_proven = bool(wrapper.confirmed_by) or len(spans) < LONG_ENOUGH
            if is_proven and agreed and agreed >= 0.9 * len(spans):
                wrapper.confirm(readings)
                return wrapper, readings
        if region is None:
            return None
        layout, readings = Layout.learn(spans, terms)
        wrapper = Wrapper(Locator.of(region), layout)
        readings = self._with_like_records(wrapper, page, readings, terms)
        wrapper.confirm(readings)
        # A guess from a short list goes last, and is the first to be forgotten.
        others = self._wrappers[: _MOST_WRAPPERS - 1]
        self._wrappers = [wrapper, *others] if wrapper.confirmed_by else [*others, wrapper]
        return wrapper, readings

    def _choose(
        self, ranking: Ranking, terms: Sequence[str], wrapped: set[Element | None]
    ) -> Region | None:
        pieces = ranking.outline.pieces
        has_wrapper = any(wrapper.is_credible for wrapper in self._wrappers)
        best_score, best = 0.0, None
        for score, region in ranking.regions[:_CONSIDERED]:
            texts = [pieces[m.first : m.last] for m in sample(region.members, 10)]
            if self._furniture.covers((piece for own in texts for piece in own), terms):
                continue
            if _is_page_frame(region, ranking):
                continue
            last = region.members[-1].last
            is_short = len(texts) < LONG_ENOUGH
            notices = notices_beside(region, ranking.notices, pieces)
            shows_query = sum(_shows(own, terms) for own in texts) * 2 > len(texts)
            if notices and (is_short or not shows_query):
                # A style sheet may hide a notice on every page, but not one that names the query.
                echoes = any(at < last and _shows(pieces[at : at + 2], terms) for at in notices)
                score += _AFTER_NOTICE * (is_short or echoes)
            elif not (shows_query or _is_linked_or_tabular(region)):
                score += _MAY_BE_PROSE
            elif self._furniture.checksums and not has_wrapper:
                score += _UNLIKE_EMPTY_PAGE
            if shows_query:
                score += 0 if notices and is_short else _SHOWS_QUERY
            elif self._barren and _address(region) in self._barren:
                score += _ALSO_ON_EMPTY_PAGE
            if has_wrapper and (is_short or region.members[-1].block.element not in wrapped):
                score += _REPLACES_WRAPPER * (1 + is_short)
            if score > best_score:
                best_score, best = score, region
        return best

    @staticmethod
    def _with_like_records(
        wrapper: Wrapper, page: Page, mined: list[Reading], terms: Sequence[str]
    ) -> list[Reading]:
        """Add what the new wrapper finds beyond the mined records, or teach it to shun that."""
        known = {reading.first: reading for reading in mined}
        found = wrapper.read(page)
        if not known.keys() <= {reading.first for reading in found}:
            return mined
        core = wrapper.layout.core
        is_named = bool(wrapper.locator.name) and len(mined) >= LONG_ENOUGH and len(core) > 1
        kept: list[Reading] = []
        for reading in found:
            is_heading = not kept and reading.first is not None and reading.first.tag == "tr"
            is_whole = len(core) > 1 and core <= reading.fields.keys() and not is_heading
            if reading.first in known or is_named or is_whole or _shows([reading.text], terms):
                kept.append(reading)
            elif is_heading or len(core) < 2:
                wrapper.shun(reading)
        return kept

    def _heritage(self, layout: Layout) -> Heritage | None:
        """A layout that has no columns yet takes its names from those before it."""
        if layout.has_columns:
            return None
        earlier = [
            wrapper.layout
            for wrapper in self._wrappers
            if wrapper.layout.has_columns and (wrapper.is_credible or wrapper.layout.link_path)
        ]
        by_place = {
            (key, number): slot.name
            for old in reversed(earlier)
            for key, slots in old.slots.items()
            for number, slot in enumerate(slots)
        }
        title = next((old.title.name for old in earlier if old.title), None)
        return Heritage(self.table.types.samples, by_place, title) if earlier else None

    def to_data(self) -> dict[str, Any]:
        return {
            "wrappers": [wrapper.to_data() for wrapper in self._wrappers],
            "furniture": sorted(self._furniture.checksums),
            "barren": list(self._barren),
            "table": self.table.to_data(),
        }


def _address(region: Region) -> str:
    locator = Locator.of(region)
    return f"{locator.path} {locator.name}"


def _is_page_frame(region: Region, ranking: Ranking) -> bool:
    """Whether a list is only the page's header, body and footer."""
    members, outline = region.members, ranking.outline
    titled = [m for m in members[:6] if any(m.first <= at < m.last for at in outline.main_headings)]
    is_everything = members[0].first < 3 and len(outline.pieces) - members[-1].last < 3
    return 1 < len(members) < 6 and len(titled) == 1 and is_everything


def _is_linked_or_tabular(region: Region) -> bool:
    return bool(common_shape(region.members) & (LINK | DATA_CELL))


def _shows(texts: Iterable[str], terms: Sequence[str]) -> bool:
    return any(term in text for text in map(str.lower, texts) for term in terms)
