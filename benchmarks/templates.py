"""Time learning and applying templates, and score templates learned from other triples of pages.

python -m benchmarks.templates DATA/templates [--triples 5]

The folder has one folder for each site, with examples.jsonl, gold.jsonl and their gzipped pages.
Times are CPU times.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from deepweb_spiders.files.templates import load_template
from deepweb_spiders.page.page import Page
from deepweb_spiders.templates.embedded_json import listed
from deepweb_spiders.templates.learn.template import learn_template
from deepweb_spiders.templates.learn.wanted import Example, plain
from deepweb_spiders.templates.metadata import page_metadata
from deepweb_spiders.templates.model import Template

Row = dict[str, Any]


def read_rows(site: Path, name: str) -> list[Row]:
    rows = [json.loads(line) for line in (site / name).read_text("utf-8").split("\n") if line]
    return [row | {"body": gzip.decompress((site / row["page"]).read_bytes())} for row in rows]


def page_of(row: Row) -> Page:
    return Page.from_bytes(row["url"], row["body"], "text/html; charset=utf-8")


def learn_by_command(rows: list[Row]) -> tuple[Template, float]:
    """The template and the seconds that the whole command took, start-up included."""
    with tempfile.TemporaryDirectory() as scratch:
        examples, output = Path(scratch, "examples.jsonl"), Path(scratch, "site.yaml")
        with examples.open("w") as out:
            for number, row in enumerate(rows):
                Path(scratch, f"{number}.html").write_bytes(row["body"])
                entry = {"page": f"{number}.html", "url": row["url"], "fields": row["fields"]}
                print(json.dumps(entry), file=out)
        command = ["template", "learn", str(examples), "--encoding", "utf-8", "-o", str(output)]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, "-m", "deepweb_spiders", *command], check=True, capture_output=True
        )
        return load_template(output), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def milliseconds_to_apply(template: Template, row: Row) -> float:
    """From the page's bytes, so decoding and any parsing count."""
    start = time.process_time()
    page_metadata(page_of(row), template)
    return (time.process_time() - start) * 1000


def tally_of_triple(rows: list[Row], draw: random.Random) -> Counter[str]:
    shuffled = draw.sample(rows, len(rows))
    template = learn_template(
        [Example(page_of(row), row["fields"]) for row in shuffled[:3]]
    ).template
    tally: Counter[str] = Counter()
    for row in shuffled[3:]:
        values = page_metadata(page_of(row), template)
        for name, value in row["fields"].items():
            found, gold = (
                {plain(str(v)) for v in listed(each)} for each in (values.get(name), value)
            )
            tally.update(right=bool(gold) and found == gold, found=bool(found), gold=bool(gold))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--triples", type=int, default=5)
    options = parser.parse_args()
    draw, tally = random.Random(0), Counter[str]()
    learning, applying = [], []
    for site in sorted(path.parent for path in options.folder.glob("*/gold.jsonl")):
        examples, others = read_rows(site, "examples.jsonl"), read_rows(site, "gold.jsonl")
        template, seconds = learn_by_command(examples)
        times = [milliseconds_to_apply(template, row) for row in others]
        print(f"{site.name:28} learn {seconds:.2f} s   apply {fmean(times):.1f} ms")
        learning.append(seconds)
        applying += times
        for _ in range(options.triples):
            tally.update(tally_of_triple(examples + others, draw))
    print(f"learn: mean {fmean(learning):.2f} s, slowest {max(learning):.2f} s")
    print(f"apply: mean {fmean(applying):.2f} ms a page")
    if tally:
        print(
            f"f1 from random triples: {2 * tally['right'] / (tally['found'] + tally['gold']):.3f}"
        )


if __name__ == "__main__":
    main()
