"""An inventory: which senses a word has."""

import difflib
import re
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from whichsense import pos as parts
from whichsense.arrays import Ints, sizes_of
from whichsense.errors import NotFoundError
from whichsense.inventory import morphology, terms
from whichsense.inventory.sense import Sense, Senses
from whichsense.inventory.tables import CAPITALISED, SEPARATOR, Tables

_NAME = re.compile(r"(.+)\.([nvasr])\.(\d+)")
_OFFSET = re.compile(r"(?:wn:)?(\d{1,8})-?([nvasr])")


class Inventory:
    """Look-up over `Tables`, which also explains synsets, entries and rows.

    A `closed` inventory is a user's own few words: every occurrence of them is promised an answer,
    and may have a meaning that the inventory lacks.
    """

    def __init__(self, name: str, tables: Tables, *, closed: bool = False) -> None:
        self.name = name
        self.tables = tables
        self.closed = closed

    def __repr__(self) -> str:
        return f"<Inventory {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Inventory, closed=self.closed), (self.name, self.tables)

    @cached_property
    def lemmas(self) -> tuple[str, ...]:
        """Every lemma, sorted. Entry `e` belongs to lemma `e // 4` and part of speech `e % 4`."""
        # The garbage collector would walk a list every time.
        return tuple(self.tables.strings("lemma").all())

    @cached_property
    def lemma_numbers(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    @cached_property
    def exceptions(self) -> dict[str, list[tuple[int, str]]]:
        """Irregular forms, each with its (part of speech, lemma) pairs."""
        table: dict[str, list[tuple[int, str]]] = {}
        for line in self.tables.strings("exceptions").all():
            pos, form, *lemmas = line.split(SEPARATOR)
            table.setdefault(form, []).extend([(int(pos), lemma) for lemma in lemmas])
        return table

    @cached_property
    def entry_sizes(self) -> Ints:
        return sizes_of(self.tables["entry.bounds"])

    @cached_property
    def entry_counts(self) -> Ints:
        """How often each entry was tagged, over all its senses."""
        counts: Ints = np.zeros(len(self.entry_sizes), np.int32)
        np.add.at(counts, self.tables["row.entry"], self.tables["row.count"])
        return counts

    @cached_property
    def _present(self) -> bytes:
        return bytes((self.entry_sizes > 0).tobytes())

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.tables.strings("term").all())}

    @cached_property
    def irregular(self) -> dict[str, str]:
        forms, lemmas = (self.tables.strings(f"irregular.{c}").all() for c in ("form", "lemma"))
        return dict(zip(forms, lemmas, strict=True))

    def fold(self, words: Iterable[str]) -> list[str]:
        """The term of each lower-case word."""
        return terms.fold(words, self.irregular)

    def entry(self, lemma: str, pos: int) -> int | None:
        """The entry of a normalised lemma, exactly as it is spelt."""
        number = self.lemma_numbers.get(lemma)
        return None if number is None or not self._present[4 * number + pos] else 4 * number + pos

    def entries(self, form: str) -> list[int]:
        """Every entry that a normalised word or phrase could be a form of, uninflected first."""
        found = self._spelt(form)
        if not found and "-" in form:
            found = self._spelt(form.replace("-", "_")) or self._spelt(form.replace("-", ""))
        elif not found and "_" in form:
            found = self._spelt(form.replace("_", "-"))
        return found

    def _spelt(self, form: str) -> list[int]:
        number, present = self.lemma_numbers.get, self._present
        own = number(form)
        found = [] if own is None else [e for e in range(4 * own, 4 * own + 4) if present[e]]
        guesses = morphology.bases(form, self.exceptions)
        if "_" in form or "-" in form:
            # The inflected word may be any one of a phrase's: "took place", "attorneys general".
            words = re.split("([_-])", form) if len(form) < 100 else []
            for at in range(0, len(words), 2):
                before, after = "".join(words[:at]), "".join(words[at + 1 :])
                guesses += [
                    (pos, before + base + after)
                    for pos, base in morphology.bases(words[at], self.exceptions)
                ]
        for pos, lemma in guesses:
            base = number(lemma)
            if base is not None and present[entry := 4 * base + pos] and entry not in found:
                found.append(entry)
        return found

    def rows(self, entry: int) -> range:
        bounds = self.tables["entry.bounds"]
        return range(bounds[entry], bounds[entry + 1])

    def require(self, word: str, pos: int | None = None) -> list[int]:
        """A word's entries, or an error that says why there are none."""
        form = morphology.normalise(word)
        entries = self.entries(form)
        if not entries:
            near = ", ".join(self._near_spellings(form)).replace("_", " ")
            hint = f" Did you mean: {near}?" if near else ""
            raise NotFoundError(f"{word!r} is not in {self.name}.{hint}")
        wanted = [entry for entry in entries if pos in (None, entry % 4)]
        if pos is not None and not wanted:
            has = " and ".join(parts.NAMES[p] for p in sorted({entry % 4 for entry in entries}))
            raise NotFoundError(
                f"{word!r} has no {parts.NAMES[pos]} sense in {self.name}, only {has} senses."
            )
        return wanted

    def _near_spellings(self, form: str) -> list[str]:
        def merit(lemma: str) -> float:
            count = self.entry_counts[4 * self.lemma_numbers[lemma] :][:4].sum()
            swapped = sorted(lemma) == sorted(form)
            likeness = difflib.SequenceMatcher(None, form, lemma).ratio()
            return likeness + 0.15 * swapped + 0.01 * float(np.log1p(count))

        alike = [w for w in self.lemmas if w[:1] == form[:1] and abs(len(w) - len(form)) < 3]
        return sorted(difflib.get_close_matches(form, alike, 50, 0.7), key=merit, reverse=True)[:5]

    def meant(self, word: str, pos: int | None = None) -> list[int]:
        """The entries that a user means by a word: its own if it is a lemma, else its lemmas'."""
        entries, form = self.require(word, pos), morphology.normalise(word)
        own = [entry for entry in entries if self.lemmas[entry // 4] == form]
        # "banks" is a lemma only as somebody's name.
        cases = self.tables["row.case"]
        common = any(cases[row] != CAPITALISED for entry in own for row in self.rows(entry))
        return own if common else entries

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """The senses of a word in any inflection, by part of speech; none if it is unknown."""
        wanted = parts.parse(pos)
        entries = sorted(self.entries(morphology.normalise(word)), key=lambda entry: entry % 4)
        rows = (row for e in entries if wanted in (None, e % 4) for row in self.rows(e))
        return Senses(dict.fromkeys(Sense(self, row) for row in rows))

    def sense(self, identifier: str) -> Sense:
        """Find a sense by name, sense key, id (offset and part of speech) or ILI id."""
        text = identifier.strip()
        row = self._row_by_key(text.lower()) if "%" in text else self._row_by_name(text.lower())
        if row is not None:
            return Sense(self, row)
        ids = [text]
        if offset := _OFFSET.fullmatch(text.lower()):
            ids.append(f"{int(offset[1]):08d}-{offset[2].replace('s', 'a')}")
        for candidate in ids:
            if candidate in self._synset_numbers:
                return self.synset(self._synset_numbers[candidate])
        if names := [sense.name or sense.id for sense in self.senses(text)]:
            raise NotFoundError(f"{text!r} is a word. Name one of its senses: {', '.join(names)}.")
        raise NotFoundError(
            f"{self.name} has no sense {identifier!r}. Senses are written like dog.n.01, "
            "dog%1:05:00::, 02084071-n or i46360."
        )

    def synset(self, number: int) -> Sense:
        """A synset, as a sense of its first word."""
        first = self.tables["synset.rows.bounds"][number]
        return Sense(self, int(self.tables["synset.rows"][first]))

    @cached_property
    def _synset_numbers(self) -> dict[str, int]:
        columns = (self.tables.strings(f"synset.{name}").all() for name in ("ili", "id"))
        return {text: n for column in columns for n, text in enumerate(column) if text}

    def _row_by_key(self, key: str) -> int | None:
        lemma = morphology.normalise(key.partition("%")[0])
        entries = [e for pos in range(4) if (e := self.entry(lemma, pos)) is not None]
        keys = self.tables.strings("row.key")
        return next((row for e in entries for row in self.rows(e) if keys[row] == key), None)

    def _row_by_name(self, name: str) -> int | None:
        if not (found := _NAME.fullmatch(name)):
            return None
        entry = self.entry(morphology.normalise(found[1]), parts.from_tag(found[2]))
        if entry is None or not 1 <= int(found[3]) <= len(self.rows(entry)):
            return None
        return self.rows(entry)[int(found[3]) - 1]
