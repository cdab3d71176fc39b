"""Yarowsky's algorithm (1995): a decision list that grows from a few seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import Floats, Ints, group_argmax

UNLABELLED = -1
_SMOOTHING = 0.1
_THRESHOLD = np.log(10)  # the least log-likelihood ratio of a rule that may label
_FIRST_RULES, _GROWTH = 5, 1.4  # for each sense
_MOST_ROUNDS = 60


@dataclass
class Rules:
    """Feature `features[i]` signals sense `senses[i]`; the strongest rule comes first."""

    features: Ints
    senses: Ints
    strengths: Floats

    def apply(self, uses: csr_array) -> Ints:
        """One sense per collocation: the strongest matching rule decides alone."""
        matches = uses[:, self.features]
        labels = np.full(uses.shape[0], UNLABELLED)
        first = group_argmax(-1.0 * matches.indices, np.unique(matches.indptr))
        labels[np.diff(matches.indptr) > 0] = self.senses[matches.indices[first]]
        return labels


def _rules(uses: csr_array, labels: Ints, count: int, most: int | None, cues: Rules) -> Rules:
    """Rank features by log-likelihood ratio. Each sense keeps its `most` widely seen."""
    seen = np.stack([uses[labels == sense].sum(0) for sense in range(count)], 1)
    sizes = np.bincount(labels[labels >= 0], minlength=count).clip(1)
    # Weighing the senses alike keeps a frequent one from claiming the words that all share.
    even = seen * np.minimum(1, sizes.min() / sizes) ** 0.5
    senses, best = even.argmax(1), even.max(1)
    strengths = np.log((best + _SMOOTHING) / (even.sum(1) - best + _SMOOTHING))
    # A feature that is mostly met in unlabelled uses has yet to show what it means.
    support = seen.max(1) ** 2 / uses.sum(0).clip(1)
    strong = strengths >= (_THRESHOLD if most else 1)
    strong[cues.features] = False
    chosen = []
    for sense in range(count):
        own = np.flatnonzero(strong & (senses == sense))
        chosen.append(own[np.argsort(-support[own], kind="stable")[:most]])
    features = np.concatenate(chosen)
    features = features[np.argsort(-strengths[features], kind="stable")]
    top = strengths.max(initial=_THRESHOLD)
    return Rules(
        np.append(cues.features, features),
        np.append(cues.senses, senses[features]),
        np.append(np.full(len(cues.features), top), strengths[features]),
    )


def _by_discourse(labels: Ints, documents: Ints, count: int) -> Ints:
    """One sense per discourse: a clear majority of a document's labels speaks for all its uses."""
    _, document = np.unique(documents, return_inverse=True)
    votes = np.zeros((len(labels), count))
    np.add.at(votes, (document[labels >= 0], labels[labels >= 0]), 1)
    clear = (votes.max(1) >= 2) & (votes.max(1) >= 0.8 * votes.sum(1))
    return np.where(clear[document] & (documents >= 0), votes.argmax(1)[document], labels)


def learn(
    uses: csr_array,
    seeds: Ints,
    documents: Ints,
    cues: Sequence[tuple[int, int]],
    count: int,
    report: Callable[[Ints], None],
) -> tuple[Rules, Ints]:
    """`seeds` holds the examples' senses and `cues` pairs of a feature and its sense."""
    table = np.array(cues, np.int64).reshape(-1, 2)
    given = Rules(table[:, 0], table[:, 1], np.ones(len(table)))
    labels = np.where(seeds >= 0, seeds, given.apply(uses))
    most = float(_FIRST_RULES)
    for _ in range(_MOST_ROUNDS):
        report(labels)
        rules = _rules(uses, labels, count, int(most), given)
        # Every label but a seed's is decided anew, so a mistake can be withdrawn.
        new = np.where(seeds >= 0, seeds, _by_discourse(rules.apply(uses), documents, count))
        exhausted = np.bincount(rules.senses, minlength=count).max() < int(most)
        settled = exhausted and np.mean(new != labels) < 0.002
        labels, most = new, most * _GROWTH
        if settled:
            break
    return _rules(uses, labels, count, None, given), labels
