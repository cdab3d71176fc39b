"""Signatures: each sense's bag of words, as a row of a sparse matrix over terms."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from whichsense.arrays import Bools, Floats, Ints, bounds_of, ints, owners, sizes_of
from whichsense.errors import InputError
from whichsense.inventory import Inventory, wordnet, wordnet30_synsets
from whichsense.inventory.terms import is_stop, words_of
from whichsense.pos import VERB
from whichsense.runtime import MODELS
from whichsense.text.tokens import FormTable

STEP = 0.05  # counts are stored as log(1 + count) in steps of this size
_EXTENDED_TERMS, _UNRIVALLED_TERMS = 96, 10
_MOST_TERMS = 3  # of one token, such as "o'clock"
_HUB = 25  # links
_MOST_NEIGHBOURS = 12  # beyond this, a sense's neighbours share their weight


def incidence(
    columns: Ints, bounds: Ints, width: int, values: NDArray[Any] | None = None
) -> csr_array:
    """A matrix from each row's columns; of ones, without `values`."""
    values = np.ones(len(columns), np.float32) if values is None else values
    return csr_array(
        (values, columns.astype(np.int32), bounds.astype(np.int32)), (len(bounds) - 1, width)
    )


def _renumbered(columns: Ints, bounds: Ints, width: int) -> csr_array:
    """Like `incidence`, leaving out the columns numbered -1."""
    return incidence(columns[columns >= 0], bounds_of(columns >= 0)[bounds], width)


def strongest(log_counts: csr_array, weights: Floats, most: Ints) -> csr_array:
    """The `most` weightiest terms of each row, with their log counts as bytes in STEPs."""
    log_counts.sort_indices()
    rows, strength = owners(log_counts.indptr), log_counts.data * weights[log_counts.indices]
    rank = np.argsort(np.lexsort((-strength, rows))) - log_counts.indptr[rows]
    steps = np.round(log_counts.data / STEP).clip(max=255) * (rank < most[rows]) * (strength > 0)
    log_counts.data = steps.astype(np.uint8)
    log_counts.eliminate_zeros()
    return log_counts


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    matrix.data *= factors.repeat(sizes_of(matrix.indptr))
    return matrix


class Signatures:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.terms = tuple(inventory.term_numbers)
        self._stop_terms = sum(map(is_stop, self.terms[:1000]))
        # For each form, the numbers of its terms; -1 fills the row.
        self.form_terms = FormTable(self._form_terms)

    def _form_terms(self, forms: list[str]) -> Ints:
        rows = np.full((len(forms), _MOST_TERMS), -1, np.int32)
        words = [plain_words(form)[:_MOST_TERMS] for form in forms]
        folded = self.inventory.fold(word for some in words for word in some)
        number = self.inventory.term_numbers.get
        rows[np.arange(_MOST_TERMS) < ints(map(len, words))[:, None]] = [
            number(t, -1) for t in folded
        ]
        return rows

    def is_content(self, terms: Ints) -> Bools:
        return terms >= self._stop_terms

    def _bag(self, name: str) -> csr_array:
        tables = self.inventory.tables
        return incidence(tables[f"bag.{name}"], tables[f"bag.{name}.bounds"], len(self.terms))

    @cached_property
    def glosses(self) -> csr_array:
        return self._bag("gloss")

    @cached_property
    def wordnet_glosses(self) -> csr_array:
        """WordNet's glosses over this inventory's terms."""
        source = signatures(wordnet())
        if source is self:
            return self.glosses
        numbers = ints(self.inventory.term_numbers.get(term, -1) for term in source.terms)
        return _renumbered(numbers[source.glosses.indices], source.glosses.indptr, len(self.terms))

    @cached_property
    def own_text(self) -> csr_array:
        """Gloss and examples."""
        return (self.glosses + self._bag("examples")).sign()

    @cached_property
    def _described(self) -> csr_array:
        return self.glosses + self._bag("words") + self._bag("examples")

    @cached_property
    def _links(self) -> csr_array:
        tables = self.inventory.tables
        return incidence(tables["link"], tables["link.bounds"], len(tables["synset.pos"]))

    @cached_property
    def _onward_links(self) -> csr_array:
        """For a second step, which does not pass through a hub such as "person"."""
        degrees = sizes_of(self._links.indptr)
        onward = scale_rows(self._links.copy(), (degrees < _HUB) / degrees.clip(1) ** 0.5)
        onward.eliminate_zeros()
        return onward

    @cached_property
    def extended(self) -> csr_array:
        """Each synset's `widened` signature, cut to its weightiest terms. WordNet's is built with
        the package."""
        tables = self.inventory.tables
        if self.inventory is not wordnet():
            self.compile_extended(self.idf)
        columns, bounds, steps = (tables[f"extended{part}"] for part in ("", ".bounds", ".steps"))
        return incidence(columns, bounds, len(self.terms), steps)

    def compile_extended(self, idf: Floats) -> None:
        tables, parts = self.inventory.tables, []
        # Most of WordNet's synsets never have a rival, and need only enough for an explanation.
        rivals = sizes_of(tables["entry.bounds"][::4])[tables["row.entry"] // 4] > 1
        most = np.where(tables["synset.pos"] == VERB, _EXTENDED_TERMS, _UNRIVALLED_TERMS)
        most[tables["row.synset"][rivals | self.inventory.closed]] = _EXTENDED_TERMS
        for synsets in np.array_split(np.arange(len(most)), len(most) // 5000 + 1):
            weights = idf * self.is_content(np.arange(len(idf)))
            parts.append(strongest(self.widened(synsets), weights, most[synsets]))
        matrix = vstack(parts, format="csr")
        tables.arrays["extended"] = matrix.indices.astype(np.min_scalar_type(len(self.terms)))
        tables.arrays["extended.bounds"], tables.arrays["extended.steps"] = (
            matrix.indptr,
            matrix.data,
        )

    def widened(self, synsets: Ints) -> csr_array:
        """Gloss, examples and synonyms, and, more weakly, those of synsets up to two links away."""
        near = self._links[synsets]
        crowding = np.maximum(1, sizes_of(near.indptr) / _MOST_NEIGHBOURS) ** 0.5
        near = scale_rows(near, 0.6 / crowding)
        itself = incidence(synsets, np.arange(len(synsets) + 1), near.shape[1])
        counts = (itself + near + 0.4 * near @ self._onward_links) @ self._described
        counts.data = np.log1p(counts.data)
        return counts

    @cached_property
    def _tagged(self) -> csr_array:
        with np.load(MODELS / "semcor" / "counts.npz") as saved:
            known = self.inventory.term_numbers
            numbers = ints(
                known.get(term, -1) for term in saved["terms"].tobytes().decode().split()
            )
            # A last, empty row serves the synsets that WordNet 3.0 lacks.
            bounds = bounds_of(np.append(saved["sizes"], 0))
            columns, values = (
                numbers[saved["columns"]],
                saved["log_counts"],
            )
        counts = _renumbered(columns, bounds, len(self.terms))
        counts.data = values[columns >= 0]
        return counts

    def tagged(self, synsets: Ints) -> csr_array:
        """The words around each synset's uses in SemCor."""
        return self._tagged[wordnet30_synsets(self.inventory)[synsets]]

    @cached_property
    def definitions(self) -> tuple[csr_array, Floats]:
        """Terms by terms: the weighted words that define each word's common senses; and the same
        for a typical word."""
        inventory, tables = self.inventory, self.inventory.tables
        term = ints(inventory.term_numbers.get(t, -1) for t in inventory.fold(inventory.lemmas))
        term = term[tables["row.entry"] // 4]
        share = tables["row.count"] + 0.3
        share /= np.bincount(term + 1, share)[term + 1]
        common = (share > 0.2) & self.is_content(term)
        senses = (share[common].astype(np.float32), (term[common], tables["row.synset"][common]))
        meanings = csr_array(senses, self.glosses.shape[::-1])
        defined = meanings @ (self.glosses + self._bag("words"))
        defined.data *= self.idf[defined.indices] * self.is_content(defined.indices)
        defined.eliminate_zeros()
        use = self._frequencies * self.idf
        return defined, (use / use.sum()) @ defined

    @property
    def _frequencies(self) -> Ints:
        """In how many synsets' gloss or examples each term stands."""
        counts: Ints = self.inventory.tables["term.synsets"]
        return counts

    @cached_property
    def idf(self) -> Floats:
        """Each term's weight, when each of WordNet's glosses with its examples is a document."""
        source = signatures(wordnet())
        found, total = source._frequencies, len(wordnet().tables["synset.pos"])
        if source is not self:
            numbers = ints(wordnet().term_numbers.get(term, -1) for term in self.terms)
            found = np.append(found, 0)[numbers]
        return idf_of(found, total)

    def idf_in(self, documents: Iterable[str]) -> Floats:
        """Each term's weight in the user's own documents."""
        found: Counter[str] = Counter()
        total = 0
        for document in documents:
            found.update(set(self.inventory.fold(set(words_of(document)))))
            total += 1
        if not total:
            raise InputError("There are no documents to weigh words by.")
        return idf_of(ints(found[term] for term in self.terms), total)


def idf_of(found: Ints, total: int) -> Floats:
    """log2(documents / documents with the word); a word in none weighs as if it were in one."""
    weights: Floats = np.log2(total / np.maximum(found, 1), dtype=np.float32)
    return weights


def plain_words(form: str) -> list[str]:
    """A token's words; a clitic has none."""
    word = form.lower()
    return [word] if word.isalpha() else [] if word[1:] in ("'t", "’t") else words_of(word)


@lru_cache(maxsize=8)
def signatures(inventory: Inventory) -> Signatures:
    return Signatures(inventory)
