"""Pair F1 of merging beside TF-IDF, on every folder that holds a.csv, b.csv and matches.csv.

python -m benchmarks.merging FOLDER...

The baseline pairs rows one to one by cosine. It is given every advantage: for each set, the best of
words and character trigrams, of whole rows and names alone, and the best threshold by the labels.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from benchmarks.dirty_tables import read_rows
from deepweb_spiders.files.tables import read_tables
from deepweb_spiders.integrate.merge.entities import merge_rows

Pair = tuple[str, str]


def merged_pairs(folder: Path) -> set[Pair]:
    first, second = folder / "a.csv", folder / "b.csv"
    return {
        (one.id, other.id)
        for entity in merge_rows(read_tables([first, second], ["id"]))
        for one, other in product(entity.members, repeat=2)
        if (one.source, other.source) == (str(first), str(second))
    }


def tfidf_pairs(folder: Path, by_letters: bool, whole_rows: bool) -> Iterator[Pair]:
    """One-to-one pairs, the likest first."""
    first, second = read_rows(folder / "a.csv"), read_rows(folder / "b.csv")
    cells = [[cell for cell in list(row.values())[1:] if cell] for row in first + second]
    options = {"analyzer": "char_wb", "ngram_range": (3, 3)} if by_letters else {}
    vectors = TfidfVectorizer(sublinear_tf=True, **options).fit_transform(
        " ".join(each if whole_rows else each[:1]) for each in cells
    )
    index = NearestNeighbors(n_neighbors=10, metric="cosine").fit(vectors[len(first) :])
    distances, nearest = index.kneighbors(vectors[: len(first)])
    taken: set[str] = set()
    for at in distances.ravel().argsort(kind="stable"):
        pair = first[at // 10]["id"], second[nearest.flat[at]]["id"]
        if taken.isdisjoint(pair):
            taken.update(pair)
            yield pair


def best_tfidf(folder: Path, gold: set[Pair]) -> float:
    best = 0.0
    for by_letters, whole_rows in product((False, True), repeat=2):
        right = 0
        for found, pair in enumerate(tfidf_pairs(folder, by_letters, whole_rows), 1):
            right += pair in gold
            best = max(best, 2 * right / (found + len(gold)))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    scores = []
    print(f"{'set':24}precision  recall      F1  TF-IDF")
    for root in parser.parse_args().folders:
        for matches in sorted(root.glob("*/matches.csv")):
            gold = {(row["a_id"], row["b_id"]) for row in read_rows(matches)}
            found = merged_pairs(matches.parent)
            right = len(found & gold)
            shares = right / (len(found) or 1), right / len(gold)
            f1 = 2 * right / (len(found) + len(gold))
            scores.append((*shares, f1, best_tfidf(matches.parent, gold)))
            print(
                f"{matches.parent.name:25}" + "".join(f"{x:8.3f}" for x in scores[-1]), flush=True
            )
    print(f"{'mean':25}" + "".join(f"{fmean(each):8.3f}" for each in zip(*scores, strict=True)))


if __name__ == "__main__":
    main()
