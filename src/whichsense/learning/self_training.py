"""Self-training on the encoder's vectors."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import log_softmax

from whichsense.arrays import Floats, Ints, unit
from whichsense.learning import clustering, mixture

SEED_WEIGHT = 3  # a seed counts for this many of the text's uses
_AGREEMENT = 0.05  # the weight of a model's agreeing with the seeds, beside its likelihood
_LENIENCE = 0.06  # seeds say that senses exist, so clusters may be this much more alike


def learn(
    vectors: Floats, seeds: Floats, alike: float, seed: int, report: Callable[[Ints], None]
) -> Floats:
    """Each use's probability for each sense. `seeds` holds the sum of each sense's seed vectors.

    A lone seed may be untypical of its sense. So if the text falls into enough clusters by itself,
    training also starts from those, matched to the seeds, and the better outcome is kept.
    """
    count = len(seeds)
    starts: list[Floats] = [np.zeros((len(vectors), count))]
    parts = clustering.join(
        vectors, clustering.split(vectors, count, seed), None, alike + _LENIENCE
    )
    if parts.max() + 1 >= count:
        clusters = mixture.settle(
            vectors, np.eye(count)[clustering.join(vectors, parts, count, alike)]
        )
        likeness = unit(seeds) @ unit(clusters.T @ vectors).T
        starts.append(clusters[:, linear_sum_assignment(-likeness)[1]])

    def merit(rounds: list[Floats]) -> float:
        agreement = log_softmax(
            mixture.CONCENTRATION * unit(seeds) @ unit(rounds[-1].T @ vectors).T, 1
        )
        return mixture.likelihood(vectors, rounds[-1]) + _AGREEMENT * float(agreement.trace())

    outcomes: list[list[Floats]] = [[] for _ in starts]
    for start, rounds in zip(starts, outcomes, strict=True):
        mixture.settle(vectors, start, SEED_WEIGHT * seeds, rounds.append)
    best = max(outcomes, key=merit)
    for memberships in best:
        report(np.where(memberships.max(1) > 0.8, memberships.argmax(1), -1))
    return best[-1]
