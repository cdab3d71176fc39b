"""Senses as a mixture: each has a centre and a share, and uses scatter around the centres."""

from collections.abc import Callable

import numpy as np
from scipy.special import logsumexp, softmax

from whichsense.arrays import Floats, unit

CONCENTRATION = 30.0  # log odds for each unit of cosine
_LEAST_SHARE = 0.02  # added to every share, so that a frequent sense cannot swallow a rare one
_MOST_ROUNDS = 30
_SETTLED = 0.002  # the share of labels that may still change


def fit(vectors: Floats, memberships: Floats, seeds: Floats | float = 0) -> tuple[Floats, Floats]:
    """The weights and biases of each sense's log odds. `seeds` are added to its summed uses."""
    centres = unit(memberships.T.astype(np.float32) @ vectors + seeds)
    return CONCENTRATION * centres, np.log(memberships.mean(0) + _LEAST_SHARE)


def odds(vectors: Floats, memberships: Floats, seeds: Floats | float = 0) -> Floats:
    weights, biases = fit(vectors, memberships, seeds)
    found: Floats = vectors @ weights.T + biases
    return found


def likelihood(vectors: Floats, memberships: Floats) -> float:
    return float(logsumexp(odds(vectors, memberships), 1).mean())


def settle(
    vectors: Floats,
    memberships: Floats,
    seeds: Floats | float = 0,
    report: Callable[[Floats], None] = lambda _: None,
) -> Floats:
    """Label the uses by the senses, and refit the senses to the labels, until few change."""
    for _ in range(_MOST_ROUNDS):
        before, memberships = memberships, softmax(odds(vectors, memberships, seeds), 1)
        report(memberships)
        if np.abs(memberships - before).sum(1).mean() / 2 < _SETTLED:
            break
    return memberships
