"""Learn from SemCor which matches of WordNet's phrases are meant as expressions."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from training import corpora
from whichsense.arrays import ints
from whichsense.documents import Document
from whichsense.inventory import wordnet
from whichsense.pos import VERB
from whichsense.text import phrases
from whichsense.text.analysis import Analysis


def _examples(document: Document) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    analysis = Analysis([replace(document, tokens=None, instances=None)])
    tokens = analysis.tokens
    matches = phrases.matcher(wordnet()).find(tokens, analysis.classes)
    matches = matches[matches.particle < 0]
    if (document.source or "").startswith("brownv"):  # only its verbs are tagged
        matches = matches[matches.entry % 4 == VERB]
    tagged = {(i.start, i.end): i for i in document.instances or ()}
    starts, ends = {start for start, _ in tagged}, {end for _, end in tagged}
    spans = list(zip(tokens.start[matches.first], tokens.end[matches.last - 1], strict=True))
    joined = np.array([span in tagged for span in spans], bool)
    # Where nothing is tagged, as within a name, SemCor does not say. Function words it does.
    named = np.isin(analysis.classes[matches.first], [phrases.tags.PROPER, phrases.tags.PERSON])
    settled = joined | ~named | np.array([a in starts or b in ends for a, b in spans], bool)
    # WordNet's counts include this document, and so would give its answers away.
    here = Counter(wordnet().sense(i.senses[0]).entry for i in tagged.values())
    count = wordnet().entry_counts[matches.entry] - ints(here[e] for e in matches.entry.tolist())
    features = phrases.features(
        wordnet(), tokens, analysis.class_probabilities, matches, count.clip(0)
    )
    return features[settled], matches.entry[settled], joined[settled]


def train(data: Path, models: Path) -> None:
    features, entries, joined = map(
        np.concatenate, zip(*map(_examples, corpora.semcor(data)[0]), strict=True)
    )
    by_pos = np.hstack([features * (entries % 4 == pos)[:, None] for pos in range(4)])
    seen, column = np.unique(entries, return_inverse=True)
    own = sparse.csr_array((np.ones(len(column)), (np.arange(len(column)), column)))
    fitted = LogisticRegression(fit_intercept=False, max_iter=500)
    weights = fitted.fit(sparse.hstack([by_pos, 1.5 * own], format="csr"), joined).coef_[0]
    shared, biases = np.split(weights.astype(np.float32), [by_pos.shape[1]])
    np.savez_compressed(
        models / "tags" / "phrases.npz",
        weights=shared.reshape(4, -1),
        entries=seen.astype(np.int32),
        biases=(1.5 * biases).astype(np.float16),
    )
