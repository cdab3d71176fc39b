"""Estimate which of each word's senses are related, from WordNet and its gloss vectors."""

import json
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from training import senses as sense_vectors
from training.glosses import competing_synsets
from whichsense.arrays import Floats, Ints
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.tables import CAPITALISED
from whichsense.methods.signatures import signatures

# ChainNet's words: each one's rows, and their groups.
Judged = list[tuple[Ints, Ints]]
_FAR = 50  # more than any log odds
_FIGURATIVE = ("resembl", "similar", "suggest", "shape", "analog", "figur", "like")


class Pairs:
    """What speaks for two senses of a word being related."""

    def __init__(self, work: Path) -> None:
        self._tables, self._signatures = wordnet().tables, signatures(wordnet())
        self._vectors = sense_vectors.features(work)
        names = self._tables.strings("synset.supersense").all()
        self._supersense = np.unique(names, return_inverse=True)[1]

    @cached_property
    def _regularity(self) -> Floats:
        """How much likelier than chance two supersenses are to share a word, as animal and food."""
        together = np.ones((self._supersense.max() + 1,) * 2)
        kinds, bounds = (
            self._supersense[self._tables["row.synset"]],
            self._tables["entry.bounds"][::4],
        )
        for lemma in np.flatnonzero(np.diff(bounds) > 1):
            some = kinds[bounds[lemma] : bounds[lemma + 1]]
            np.add.at(together, (some[:, None], some), (1 - np.eye(len(some))) / len(some))
        return np.log(together * together.sum() / np.outer(together.sum(0), together.sum(0)))

    def features(self, rows: Ints) -> Floats:
        """One line for each of ``combinations(rows, 2)``."""
        senses, known = [Sense(wordnet(), int(row)) for row in rows], self._signatures
        synsets = self._tables["row.synset"][rows]
        vectors = self._vectors[np.searchsorted(competing_synsets(), synsets)]
        own, around = (part @ part.T for part in np.hsplit(vectors, [sense_vectors.OWN]))
        word = known.form_terms([senses[0].lemma])[0, 0]
        bags = known.widened(synsets)
        bags.data *= (
            known.idf[bags.indices] * known.is_content(bags.indices) * (bags.indices != word)
        )
        shared = (bags @ bags.T).toarray()
        shared /= np.sqrt(np.outer(shared.diagonal(), shared.diagonal())).clip(1e-9)
        derived = [set(sense.relations.get("derivation", ())) for sense in senses]
        synonyms = [set(sense.synonyms) for sense in senses]
        terms = [set(known.glosses[[synset]].indices.tolist()) for synset in synsets]
        # A gloss that uses the word itself, or a word of likeness, leans on another sense.
        likeness = {wordnet().term_numbers.get(term) for term in _FIGURATIVE} | {word}
        leaning = [bool(some & likeness) for some in terms]
        named = self._tables["row.case"][rows] == CAPITALISED
        kinds, counts = self._supersense[synsets], self._tables["row.count"][rows]
        living = [sense.supersense in ("noun.animal", "noun.plant") for sense in senses]
        return np.array(
            [
                [
                    own[a, b],
                    around[a, b],
                    shared[a, b] ** 0.5,
                    bool(derived[a] & derived[b]),
                    bool(derived[a] and derived[b]),
                    np.log1p(min(counts[a], counts[b])),
                    living[a] != living[b],
                    "noun.body" in (senses[a].supersense, senses[b].supersense),
                    len(synonyms[a] & synonyms[b]) > 1,
                    self._regularity[kinds[a], kinds[b]],
                    leaning[a] or leaning[b],
                    named[a] or named[b],
                    # Short spellings collide by chance far more often than long ones.
                    min(len(senses[0].lemma), 9) / 4,
                    np.log(len(rows)),
                ]
                for a, b in combinations(range(len(rows)), 2)
            ]
        )


def chainnet(data: Path) -> Judged:
    judged = []
    for word in json.loads((data / "homonymy" / "chainnet_homonymy.json").read_bytes())["content"]:
        pairs = sorted(
            (wordnet().sense(key).row, at)
            for at, keys in enumerate(word["clusters"])
            for key in keys
        )
        if len(pairs) > 1:
            judged.append(tuple(np.array(pairs).T))
    return judged


def same_group(groups: Ints) -> Ints:
    return np.array([a == b for a, b in combinations(groups, 2)])


def _clusters(odds: Floats) -> Ints:
    """Join groups while their senses are, on average, likelier related than not."""
    return (
        fcluster(linkage(_FAR - odds, "average"), _FAR, "distance")
        if len(odds)
        else np.ones(1, int)
    )


def _fit(features: list[Floats], judged: Judged) -> LogisticRegression:
    truth = np.concatenate([same_group(groups) for _, groups in judged])
    return LogisticRegression(class_weight="balanced", max_iter=500).fit(np.vstack(features), truth)


def _cross_validated(features: list[Floats], judged: Judged) -> float:
    """Balanced accuracy over pairs, each word grouped by weights that were fitted without it."""
    truth, guesses = [], []
    for fold in range(5):
        taught = [at for at in range(len(judged)) if at % 5 != fold]
        model = _fit([features[at] for at in taught], [judged[at] for at in taught])
        for at in range(fold, len(judged), 5):
            truth += list(same_group(judged[at][1]))
            guesses += list(same_group(_clusters(model.decision_function(features[at]))))
    return balanced_accuracy_score(truth, guesses)


def _word_groups(rows: Ints, odds: Floats) -> list[int]:
    """Group the senses of the first part of speech; then let each other sense join the group
    that it is derived from, or else the one that it is most like. Verbs never bridge two nouns."""
    square, senses = squareform(odds), [Sense(wordnet(), int(row)) for row in rows]
    first = sum(sense.pos == senses[0].pos for sense in senses)
    groups = _clusters(squareform(square[:first, :first])).tolist()
    for at, sense in enumerate(senses[first:], first):
        kin = [other for some in sense.relations.values() for other in some]
        derived = np.array([other in kin for other in senses[:at]])
        fits = {
            group: square[at, :at][members].mean() + _FAR * derived[members].any()
            for group in set(groups)
            for members in [np.array(groups) == group]
        }
        best = max(fits, key=fits.__getitem__)
        groups.append(best if fits[best] > 0 else max(groups) + 1)
    numbers = {group: at for at, group in enumerate(dict.fromkeys(groups), 1)}
    return [numbers[group] for group in groups]


def estimate(data: Path, work: Path, models: Path) -> None:
    pairs, judged = Pairs(work), chainnet(data)
    features = [pairs.features(rows) for rows, _ in judged]
    print(f"homonyms: balanced accuracy {_cross_validated(features, judged):.3f}", flush=True)
    model, bounds = _fit(features, judged), wordnet().tables["entry.bounds"][::4]
    groups = np.ones(bounds[-1], np.uint8)
    for lemma in np.flatnonzero(np.diff(bounds) > 1):
        rows = np.arange(*bounds[lemma : lemma + 2])
        groups[rows] = _word_groups(rows, pairs.features(rows) @ model.coef_[0] + model.intercept_)
    (models / "homonyms").mkdir(exist_ok=True)
    np.savez_compressed(models / "homonyms" / "groups.npz", groups=groups)
