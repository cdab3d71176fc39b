"""Inventories: which senses a word has."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from whichsense.arrays import Ints, ints
from whichsense.inventory.lexicon import Inventory
from whichsense.inventory.sense import Sense
from whichsense.inventory.tables import Tables

__all__ = ["Inventory", "Sense", "wordnet", "wordnet30_folder", "wordnet30_synsets"]


def wordnet30_folder() -> Path:
    """Where the build puts the compiled WordNet."""
    return Path(__file__).with_name("wordnet30")


class _WordNet(Inventory):
    def __reduce__(self) -> tuple[Any, ...]:
        return wordnet, ()  # every installation has it


# One object even if threads race, because the shipped weights are matched to it by identity.
_WORDNET = _WordNet("WordNet 3.0", Tables({}, wordnet30_folder()))


def wordnet() -> Inventory:
    return _WORDNET


@lru_cache(maxsize=8)
def wordnet30_synsets(inventory: Inventory) -> Ints:
    """For each of an inventory's synsets, WordNet 3.0's with the same ILI id, or -1."""
    total = len(_WORDNET.tables["synset.pos"])
    if inventory is _WORDNET:
        return np.arange(total)
    ids = inventory.tables.strings("synset.ili").all()
    numbers = ints(int(ili[1:]) - 1 if ili[1:].isdecimal() else -1 for ili in ids)
    return np.where(numbers < total, numbers, -1)
