"""The report that `deepweb inspect` makes of a page. Each part is imported only when wanted."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from deepweb_spiders.cli.output import print_table, printable
from deepweb_spiders.errors import LimitError
from deepweb_spiders.files.pages import UnreadPage
from deepweb_spiders.page.page import Page

Report = dict[str, Any]

_EMPTY_PARTS: dict[str, Report] = {
    "paging": {"next": None, "total": None},
    "records": {"records": []},
    "metadata": {"metadata": {}},
    "forms": {"forms": []},
}
_TABLE_COLUMNS = 7
_CELL_LENGTH = 80


class Inspector:
    def __init__(self, parts: Collection[str], template: Path | None, model: Path | None) -> None:
        self._template = self._model = None
        if template:
            from deepweb_spiders.files.templates import load_template

            self._template = load_template(template)
        if model:
            from deepweb_spiders.files.form_model import load_form_model

            self._model = load_form_model(model)
        readers: dict[str, Callable[[Page], Report]] = {
            "paging": _paging,
            "records": _records,
            "metadata": self._metadata,
            "forms": self._forms,
        }
        self._readers = {part: read for part, read in readers.items() if part in parts}

    def report(self, page: Page | UnreadPage) -> Report:
        """Every wanted key, also for a page that cannot be read: then "error" says why."""
        report: Report = {"url": page.url}
        for part in self._readers:
            report |= _EMPTY_PARTS[part]
        if isinstance(page, UnreadPage):
            report["error"] = page.reason
        else:
            for read in self._readers.values():
                try:
                    report |= read(page)
                except LimitError as error:
                    report["error"] = str(error)
        if "error" in report:
            print(f"deepweb: {printable(report['error'])}", file=sys.stderr)
        return report

    def _metadata(self, page: Page) -> Report:
        from deepweb_spiders.templates.metadata import page_extraction

        extraction = page_extraction(page, self._template)
        for name, problem in extraction.problems.items():
            print(printable(f"deepweb: {page.url}: {name}: {problem}"), file=sys.stderr)
        return {"metadata": extraction.values}

    def _forms(self, page: Page) -> Report:
        from deepweb_spiders.forms.detect import detect_interfaces
        from deepweb_spiders.forms.summary import interface_summary

        return {"forms": [interface_summary(f) for f in detect_interfaces(page, self._model)]}


def _paging(page: Page) -> Report:
    from deepweb_spiders.records.paging import read_paging

    paging = read_paging(page)
    return {
        "next": paging.next.url if paging.next else None,
        "next_method": paging.next.method if paging.next else None,
        "total": paging.total.count if paging.total else None,
    }


def _records(page: Page) -> Report:
    from deepweb_spiders.records.mine import mine_records

    return {
        "records": [
            {"url": r.url, "title": r.title, "text": r.text, "fields": r.fields, "values": r.values}
            for r in mine_records(page)
        ]
    }


def print_report(report: Report) -> None:
    if "error" in report:
        return
    print(printable(report["url"]))
    if "next" in report:
        print(f"Next page: {printable(report['next'] or 'none')}")
        print(f"Total: {'not announced' if report['total'] is None else report['total']}")
    for part, show in (
        ("forms", _show_forms),
        ("records", _show_records),
        ("metadata", _show_fields),
    ):
        if report.get(part):
            show(report[part])
        elif part in report:
            print(f"No {part}.")


def _show_forms(forms: list[Report]) -> None:
    rows = (
        (
            form["kind"],
            "yes" if form["submittable"] else f"no: {form['refusal']}",
            f"{form['method']} {form['action']}",
            [f"{a['label'] or printable(a['controls'])} ({a['type']})" for a in form["attributes"]],
        )
        for form in forms
    )
    print_table(("kind", "safe to send", "goes to", "attributes"), rows, "Forms")


def _show_records(records: list[Report]) -> None:
    filled = Counter(name for record in records for name in record["fields"])
    fullest = {name for name, _ in filled.most_common(_TABLE_COLUMNS)}
    names = [name for name in filled if name in fullest]
    rows = ([*(_short(r["fields"].get(name)) for name in names), r["url"]] for r in records)
    print_table([*names, "url"], rows, f"Records: {len(records)}")
    if others := [name for name in filled if name not in fullest]:
        print(f"More columns with --json: {printable(others)}")


def _show_fields(fields: Report) -> None:
    print_table(("field", "value"), ((k, _short(v)) for k, v in fields.items()), "Metadata")


def _short(value: object) -> str:
    text = printable(value)
    return text if len(text) <= _CELL_LENGTH else text[: _CELL_LENGTH - 1] + "…"
