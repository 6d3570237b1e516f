"""The work of `deepweb search`: running its spider, and showing what comes."""

from __future__ import annotations

import sys
from collections import Counter
from dataclasses import asdict
from typing import Any, Literal

from deepweb_spiders.cli.asking import Manners, run_asking
from deepweb_spiders.cli.crawling import INTERRUPTED, counted
from deepweb_spiders.cli.output import print_json, print_table, printable
from deepweb_spiders.errors import DeepwebError
from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.search.answers import shown_columns
from deepweb_spiders.page.urls import site_of
from deepweb_spiders.store.searching import Report, Search

_ARRIVALS_SHOWN = 5  # of each source; the merged answer has them all
_WIDEST_CELL = 60


def ask_sources(search: Search, every: bool, patience: float, manners: Manners) -> bool:
    """Return whether the user interrupted it."""
    if not (holdings := search.sources_to_ask(every)):
        return False
    from deepweb_spiders.spiders.searching import SearchSpider

    reasons: dict[str, str] = {}
    was_interrupted = False
    arguments = {"search": search, "holdings": holdings, "patience": patience}
    try:
        reasons = {j.site: j.run.reason for j in run_asking(SearchSpider, arguments, manners).jobs}
    except (SystemExit, KeyboardInterrupt):
        was_interrupted = True
    for source, report in search.reports.items():
        if report.state == "asking":
            reason = reasons.get(search.documents[source]["site"]) or "the search was stopped"
            search.finish(source, "partial" if report.matches else "failed", reason)
    return was_interrupted


def conclude(search: Search, was_interrupted: bool) -> None:
    if was_interrupted:
        sys.exit(INTERRUPTED)
    states = {report.state for report in search.reports.values()}
    if states - {"skipped"} == {"failed"}:
        raise DeepwebError("no source answered; --offline searches the stored records")


class Display:
    """The answer goes to standard output, and the news on the way to standard error."""

    def __init__(
        self, search: Search, style: Literal["table", "json", "events"], is_live: bool
    ) -> None:
        self._search, self._style, self._is_live = search, style, is_live
        search.on_rows, search.on_report = self._show_rows, self._show_report

    def show_answer(self, top: int | None) -> None:
        entities = self._search.entities()
        if self._style != "table":
            mark = {"event": "entity"} if self._style == "events" else {}
            for entity in entities[:top]:
                print_json({**mark, **entity})
        elif entities:
            self._print_table(entities[:top])
        states = Counter(report.state for report in self._search.reports.values())
        sources = ", ".join(f"{count} {state}" for state, count in states.items())
        shown = f"the best {top:,} of " if top and top < len(entities) else ""
        _tell(f"{shown}{counted(len(entities), 'results')}; sources: {sources}")

    def _print_table(self, entities: list[dict[str, Any]]) -> None:
        columns = shown_columns(self._search.subject, self._search.wishes, entities)
        rows = (
            [
                *(_short(entity["fields"].get(column)) for column in columns),
                list(dict.fromkeys(site_of(member["source_url"]) for member in entity["members"])),
            ]
            for entity in entities
        )
        print_table([*columns, "sources"], rows)

    def _show_rows(self, report: Report, rows: list[Row]) -> None:
        if self._style == "events":
            for row in rows:
                print_json({"event": "record", **asdict(row)})
            return
        room = _ARRIVALS_SHOWN - (report.matches - len(rows)) if self._is_live else 0
        for row in rows[: max(room, 0)]:
            cells = [row.title, *(wish.shown(row) for wish in self._search.wishes)]
            line = " · ".join(map(_short, dict.fromkeys(filter(None, cells))))
            _tell(f"  {site_of(report.url)}: {line}")

    def _show_report(self, report: Report) -> None:
        if self._style == "events":
            print_json({"event": "source", **asdict(report)})
            return
        found = (
            [] if report.state in ("skipped", "failed") else [counted(report.matches, "records")]
        )
        found += [counted(report.requests, "requests")] if report.requests else []
        details = "; ".join(filter(None, [", ".join(found), report.reason]))
        _tell(f"{report.state:8}{report.url}: {details}")


def _short(cell: object) -> str:
    text = printable(cell)
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 1]}…"


def _tell(news: str) -> None:
    print(printable(news), file=sys.stderr, flush=True)
