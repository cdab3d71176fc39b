"""Fitting one word's classifier to labelled uses."""

import warnings

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import Floats, Ints, unit
from whichsense.methods.experts import VectorExpert, usual_floors

_LOOSENESS = {"vectors": 30.0, "classic": 1.0}  # scikit-learn's C


def linear(
    uses: Floats | csr_array, labels: Ints, count: int, *, balance: float = 0.5
) -> tuple[Floats, Floats]:
    """Logistic regression's weights (senses by features) and biases.

    With `balance` 1 every sense weighs the same in all, and with 0 every use does.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    weights, biases = np.zeros((count, uses.shape[1]), np.float32), np.full(count, -30, np.float32)
    present, sizes = np.unique(labels, return_counts=True)
    biases[present] = 1
    if len(present) == 1:
        return weights, biases
    emphasis = sizes[np.searchsorted(present, labels)] ** -balance
    looseness = _LOOSENESS["classic" if isinstance(uses, csr_array) else "vectors"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        fitted = LogisticRegression(C=looseness, max_iter=200).fit(
            uses, labels, emphasis / emphasis.mean()
        )
    both = np.array([-0.5, 0.5]) if len(present) == 2 else np.ones(len(present))
    weights[present], biases[present] = both[:, None] * fitted.coef_, both * fitted.intercept_
    return weights, biases


def centres(vectors: Floats, labels: Ints, count: int) -> Floats:
    members = labels == np.arange(count)[:, None]
    return unit(members.astype(np.float32) @ vectors)


def vector_expert(
    vectors: Floats, labels: Ints, fitted: tuple[Floats, Floats], anchors: Floats
) -> VectorExpert:
    """An expert to which a use fits if it is about as typical as the sense's least typical."""
    count = len(fitted[0])
    means = centres(vectors, labels, count)
    likeness = (vectors @ means.T)[np.arange(len(labels)), labels]
    floors = usual_floors(np.bincount(labels, minlength=count))
    for sense in np.flatnonzero(np.bincount(labels) >= 20):
        floors[sense] = np.percentile(likeness[labels == sense], 2) - 0.02
    return VectorExpert(*fitted, np.arange(count), means, floors, anchors)
