"""The share of broken fields that are repaired after a redesign.

python -m benchmarks.repair [DATA/templates]

The demo's video site is crawled before and after its redesign, and gains videos in between.
The folder, as for templates.py, has real pages, which are redesigned here: classes and ids are
renamed, and blocks are moved and wrapped. A field is broken if its old rules get under 90% of the
values that they got before, and repaired if the new ones reach that on pages that were not stored.
"""

from __future__ import annotations

import argparse
import copy
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

from benchmarks.templates import Row, page_of, read_rows
from deepweb_spiders.demo.server import serve
from deepweb_spiders.demo.video import TEMPLATE, VideoSite
from deepweb_spiders.demo.video_pages import second_design
from deepweb_spiders.files.templates import load_template
from deepweb_spiders.page.digest import digest
from deepweb_spiders.page.page import Page
from deepweb_spiders.store.open import open_store
from deepweb_spiders.templates.apply import apply_kind
from deepweb_spiders.templates.learn.template import learn_template
from deepweb_spiders.templates.learn.wanted import Example
from deepweb_spiders.templates.model import PageKind
from deepweb_spiders.templates.reading import Reading
from deepweb_spiders.templates.repair import repair_kind
from deepweb_spiders.templates.rows import describe, row_changes

_STORED_PAGES = 6
_WORKING = 0.9


def values_of(kind: PageKind, page: Page) -> Row:
    return apply_kind(kind, Reading(page)).values


def broken_fields(before: list[Row], after: list[Row]) -> set[str]:
    pairs = list(zip(before, after, strict=True))
    held = Counter(name for old in before for name in old)
    kept = Counter(name for old, new in pairs for name in old if new.get(name) == old[name])
    return {name for name in held if kept[name] < _WORKING * held[name]}


def demo_outcome() -> tuple[set[str], set[str]]:
    """The fields that the redesign broke, and those that a second crawl left broken."""
    site = VideoSite(size=60)
    every, site.videos, site.size = site.videos, site.videos[:30], 30
    with tempfile.TemporaryDirectory() as scratch, serve(site) as server:
        template, store = shutil.copy(TEMPLATE, scratch), str(Path(scratch, "demo.db"))
        command = [sys.executable, "-m", "deepweb_spiders", "video", template, server.url]
        for _ in range(2):
            subprocess.run(
                [*command, "--delay=0", "--store", store], check=True, capture_output=True
            )
            site.videos, site.size, site.redesigned = every, len(every), True
        with open_store(store) as opened:
            rows = {row["url"]: row for row in opened.find("videos")}
    kind, new = load_template(TEMPLATE).pages[-1], every[30:]
    pages = [Page(server.url + video.path[1:], second_design(video, every[:3])) for video in new]
    truth = [video.row(server.url) for video in new]
    truth = [{name: value for name, value in row.items() if value is not None} for row in truth]
    broken = broken_fields(truth, [values_of(kind, page) for page in pages])
    return broken, broken & broken_fields(truth, [rows.get(page.url, {}) for page in pages])


def redesigned(page: Page) -> Page:
    """Each change depends only on an element's names, so all pages of a site change alike."""
    root = copy.deepcopy(page.root)
    for element in list(root.iter(etree.Element)):
        draw = random.Random(f"{element.tag} {element.get('class')}")
        for attribute in ("class", "id"):
            if names := element.get(attribute, "").split():
                renamed = ("".join(chr(97 + ord(c) % 26) for c in digest(n)[:6]) for n in names)
                element.set(attribute, " ".join(renamed))
        if element.tag in ("h1", "h2", "b", "strong"):
            element.tag = {"h1": "h2", "h2": "h3", "b": "strong", "strong": "b"}[element.tag]
        if element.tag in ("div", "td", "dd", "li") and draw.random() < 0.5:
            wrapper = etree.Element("section", {"class": "wrap"})
            wrapper.text, element.text = element.text, None
            wrapper.extend(list(element))
            element.append(wrapper)
    for parent in root.xpath("//body | //body/* | //body/*/* | //body/*/*/*"):
        if len(parent) > 1 and all(child.tag in ("div", "script") for child in parent):
            parent.append(parent[0])
    return Page(page.url, etree.tostring(root, encoding="unicode", method="html"))


def site_outcome(site: Path) -> tuple[set[str], set[str]]:
    examples = read_rows(site, "examples.jsonl")
    kind = learn_template([Example(page_of(r), r["fields"]) for r in examples]).template.pages[0]
    pages = [page_of(row) for row in examples + read_rows(site, "gold.jsonl")]
    described = [(page, describe(page, kind)) for page in pages[:_STORED_PAGES]]
    known = [(redesigned(page), row_changes(row, {})) for page, row in described if row]
    mended = repair_kind(kind, known)[0]
    before = [values_of(kind, page) for page in pages[_STORED_PAGES:]]
    changed = [redesigned(page) for page in pages[_STORED_PAGES:]]
    broken = broken_fields(before, [values_of(kind, page) for page in changed])
    return broken, broken & broken_fields(before, [values_of(mended, page) for page in changed])


def report(title: str, outcomes: dict[str, tuple[set[str], set[str]]]) -> None:
    broken = sum(len(fields) for fields, _ in outcomes.values())
    left = [f"{site}/{name}" for site, (_, fields) in outcomes.items() for name in sorted(fields)]
    print(f"{title}: {broken - len(left)} of {broken} broken fields repaired", *left, sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    report("demo", {"demo": demo_outcome()})
    if folder:
        sites = sorted(path.parent for path in folder.glob("*/gold.jsonl"))
        report("real pages", {site.name: site_outcome(site) for site in sites})


if __name__ == "__main__":
    main()
