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
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def owners(bounds: Ints) -> Ints:
    """The group of each flat element."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def runs(labels: Ints) -> Ints:
    """The bounds of the runs of equal labels."""
    return np.append(np.flatnonzero(np.diff(labels, prepend=-1)), len(labels))


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """All the ``range(start, end)`` laid end to end, and their bounds."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes), bounds


def group_max(values: Floats, bounds: Ints) -> Floats:
    """Each element's group maximum. No group may be empty."""
    return np.repeat(np.maximum.reduceat(values, bounds[:-1]), np.diff(bounds))


def group_sum(values: Floats, bounds: Ints) -> Floats:
    """Each element's group total. No group may be empty."""
    return np.repeat(np.add.reduceat(values, bounds[:-1]), np.diff(bounds))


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
