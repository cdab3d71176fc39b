"""Which spans of a batch get a sense, and the lemmas and parts of speech that each may have."""

from bisect import bisect_left
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from whichsense import pos as parts
from whichsense.arrays import (
    Bools,
    Floats,
    Ints,
    bounds_of,
    group_max,
    group_sum,
    ints,
    ranges,
    runs,
    sizes_of,
)
from whichsense.documents import Instance
from whichsense.inventory import Inventory
from whichsense.inventory.morphology import normalise
from whichsense.inventory.tables import CAPITALISED
from whichsense.text import phrases, tags
from whichsense.text.analysis import Analysis
from whichsense.text.lemmas import lemmatiser

# A reading is dropped when the span's likeliest is this many times as likely.
_OUTWEIGHED, _OUTWEIGHED_WHEN_ASKED = 25, 100
_CONTENT = 0.3  # the least probability of having a part of speech with senses


@dataclass
class Readings:
    """Tokens `first` up to `last` may be read as `entry`, with some weight."""

    first: Ints
    last: Ints
    entry: Ints
    weight: Floats

    def __getitem__(self, which: Ints | Bools) -> Self:
        return type(self)(
            self.first[which], self.last[which], self.entry[which], self.weight[which]
        )

    @classmethod
    def join(cls, *parts: Self) -> Self:
        """Together, in the order of the text; each span's readings by falling weight."""
        columns = ([getattr(part, column.name) for part in parts] for column in fields(cls))
        arrays: list[Any] = [np.concatenate([ints(()), *column]) for column in columns]
        joined = cls(*arrays)
        return joined[np.lexsort((-joined.weight, joined.last, joined.first))]

    @property
    def bounds(self) -> Ints:
        """Of each span's readings, once they are joined."""
        return runs(self.first * 1024 + (self.last - self.first) % 1024)

    def likely(self, outweighed: float) -> Self:
        """Without the unlikely readings, and weighted by probability."""
        kept = self[self.weight * outweighed >= group_max(self.weight, self.bounds)]
        kept.weight = kept.weight / group_sum(kept.weight, kept.bounds)
        return kept


def _wholly(among: Bools, matches: phrases.Matches) -> Bools:
    outside = bounds_of(~among)
    inside: Bools = outside[matches.first] == outside[matches.last]
    return inside


class Finder:
    """Finds one inventory's occurrences in one batch."""

    def __init__(self, inventory: Inventory, analysis: Analysis) -> None:
        self._inventory, self._analysis, self._tokens = inventory, analysis, analysis.tokens

    def content_words(self, among: Bools, pos: int | None = None) -> Readings:
        """Every expression and content word `among` the tokens, or those likeliest to be `pos`."""
        analysis, tokens = self._analysis, self._tokens
        matches = phrases.matcher(self._inventory).find(tokens, analysis.classes)
        matches = matches[_wholly(among, matches)]
        odds = phrases.log_odds(self._inventory, tokens, analysis.class_probabilities, matches)
        matches = phrases.without_overlaps(matches[odds > 0], odds[odds > 0])
        wordlike = np.array([len(f) > 1 and not f.isdigit() for f in tokens.forms], bool)
        # Taggers file some of WordNet's adverbs, such as "not" and "please", under other classes.
        known = lemmatiser(self._inventory).readings(tokens.forms).entries[:, :, 0] >= 0
        adverb = (known == (np.arange(4) == parts.ADVERB)).all(1)[tokens.form] & (
            analysis.classes == tags.OTHER
        )
        content = adverb | (analysis.pos_probabilities.sum(1) > _CONTENT)
        free = among & wordlike[tokens.form] & content
        free[ranges(matches.first, matches.last)[0]] = False
        free[matches.particle[matches.particle >= 0]] = False
        words = self._words(np.flatnonzero(free))
        words = words[~self._unknown_people(words)]
        readings = Readings.join(self._phrases(matches), words)
        if pos is not None:
            bounds, fits = readings.bounds, readings.entry % 4 == pos
            readings = readings[fits & np.repeat(fits[bounds[:-1]], sizes_of(bounds))]
        return readings.likely(_OUTWEIGHED)

    def asked(
        self, wanted: Ints | None, among: Bools, spelt: str = "", pos: int | None = None
    ) -> Readings:
        """Every occurrence of the `wanted` entries (of any, if None), and of the form `spelt`."""
        tokens, classes = self._tokens, self._analysis.classes
        entries = lemmatiser(self._inventory).readings(tokens.forms).entries
        normal = [normalise(form) for form in tokens.forms]
        exact = np.array([form == spelt for form in normal], bool)[tokens.form]
        sought = entries >= 0 if wanted is None else np.isin(entries, wanted)
        hits = sought.reshape(-1, 8).sum(1) > 0
        clitic = np.array([form == "'s" for form in normal], bool)[tokens.form]
        possessive = clitic & ~np.isin(classes, [parts.VERB, tags.COPULA, tags.AUXILIARY])
        words = self._words(np.flatnonzero(among & hits[tokens.form] & ~possessive))
        found = phrases.matcher(self._inventory).find(tokens, classes)
        found = found[_wholly(among, found)]
        own = np.ones(len(found.entry), bool) if wanted is None else np.isin(found.entry, wanted)
        matches = phrases.without_overlaps(found[own], np.zeros(own.sum()))
        words = words[~np.isin(words.first, ranges(matches.first, matches.last)[0])]
        if wanted is not None:
            words = words[np.isin(words.entry, wanted) | exact[words.first]]
        readings = Readings.join(words, self._phrases(matches), self._headed(words, found[~own]))
        if pos is not None:
            readings = readings[readings.entry % 4 == pos]
        return self._open_up(readings).likely(_OUTWEIGHED_WHEN_ASKED)

    def instances(self, document: int) -> Readings:
        """The occurrences that a document lists."""
        instances = self._tokens.documents[document].instances or ()
        starts, ends = ints(i.start for i in instances), ints(i.end for i in instances)
        rows = [
            (first, last, entry, self._instance_weight(instance, first, entry))
            for instance, first, last in zip(
                instances, *self._tokens.covering(document, starts, ends), strict=True
            )
            for entry in self._instance_entries(instance)
            if first < last
        ]
        table = np.array(rows).reshape(-1, 4)
        first, last, entry = table[:, :3].astype(np.int64).T
        return Readings.join(Readings(first, last, entry, table[:, 3])).likely(
            _OUTWEIGHED_WHEN_ASKED
        )

    def _instance_entries(self, instance: Instance) -> list[int]:
        lemma, pos = normalise(instance.lemma), parts.from_tag(instance.tag or "")
        entries = self._inventory.entries(lemma)
        entries = [e for e in entries if e % 4 == pos] or entries
        return [e for e in entries if self._inventory.lemmas[e // 4] == lemma] or entries

    def _instance_weight(self, instance: Instance, token: int, entry: int) -> float:
        return 1.0 if instance.tag else 1e-6 + self._analysis.pos_probabilities[token, entry % 4]

    def _words(self, at: Ints) -> Readings:
        readings = lemmatiser(self._inventory).readings(self._tokens.forms)
        form = self._tokens.form[at]
        entries, shares = readings.entries[form], readings.shares[form]
        self._obey_given_lemmas(at, entries, shares)
        token, pos, rank = np.nonzero(entries >= 0)
        first = at[token]
        weight = (self._analysis.pos_probabilities[first, pos] + 1e-6) * shares[token, pos, rank]
        return Readings(first, first + 1, entries[token, pos, rank], weight)

    def _obey_given_lemmas(self, at: Ints, entries: Ints, shares: Floats) -> None:
        tokens = self._tokens
        marked = np.array([d.tokens is not None for d in tokens.documents], bool)
        for row in np.flatnonzero(marked[tokens.document[at]]).tolist():
            document = tokens.document[at[row]]
            given = (tokens.documents[document].tokens or ())[
                at[row] - tokens.document_bounds[document]
            ]
            for pos in range(4) if given.lemma else ():
                if (entry := self._inventory.entry(normalise(given.lemma or ""), pos)) is not None:
                    entries[row, pos], shares[row, pos] = (entry, -1), (1, 0)

    def _phrases(self, matches: phrases.Matches) -> Readings:
        pos, likely = matches.entry % 4, self._analysis.pos_probabilities
        head = np.where(pos == parts.VERB, matches.first, matches.last - 1)
        return Readings(matches.first, matches.last, matches.entry, likely[head, pos] + 0.05)

    def _headed(self, words: Readings, found: phrases.Matches) -> Readings:
        """The phrasal verbs that the words head, as further readings of those words."""
        analysis = self._analysis
        ending = analysis.classes[found.last - 1]
        phrasal = (found.particle >= 0) | np.isin(
            ending, [tags.PARTICLE, tags.PREPOSITION, parts.ADVERB]
        )
        found = found[phrasal & (found.entry % 4 == parts.VERB) & np.isin(found.first, words.first)]
        odds = phrases.log_odds(self._inventory, self._tokens, analysis.class_probabilities, found)
        weight = analysis.pos_probabilities[found.first, parts.VERB] * np.exp(odds.clip(-2, 2))
        return Readings(found.first, found.first + 1, found.entry, weight)

    def _open_up(self, readings: Readings) -> Readings:
        """Where a word has no sense in the tagger's part of speech, let all its senses compete."""
        tagged = self._analysis.pos_probabilities[readings.first]
        fits = tagged[np.arange(len(tagged)), readings.entry % 4]
        unfit = group_max(fits, readings.bounds) < np.maximum(tagged.max(1), 0.2)
        readings.weight = np.where(unfit, readings.weight / (fits + 1e-6), readings.weight)
        return Readings.join(readings)

    def _unknown_people(self, words: Readings) -> Bools:
        """Readings of personal names, but for a lone surname that the inventory has."""
        inventory, classes = self._inventory, np.append(self._analysis.classes, -1)
        unknown: Bools = classes[words.first] == tags.PERSON
        at = np.flatnonzero(unknown)
        beside = classes[self._tokens.neighbours(words.first[at], [-1, 1])]
        for reading in at[~np.isin(beside, [tags.PERSON, tags.PROPER]).any(1)].tolist():
            entry = int(words.entry[reading])
            lemmas, lemma = inventory.lemmas, inventory.lemmas[entry // 4]
            # Many full names start with a given name, and few with a surname.
            full_names = bisect_left(lemmas, lemma + "`") - bisect_left(lemmas, lemma + "_")
            named = inventory.tables["row.case"][inventory.rows(entry)[0]] == CAPITALISED
            unknown[reading] = not named or full_names > 3 or inventory.entry_sizes[entry] > 3
        return unknown
