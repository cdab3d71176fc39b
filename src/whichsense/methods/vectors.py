"""Sense vectors: WordNet's shipped ones, and ones placed from a gloss or an example."""

from functools import cache, lru_cache

import numpy as np

from whichsense.arrays import Floats, Ints, unit
from whichsense.inventory import Inventory, wordnet, wordnet30_synsets
from whichsense.methods.encoder import encoder_contexts
from whichsense.runtime import MODELS
from whichsense.uses import definition, spans_of


@cache
def _shipped() -> tuple[Ints, Floats, Ints]:
    """The vectors as bytes, their scales, and each synset's place among them or -1."""
    folder = MODELS / "senses"
    with np.load(folder / "index.npz") as index:
        slots = np.where(index["has_vector"], np.cumsum(index["has_vector"]) - 1, -1)
        scales = index["scales"].astype(np.float32)
    return np.asarray(np.load(folder / "vectors.npy", mmap_mode="r")), scales, np.append(slots, -1)


class SenseVectors:
    """Unit vectors for an inventory's synsets."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._values, self._scales, slots = _shipped()
        self._slots = slots[wordnet30_synsets(inventory)]
        self._placed: dict[int, Floats] = {}

    def __getitem__(self, synsets: Ints) -> Floats:
        slots = self._slots[synsets]
        vectors: Floats = self._values[slots] * self._scales[slots, None]
        if missing := synsets[slots < 0].tolist():
            if new := sorted(set(missing) - self._placed.keys()):
                self._placed.update(zip(new, self._place(new), strict=True))
            vectors[slots < 0] = [self._placed[synset] for synset in missing]
        return vectors

    def _place(self, synsets: list[int]) -> Floats:
        senses = [self._inventory.synset(synset) for synset in synsets]
        uses = [definition(s.lemma, s.gloss or ", ".join(s.synonyms)) for s in senses]
        return unit(np.concatenate([encoder_contexts(spans) for spans in spans_of(uses)]))

    def scores(self, synsets: Ints, contexts: Floats, owner: Ints) -> Floats:
        """Each synset's dot product with the context that owns it."""
        slots = self._slots[synsets]
        scores: Floats = np.einsum(
            "ij,ij->i", self._values[slots].astype(np.float32), contexts[owner]
        )
        scores *= self._scales[slots]
        missing = np.flatnonzero(slots < 0)
        if self._inventory is not wordnet():
            scores[missing] = np.einsum(
                "ij,ij->i", self[synsets[missing]], contexts[owner[missing]]
            )
        elif len(missing):
            # Only a spelling of two unambiguous lemmas gets here. Its readings decide alone.
            scores[np.isin(owner, owner[missing])] = 1
        return scores


@lru_cache(maxsize=8)
def sense_vectors(inventory: Inventory) -> SenseVectors:
    return SenseVectors(inventory)
