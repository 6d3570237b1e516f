"""Train the ranker of data regions, and report its cross-validation by site.

    python -m benchmarks.train_record_ranker FOLDER [--write]

FOLDER holds gold.jsonl (page, site, url, records with their text) and the gzipped pages.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold

from benchmarks.ranker_examples import EMPTIED, WHOLE, Example, examples
from deepweb_spiders import records

CREDIT = (
    "Trained on result pages from the test data of these projects, with their expected outputs and"
    " model-labelled record boundaries: Testbed-Dataset-for-Data-Record-Extraction-and-Alignment,"
    " archive-query-log, autopager, city-scrapers, aile, opacclient and pydepta (MIT); juriscraper"
    " (BSD-2-Clause); portia (BSD-3-Clause); GerapyAutoExtractor, WechatSogou and GoogleScraper"
    " (Apache-2.0)."
)
PENALTY = 0.6
WEIGHT_OF_A_COPY = 0.25
# A page that lost its list and says nothing of it is rare, and often still shows a fair list.
WEIGHTS = {WHOLE: 1, EMPTIED: 0.08}
FOLDS, SHUFFLES = 10, 3

Floats = NDArray[np.float64]


def matrix(example: Example, names: list[str]) -> Floats:
    return np.array([[c.get(name, 0) for name in names] for c in example.choices], dtype=float)


def fit(known: list[tuple[Example, Floats]]) -> Floats:
    """Weights under which a softmax over each page's choices favours the best ones."""
    taught, matrices = zip(*(pair for pair in known if max(pair[0].f1) > 0.6), strict=True)
    features = np.concatenate(matrices)
    gain = np.concatenate([(np.array(e.f1) / max(e.f1)) ** 12 + 1e-12 for e in taught])
    sizes = [len(example.f1) for example in taught]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(taught)), sizes)
    weight = np.array([WEIGHTS.get(e.group, WEIGHT_OF_A_COPY) for e in taught])
    spread = np.maximum(features.std(axis=0), 0.3)  # so that the penalty is the same for each
    features /= spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        every, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * gain, starts)
        slope = weight[owner] * odds * (1 / every[owner] - gain / good[owner])
        value = weight @ np.log(every / good) + PENALTY * weights @ weights
        telling = np.abs(slope) > 1e-7  # most choices are far out of the running
        return float(value), slope[telling] @ features[telling] + 2 * PENALTY * weights

    start = np.zeros(features.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-5).x / spread)


def cross_validate(known: list[tuple[Example, Floats]]) -> list[float]:
    """The F1 of each example under weights that never saw its site."""
    reached, sites = [0.0] * len(known), [example.site for example, _ in known]
    for seed in range(SHUFFLES):
        folds = GroupKFold(FOLDS, shuffle=True, random_state=seed)
        for train, test in folds.split(known, groups=sites):
            weights = fit([known[i] for i in train])
            for i in test:
                example, features = known[i]
                reached[i] += example.f1[int(np.argmax(features @ weights))] / SHUFFLES
    return reached


def report(known: list[tuple[Example, Floats]]) -> None:
    results = [(e, f1) for (e, _), f1 in zip(known, cross_validate(known), strict=True)]
    for example, f1 in results:
        if example.group == WHOLE and f1 < 0.9:
            print(f"{example.name}: {f1:.2f}, best region {max(example.f1):.2f}")
    for group in sorted({example.group for example, _ in known}):
        f1, ceiling = np.mean([(f1, max(e.f1)) for e, f1 in results if e.group == group], axis=0)
        print(f"{group}: cross-validated f1 {f1:.3f}, best region {ceiling:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the packaged weights")
    arguments = parser.parse_args()
    made = list(examples(arguments.folder))
    names = sorted({name for example in made for choice in example.choices for name in choice})
    known = [(example, matrix(example, names)) for example in made]
    report(known)
    if arguments.write:
        weights = dict(zip(names, fit(known).round(3).tolist(), strict=True))
        text = json.dumps({"credit": CREDIT, "weights": weights}, indent=1)
        Path(records.__file__).with_name("weights.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
