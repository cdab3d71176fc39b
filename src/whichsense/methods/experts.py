"""Word experts: a small classifier for each of a user's words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import Floats, Ints, bounds_of, group_argmax, ints, sizes_of, unit
from whichsense.inventory import Inventory, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.own import OwnSense
from whichsense.inventory.terms import words_of
from whichsense.methods import classic
from whichsense.methods.base import Calibration, Candidates, Evidence, Scores
from whichsense.methods.encoder import Encoder
from whichsense.methods.neural import explain_by_hiding, has_context
from whichsense.methods.signatures import incidence
from whichsense.methods.vectors import sense_vectors
from whichsense.uses import Spans

Embed = Callable[[Spans], Floats]
# The weights of a use's place among the sense vectors, and of the three parts of its states.
_BLOCKS = (0.4, 0.4, 1.0, 1.0)
_ANCHOR_WEIGHT, _ANCHOR_SHARPNESS = 0.4, 15.0
_CUE = 3.0  # what a cue in the context adds to its sense's log odds
_CUE_REACH = 30  # tokens on either side
_STRANGENESS = 0.05  # how gradually a use stops fitting as it falls below the floor


def embed(encoder: Encoder, spans: Spans) -> Floats:
    """Each use as one unit vector. Stored models depend on this staying as it is."""
    encoded = encoder.encode(spans.analysis.tokens, spans.first, spans.last, states=True)
    blocks = [encoded.senses, *np.split(encoded.states, 3, axis=1)]
    return unit(
        np.hstack([weight * unit(block) for weight, block in zip(_BLOCKS, blocks, strict=True)])
    )


def anchors_of(word: str) -> Floats:
    """The vectors of a word's senses in WordNet, if it has several."""
    synsets = ints(sense.synset for sense in wordnet().senses(word))
    return sense_vectors(wordnet())[synsets[: len(synsets) * (len(synsets) > 1)]]


def anchored(vectors: Floats, anchors: Floats) -> Floats:
    """Each use's vector with the mean of the anchors that it is near, whatever they mean to the
    user. The distinctions that a dictionary draws are a good guess at those that matter."""
    vectors = vectors.astype(np.float32)
    if not len(anchors):
        return vectors
    odds = _ANCHOR_SHARPNESS * _dots(unit(vectors[:, : anchors.shape[1]]), anchors)
    mean = unit(_dots(np.exp(odds), anchors.T))
    return unit(np.hstack([vectors, _ANCHOR_WEIGHT * mean]))


def usual_floors(sizes: Ints) -> Floats:
    """How like a centre made of so many uses a use must be, for even odds of having its sense."""
    floors: Floats = 0.6 - 0.18 / sizes.clip(1)
    return floors


def _dots(vectors: Floats, others: Floats) -> Floats:
    # Unlike BLAS, einsum rounds a row the same way however many rows there are.
    dots: Floats = np.einsum("ij,kj->ik", vectors, others)
    return dots


@dataclass
class VectorExpert:
    """Linear in a use's `anchored` vector.

    Each row of `weights` speaks for the sense that `owners` names or, with -1, for a meaning that
    is none of them. A use fits while it is as like one of the `centres` as that one's floor asks.
    """

    kind: ClassVar[str] = "vectors"
    weights: Floats
    biases: Floats
    owners: Ints
    centres: Floats
    floors: Floats
    anchors: Floats

    def judge(self, vectors: Floats) -> tuple[Floats, Floats]:
        """Each use's log odds for each sense, and its probability of having any of them."""
        vectors = anchored(vectors, self.anchors)
        odds = (_dots(vectors, self.weights) + self.biases).astype(float)
        weights = np.exp((odds - odds.max(1, keepdims=True)).clip(-200))
        senses = np.stack(
            [weights[:, self.owners == s].sum(1) for s in range(self.owners.max() + 1)], 1
        )
        fit = senses.sum(1) / weights.sum(1)
        if len(self.centres):
            margin = (_dots(vectors, self.centres) - self.floors).max(1)
            fit /= 1 + np.exp(-margin / _STRANGENESS)
        return np.log(senses) + odds.max(1, keepdims=True), fit


@dataclass
class ClassicExpert:
    """Adds up the `weights` (features by senses) of the named `features` that a use has."""

    kind: ClassVar[str] = "classic"
    features: list[str]
    weights: Floats
    biases: Floats

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.features)}

    def active(self, uses: Sequence[Sequence[str]]) -> csr_array:
        """Uses by features: those that count."""
        return feature_matrix(uses, self._numbers)

    def judge(self, uses: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
        active = self.active(uses)
        informed = sizes_of(active.indptr)[:, None] > 0
        odds: Floats = (active @ self.weights + self.biases) * informed
        return odds, np.ones(len(uses))

    def cues(self, sense: int, most: int) -> list[tuple[str, float]]:
        """The features that speak most strongly for a sense."""
        rivals = np.delete(self.weights, sense, 1).max(1, initial=0)
        lead = self.weights[:, sense] - rivals
        return [
            (self.features[at], float(lead[at]))
            for at in np.argsort(-lead, kind="stable")[:most]
            if lead[at] > 0
        ]


@dataclass
class DecisionList(ClassicExpert):
    """The features are rules, strongest first, and the first that a use has decides alone."""

    kind: ClassVar[str] = "rules"

    def active(self, uses: Sequence[Sequence[str]]) -> csr_array:
        matches = super().active(uses)
        first = group_argmax(-1.0 * matches.indices, np.unique(matches.indptr))
        return incidence(
            matches.indices[first],
            bounds_of(sizes_of(matches.indptr).clip(max=1)),
            len(self.features),
        )


Expert = VectorExpert | ClassicExpert
KINDS: dict[str, type[Expert]] = {e.kind: e for e in (VectorExpert, ClassicExpert, DecisionList)}


def feature_matrix(uses: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> csr_array:
    known = [[numbers[name] for name in use if name in numbers] for use in uses]
    return incidence(
        ints(n for use in known for n in use), bounds_of(ints(map(len, known))), len(numbers)
    )


def by_word(senses: Sequence[OwnSense]) -> dict[str, list[OwnSense]]:
    """An expert numbers its word's senses in this order."""
    words: dict[str, list[OwnSense]] = {}
    for sense in senses:
        words.setdefault(normalise(sense.word), []).append(sense)
    return words


def cue_terms(text: str) -> str:
    """A text's terms, spaced so that a cue's can be searched for in them."""
    return f" {' '.join(wordnet().fold(words_of(text)))} "


class Experts:
    """The method that asks each word's expert. `senses` are the inventory's synsets."""

    by_score_alone = False
    calibration = Calibration(1)

    def __init__(
        self,
        inventory: Inventory,
        senses: Sequence[OwnSense],
        experts: Mapping[str, Expert],
        embed: Embed | None,
    ) -> None:
        self._experts = [experts[lemma] for lemma in inventory.lemmas]
        self._embed = embed
        numbers = {
            id(sense): at for some in by_word(senses).values() for at, sense in enumerate(some)
        }
        self._number = ints(numbers[id(sense)] for sense in senses)
        self._cues = [
            [terms for cue in sense.cues if (terms := cue_terms(cue)).strip()] for sense in senses
        ]

    def _inputs(self, candidates: Candidates) -> Any:
        return self._embed(candidates.heads) if self._embed else classic.features(candidates.heads)

    def score(self, candidates: Candidates) -> Scores:
        values, fit = np.zeros(len(candidates.rows)), np.zeros(len(candidates))
        informed = np.flatnonzero(has_context(candidates))
        some, places = candidates.select(informed)
        inputs, words = self._inputs(some) if len(some) else (), some.entries // 4
        for word in np.unique(words).tolist():
            at = np.flatnonzero(words == word)
            uses, row = np.unique(some.occurrence[at], return_inverse=True)
            odds, fits = self._experts[word].judge(
                inputs[uses] if self._embed else [inputs[use] for use in uses]
            )
            values[places[at]] = odds[row, self._number[some.synsets[at]]]
            fit[informed[uses]] = np.maximum(fit[informed[uses]], fits)
        pairs = zip(places.tolist(), some.occurrence.tolist(), some.synsets.tolist(), strict=True)
        for place, use, synset in pairs:
            if self._cues[synset] and (found := self._cues_found(some, use, synset)):
                values[place] += _CUE * found**0.5
                fit[informed[use]] = 1 - (1 - fit[informed[use]]) / 2 ** (1 + found)
        return Scores(values, fit)

    def _cues_found(self, candidates: Candidates, occurrence: int, synset: int) -> int:
        tokens, first, last = (
            candidates.analysis.tokens,
            candidates.first[occurrence],
            candidates.last[occurrence],
        )
        low, high = tokens.sentence_bounds[tokens.sentence[first] :][:2]
        near = range(max(low, first - _CUE_REACH), min(high, last + _CUE_REACH))
        context = cue_terms(" ".join(map(tokens.word, near)))
        return sum(cue in context for cue in self._cues[synset])

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        if self._embed:
            return explain_by_hiding(self, candidates)
        (names,) = classic.features(candidates.heads)
        evidence = []
        for entry, synset in zip(candidates.entries, candidates.synsets, strict=True):
            expert = self._experts[entry // 4]
            assert isinstance(expert, ClassicExpert)
            active = expert.active([names]).indices
            weights = expert.weights[active, self._number[synset]]
            best = [at for at in np.argsort(-weights)[:8] if weights[at] > 0]
            evidence.append(
                Evidence({expert.features[active[at]]: float(weights[at]) for at in best})
            )
        return names, evidence
