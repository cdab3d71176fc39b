"""Which of a word's senses are related (polysemy), and which only share a spelling (homonymy)."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from whichsense.arrays import Ints
from whichsense.inventory import Inventory, Sense, wordnet
from whichsense.runtime import MODELS


@cache
def _wordnet_groups() -> Ints:
    with np.load(MODELS / "homonyms" / "groups.npz") as saved:
        groups: Ints = saved["groups"].astype(np.int64)
        return groups


def groups(inventory: Inventory, rows: Ints) -> Ints:
    """Each row's group among its lemma's senses, from 1.

    WordNet's groups are estimated by `training/homonyms.py`. Other senses are a group each.
    """
    if inventory is wordnet():
        return _wordnet_groups()[rows]
    entries = inventory.tables["row.entry"][rows]
    first = entries if inventory.closed else entries - entries % 4
    numbers: Ints = rows - inventory.tables["entry.bounds"][first] + 1
    return numbers


def numbered(senses: Sequence[Sense]) -> dict[Sense, int]:
    """Group numbers for a list of senses that may belong to several lemmas, as "leaves" has."""
    numbers: dict[tuple[str, int], int] = {}
    return {s: numbers.setdefault((s.lemma, group_of(s)), len(numbers) + 1) for s in senses}


def group_of(sense: Sense) -> int:
    return int(groups(sense.inventory, np.array([sense.row]))[0])
