"""Fields of detail pages: by learned templates, and from video pages with none given."""

from __future__ import annotations

import gzip
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.scorer.measures import Figures, Tally, texts
from benchmarks.scorer.product import deepweb, inspect, read_jsonl, saved_page


def values(value: Any) -> set[str]:
    """Gold labels are whole text nodes, so separators at their ends are ignored."""
    return {text.strip(" :|") for text in texts(value)}


def learn(site: Path, scratch: Path) -> Path:
    examples, template = scratch / "examples.jsonl", scratch / f"{site.name}.yaml"
    with examples.open("w", encoding="utf-8") as out:
        for number, row in enumerate(read_jsonl(site / "examples.jsonl")):
            page = scratch / f"{number}.html"
            page.write_bytes(gzip.decompress((site / row["page"]).read_bytes()))
            print(json.dumps({**row, "page": page.name}, ensure_ascii=False), file=out)
    deepweb("template", "learn", examples, "--encoding", "utf-8", "-o", template)
    return template


def site_tally(site: Path) -> Tally:
    rows = read_jsonl(site / "gold.jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        pages = [saved_page(site, row, "utf-8") for row in rows]
        lines = inspect(pages, "metadata", "--template", learn(site, Path(scratch)))
    cells = [
        (values(line["metadata"].get(name)), values(gold))
        for row, line in zip(rows, lines, strict=False)
        for name, gold in row["fields"].items()
    ]
    return Tally.total(Tally(bool(g) and p == g, bool(p), bool(g)) for p, g in cells)


def templates(folder: Path) -> Figures:
    sites = sorted(path.parent for path in folder.glob("*/examples.jsonl"))
    return Tally.total(map(site_tally, sites)).figures()


def agrees(name: str, found: Any, gold: Any) -> bool:
    if found is None or gold is None:
        return found is gold
    if name == "description":
        return "".join(str(found).split()).startswith("".join(gold.split()))
    if name == "uploadedTime":
        return bool(str(found)[:10] == gold)
    return texts(found) == texts(gold)


def video(folder: Path) -> Figures:
    rows = read_jsonl(folder / "gold.jsonl")
    tallies = []
    for row, line in zip(
        rows, inspect([saved_page(folder, r, "utf-8") for r in rows], "metadata"), strict=False
    ):
        for name, gold in row["fields"].items():
            found = line["metadata"].get(name)
            accepted = [gold, *row.get("alsoAccepted", {}).get(name, ())]
            right = any(agrees(name, found, value) for value in accepted)
            if not (right and None in (found, gold)):
                tallies.append(Tally(right, found is not None, gold is not None))
    return Tally.total(tallies).figures()
