"""Train the ranker of data regions, and report its cross-validation by site.

    python benchmarks/train_record_ranker.py FOLDER [--write]

FOLDER holds gold.jsonl (page, site, url, records with their text) and the gzipped pages.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold

from deepweb_spiders import records
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import words
from deepweb_spiders.records.cues import own_query
from deepweb_spiders.records.evidence import Evidence
from deepweb_spiders.records.outline import Outline
from deepweb_spiders.records.regions import Region, find_regions

CREDIT = (
    "Trained on result pages from the test data of these projects, with their expected outputs and"
    " model-labelled record boundaries: Testbed-Dataset-for-Data-Record-Extraction-and-Alignment,"
    " archive-query-log, autopager, city-scrapers, aile, opacclient and pydepta (MIT); juriscraper"
    " (BSD-2-Clause); portia (BSD-3-Clause); GerapyAutoExtractor, WechatSogou and GoogleScraper"
    " (Apache-2.0)."
)
SAME_RECORD = 0.7
PENALTY = 0.08
# Few real pages have short lists, so each is also shown cut to these lengths, at these weights.
SHORTENED = {0: 0.1, 1: 0.3, 2: 0.2, 4: 0.2}

Floats = NDArray[np.float64]


class Example(NamedTuple):
    name: str
    site: str
    length: int | None  # what its list was cut to
    choices: list[dict[str, float]]
    f1: list[float]


def examples(folder: Path) -> Iterator[Example]:
    for line in (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        body = gzip.decompress((folder / row["page"]).read_bytes())
        is_utf8 = body.decode("utf-8", "ignore").encode() == body
        page = Page.from_bytes(row["url"], body, "text/html; charset=utf-8" if is_utf8 else None)
        gold = [Counter(words(record["text"])) for record in row["records"]]
        choices, f1 = judge(page, gold)
        yield Example(row["page"], row["site"], None, choices, f1)
        best = int(np.argmax(f1))
        if best and f1[best] == 1:
            for length in (length for length in SHORTENED if length < len(gold)):
                short, kept = shortened(page, best - 1, length)
                yield Example(row["page"], row["site"], length, *judge(short, kept))


def judge(page: Page, gold: list[Counter[str]]) -> tuple[list[dict[str, float]], list[float]]:
    """The measurements and the F1 of each choice. The first choice is "no records"."""
    outline = Outline(page)
    regions, evidence = find_regions(outline), Evidence(outline, own_query(page))
    f1 = [float(not gold), *(f1_of(bags(outline, region), gold) for region in regions)]
    return [evidence.of_no_list(), *map(evidence.of, regions)], f1


def bags(outline: Outline, region: Region) -> list[Counter[str]]:
    return [Counter(words(" ".join(outline.pieces[m.first : m.last]))) for m in region.members]


def f1_of(found: list[Counter[str]], gold: list[Counter[str]]) -> float:
    left = [(bag, bag.total()) for bag in gold]
    for bag in found:
        size = bag.total()
        for i, (wanted, wanted_size) in enumerate(left):
            needed = SAME_RECORD * (size + wanted_size) / 2
            if min(size, wanted_size) >= needed and (
                sum(min(bag[word], wanted[word]) for word in bag.keys() & wanted.keys()) >= needed
            ):
                del left[i]
                break
    return 2 * (len(gold) - len(left)) / (len(found) + len(gold))


def shortened(page: Page, right: int, length: int) -> tuple[Page, list[Counter[str]]]:
    """A copy of a page with only some records of its right region, and their words."""
    copy = Page(page.url, page.html)
    outline = Outline(copy)
    region = find_regions(outline)[right]
    start = random.Random(length).randrange(len(region.members) - length + 1)
    for member in region.members[:start] + region.members[start + length :]:
        for element in member.span().elements:
            while (parent := element.getparent()) is not None:
                parent.remove(element)
                if parent.tag == "body" or "".join(parent.itertext()).strip():
                    break
                element = parent
    html = etree.tostring(copy.root, method="html", encoding="unicode")
    return Page(page.url, html), bags(outline, region)[start : start + length]


def matrix(choices: list[dict[str, float]], names: list[str]) -> Floats:
    return np.array([[choice.get(name, 0) for name in names] for choice in choices], dtype=float)


def fit(taught: list[Example], names: list[str]) -> Floats:
    """Weights under which a softmax over each page's choices favours the best ones."""
    taught = [example for example in taught if max(example.f1) > 0.6]
    features = matrix([choice for example in taught for choice in example.choices], names)
    gain = np.concatenate([(np.array(e.f1) / max(e.f1)) ** 12 + 1e-12 for e in taught])
    sizes = [len(example.f1) for example in taught]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(taught)), sizes)
    weight = np.array([1 if e.length is None else SHORTENED[e.length] for e in taught])

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * gain, starts)
        slope = weight[owner] * odds * (1 / every[owner] - gain / good[owner])
        value = weight @ np.log(every / good) + PENALTY * weights @ weights
        return float(value), features.T @ slope + 2 * PENALTY * weights

    return np.asarray(minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x)


def cross_validate(known: list[Example], names: list[str]) -> list[float]:
    """The F1 of each example under weights that never saw its site."""
    reached = [0.0] * len(known)
    for train, test in GroupKFold(10).split(known, groups=[example.site for example in known]):
        weights = fit([known[i] for i in train], names)
        for i in test:
            reached[i] = known[i].f1[int(np.argmax(matrix(known[i].choices, names) @ weights))]
    return reached


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the packaged weights")
    arguments = parser.parse_args()
    known = list(examples(arguments.folder))
    names = sorted({name for example in known for choice in example.choices for name in choice})
    results = list(zip(known, cross_validate(known, names), strict=True))
    for example, f1 in results:
        if example.length is None and f1 < 0.9:
            print(f"{example.name}: {f1:.2f}, best region {max(example.f1):.2f}")
    for length in (None, *SHORTENED):
        reached = [(f1, max(e.f1)) for e, f1 in results if e.length == length]
        f1, ceiling = np.mean(reached, axis=0)
        pages = "whole pages" if length is None else f"lists cut to {length}"
        print(f"{pages}: cross-validated f1 {f1:.3f}, best region {ceiling:.3f}")
    if arguments.write:
        weights = dict(zip(names, fit(known, names).round(3).tolist(), strict=True))
        text = json.dumps({"credit": CREDIT, "weights": weights}, indent=1)
        Path(records.__file__).with_name("weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
