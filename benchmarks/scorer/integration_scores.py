"""Grouping interfaces by subject, matching their attributes, and merging records."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from html import escape
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.scorer.measures import Figures, Tally
from benchmarks.scorer.product import Json, Page, deepweb_json, on_pages, read_jsonl


def pairs(groups: Iterable[Iterable[Any]]) -> set[Hashable]:
    return {pair for group in groups for pair in combinations(sorted(set(group)), 2)}


def grouped(label_of: Mapping[Any, str]) -> list[list[Any]]:
    groups = defaultdict(list)
    for member, label in label_of.items():
        groups[label].append(member)
    return list(groups.values())


def control(name: str, widget: str, values: list[str]) -> str:
    if widget == "select":
        options = "".join(f"<option>{escape(value)}</option>" for value in values)
        return f'<select name="{name}">{options}</select>'
    if widget == "text":
        return f'<input type="text" name="{name}">'
    return "".join(
        f'<label><input type="{widget}" name="{name}" value="{i}">{escape(value)}</label>'
        for i, value in enumerate(values or [""])
    )


def render(url: str, form: Json) -> Page:
    """Write a schema as a plain form. Addresses and control names say nothing."""
    rows = "".join(
        f"<fieldset><legend>{escape(attribute['label'] or '')}</legend>"
        + "".join(
            control(f"c{i}x{j}", entry["widget"], entry["values"])
            for j, entry in enumerate(attribute["inputs"])
        )
        + "</fieldset>"
        for i, attribute in enumerate(form["attributes"])
    )
    html = f'<!doctype html><form action="/search">{rows}<button>Search</button></form>'
    return Page(url, html.encode(), "utf-8")


def schemas(folder: Path) -> Figures:
    rows = sorted(read_jsonl(folder / "gold.jsonl"), key=lambda row: row["site"])
    sources = {f"http://s{i}.example/": row for i, row in enumerate(rows) if row["forms"]}
    form_of = {
        url: max(row["forms"], key=lambda form: len(form["attributes"]))
        for url, row in sources.items()
    }
    domains = grouped({url: row["domain"] for url, row in sources.items()})
    found = on_pages("integrate", [render(url, form) for url, form in form_of.items()])
    by_subject = Tally.of(pairs(group["sources"] for group in found), pairs(domains))

    tallies = []
    for urls in domains:
        concepts = {
            (url, f"c{i}x0"): attribute["concept"]
            for url in urls
            for i, attribute in enumerate(form_of[url]["attributes"])
            if attribute["concept"] and attribute["inputs"]
        }
        found = on_pages("integrate", [render(u, form_of[u]) for u in urls], "--domain", "given")
        matched = [
            {(m["url"], name) for m in attribute["members"] for name in m["controls"]}
            & concepts.keys()
            for group in found
            for attribute in group["attributes"]
        ]
        tallies.append(Tally.of(pairs(matched), pairs(grouped(concepts))))
    return {**Tally.total(tallies).figures(), "domain_f1": by_subject.figures()["f1"]}


def merge(folder: Path) -> Figures:
    figures = {}
    for matches in sorted(folder.glob("*/matches.csv")):
        with matches.open(encoding="utf-8", newline="") as lines:
            gold = {(row["a_id"], row["b_id"]) for row in csv.DictReader(lines)}
        tables = matches.with_name("a.csv"), matches.with_name("b.csv")
        found = {
            (a["id"], b["id"])
            for entity in deepweb_json("merge", *tables, "--id", "id")
            for a in entity["members"]
            for b in entity["members"]
            if a["id"].startswith("a") and b["id"].startswith("b")
        }
        figures[matches.parent.name] = Tally.of(found, gold).figures()["f1"]
    return {**figures, "f1": fmean(figures.values())}
