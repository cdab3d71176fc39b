"""Clustering a word's uses, choosing the number of senses.

k-means alone splits a dominant sense before it finds a rare one. So the uses are first split far
too finely, and the parts are joined again while their centres are alike.
"""

import warnings

import numpy as np

from whichsense.arrays import Floats, Ints, unit
from whichsense.learning import mixture

_MOST_PARTS = 16
_SMALLEST = 0.015  # a part with less than this share, or under three uses, joins its nearest


def threshold(anchors: Floats) -> float:
    """The cosine from which two centres are one sense. Anchors draw a sense's uses together."""
    return 0.805 if len(anchors) else 0.775


def cluster(vectors: Floats, count: int | None, alike: float, seed: int) -> Ints:
    """Each use's sense, numbered by falling size. Without a `count`, parts are joined while the
    cosine of two centres is at least `alike`."""
    labels = join(vectors, split(vectors, count or 1, seed), count, alike)
    settled = mixture.settle(vectors, np.eye(labels.max() + 1)[labels]).argmax(1)
    if count is None or len(np.unique(settled)) == labels.max() + 1:
        labels = _renumbered(settled)
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def split(vectors: Floats, fewest: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    parts = max(int(np.clip(len(vectors) ** 0.5 / 1.5, 4, _MOST_PARTS)), 2 * fewest)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct uses than parts
        found = KMeans(min(parts, len(vectors)), n_init=3, random_state=seed).fit_predict(vectors)
    return _renumbered(found)


def join(vectors: Floats, labels: Ints, count: int | None, alike: float) -> Ints:
    sizes = np.bincount(labels).astype(float)
    sums = np.eye(len(sizes), dtype=np.float32)[labels].T @ vectors
    while len(sizes) > (count or 1):
        products = sums @ sums.T
        # Leaving out each use's product with itself keeps a small part from looking distinct.
        within = ((products.diagonal() - sizes) / (sizes * (sizes - 1)).clip(1)).clip(0.05)
        likeness = products / np.outer(sizes, sizes) / np.sqrt(np.outer(within, within))
        tiny = sizes < max(3, _SMALLEST * len(vectors))
        likeness += 100 * (tiny[:, None] | tiny)
        kept, gone = np.unravel_index(np.triu(likeness + 1, 1).argmax(), likeness.shape)
        if count is None and likeness[kept, gone] < alike:
            break
        sums[kept] += sums[gone]
        sizes[kept] += sizes[gone]
        sums, sizes = np.delete(sums, gone, 0), np.delete(sizes, gone)
        labels = _renumbered(np.where(labels == gone, kept, labels))
    return labels


def _renumbered(labels: Ints) -> Ints:
    return np.unique(labels, return_inverse=True)[1]


def flatten(vectors: Floats, labels: Ints) -> Floats:
    """Places on a map: the two directions in which the senses, and then the uses, differ most."""
    from sklearn.utils.extmath import randomized_svd

    centres = unit(np.eye(labels.max() + 1, dtype=np.float32)[labels].T @ vectors)
    stretched = vectors + centres[labels]
    axes = randomized_svd(stretched - stretched.mean(0), 2, random_state=0)[2]
    points: Floats = vectors @ axes.T
    return points
