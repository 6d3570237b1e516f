"""Records that one source lists more than once.

The near neighbours within a source are mostly variants, such as the black and the white model, so
the test is stricter than across sources.
"""

from __future__ import annotations

import numpy as np

from deepweb_spiders.integrate.merge.evidence import Evidence
from deepweb_spiders.integrate.vectors import Numbers

_OBJECTIONS_COUNT = 2.5  # times what they count across sources
_SUPPORT = 2.0  # from the other cells, for names that differ or that several things share
_LEAST_SCORE, _LEAST_LEAD = 4.0, 3.0


def copies(evidence: Evidence) -> Numbers:
    """The pairs that are copies, the best supported first."""
    wording, within = evidence.wording, ~evidence.across
    weights = evidence.usual_weights[evidence.cells]
    weights = np.where(weights < 0, _OBJECTIONS_COUNT * weights, weights)
    cells = evidence.features[:, evidence.cells] @ weights
    variants = wording.one_number_differs + wording.similar_code > 0
    agreeing = within & (cells >= 0) & ~evidence.clashing & ~variants
    supported = cells > _SUPPORT

    is_ambiguous = np.zeros(len(evidence.rows), bool)
    for end in (evidence.left, evidence.right):
        is_ambiguous[end[within & (wording.same_name > 0) & ~agreeing]] = True
    named_alike = (wording.worse_covered > 0.98) & (wording.same_name + cells > 0.5)
    telling = wording.shared_weight + cells / 3 >= 1
    doubted = is_ambiguous[evidence.left] | is_ambiguous[evidence.right]
    plain = agreeing & named_alike & telling & (cells >= 1.5 * _SUPPORT * doubted)

    coded = (wording.same_code > 0.7) & ~evidence.clashing
    reworded = coded | (agreeing & supported & (wording.both_differ < 0.3))
    found = np.flatnonzero(plain | (reworded & _stand_out(evidence, within & ~plain)))
    return found[np.argsort(-cells[found], kind="stable")]


def _stand_out(evidence: Evidence, competing: Numbers) -> Numbers:
    """Which competing pairs are good, and far better than any other of their two records."""
    scores = evidence.features @ evidence.usual_weights
    pairs = np.flatnonzero(competing)
    pairs = pairs[np.argsort(-scores[pairs], kind="stable")]
    ends = np.stack([evidence.left[pairs], evidence.right[pairs]], axis=1).ravel()
    later = np.delete(np.arange(len(ends)), np.unique(ends, return_index=True)[1])
    second_best = np.full(len(evidence.rows), -np.inf)
    np.maximum.at(second_best, ends[later], scores[pairs[later // 2]])
    lead = scores - np.maximum(second_best[evidence.left], second_best[evidence.right])
    return np.asarray(competing & (scores > _LEAST_SCORE) & (lead > _LEAST_LEAD))
