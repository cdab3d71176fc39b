"""The Lesk family. The textbook's steps, for a whole batch at a time:

1. List the word's senses (`Candidates`).
2. Give each sense a signature, a bag of words (`signature`).
3. Gather the words of the context (`context`).
4. Score each sense by what the two share (`overlap`).
5. Take the best, or the commonest sense if nothing is shared (`whichsense.choices`).
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import (
    Floats,
    Ints,
    bounds_of,
    group_argmax,
    group_max,
    ints,
    owners,
    ranges,
    row_sums,
    runs,
    sizes_of,
)
from whichsense.inventory import Inventory, wordnet
from whichsense.inventory.terms import STOP_WORDS
from whichsense.methods.base import Calibration, Candidates, Evidence, Scores
from whichsense.methods.signatures import incidence, plain_words, scale_rows, signatures
from whichsense.text.lemmas import lemmatiser

Signature = Callable[[Ints], csr_array]

_SLICE = 1200  # occurrences scored at once, which bounds memory
_TOPIC_DECAY, _COMPANY_DECAY = 0.7, 1.5
_DIMINISHING = 0.2
_INDIRECT, _CHANCE = 0.06, 1.2
_DENSE = 100  # occurrences whose rows are made dense at once
_FARTHEST = 200  # tokens on either side, whatever the window; a distance must fit a byte


@cache
def _nearness(decay: float) -> Floats:
    """What a word counts for at each distance, where 0 stands for its being absent."""
    nearness: Floats = (3 / (np.arange(256, dtype=np.float32) + 2)) ** decay
    nearness[0] = 0
    return nearness


class SimplifiedLesk:
    """Counts the words that a sense's gloss shares with the sentence."""

    by_score_alone = True
    default_window = 0  # sentences on either side
    keeps_stop_words = False

    def __init__(self, inventory: Inventory, calibration: Calibration, window: int | None) -> None:
        self.calibration = calibration
        self.window = self.default_window if window is None else window
        self.signatures = signatures(inventory)
        self.weights: Floats = np.ones(len(self.signatures.terms), np.float32)

    def signature(self, synsets: Ints) -> csr_array:
        # A user's sense may have examples and no gloss.
        return (
            self.signatures.own_text
            if self.signatures.inventory.closed
            else self.signatures.glosses
        )[synsets]

    def context_tokens(
        self, candidates: Candidates, among: Ints | None = None
    ) -> tuple[Ints, Ints]:
        """Pairs of an occurrence and another token in its window, perhaps only `among` some."""
        tokens, first, last = candidates.analysis.tokens, candidates.first, candidates.last
        among = np.arange(len(tokens)) if among is None else among
        sentences = tokens.sentence[first] + np.array([[-self.window], [self.window + 1]])
        low, high = tokens.sentence_bounds[sentences.clip(0, len(tokens.sentence_bounds) - 1)]
        document = tokens.document[first]
        low = np.max([low, tokens.document_bounds[document], first - _FARTHEST], 0)
        high = np.min([high, tokens.document_bounds[document + 1], last + _FARTHEST], 0)
        # Each occurrence has two ranges, one on either side.
        starts, ends = (
            np.searchsorted(among, np.ravel(pair, "F")) for pair in ([low, last], [first, high])
        )
        at, bounds = ranges(starts, np.maximum(starts, ends))
        return owners(bounds[::2]), among[at]

    def token_terms(self, candidates: Candidates) -> Ints:
        tokens = candidates.analysis.tokens
        terms = self.signatures.form_terms(tokens.forms)
        if not self.keeps_stop_words:
            terms = np.where(self.signatures.is_content(terms), terms, -1)
        by_token: Ints = terms[tokens.form]
        return by_token

    def context(self, candidates: Candidates) -> csr_array:
        """Occurrences by terms: how many tokens away the term's nearest use is.

        The word itself is no evidence, wherever it stands.
        """
        terms, first, last = self.token_terms(candidates), candidates.first, candidates.last
        width, found = max(len(self.weights), 1), []
        for column in terms.T[(terms >= 0).any(0)]:
            whose, token = self.context_tokens(candidates, np.flatnonzero(column >= 0))
            term = column[token]
            distance = np.maximum(first[whose] - token, token - last[whose] + 1)
            own = (term == terms[first, 0][whose]) | (term == terms[last - 1, 0][whose])
            found.append((((whose * width + term) << 8) + distance)[~own])
        cells = np.sort(np.concatenate([ints(()), *found]))
        cells = cells[runs(cells >> 8)[:-1]]
        bounds = np.searchsorted(cells, np.arange(len(first) + 1) * width << 8)
        term = (cells >> 8) - owners(bounds) * width
        return incidence(term, bounds, len(self.weights), cells.astype(np.uint8))

    def shared(
        self, candidates: Candidates, context: csr_array, signature: Signature, decay: float = 0
    ) -> csr_array:
        """Candidates by terms: signature times context. With `decay`, far words count less."""
        # Few terms are in any of the contexts, so over those alone the contexts can be dense.
        present = np.zeros(context.shape[1], bool)
        present[context.indices] = True
        terms = present.nonzero()[0]
        column = np.zeros(len(present), np.int32)
        column[terms] = np.arange(len(terms))
        distances = np.zeros((len(candidates), len(terms)), np.uint8)
        distances[owners(context.indptr), column.take(context.indices)] = context.data

        synsets, which = np.unique(candidates.synsets, return_inverse=True)
        signatures = signature(synsets)
        signatures.data *= present.take(signatures.indices)
        signatures.eliminate_zeros()
        signatures.data *= self.weights.take(signatures.indices)
        shared = signatures[which]
        cells = (candidates.occurrence * len(terms)).repeat(sizes_of(shared.indptr))
        cells += column.take(shared.indices)
        shared.data *= _nearness(decay).take(distances.take(cells))
        shared.eliminate_zeros()
        return shared

    def overlap(self, candidates: Candidates) -> csr_array:
        """Candidates by terms: what each term adds to the score."""
        return self.shared(candidates, self.context(candidates), self.signature)

    def total(self, candidates: Candidates) -> Floats:
        overlap = self.overlap(candidates)
        return row_sums(overlap.data, overlap.indptr)

    def score(self, candidates: Candidates) -> Scores:
        values = np.zeros(len(candidates.rows))
        scored = np.flatnonzero(candidates.ambiguous | candidates.inventory.closed)
        for start in range(0, len(scored), _SLICE):
            some, at = candidates.select(scored[start : start + _SLICE])
            values[at] = self.total(some)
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
        """Each candidate's overlap with its best partner, and the partner's token and synset."""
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
        paired = np.flatnonzero(sizes_of(pairs.indptr))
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
    default_window = 8

    def __init__(self, inventory: Inventory, calibration: Calibration, window: int | None) -> None:
        super().__init__(inventory, calibration, window)
        self.weights = self.signatures.idf

    def unit(self, counts: csr_array) -> csr_array:
        """Weighted, and of length one, so that a sense gains nothing from a long entry."""
        counts.data = counts.data * self.weights.take(counts.indices)
        return scale_rows(counts, row_sums(counts.data**2, counts.indptr).clip(1e-18) ** -0.5)

    def signature(self, synsets: Ints) -> csr_array:
        return self.unit(self.signatures.extended[synsets])

    def topic(self, candidates: Candidates, context: csr_array) -> csr_array:
        """The overlap, with diminishing returns: words of one topic tend to come together."""
        shared = self.shared(candidates, context, self.signature, _TOPIC_DECAY)
        return scale_rows(shared, row_sums(shared.data, shared.indptr).clip(1e-9) ** -_DIMINISHING)

    def overlap(self, candidates: Candidates) -> csr_array:
        return self.topic(candidates, self.context(candidates))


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
            self.weights = self.signatures.is_content(np.arange(len(self.weights))).astype(
                np.float32
            )
        elif documents is not None:
            self.weights = self.signatures.idf_in(documents)

    def signature(self, synsets: Ints) -> csr_array:
        return self.unit(self.signatures.widened(synsets))

    def overlap(self, candidates: Candidates) -> csr_array:
        context, known = self.context(candidates), self.signatures
        if known.inventory.closed:
            # A user's senses have a few sample sentences each, and get the textbook's plain sum.
            return self.shared(candidates, context, known.own_text.__getitem__)
        # A dictionary tells a sense's topic, which far words show too; a corpus tells its company.
        company = self.shared(
            candidates, context, lambda s: self.unit(known.tagged(s)), _COMPANY_DECAY
        )
        return self.topic(candidates, context) + company

    def total(self, candidates: Candidates) -> Floats:
        direct = super().total(candidates)
        if self.signatures.inventory.closed:
            return direct
        return direct + (group_max(direct, candidates.bounds) > 0) * self.indirect(candidates)

    def indirect(self, candidates: Candidates) -> Floats:
        """What a signature shares with the glosses of the context's words, beyond chance."""
        defined, typical = self.signatures.definitions
        context = self.context(candidates)
        context.data = self.weights[context.indices] * _nearness(_TOPIC_DECAY)[context.data]
        synsets, which = np.unique(candidates.synsets, return_inverse=True)
        signature = self.signature(synsets)[which]
        row = owners(signature.indptr)
        whose, term = candidates.occurrence[row], signature.indices
        found = np.zeros(len(term))
        for start in range(0, len(candidates), _DENSE):
            at = slice(*np.searchsorted(whose, [start, start + _DENSE]))
            found[at] = (context[start : start + _DENSE] @ defined).toarray()[
                whose[at] - start, term[at]
            ]
        found -= _CHANCE * context.sum(1)[whose] * typical[term]
        other = term != self.token_terms(candidates)[candidates.first, 0][whose]
        return _INDIRECT * np.bincount(row, found * other * signature.data, len(which))

    def explain(self, candidates: Candidates) -> tuple[list[str], list[Evidence]]:
        """Shows each shared word at its own weight, before the signature's scaling."""
        words, evidence = super().explain(candidates)
        if self.signatures.inventory.closed:
            return words, evidence
        terms, direct = self.context_words(candidates), super().total(candidates)
        for found, near, total in zip(evidence, direct, self.total(candidates), strict=True):
            found.words = {word: float(self.weights[terms[word]].max()) for word in found.words}
            if total:
                found.note = (
                    f"{near:.4f} for these, scaled by nearness and by their share of the "
                    f"signature; {total - near:+.4f} for the glosses of the context's words"
                )
        return words, evidence
