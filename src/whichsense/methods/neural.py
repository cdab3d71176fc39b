"""The ready-made supervised methods: a context's vector against each sense's."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from whichsense.arrays import Bools, Floats, bounds_of, group_softmax, sizes_of
from whichsense.inventory import Inventory
from whichsense.inventory.terms import STOP_WORDS
from whichsense.methods.base import Calibration, Candidates, Evidence, Method, Scores
from whichsense.methods.vectors import sense_vectors
from whichsense.runtime import MODELS
from whichsense.text.analysis import Analysis
from whichsense.uses import Spans

_SLICE = 400  # occurrences scored at once, which keeps their vectors in the processor's cache
_MOST_EXPLAINED = 12  # context words
_ARTICLES = ("a", "an", "the")


class VectorMethod:
    """`contexts` gives a vector for each occurrence."""

    by_score_alone = False

    def __init__(
        self,
        folder: str,
        inventory: Inventory,
        calibration: Calibration,
        contexts: Callable[[Spans], Floats],
    ) -> None:
        self.calibration = calibration
        self._contexts, self._senses = contexts, sense_vectors(inventory)
        self._case_bias = _case_bias(folder)

    def score(self, candidates: Candidates) -> Scores:
        values = np.zeros(len(candidates.rows))
        some, at = candidates.select(np.flatnonzero(candidates.ambiguous & has_context(candidates)))
        if len(some):
            contexts = self._contexts(some.heads)
            cuts = some.bounds[_SLICE:-1:_SLICE]
            pairs = zip(np.split(some.synsets, cuts), np.split(some.occurrence, cuts), strict=True)
            scores = np.concatenate([self._senses.scores(s, contexts, owner) for s, owner in pairs])
            written = some.cases[some.occurrence]
            values[at] = (
                scores + self._case_bias[written, some.inventory.tables["row.case"][some.rows]]
            )
        return Scores(values)

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        return explain_by_hiding(self, candidates)


@cache
def _case_bias(folder: str) -> Floats:
    """By the letter case of the word in the text, and of the word in the sense's entry."""
    bias: Floats = np.load(MODELS / folder / "case_bias.npy")
    return bias


def has_context(candidates: Candidates) -> Bools:
    """Which occurrences have any other word in their document."""
    tokens = candidates.analysis.tokens
    words = bounds_of(np.array([form[:1].isalnum() for form in tokens.forms], bool)[tokens.form])
    in_document = sizes_of(words[tokens.document_bounds])[tokens.document[candidates.first]]
    others: Bools = in_document > words[candidates.last] - words[candidates.first]
    return others


def explain_by_hiding(method: Method, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
    """A word's weight for a sense is the probability that the sense loses without the word."""
    tokens, first, last = candidates.analysis.tokens, candidates.first[0], candidates.last[0]
    low, high = tokens.document_bounds[tokens.document[first] :][:2]
    others = [t for t in range(max(low, first - 40), min(high, last + 40)) if not first <= t < last]
    beside = first - 1, last  # where even a stop word may tell, as in "bank on"
    words = [
        token
        for token in sorted(others, key=lambda token: abs(token - first))
        if tokens.word(token)[:1].isalnum()
        and tokens.word(token).lower() not in (_ARTICLES if token in beside else STOP_WORDS)
    ]
    hidden = sorted(words[:_MOST_EXPLAINED])

    def chances(analysis: Analysis) -> Floats:
        scores = method.score(replace(candidates, analysis=analysis)).values
        odds = method.calibration.score * scores + method.calibration.reading * candidates.reading
        return group_softmax(odds, candidates.bounds)

    evidence = [Evidence() for _ in candidates.rows]
    if len(evidence) > 1:
        whole = chances(candidates.analysis)
        losses = [
            (tokens.word(t).lower(), whole - chances(candidates.analysis.hiding(t))) for t in hidden
        ]
        for at, found in enumerate(evidence):
            for word, loss in sorted(losses, key=lambda pair: -pair[1][at]):
                if loss[at] >= 0.005:
                    found.words.setdefault(word, float(loss[at]))
    return list(dict.fromkeys(tokens.word(token).lower() for token in hidden)), evidence
