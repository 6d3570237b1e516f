"""Form kinds, control labels and next-page links."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote, urldefrag

from benchmarks.scorer.measures import Figures, Tally, words
from benchmarks.scorer.product import Json, inspect, read_jsonl, saved_page

WRITE_KINDS = {"login", "registration", "password_recovery", "contact", "mailing_list", "order"}


def form_pairs(folder: Path) -> Iterator[tuple[Json, Json]]:
    """Pair each gold form with the reported form that shares most control names with it.

    Parsers disagree on how many forms a broken page has, so position only breaks ties.
    """
    rows = read_jsonl(folder / "gold.jsonl")
    for row, line in zip(
        rows, inspect([saved_page(folder, r, "utf-8") for r in rows], "forms"), strict=False
    ):
        for gold in row["forms"]:
            names = set(gold.get("field_names") or gold.get("labels") or ())
            ranked = [
                (Tally.of(set(form["controls"]), names).figures()["f1"], -abs(i - gold["index"]), i)
                for i, form in enumerate(line["forms"])
            ]
            overlap, offset, best = max(ranked, default=(0, -1, 0))
            yield gold, line["forms"][best] if overlap or not offset else {}


def forms(folder: Path) -> Figures:
    pairs = [(gold["kind"], form) for gold, form in form_pairs(folder) if gold["kind"]]
    search = Tally.of(
        {i for i, (_, form) in enumerate(pairs) if form.get("kind") == "search"},
        {i for i, (kind, _) in enumerate(pairs) if kind == "search"},
    )
    return {
        **search.figures(),
        "accuracy": fmean(form.get("kind") == kind for kind, form in pairs),
        "unsafe": sum(bool(form.get("submittable")) for kind, form in pairs if kind in WRITE_KINDS),
        "submittable": fmean(bool(f.get("submittable")) for kind, f in pairs if kind == "search"),
    }


def labels(folder: Path) -> Figures:
    right = []
    for gold, form in form_pairs(folder):
        found = {
            name: attribute["label"] or ""
            for attribute in form.get("attributes", ())
            for name in attribute["controls"]
        }
        right += [
            "".join(words(found.get(name, ""))) == "".join(words(label))
            for name, label in gold["labels"].items()
            if label
        ]
    return {"accuracy": fmean(right)}


def paging(folder: Path) -> Figures:
    def plain(url: str) -> str:
        return unquote(urldefrag(url).url)

    rows = read_jsonl(folder / "gold.jsonl")
    tallies = []
    for row, line in zip(
        rows, inspect([saved_page(folder, r) for r in rows], "paging"), strict=False
    ):
        found, gold = line["next"], {plain(url) for url in row["next"]}
        tallies.append(Tally(bool(found) and plain(found) in gold, bool(found), bool(gold)))
    return Tally.total(tallies).figures()
