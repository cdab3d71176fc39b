"""Signatures: each sense's bag of words, as a row of a sparse matrix over terms."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import Bools, Floats, Ints, bounds_of, ints, owners
from whichsense.errors import InputError
from whichsense.inventory import Inventory, wordnet
from whichsense.inventory.terms import is_stop, words_of
from whichsense.runtime import MODELS
from whichsense.text.tokens import FormTable

_MOST_TERMS = 3  # of one token, such as "o'clock"
_MOST_NEIGHBOURS = 12  # beyond this, a sense's neighbours share their weight


def incidence(columns: Ints, bounds: Ints, width: int) -> csr_array:
    """A matrix of ones, from each row's columns."""
    values = np.ones(len(columns), np.float32)
    return csr_array(
        (values, columns.astype(np.int32), bounds.astype(np.int32)), (len(bounds) - 1, width)
    )


def _renumbered(columns: Ints, bounds: Ints, width: int) -> csr_array:
    """Like `incidence`, leaving out the columns numbered -1."""
    return incidence(columns[columns >= 0], bounds_of(columns >= 0)[bounds], width)


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    matrix.data *= factors[owners(matrix.indptr)]
    return matrix


@cache
def _semcor() -> dict[str, Ints]:
    with np.load(MODELS / "semcor" / "sentences.npz") as saved:
        return dict(saved)


class Signatures:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.terms = list(inventory.term_numbers)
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
        return self.glosses + self._bag("words") + 0.7 * self._bag("examples")

    @cached_property
    def _links(self) -> csr_array:
        tables = self.inventory.tables
        return incidence(tables["link"], tables["link.bounds"], len(tables["synset.pos"]))

    def widened(self, synsets: Ints) -> csr_array:
        """Gloss, examples and synonyms, and at half weight those of every related synset."""
        links = self._links[synsets]
        links = scale_rows(
            links, 0.5 * np.minimum(1, _MOST_NEIGHBOURS / np.diff(links.indptr).clip(1)) ** 0.5
        )
        return self._described[synsets] + links @ self._described

    @cached_property
    def _tagged(self) -> tuple[csr_array, csr_array]:
        saved = _semcor()
        known = self.inventory.term_numbers
        numbers = ints(known.get(term, -1) for term in saved["terms"].tobytes().decode().split())
        bounds = bounds_of(saved["sentence_sizes"])
        sentences = _renumbered(numbers[saved["sentence_terms"]], bounds, len(self.terms))
        uses = incidence(
            saved["synset_sentences"], bounds_of(saved["synset_sizes"]), len(bounds) - 1
        )
        return uses, sentences

    def tagged(self, synsets: Ints) -> csr_array:
        """In how many of SemCor's sentences each term stands with each of WordNet's synsets."""
        uses, sentences = self._tagged
        return uses[synsets] @ sentences

    @cached_property
    def _frequencies(self) -> Ints:
        return np.bincount(self.own_text.indices, minlength=len(self.terms))

    @cached_property
    def idf(self) -> Floats:
        """Each term's weight, when each of WordNet's glosses with its examples is a document."""
        source = signatures(wordnet())
        found, total = source._frequencies, source.glosses.shape[0]
        if source is not self:
            numbers = ints(wordnet().term_numbers.get(term, -1) for term in self.terms)
            found = np.append(found, 0)[numbers]
        return _idf(found, total)

    def idf_in(self, documents: Iterable[str]) -> Floats:
        """Each term's weight in the user's own documents."""
        found: Counter[str] = Counter()
        total = 0
        for document in documents:
            found.update(set(self.inventory.fold(set(words_of(document)))))
            total += 1
        if not total:
            raise InputError("There are no documents to weigh words by.")
        return _idf(ints(found[term] for term in self.terms), total)


def _idf(found: Ints, total: int) -> Floats:
    """log2(documents / documents with the word); a word in none weighs as if it were in one."""
    weights: Floats = np.log2(total / np.maximum(found, 1))
    return weights


def plain_words(form: str) -> list[str]:
    """A token's words; a clitic has none."""
    word = form.lower()
    return [word] if word.isalpha() else [] if word[1:] in ("'t", "’t") else words_of(word)


@lru_cache(maxsize=8)
def signatures(inventory: Inventory) -> Signatures:
    return Signatures(inventory)
