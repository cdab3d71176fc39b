"""Inventories from the lexicons that the `wn` library has installed."""

import hashlib
import heapq
import json
import re
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zipfile import BadZipFile

import numpy as np

from whichsense import pos as parts
from whichsense.errors import InputError, MissingExtraError, NotFoundError
from whichsense.inventory import Inventory, Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.tables import Exceptions, Link, Member, Synset, Tables, compile_tables

# WN-LMF's names for the relations that WordNet 3.0's inventory calls otherwise.
_RELATIONS = {
    "holo_member": "member_holonym",
    "holo_substance": "substance_holonym",
    "holo_part": "part_holonym",
    "mero_member": "member_meronym",
    "mero_substance": "substance_meronym",
    "mero_part": "part_meronym",
    "domain_topic": "topic_domain",
    "has_domain_topic": "in_topic_domain",
    "domain_region": "region_domain",
    "has_domain_region": "in_region_domain",
    "exemplifies": "usage_domain",
    "is_exemplified_by": "in_usage_domain",
    "entails": "entailment",
    "causes": "cause",
    "also": "also_see",
    "similar": "similar_to",
}
# Open English WordNet writes dog%1:05:00:: into an id as oewn-dog__1.05.00..
_ESCAPED_KEY = re.compile(r"__([1-5]\.\d\d\.\d\d\..*)")


def load(spec: str) -> Inventory:
    """The inventory of an installed lexicon, such as "oewn:2024"; of an extension, with its base.

    The first call compiles it, and keeps the result in `wn`'s data folder for later ones.
    """
    try:
        import wn
    except ImportError as error:
        raise MissingExtraError("wn") from error
    if not hasattr(wn, "lexicons"):  # releases up to 0.0.23 are another library
        raise MissingExtraError("wn")
    try:
        found = wn.lexicons(lexicon=spec) if spec.strip() else []
        if len(found) != 1:
            names = ", ".join(lexicon.specifier() for lexicon in found or wn.lexicons())
            if found:
                raise InputError(f"{spec!r} names several lexicons. Choose one of: {names}.")
            raise NotFoundError(
                f"No lexicon {spec!r} is installed{f' (only {names})' if names else ''}. "
                "Install one with `python -m wn download oewn:2024`, or with wn.add(FILE)."
            )
        if found[0].language.partition("-")[0].lower() not in ("en", "eng"):
            raise InputError(f"whichsense reads English only, and {spec} is {found[0].language!r}.")
        while base := found[-1].extends():
            found.append(base)
        database = wn.config.database_path  # type: ignore[attr-defined]
        return _load(database, tuple(lexicon.specifier() for lexicon in found), _stamp(database))
    except (wn.Error, sqlite3.Error) as error:
        raise InputError(f"Cannot read {spec!r} from wn's database: {error}") from error


def _stamp(database: Path) -> str:
    """Changes when the database does, or the code that compiles it."""
    status = database.stat()
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return f"{status.st_size} {status.st_mtime_ns} {hashlib.sha256(code).hexdigest()}"


@lru_cache(maxsize=4)
def _load(database: Path, specs: tuple[str, ...], stamp: str) -> Inventory:
    cache = database.with_name("whichsense") / f"{quote(specs[0], safe='')}.npz"
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile), np.load(cache) as saved:
        if saved["stamp"] == stamp:
            return Inventory(specs[0], Tables(dict(saved)))
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as opened:
        reader = _Reader(opened, specs)
        tables = compile_tables(reader.synsets(), reader.exceptions())
    with suppress(OSError):  # where the folder is read-only, each process compiles for itself
        cache.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent) as staging:
            written = Path(staging, cache.name)
            arrays: dict[str, Any] = {"stamp": stamp, **tables.arrays}
            np.savez(written, **arrays)
            written.replace(cache)
    return Inventory(specs[0], tables)


class _Reader:
    """Reads each of `wn`'s tables in one query; its API would ask several for every sense."""

    def __init__(self, database: sqlite3.Connection, specs: tuple[str, ...]) -> None:
        self._database, self._specs = database, specs
        self._synsets: dict[int, Synset] = {}
        self._senses: dict[int, tuple[Synset, Member]] = {}

    def _rows(self, columns: str, source: str, order: str = "t.rowid") -> list[Any]:
        """The lexicons' rows of the table that `source` calls `t`."""
        marks = ", ".join("?" * len(self._specs))
        lexicons = f"SELECT rowid FROM lexicons WHERE specifier IN ({marks})"
        query = f"SELECT {columns} FROM {source} WHERE t.lexicon_rowid IN ({lexicons})"
        return self._database.execute(f"{query} ORDER BY {order}", self._specs).fetchall()

    def synsets(self) -> list[Synset]:
        letters = {}
        for row, name, letter, ili, supersense in self._rows(
            "t.rowid, t.id, t.pos, ilis.id, lexfiles.name",
            "synsets t LEFT JOIN ilis ON ilis.rowid = ili_rowid "
            "LEFT JOIN lexfiles ON lexfiles.rowid = lexfile_rowid",
        ):
            letters[name] = letter
            self._synsets[row] = Synset(
                name, parts.from_tag(letter or ""), [], supersense=supersense or "", ili=ili or ""
            )
        self._read_words()
        self._synsets = {row: synset for row, synset in self._synsets.items() if synset.members}
        if not self._synsets:
            raise InputError(f"{self._specs[0]} has no nouns, verbs, adjectives or adverbs.")
        for synset in self._synsets.values():
            first, letter = synset.members[0], letters[synset.id] or parts.LETTERS[synset.pos]
            synset.name = f"{normalise(first.word)}.{letter}.{first.number:02d}"
        self._read_texts()
        self._read_links()
        return list(self._synsets.values())

    def _read_words(self) -> None:
        counts: dict[int, int] = defaultdict(int)
        for row, count in self._rows("sense_rowid, count", "counts t"):
            counts[row] += count
        # Each lemma and part of speech may have several entries: "Turkey" and "turkey".
        words: dict[tuple[str, int], dict[int, list[tuple[Synset, Member]]]] = defaultdict(dict)
        for row, name, metadata, synset_row, entry, rank, form, letter in self._rows(
            "t.rowid, t.id, t.metadata, synset_rowid, t.entry_rowid, entry_rank, form, pos",
            "senses t JOIN entries ON entries.rowid = t.entry_rowid "
            "JOIN forms ON forms.entry_rowid = t.entry_rowid AND forms.rank = 0",
            "synset_rank, t.rowid",
        ):
            synset, lemma = self._synsets[synset_row], normalise(form)
            if not synset.members and synset.pos == parts.OTHER:
                synset.pos = parts.from_tag(letter)
            if lemma and synset.pos != parts.OTHER:
                member = Member(form, rank, _sense_key(name, metadata, form), counts.get(row, 0))
                synset.members.append(member)
                self._senses[row] = synset, member
                words[lemma, synset.pos].setdefault(entry, []).append((synset, member))
        known = _wordnet_counts()
        for (lemma, _), entries in words.items():
            senses = [sense for entry in entries.values() for sense in entry]
            if not any(member.count for _, member in senses):
                for synset, member in senses:
                    member.count = known.get((lemma, synset.ili), 0)
            _number(list(entries.values()))

    def _read_texts(self) -> None:
        for row, gloss in self._rows("synset_rowid, definition", "definitions t"):
            if (synset := self._synsets.get(row)) and not synset.gloss:
                synset.gloss = (gloss or "").strip()
        examples = self._rows("synset_rowid, example", "synset_examples t") + self._rows(
            "synset_rowid, example", "sense_examples t JOIN senses ON senses.rowid = sense_rowid"
        )
        for row, example in examples:
            if example and (synset := self._synsets.get(row)):
                text = example.strip()
                quoted = text.count('"') == 2 and text[0] == text[-1] == '"'
                synset.examples.append(text[1:-1] if quoted else text)

    def _read_links(self) -> None:
        def relations(table: str, known: dict[int, Any]) -> list[tuple[Any, str, Any]]:
            joined = f"{table} t JOIN relation_types ON relation_types.rowid = type_rowid"
            return [
                (known[source], _RELATIONS.get(name, name), known[target])
                for source, name, target in self._rows("source_rowid, type, target_rowid", joined)
                if source in known and target in known
            ]

        for source, name, target in relations("synset_relations", self._synsets):
            source.links.append(Link(name, target.id))
        for (source, member), name, (target, other) in relations("sense_relations", self._senses):
            source.links.append(Link(name, target.id, member.word, other.word))

    def exceptions(self) -> Exceptions:
        """The lexicon's irregular forms, and WordNet 3.0's."""
        found: dict[tuple[int, str], list[str]] = defaultdict(list)
        listed = [
            (parts.from_tag(letter), normalise(form), normalise(lemma))
            for letter, form, lemma in self._rows(
                "pos, t.form, lemma.form",
                "forms t JOIN entries ON entries.rowid = t.entry_rowid AND t.rank > 0 "
                "JOIN forms lemma ON lemma.entry_rowid = t.entry_rowid AND lemma.rank = 0",
            )
        ]
        for form, bases in wordnet().exceptions.items():
            listed += [(pos, form, lemma) for pos, lemma in bases]
        for pos, form, lemma in dict.fromkeys(listed):
            if pos != parts.OTHER:
                found[pos, form].append(lemma)
        return found


def _sense_key(name: str, metadata: str | None, word: str) -> str:
    """The sense key that a sense states, or that its id spells; failing both, the id."""
    stated = json.loads(metadata).get("identifier", "") if metadata else ""
    if "%" in stated:
        return str(stated)
    if spelt := _ESCAPED_KEY.search(name):
        tail = spelt[1].replace(".", ":").replace("-sp-", "_")
        return f"{word.lower().replace(' ', '_')}%{tail}"
    return name


def _wordnet_counts() -> dict[tuple[str, str], int]:
    """WordNet 3.0's counts by lemma and ILI id."""
    tables = wordnet().tables
    seen = (Sense(wordnet(), row) for row in np.flatnonzero(tables["row.count"]).tolist())
    return {(sense.lemma, sense.ili or ""): sense.count for sense in seen}


def _number(entries: list[list[tuple[Synset, Member]]]) -> None:
    """Number a word's senses from 1, keeping the order that the lexicon gives them."""
    ranked = [sorted(entry, key=lambda sense: sense[1].number) for entry in entries]
    senses = sorted((sense for entry in ranked for sense in entry), key=lambda s: s[1].number)
    if len({member.number for _, member in senses}) < len(senses):
        # Each entry was numbered by itself, so the commoner sense goes first, then the common noun.
        senses = list(heapq.merge(*ranked, key=lambda s: (-s[1].count, not s[1].word.islower())))
    numbers: dict[str, int] = {}
    for synset, member in senses:
        member.number = numbers.setdefault(synset.id, len(numbers) + 1)
