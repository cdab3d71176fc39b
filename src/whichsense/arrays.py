"""Ragged arrays: group i of a flat array is ``flat[bounds[i]:bounds[i + 1]]``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def bounds_of(sizes: Ints | Bools) -> Ints:
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def sizes_of(bounds: Ints) -> Ints:
    """As `np.diff`, whose checks take longer than the work does for one sentence."""
    return bounds[1:] - bounds[:-1]


def owners(bounds: Ints) -> Ints:
    """The group of each flat element."""
    return np.arange(len(bounds) - 1).repeat(sizes_of(bounds))


def runs(labels: Ints) -> Ints:
    """The bounds of the runs of equal labels."""
    edges = np.ones(len(labels) + 1, bool)
    np.not_equal(labels[1:], labels[:-1], out=edges[1:-1])
    return edges.nonzero()[0]


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """All the ``range(start, end)`` laid end to end, and their bounds."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(sizes), bounds


def group_max(values: Floats, bounds: Ints) -> Floats:
    """Each element's group maximum. No group may be empty."""
    return np.maximum.reduceat(values, bounds[:-1]).repeat(sizes_of(bounds))


def group_sum(values: Floats, bounds: Ints) -> Floats:
    """Each element's group total. No group may be empty."""
    return np.add.reduceat(values, bounds[:-1]).repeat(sizes_of(bounds))


def row_sums(values: Floats, bounds: Ints) -> Floats:
    """Each group's total; 0 for an empty one."""
    filled, sums = sizes_of(bounds) > 0, np.zeros(len(bounds) - 1, values.dtype)
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled])
    return sums


def group_argmax(values: Floats, bounds: Ints) -> Ints:
    """The flat index of each group's first maximum. No group may be empty."""
    tops = np.flatnonzero(values == group_max(values, bounds))
    return tops[np.searchsorted(tops, bounds[:-1])]


def group_softmax(scores: Floats, bounds: Ints) -> Floats:
    weights = np.exp(scores - group_max(scores, bounds))
    return weights / group_sum(weights, bounds)


def with_blank(rows: Floats) -> Floats:
    """With a last row of zeros, for what is not there."""
    return np.vstack([rows, np.zeros((1, rows.shape[1]), rows.dtype)])


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one; a zero row stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
