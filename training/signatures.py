"""How strongly each term goes with each sense in SemCor, for corpus-lesk's signatures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from whichsense.arrays import ints, owners, ranges
from whichsense.documents import Document
from whichsense.inventory import wordnet
from whichsense.methods.signatures import signatures, strongest
from whichsense.text.tokens import tokenise

_MOST_TERMS = 1000  # of one sense


def near_counts(documents: Sequence[Document]) -> csr_array:
    """Synsets by terms: each use in a tagged word's sentence counts, the nearer the more."""
    inventory, tokens = wordnet(), tokenise(documents)
    terms = signatures(inventory).form_terms(tokens.forms)[tokens.form, 0]
    tagged = []
    for number, document in enumerate(documents):
        instances = document.instances or ()
        spans = tokens.covering(
            number, ints(i.start for i in instances), ints(i.end for i in instances)
        )
        for instance, first, last in zip(instances, *spans, strict=True):
            tagged += [(inventory.sense(key).synset, first, last) for key in instance.senses]
    synset, first, last = np.array(tagged).T
    sentence = tokens.sentence[first]
    token, bounds = ranges(tokens.sentence_bounds[sentence], tokens.sentence_bounds[sentence + 1])
    at = owners(bounds)
    distance = np.maximum(first[at] - token, token - last[at] + 1)
    kept = (distance > 0) & (terms[token] >= 0)
    shape = (len(inventory.tables["synset.pos"]), len(inventory.term_numbers))
    weights = 1.5 * (3 / (distance[kept] + 2)) ** 1.5
    return csr_array((weights, (synset[at[kept]], terms[token[kept]])), shape)


def count(documents: Sequence[Document], models: Path) -> None:
    counts = near_counts(documents)
    keys = {key for d in documents for instance in d.instances or () for key in instance.senses}
    seen = np.isin(np.arange(counts.shape[0]), [wordnet().sense(key).synset for key in keys])
    counts.data = np.log1p(counts.data)
    counts = strongest(counts, signatures(wordnet()).idf, np.full(counts.shape[0], _MOST_TERMS))
    used, columns = np.unique(counts.indices, return_inverse=True)
    terms = np.array(list(wordnet().term_numbers))[used]
    (models / "semcor").mkdir(exist_ok=True)
    np.savez_compressed(
        models / "semcor" / "counts.npz",
        terms=np.frombuffer(" ".join(terms).encode(), np.uint8),
        sizes=np.diff(counts.indptr).astype(np.uint16),
        columns=columns.astype(np.uint16),
        log_counts=counts.data.astype(np.uint8),
        seen=seen,
    )
