"""The lemmas that a form may be read as, and how likely each is."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from whichsense.arrays import Bools, Floats, Ints
from whichsense.inventory import Inventory
from whichsense.inventory.morphology import normalise
from whichsense.inventory.tables import CAPITALISED
from whichsense.runtime import MODELS
from whichsense.text.tokens import FormTable

_CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'d": "had", "n't": "not"}


@cache
def _usage() -> dict[str, dict[str, int]]:
    """For forms with two lemmas in one part of speech, such as "leaves": SemCor's counts."""
    usage: dict[str, dict[str, int]] = json.loads((MODELS / "tags" / "lemmas.json").read_bytes())
    return usage


@dataclass
class Readings:
    """By form and part of speech: up to two entries (else -1), the likelier first."""

    entries: Ints
    shares: Floats
    inflected: Bools


class Lemmatiser:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._table = FormTable(self._analyse)

    def readings(self, forms: list[str]) -> Readings:
        rows = self._table(forms).reshape(-1, 4, 4)
        second = rows[:, :, 2] / np.float32(1000)
        return Readings(rows[:, :, :2], np.stack([1 - second, second], 2), rows[:, :, 3] > 0)

    def _analyse(self, forms: list[str]) -> Ints:
        """For each part of speech: two entries, the second's share per mille, and inflection."""
        inventory, rows = self._inventory, []
        for form in forms:
            word = normalise(form)
            word = _CLITICS.get(word, word)
            row = [-1, -1, 0, 0] * 4
            entries = inventory.entries(word)
            for entry in entries:
                at = 4 * (entry % 4)
                if row[at] < 0:
                    row[at] = entry
                    row[at + 3] = inventory.lemmas[entry // 4] != word
                elif row[at + 1] < 0:
                    row[at : at + 3] = self._rank(form, [e for e in entries if e % 4 == entry % 4])
                    row[at + 3] = inventory.lemmas[row[at] // 4] != word
            rows += row
        return np.array(rows, np.int32).reshape(-1, 16)

    def _rank(self, form: str, entries: list[int]) -> list[int]:
        inventory, word = self._inventory, normalise(form)
        guesses = []
        for entry in entries:
            guess = float(inventory.entry_counts[entry] + 1) ** 0.5
            rows = inventory.rows(entry)
            if inventory.lemmas[entry // 4] == word:
                guess *= 2
            if form.islower() and all(inventory.tables["row.case"][rows] == CAPITALISED):
                guess /= 100
            guesses.append(guess)
        seen = _usage().get(f"{word} {entries[0] % 4}", {})
        weights = [
            seen.get(inventory.lemmas[entry // 4], 0) + 2 * guess / sum(guesses)
            for entry, guess in zip(entries, guesses, strict=True)
        ]
        (most, first), (less, second) = sorted(zip(weights, entries, strict=True), reverse=True)[:2]
        return [first, second, max(1, round(1000 * less / (most + less)))]


@lru_cache(maxsize=8)
def lemmatiser(inventory: Inventory) -> Lemmatiser:
    return Lemmatiser(inventory)
