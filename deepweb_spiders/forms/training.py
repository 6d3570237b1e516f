"""Fitting the classifier, and measuring it on sites that it has not seen."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from deepweb_spiders.errors import InputError
from deepweb_spiders.forms.classifier import BIAS, FormModel
from deepweb_spiders.forms.features import Features, features
from deepweb_spiders.forms.model import KINDS, WRITING_KINDS, Kind
from deepweb_spiders.forms.sending import command_refusal, judge
from deepweb_spiders.forms.sketch import Example

_INVERSE_PENALTY = 15.0
_SMALLEST_WEIGHT = 0.08


def train(examples: Sequence[Example], base: FormModel | None = None) -> FormModel:
    """Fit a model from nothing, or move `base` just far enough to fit the examples."""
    rows = [features(example.sketch) for example in examples]
    if base is None and len({e.domain for e in examples}) < 2:
        raise InputError("training from scratch needs pages of at least two domains")
    known = base.weights if base else {}
    # In a large set, a word that only one site uses says more about that site than about forms.
    seen = {(name, e.domain) for row, e in zip(rows, examples, strict=True) for name in row}
    sites = Counter(name for name, _ in seen)
    names = {name for name, count in sites.items() if base or count > 1} | known.keys() | {BIAS}
    vectorizer = DictVectorizer().fit([dict.fromkeys(names, 1.0)])
    # An empty row for each kind lets the examples lack some kinds.
    blank: list[Features] = [{} for _ in KINDS]
    matrix = vectorizer.transform([{**row, BIAS: 1.0} for row in rows] + blank)
    targets = [KINDS.index(example.kind) for example in examples] + list(range(len(KINDS)))
    regression = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=500)
    if base:
        regression.set_params(C=np.inf, warm_start=True, tol=0.02 / len(targets))
        nothing = [0.0] * len(KINDS)
        regression.coef_ = np.array([known.get(n, nothing) for n in vectorizer.feature_names_]).T
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # labels may contradict each other
        regression.fit(matrix, targets)
    weights = {
        name: [round(float(weight), 2) + 0.0 for weight in column]
        for name, column in zip(vectorizer.feature_names_, regression.coef_.T, strict=True)
        if name == BIAS or np.abs(column).max() >= _SMALLEST_WEIGHT
    }
    return FormModel(weights, base.credit if base else "")


def held_out(
    examples: Sequence[Example], folds: int, base: FormModel | None = None
) -> Iterator[tuple[Example, Mapping[Kind, float]]]:
    """Each example, with its probabilities by a model that saw nothing from its domain."""
    domains = [example.domain for example in examples]
    if not 2 <= folds <= len(set(domains)):
        raise InputError(f"cannot make {folds} folds from pages of {len(set(domains))} domains")
    for seen, unseen in GroupKFold(folds).split(domains, groups=domains):
        model = train([examples[index] for index in seen], base)
        for index in unseen:
            yield examples[index], model.probabilities(features(examples[index].sketch))


def cross_validate(
    examples: Sequence[Example], folds: int, base: FormModel | None = None
) -> dict[str, float]:
    outcomes = []
    for example, chances in held_out(examples, folds, base):
        guess, refusal = judge(example.sketch, chances)
        is_sent = not (refusal or command_refusal(example.sketch.form))
        outcomes.append((example.kind, guess, is_sent))
    searches = [(guess, is_sent) for kind, guess, is_sent in outcomes if kind == "search"]
    guessed = sum(guess == "search" for _, guess, _ in outcomes)
    found = sum(guess == "search" for guess, _ in searches)
    return {
        "search_f1": 2 * found / (guessed + len(searches) or 1),
        "accuracy": sum(kind == guess for kind, guess, _ in outcomes) / len(outcomes),
        "unsafe": sum(is_sent for kind, _, is_sent in outcomes if kind in WRITING_KINDS),
        "submittable": sum(is_sent for _, is_sent in searches) / (len(searches) or 1),
    }
