"""One sense per discourse: a word's other uses in a document speak for their senses."""

import numpy as np

from whichsense.arrays import Floats, Ints, group_softmax
from whichsense.methods.base import Candidates


def support(candidates: Candidates, odds: Floats) -> Floats:
    """Each candidate's mean probability in the document's other sentences, shrunk towards 0.

    Uses in one sentence say nothing of each other, since a writer may be contrasting them.
    """
    tokens, first = candidates.analysis.tokens, candidates.first[candidates.occurrence]
    chances = group_softmax(odds, candidates.bounds)

    def totals(places: Ints) -> Floats:
        group = np.unique((places[first] << 32) + candidates.rows, return_inverse=True)[1]
        return np.stack([np.bincount(group, chances)[group], np.bincount(group)[group]])

    chance, uses = totals(tokens.document) - totals(tokens.sentence)
    shrunk: Floats = chance / (uses + 1)
    return shrunk
