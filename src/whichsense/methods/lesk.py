"""The Lesk family. The textbook's steps, for a whole batch at a time:

1. List the word's senses (`Candidates`).
2. Give each sense a signature, a bag of words (`signature`).
3. Gather the words of the context (`context`).
4. Score each sense by what the two share (`overlap`).
5. Take the best, or the commonest sense if nothing is shared (`whichsense.choices`).
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import Floats, Ints, bounds_of, group_argmax, owners, ranges, runs
from whichsense.inventory import Inventory, wordnet
from whichsense.inventory.terms import STOP_WORDS
from whichsense.methods.base import Calibration, Candidates, Evidence, Scores
from whichsense.methods.signatures import incidence, plain_words, scale_rows, signatures
from whichsense.text.lemmas import lemmatiser

_SLICE = 2000  # occurrences scored at once, which bounds memory
_FARTHEST = 400  # tokens on either side, whatever the window


class SimplifiedLesk:
    """Counts the words that a sense's gloss shares with the sentence."""

    by_score_alone = True
    default_window = 0  # sentences on either side
    keeps_stop_words = False

    def __init__(self, inventory: Inventory, calibration: Calibration, window: int | None) -> None:
        self.calibration = calibration
        self.window = self.default_window if window is None else window
        self.signatures = signatures(inventory)
        self.weights: Floats = np.ones(len(self.signatures.terms))

    def signature(self, synsets: Ints) -> csr_array:
        # A user's sense may have examples and no gloss.
        return (
            self.signatures.own_text
            if self.signatures.inventory.closed
            else self.signatures.glosses
        )[synsets]

    def nearness(self, distances: Ints) -> Floats:
        """How much a context word counts, by its distance in tokens."""
        return np.ones(len(distances))

    def context_tokens(self, candidates: Candidates) -> tuple[Ints, Ints]:
        """Pairs of an occurrence and another token in its window."""
        tokens, first, last = candidates.analysis.tokens, candidates.first, candidates.last
        sentence, document, edges = (
            tokens.sentence[first],
            tokens.document[first],
            tokens.sentence_bounds,
        )
        low = np.maximum(edges[(sentence - self.window).clip(0)], tokens.document_bounds[document])
        high = np.minimum(
            edges[(sentence + self.window + 1).clip(max=len(edges) - 1)],
            tokens.document_bounds[document + 1],
        )
        token, bounds = ranges(
            np.maximum(low, first - _FARTHEST), np.minimum(high, last + _FARTHEST)
        )
        occurrence = owners(bounds)
        other = (token < first[occurrence]) | (token >= last[occurrence])
        return occurrence[other], token[other]

    def token_terms(self, candidates: Candidates) -> Ints:
        tokens = candidates.analysis.tokens
        terms = self.signatures.form_terms(tokens.forms)
        if not self.keeps_stop_words:
            terms = np.where(self.signatures.is_content(terms), terms, -1)
        by_token: Ints = terms[tokens.form]
        return by_token

    def context(self, candidates: Candidates) -> csr_array:
        """One row for each occurrence. The word itself is no evidence, wherever it stands."""
        terms, (occurrence, token) = self.token_terms(candidates), self.context_tokens(candidates)
        counted = (terms >= 0).any(1)[token]
        occurrence, token = occurrence[counted], token[counted]
        pair, place = np.nonzero(terms[token] >= 0)
        occurrence, token, term = occurrence[pair], token[pair], terms[token[pair], place]
        own = (term == terms[candidates.first, 0][occurrence]) | (
            term == terms[candidates.last - 1, 0][occurrence]
        )
        # Sorted so that a repeated term counts once, at its nearest place.
        distance = np.abs(token - candidates.first[occurrence]).clip(max=1023)
        cells = np.sort((((occurrence * len(self.weights) + term) << 10) + distance)[~own])
        cells = cells[runs(cells >> 10)[:-1]]
        occurrence, term = np.divmod(cells >> 10, max(len(self.weights), 1))
        values = (self.weights[term] * self.nearness(cells & 1023)).astype(np.float32)
        bounds = bounds_of(np.bincount(occurrence, minlength=len(candidates)))
        return csr_array(
            (values, term.astype(np.int32), bounds.astype(np.int32)),
            (len(candidates), len(self.weights)),
        )

    def overlap(self, candidates: Candidates) -> csr_array:
        """One row for each candidate: what each term adds to its score."""
        synsets, which = np.unique(candidates.synsets, return_inverse=True)
        signature = self.signature(synsets)
        signature.sort_indices()
        return signature[which].multiply(self.context(candidates)[candidates.occurrence])

    def score(self, candidates: Candidates) -> Scores:
        values = np.zeros(len(candidates.rows))
        scored = np.flatnonzero(candidates.ambiguous | candidates.inventory.closed)
        for start in range(0, len(scored), _SLICE):
            some, at = candidates.select(scored[start : start + _SLICE])
            values[at] = self.overlap(some).sum(1)
        return Scores(values)

    def context_words(self, candidates: Candidates) -> dict[str, list[int]]:
        """The one occurrence's context as it is written, with each word's terms."""
        tokens, terms = candidates.analysis.tokens, self.token_terms(candidates)
        own = {tokens.word(at).lower() for at in range(candidates.first[0], candidates.last[0])}
        return {
            word: [term for term in terms[token].tolist() if term >= 0]
            for token in self.context_tokens(candidates)[1]
            if (word := tokens.word(token).lower()) not in own
            and any(self.keeps_stop_words or w not in STOP_WORDS for w in plain_words(word))
        }

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        words, overlap = self.context_words(candidates), self.overlap(candidates)
        written = {term: word for word, terms in reversed(words.items()) for term in terms}
        evidence = []
        for row in range(len(candidates.rows)):
            cells = slice(*overlap.indptr[row : row + 2])
            shared = zip(overlap.indices[cells], overlap.data[cells], strict=True)
            weights = {written[term]: float(value) for term, value in shared}
            evidence.append(Evidence({word: weights[word] for word in words if word in weights}))
        return list(words), evidence


class OriginalLesk(SimplifiedLesk):
    """Lesk 1986: the context is the gloss of another word's sense, and the best pair wins."""

    def _partners(self, candidates: Candidates) -> tuple[Ints, Ints, Ints]:
        """Triples of an occurrence, a token in its window, and a WordNet synset of that token."""
        tokens, inventory = candidates.analysis.tokens, wordnet()
        content = [
            len(f) > 1 and f.lower() not in STOP_WORDS and f[0].isalpha() for f in tokens.forms
        ]
        entries = lemmatiser(inventory).readings(tokens.forms).entries[:, :, 0]
        entries = np.where(np.array(content)[:, None], entries, -1)[tokens.form]
        occurrence, token = self.context_tokens(candidates)
        own = entries[candidates.first][occurrence]
        other = ~((entries[token] == own) & (own >= 0)).any(1)
        pair, pos = np.nonzero((entries[token] >= 0) & other[:, None])
        entry, edges = entries[token[pair], pos], inventory.tables["entry.bounds"]
        rows, bounds = ranges(edges[entry], edges[entry + 1])
        pair = pair[owners(bounds)]
        return occurrence[pair], token[pair], inventory.tables["row.synset"][rows]

    def _best_pairs(self, candidates: Candidates) -> tuple[csr_array, Ints, Ints]:
        """For each candidate: the terms shared with its best partner, and that's token and synset."""
        occurrence, token, synsets = self._partners(candidates)
        ours, theirs = self.signature(candidates.synsets), self.signatures.wordnet_glosses[synsets]
        ours.data *= self.signatures.is_content(ours.indices)
        ours.eliminate_zeros()
        # A column for each term of each occurrence keeps the occurrences apart in one product.
        width = len(self.weights)
        our_cells = candidates.occurrence[owners(ours.indptr)] * width + ours.indices
        their_cells = occurrence[owners(theirs.indptr)] * width + theirs.indices
        cells, our_columns = np.unique(our_cells, return_inverse=True)
        their_columns = np.searchsorted(cells, their_cells)
        shared = np.append(cells, -1)[their_columns] == their_cells
        left = incidence(our_columns, ours.indptr, len(cells))
        right = incidence(their_columns[shared], bounds_of(shared)[theirs.indptr], len(cells))
        pairs = (left @ right.T).tocsr()
        pairs.sort_indices()
        paired = np.flatnonzero(np.diff(pairs.indptr))
        best = np.full(len(candidates.rows), -1)
        best[paired] = pairs.indices[group_argmax(pairs.data, np.unique(pairs.indptr))]
        chosen = incidence(best[paired], bounds_of(best >= 0), len(synsets))
        return (
            ours.multiply(chosen @ theirs),
            np.append(token, -1)[best],
            np.append(synsets, -1)[best],
        )

    def overlap(self, candidates: Candidates) -> csr_array:
        return self._best_pairs(candidates)[0]

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        overlap, tokens, synsets = self._best_pairs(candidates)
        evidence = [Evidence() for _ in candidates.rows]
        for row in np.flatnonzero(tokens >= 0):
            partner, shared = wordnet().synset(synsets[row]), overlap[[row]].indices
            words = plain_words(partner.gloss or "")
            terms = dict(zip(self.signatures.form_terms(words)[:, 0].tolist(), words, strict=True))
            word = candidates.analysis.tokens.word(tokens[row])
            note = f"paired with {word}, {partner.name}: {partner.gloss}"
            evidence[row] = Evidence({w: 1.0 for term, w in terms.items() if term in shared}, note)
        return list(self.context_words(candidates)), evidence


class ExtendedLesk(SimplifiedLesk):
    """Widens each signature with examples and related senses, and weighs rare, near words most."""

    by_score_alone = False
    default_window = 2

    def __init__(self, inventory: Inventory, calibration: Calibration, window: int | None) -> None:
        super().__init__(inventory, calibration, window)
        self.weights = self.signatures.idf

    def counts(self, synsets: Ints) -> csr_array:
        return self.signatures.widened(synsets)

    def signature(self, synsets: Ints) -> csr_array:
        """Of unit length, so that a sense gains nothing from a long entry."""
        counts = self.counts(synsets)
        counts.data = np.log1p(counts.data) * self.weights[counts.indices].astype(np.float32)
        lengths = np.sqrt(np.bincount(owners(counts.indptr), counts.data**2, len(synsets)))
        return scale_rows(counts, 1 / lengths.clip(1e-9))

    def nearness(self, distances: Ints) -> Floats:
        return (3 / (distances + 2)) ** 0.5


class CorpusLesk(ExtendedLesk):
    """Widens each signature with the sentences that are tagged with its sense."""

    def __init__(
        self,
        inventory: Inventory,
        calibration: Calibration,
        window: int | None,
        weighting: str,
        documents: Iterable[str] | None,
    ) -> None:
        super().__init__(inventory, calibration, window)
        self.keeps_stop_words = weighting == "idf"
        if not self.keeps_stop_words:
            self.weights = 1.0 * self.signatures.is_content(np.arange(len(self.weights)))
        elif documents is not None:
            self.weights = self.signatures.idf_in(documents)

    def counts(self, synsets: Ints) -> csr_array:
        counts = super().counts(synsets)
        return (
            counts + 0.5 * self.signatures.tagged(synsets)
            if self.signatures.inventory is wordnet()
            else counts
        )

    # A user's senses have a few sample sentences each, and get the textbook's plain sum.
    def signature(self, synsets: Ints) -> csr_array:
        return (SimplifiedLesk if self.signatures.inventory.closed else ExtendedLesk).signature(
            self, synsets
        )

    def nearness(self, distances: Ints) -> Floats:
        return (SimplifiedLesk if self.signatures.inventory.closed else ExtendedLesk).nearness(
            self, distances
        )
