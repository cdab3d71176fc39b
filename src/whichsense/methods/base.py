"""What every method is given and what it returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from whichsense.arrays import Bools, Floats, Ints, bounds_of, owners, ranges, sizes_of
from whichsense.inventory import Inventory, tables
from whichsense.pos import VERB
from whichsense.text import pieces
from whichsense.text.analysis import Analysis
from whichsense.text.occurrences import Readings
from whichsense.uses import Spans


@dataclass
class Candidates:
    """A batch's occurrences with their candidate senses.

    Occurrence `i` spans tokens `first[i]` up to `last[i]`, and its candidates are the inventory's
    ``rows[bounds[i]:bounds[i + 1]]``, commonest first. `reading` is the log probability of each
    one's lemma and part of speech.
    """

    inventory: Inventory
    analysis: Analysis
    first: Ints
    last: Ints
    bounds: Ints
    rows: Ints
    reading: Floats

    @classmethod
    def of(cls, inventory: Inventory, analysis: Analysis, readings: Readings) -> Self:
        spans, edges = readings.bounds, inventory.tables["entry.bounds"]
        rows, bounds = ranges(edges[readings.entry], edges[readings.entry + 1])
        weight = readings.weight[owners(bounds)]
        occurrence = owners(bounds[spans])
        # Two readings may share a synset; it then stands once, with both their weights.
        mixed = np.flatnonzero(sizes_of(spans)[occurrence] > 1)
        pairs = (occurrence[mixed] << 32) + inventory.tables["row.synset"][rows[mixed]]
        _, once, same = np.unique(pairs, return_index=True, return_inverse=True)
        total = np.bincount(same, weight[mixed])
        weight[mixed] = 0
        weight[mixed[once]] = total
        kept = weight > 0
        return cls(
            inventory,
            analysis,
            readings.first[spans[:-1]],
            readings.last[spans[:-1]],
            bounds_of(np.bincount(occurrence[kept])),
            rows[kept],
            np.log(weight[kept]),
        )

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def occurrence(self) -> Ints:
        """Of each candidate."""
        return owners(self.bounds)

    @cached_property
    def synsets(self) -> Ints:
        synsets: Ints = self.inventory.tables["row.synset"][self.rows]
        return synsets

    @cached_property
    def entries(self) -> Ints:
        entries: Ints = self.inventory.tables["row.entry"][self.rows]
        return entries

    @cached_property
    def ambiguous(self) -> Bools:
        return sizes_of(self.bounds) > 1

    @cached_property
    def cases(self) -> Ints:
        """The letter case of each occurrence, as `mid_sentence_cases` gives it."""
        cases: Ints = self.analysis.cases[self.first]
        return cases

    @property
    def miscased(self) -> Bools:
        """The senses that the word's letter case speaks against: those that take a capital, where
        a writer who uses capitals gave it none, and the others, where it alone has one."""
        tokens, cases = self.analysis.tokens, np.append(self.analysis.cases, pieces.LOWER)
        capitals = sizes_of(bounds_of(cases != pieces.LOWER)[tokens.sentence_bounds])
        plain = (self.cases == pieces.LOWER) & (capitals[tokens.sentence[self.first]] > 0)
        beside = cases[tokens.neighbours(self.first, [-1, 1])] == pieces.CAPITALISED
        lone = (self.cases == pieces.CAPITALISED) & ~beside[:, 0] & ~beside[:, 1]
        spelt = self.inventory.tables["row.case"][self.rows]
        against = np.where(
            spelt == tables.CAPITALISED, plain[self.occurrence], lone[self.occurrence]
        )
        miscased: Bools = against & (spelt != tables.EITHER_CASE)
        return miscased

    @property
    def heads(self) -> Spans:
        """Where each occurrence is read: a verb at its first word, wherever its particle stands."""
        verb = (self.entries[self.bounds[:-1]] % 4 == VERB) & (not self.inventory.closed)
        return Spans(self.analysis, self.first, np.where(verb, self.first + 1, self.last))

    def select(self, occurrences: Ints) -> tuple[Self, Ints]:
        """Some of the occurrences, and where their candidates stand in `rows`."""
        at, bounds = ranges(self.bounds[occurrences], self.bounds[occurrences + 1])
        first, last = self.first[occurrences], self.last[occurrences]
        rows, reading = self.rows[at], self.reading[at]
        return replace(self, first=first, last=last, bounds=bounds, rows=rows, reading=reading), at


class Calibration(NamedTuple):
    """A candidate's log odds are the sum of these weights times what they name.

    `training/calibration.py` fits them.
    """

    score: float
    tagged: float = 0  # log(1 + how often the sense was tagged)
    number: float = 0  # log(the sense's number)
    reading: float = 1
    miscased: float = 0  # see `Candidates.miscased`
    unseen: float = 0  # whether the sense was never tagged


@dataclass
class Scores:
    """A score for each candidate; all of an occurrence's are zero where it has no evidence.

    `fit` is each occurrence's probability of having any of its candidate senses.
    """

    values: Floats
    fit: Floats | float = 1.0


@dataclass
class Evidence:
    """Why a candidate scored as it did: context words with their weights, and what else helps."""

    words: dict[str, float] = field(default_factory=dict)
    note: str = ""


class Method(Protocol):
    """Scores senses in their contexts. A method keeps no state between batches."""

    calibration: Calibration
    # True where the highest score wins, as in a textbook, and frequency only breaks ties.
    by_score_alone: bool

    def score(self, candidates: Candidates) -> Scores: ...

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        """For one occurrence: the words of its context, and each candidate's evidence."""
        ...
