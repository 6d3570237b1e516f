"""Bags of words as sparse TF-IDF vectors."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = Any  # scipy.sparse.csr_matrix, which has no type stubs
Numbers: TypeAlias = NDArray[Any]

_PAIRS_AT_ONCE = 50_000


def presence(bags: Iterable[Iterable[Hashable]]) -> tuple[Matrix, dict[Hashable, int]]:
    """Which terms each bag holds, and the column of each term."""
    columns: defaultdict[Hashable, int] = defaultdict(count().__next__)
    indices, starts = array("i"), array("i", [0])
    for bag in bags:
        indices.extend(map(columns.__getitem__, dict.fromkeys(bag)))
        starts.append(len(indices))
    matrix = sparse.csr_matrix(
        (np.ones(len(indices), np.float32), np.asarray(indices), np.asarray(starts)),
        shape=(len(starts) - 1, len(columns) + 1),
    )
    matrix.sort_indices()
    columns.default_factory = None
    return matrix, columns


def rarity(matrix: Matrix) -> Numbers:
    """Inverse document frequency. A few rows say little about it, so it is then nearly flat."""
    held = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.asarray(np.log((matrix.shape[0] + 20) / (held + 1)), np.float32)


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(np.asarray(matrix.power(2).sum(axis=1))).ravel()
    matrix.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(matrix.indptr))
    return matrix


def tfidf(bags: Iterable[Iterable[Hashable]]) -> Matrix:
    return weighted(presence(bags)[0])


def weighted(matrix: Matrix) -> Matrix:
    matrix.data *= rarity(matrix)[matrix.indices]
    return unit_rows(matrix)


def all_cosines(vectors: Matrix) -> Numbers:
    return np.asarray((vectors @ vectors.T).toarray())


def pair_products(first: Matrix, second: Matrix, left: Numbers, right: Numbers) -> Numbers:
    """The product of row `left[k]` of one matrix and row `right[k]` of another, for every k."""
    products = np.zeros(len(left), np.float32)
    for start in range(0, len(left), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        shared = first[left[part]].multiply(second[right[part]])
        products[part] = np.asarray(shared.sum(axis=1)).ravel()
    return products
