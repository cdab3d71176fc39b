"""Inventories: which senses a word has."""

from pathlib import Path
from typing import Any

from whichsense.inventory.lexicon import Inventory
from whichsense.inventory.sense import Sense
from whichsense.inventory.tables import Tables

__all__ = ["Inventory", "Sense", "wordnet", "wordnet30_folder"]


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
