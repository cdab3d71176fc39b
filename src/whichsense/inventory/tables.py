"""An inventory as flat arrays, which open instantly from disk and index whole batches at once.

Three things are numbered. A *synset* is a meaning. An *entry* is a lemma in one part of speech.
A *row* is an entry in one of its meanings; an entry's rows are adjacent, commonest first.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichsense.arrays import Ints, bounds_of, ints, sizes_of
from whichsense.inventory import terms
from whichsense.inventory.morphology import normalise
from whichsense.words import words_in

SEPARATOR = "\x1f"
LOWER, CAPITALISED, EITHER_CASE = range(3)
# (part of speech, inflected form) -> lemmas
Exceptions = Mapping[tuple[int, str], Sequence[str]]


@dataclass
class Member:
    """A word of a synset. `number` orders the word's senses."""

    word: str
    number: int
    key: str = ""
    count: int = 0


@dataclass
class Link:
    """A relation to another synset; between two of their words if those are named."""

    relation: str
    target: str
    source_word: str | None = None
    target_word: str | None = None


@dataclass
class Synset:
    """What a source says about one meaning. Absent text is the empty string."""

    id: str
    pos: int
    members: list[Member]
    name: str = ""
    supersense: str = ""
    ili: str = ""
    gloss: str = ""
    examples: list[str] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    other_pos: tuple[int, ...] = ()  # a user's sense need not keep to one part of speech


class Strings:
    """A column of strings in Arrow's layout."""

    def __init__(self, data: NDArray[np.uint8], bounds: Ints) -> None:
        self.data, self.bounds = data, bounds
        self._bytes, self._edges = data.data, bounds.data  # quicker for one cell than arrays are

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.data, self.bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._edges[index] : self._edges[index + 1]], "utf-8")

    def items(self, index: int) -> list[str]:
        """The list that was joined into this cell."""
        cell = self[index]
        return cell.split(SEPARATOR) if cell else []

    def all(self) -> list[str]:
        if not len(self):
            return []
        return np.insert(self.data, self.bounds[1:-1], 0).tobytes().decode().split("\0")


class Tables:
    """Named arrays, held in memory or mapped from a folder on first use."""

    def __init__(self, arrays: dict[str, NDArray[Any]], folder: Path | None = None) -> None:
        self.arrays, self._folder = arrays, folder
        self._strings: dict[str, Strings] = {}

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays and self._folder:
            self.arrays[name] = np.asarray(np.load(self._folder / f"{name}.npy", mmap_mode="r"))
        return self.arrays[name]

    def strings(self, name: str) -> Strings:
        if name not in self._strings:
            self._strings[name] = Strings(self[name], self[f"{name}.bounds"])
        return self._strings[name]

    def put(self, name: str, values: Iterable[int], dtype: type = np.int32) -> None:
        self.arrays[name] = np.fromiter(values, dtype)

    def put_ragged(self, name: str, groups: Sequence[Sequence[int]]) -> None:
        self.put(name, (value for group in groups for value in group))
        self.put(f"{name}.bounds", bounds_of(ints(map(len, groups))))

    def put_strings(self, name: str, values: Iterable[str]) -> None:
        encoded = [value.replace("\0", " ").encode(errors="replace") for value in values]
        self.arrays[name] = np.frombuffer(b"".join(encoded), np.uint8)
        self.put(f"{name}.bounds", bounds_of(ints(map(len, encoded))))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name, array in self.arrays.items():
            np.save(folder / f"{name}.npy", array)


def compile_tables(
    synsets: Sequence[Synset], exceptions: Exceptions, irregular: Mapping[str, str] | None = None
) -> Tables:
    """`irregular` folds forms into lemmas for the Lesk methods; by default, into commoner ones."""
    tables = Tables({})
    for column in ("id", "name", "supersense", "ili", "gloss"):
        tables.put_strings(f"synset.{column}", (getattr(s, column) for s in synsets))
    tables.put("synset.pos", (s.pos for s in synsets), np.int8)
    tables.put_strings("synset.examples", (SEPARATOR.join(s.examples) for s in synsets))
    tables.put_strings("synset.words", (SEPARATOR.join(m.word for m in s.members) for s in synsets))
    tables.put_strings(
        "exceptions",
        (SEPARATOR.join([str(pos), form, *lemmas]) for (pos, form), lemmas in exceptions.items()),
    )
    rows = _compile_rows(tables, synsets)
    _compile_links(tables, synsets, rows)
    _compile_phrases(tables)
    _compile_bags(tables, synsets, irregular or _commoner_lemmas(synsets, exceptions))
    return tables


def _compile_rows(tables: Tables, synsets: Sequence[Synset]) -> dict[tuple[str, int], int]:
    """Number lemmas, entries and rows; return the row of each (lemma, synset)."""
    spellings: dict[tuple[str, int], list[Member]] = {}
    for index, synset in enumerate(synsets):
        for member in synset.members:
            spellings.setdefault((normalise(member.word), index), []).append(member)
    placed = sorted(
        (lemma, pos, members[0].number, index)
        for (lemma, index), members in spellings.items()
        for pos in {synsets[index].pos, *synsets[index].other_pos}
    )
    order = [(lemma, index) for lemma, _, _, index in placed]
    rows = {(k[0], k[3]): row for row, k in enumerate(placed) if k[1] == synsets[k[3]].pos}
    lemmas = {lemma: index for index, lemma in enumerate(dict.fromkeys(k[0] for k in order))}
    slots = ints(lemmas[lemma] * 4 + pos for lemma, pos, _, _ in placed)

    def case(members: list[Member]) -> int:
        lower = {member.word == member.word.lower() for member in members}
        return EITHER_CASE if len(lower) == 2 else LOWER if True in lower else CAPITALISED

    tables.put_strings("lemma", lemmas)
    # Entry 4 * lemma + pos always exists, and is empty where the lemma lacks that part of speech.
    tables.put("entry.bounds", bounds_of(np.bincount(slots, minlength=4 * len(lemmas))))
    tables.put("row.entry", slots)
    tables.put("row.synset", (index for _, index in order))
    tables.put("row.count", (spellings[k][0].count for k in order))
    tables.put("row.case", (case(spellings[k]) for k in order), np.int8)
    tables.put_strings("row.key", (spellings[k][0].key for k in order))
    tables.put_ragged(
        "synset.rows",
        [
            list(dict.fromkeys(rows[normalise(m.word), index] for m in synset.members))
            for index, synset in enumerate(synsets)
        ],
    )
    return rows


def _compile_links(
    tables: Tables, synsets: Sequence[Synset], rows: dict[tuple[str, int], int]
) -> None:
    number = {synset.id: index for index, synset in enumerate(synsets)}
    links = [(index, link) for index, synset in enumerate(synsets) for link in synset.links]
    relations = {name: i for i, name in enumerate(sorted({link.relation for _, link in links}))}

    def row(word: str | None, synset: int) -> int:
        return -1 if word is None else rows[normalise(word), synset]

    tables.put_strings("relation", relations)
    tables.put_ragged("link", [[number[link.target] for link in s.links] for s in synsets])
    tables.put("link.relation", (relations[link.relation] for _, link in links), np.int8)
    tables.put("link.source_row", (row(link.source_word, index) for index, link in links))
    tables.put("link.target_row", (row(k.target_word, number[k.target]) for _, k in links))


def _compile_phrases(tables: Tables) -> None:
    """Store the lemmas of several tokens as a trie whose edges can be searched in bulk.

    Edge `i` is ``node * len(words) + word`` and leads to node `i + 1`; the root is 0.
    """
    sizes, phrases = sizes_of(tables["entry.bounds"]).reshape(-1, 4), {}
    for number, lemma in enumerate(tables.strings("lemma").all()):
        tokens = [] if lemma.isalpha() else words_in(lemma.replace("_", " "))
        if len(tokens) > 1:
            phrases[number] = [token for token in tokens if token != "-"]
    words = {w: i for i, w in enumerate(sorted({w for tokens in phrases.values() for w in tokens}))}
    edges: dict[int, int] = {}
    nodes = dict.fromkeys(phrases, 0)
    for depth in range(max(map(len, phrases.values()), default=0)):
        steps = {
            n: nodes[n] * len(words) + words[t[depth]] for n, t in phrases.items() if depth < len(t)
        }
        for edge in sorted(set(steps.values())):
            edges[edge] = len(edges) + 1
        nodes.update({number: edges[edge] for number, edge in steps.items()})
    entries = np.full((len(edges) + 1, 4), -1)
    # Where spellings differ only in hyphens, the one with most senses stands for all.
    for number in sorted(nodes, key=lambda number: sizes[number].sum()):
        for pos in np.flatnonzero(sizes[number]):
            entries[nodes[number], pos] = 4 * number + pos
    tables.put_strings("phrase.word", words)
    tables.put("phrase.edge", edges, np.int64)
    tables.put("phrase.entry", entries.ravel())


def _commoner_lemmas(synsets: Sequence[Synset], exceptions: Exceptions) -> dict[str, str]:
    counts: Counter[str] = Counter()
    for synset in synsets:
        for member in synset.members:
            counts[member.word.lower()] += member.count + 1
    return {
        form: lemmas[0]
        for (_, form), lemmas in exceptions.items()
        if form.isalpha() and counts[lemmas[0]] > counts[form]
    }


def _compile_bags(tables: Tables, synsets: Sequence[Synset], irregular: Mapping[str, str]) -> None:
    """Store the terms of each synset's gloss, examples and words, for the Lesk methods."""
    texts = {
        "gloss": [" ".join([s.gloss, *s.cues]) for s in synsets],
        "examples": [" ".join(s.examples) for s in synsets],
        "words": [" ".join(m.word for m in s.members) for s in synsets],
    }
    bags = {name: [terms.words_of(text) for text in column] for name, column in texts.items()}
    words = sorted({word for column in bags.values() for bag in column for word in bag})
    folded = terms.fold(words, irregular)
    # Sorted, so the stop words' marked terms come first.
    vocabulary = {term: index for index, term in enumerate(sorted(set(folded)))}
    term_of = {word: vocabulary[term] for word, term in zip(words, folded, strict=True)}
    tables.put_strings("term", vocabulary)
    tables.put_strings("irregular.form", irregular)
    tables.put_strings("irregular.lemma", irregular.values())
    own_text = zip(bags["gloss"], bags["examples"], strict=True)
    seen = ints(
        term for gloss, examples in own_text for term in {term_of[w] for w in gloss + examples}
    )
    tables.put("term.synsets", np.bincount(seen, minlength=len(vocabulary)))
    for name, column in bags.items():
        tables.put_ragged(f"bag.{name}", [sorted({term_of[w] for w in bag}) for bag in column])
