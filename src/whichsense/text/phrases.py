"""Multiword expressions: where an inventory's phrases occur, and whether they are meant."""

from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Self

import numpy as np

from whichsense import pos as parts
from whichsense.arrays import Bools, Floats, Ints, ints, with_blank
from whichsense.inventory import Inventory, morphology, wordnet
from whichsense.inventory.tables import CAPITALISED
from whichsense.runtime import MODELS
from whichsense.text import pieces, tags
from whichsense.text.tokens import FormTable, Tokens

_ANY = -1
_LONGEST_OBJECT = 4  # tokens between a verb and its particle
_IN_OBJECT = [
    parts.NOUN,
    parts.ADJECTIVE,
    tags.PROPER,
    tags.PERSON,
    tags.DETERMINER,
    tags.PRONOUN,
    tags.NUMBER,
]


@dataclass
class Matches:
    """Tokens `first` up to `last` spell `entry`. `particle` is a split verb's, else -1."""

    first: Ints
    last: Ints
    entry: Ints
    inflected: Ints
    particle: Ints

    def __getitem__(self, which: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, f.name)[which] for f in fields(self)))

    @classmethod
    def join(cls, *all_matches: Self) -> Self:
        columns = ([getattr(m, f.name) for m in all_matches] for f in fields(cls))
        return cls(*(np.concatenate([ints(()), *column]) for column in columns))


class Matcher:
    """Walks an inventory's trie of phrases from every token at once."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        words = inventory.tables.strings("phrase.word").all()
        self._words = dict(zip(words, range(len(words)), strict=True))
        self._edges = np.append(inventory.tables["phrase.edge"], np.iinfo(np.int64).max)
        self._entries = inventory.tables["phrase.entry"].reshape(-1, 4)
        self._table = FormTable(self._analyse)

    def _analyse(self, forms: list[str]) -> Ints:
        """Each form's number as a word of a phrase: as it is, as a noun's lemma, as a verb's."""
        number, exceptions, rows = self._words.get, self._inventory.exceptions, []
        for form in forms:
            word = morphology.normalise(form)
            row = [number(word, -1), -1, -1]
            for pos, base in morphology.bases(word, exceptions):
                if pos > parts.VERB or base == word or base not in self._words:
                    continue
                if row[1 + pos] < 0 or wordnet().entry(base, pos) in wordnet().entries(word)[-1:]:
                    row[1 + pos] = self._words[base]
            rows.append(row)
        return np.array(rows, np.int32)

    def _step(self, node: Ints, word: Ints) -> Ints:
        """The nodes that the words lead to, or -1."""
        edge = node * len(self._words) + word
        at = np.searchsorted(self._edges, edge)
        return np.where((word >= 0) & (self._edges[at] == edge), at + 1, -1)

    def find(self, tokens: Tokens, classes: Ints) -> Matches:
        by_form = self._table(tokens.forms)
        words, hyphen = by_form[tokens.form], joining_hyphens(tokens)
        # The first step depends on the form alone.
        roots = self._step(np.zeros(by_form.shape, np.int64), by_form)[tokens.form]
        first, way = np.nonzero(roots >= 0)
        node, need, last = roots[first, way], way - 1, first + 1
        limit = tokens.sentence_bounds[tokens.sentence + 1]
        verbs = (need != parts.NOUN) & (classes[first] == parts.VERB)
        found = [self._split_verbs(tokens, classes, words[:, 0], first[verbs], node[verbs])]
        found.append(self._closed_up(tokens, np.flatnonzero(hyphen)))
        while len(first):
            last = last + hyphen[last]
            alive = np.flatnonzero(last < limit[first])
            options = words[last[alive]]
            options[need[alive] != _ANY, 1:] = -1  # one inflected word at most
            state, way = np.nonzero(options >= 0)
            reached = self._step(node[alive[state]], options[state, way])
            state, way, node = alive[state[reached >= 0]], way[reached >= 0], reached[reached >= 0]
            first, last, need = first[state], last[state] + 1, np.maximum(need[state], way - 1)
            at, pos = np.nonzero(self._entries[node] >= 0)
            entry, none = self._entries[node[at], pos], np.full(len(at), -1)
            matches = Matches(first[at], last[at], entry, need[at] != _ANY, none)
            found.append(matches[(need[at] == _ANY) | (need[at] == pos)])
        return Matches.join(*found)

    def _split_verbs(
        self, tokens: Tokens, classes: Ints, words: Ints, verbs: Ints, nodes: Ints
    ) -> Matches:
        """Phrasal verbs around a short object, as in "looked the word up"."""
        after = tokens.neighbours(verbs, range(1, _LONGEST_OBJECT + 2))
        kinds = np.append(classes, -1)[after]
        gap = np.isin(kinds, _IN_OBJECT).argmin(1)
        at = np.flatnonzero((gap > 0) & (kinds[np.arange(len(gap)), gap] == tags.PARTICLE))
        particle = after[at, gap[at]]
        reached = self._step(nodes[at], words[particle])
        entry = np.where(reached >= 0, self._entries[reached, parts.VERB], -1)
        return Matches(verbs[at], verbs[at] + 1, entry, np.zeros_like(at), particle)[entry >= 0]

    def _closed_up(self, tokens: Tokens, hyphens: Ints) -> Matches:
        """Hyphenated words that the inventory spells as one, such as "re-elect"."""
        rows = [
            (at - 1, at + 2, entry, 0, -1)
            for at in hyphens.tolist()
            for entry in self._inventory.entries(
                morphology.normalise(tokens.word(at - 1) + tokens.word(at + 1))
            )
        ]
        return Matches(*np.array(rows, np.int64).reshape(-1, 5).T)


@lru_cache(maxsize=8)
def matcher(inventory: Inventory) -> Matcher:
    return Matcher(inventory)


def joining_hyphens(tokens: Tokens) -> Bools:
    """Which tokens are a hyphen with a word tight on either side. One false value follows."""
    is_hyphen = np.array([form in ("-", "‐", "‑") for form in tokens.forms], bool)[tokens.form]
    tight = (tokens.end[:-1] == tokens.start[1:]) & (np.diff(tokens.sentence) == 0)
    joining = np.zeros(len(tokens) + 1, bool)
    joining[1 : len(tokens) - 1] = is_hyphen[1:-1] & tight[:-1] & tight[1:]
    return joining


def features(
    inventory: Inventory, tokens: Tokens, classes: Floats, matches: Matches, count: Ints
) -> Floats:
    """What tells an expression from chance neighbours. `count` is how often each was tagged."""
    first, last = matches.first, matches.last
    padded = with_blank(classes)
    before, after = tokens.neighbours(first, [-1])[:, 0], tokens.neighbours(last - 1, [1])[:, 0]
    named = (
        inventory.tables["row.case"][inventory.tables["entry.bounds"][matches.entry]] == CAPITALISED
    )
    lower = (pieces.form_cases(tokens.forms) == pieces.LOWER)[tokens.form[first]]
    hyphenated = joining_hyphens(tokens)[first + 1]
    facts = [np.ones(len(first)), matches.inflected, hyphenated, last - first > 2, named & lower]
    facts += [named & ~lower, count > 0, np.log1p(count) / 2]
    return np.column_stack(
        [classes[first], classes[last - 1], padded[before], padded[after], *facts]
    )


@cache
def _weights() -> tuple[Floats, Floats]:
    with np.load(MODELS / "tags" / "phrases.npz") as saved:
        biases = np.zeros(len(wordnet().entry_sizes), np.float32)
        biases[saved["entries"]] = saved["biases"]
        return saved["weights"], biases


def log_odds(inventory: Inventory, tokens: Tokens, classes: Floats, matches: Matches) -> Floats:
    """The log odds that each match is meant as an expression."""
    weights, biases = _weights()
    count = inventory.entry_counts[matches.entry]
    odds = (features(inventory, tokens, classes, matches, count) * weights[matches.entry % 4]).sum(
        1
    )
    if inventory is wordnet():
        odds += biases[matches.entry]
    else:
        same = [wordnet().entry(inventory.lemmas[e // 4], e % 4) for e in matches.entry.tolist()]
        odds += [0 if entry is None else biases[entry] for entry in same]
    # SemCor seldom marks a split verb, so the tagger's finding a particle decides.
    return np.where(matches.particle >= 0, 1, odds)


def without_overlaps(matches: Matches, odds: Floats) -> Matches:
    """Prefer the longer match, then the likelier. Matches of the same tokens stay together."""
    order = np.lexsort((-odds, matches.first - matches.last, matches.particle < 0))
    taken: dict[int, tuple[int, int, int]] = {}
    kept = []
    spans = zip(
        *(c[order].tolist() for c in (matches.first, matches.last, matches.particle)), strict=True
    )
    for at, span in zip(order.tolist(), spans, strict=True):
        used = [*range(span[0], span[1]), *([span[2]] if span[2] >= 0 else [])]
        if all(taken.get(token, span) == span for token in used):
            taken.update(dict.fromkeys(used, span))
            kept.append(at)
    return matches[ints(kept)]
