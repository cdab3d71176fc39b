"""SemCor's sentences as unordered bags of terms, which corpus-lesk widens signatures with."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from whichsense.arrays import ints
from whichsense.documents import Document
from whichsense.inventory import wordnet
from whichsense.inventory.terms import words_of
from whichsense.text.tokens import tokenise


def count(documents: Sequence[Document], models: Path) -> None:
    inventory, tokens = wordnet(), tokenise(documents)
    folded = [inventory.fold(words_of(form)) for form in tokens.forms]
    terms = sorted({term for some in folded for term in some if term in inventory.term_numbers})
    numbers = {term: number for number, term in enumerate(terms)}
    bags = [
        sorted({numbers[t] for form in forms for t in folded[form] if t in numbers})
        for forms in np.split(tokens.form, tokens.sentence_bounds[1:-1])
    ]
    uses: list[set[int]] = [set() for _ in inventory.tables["synset.pos"]]
    for number, document in enumerate(documents):
        instances = document.instances or ()
        starts = ints(instance.start for instance in instances)
        for instance, token in zip(
            instances, tokens.covering(number, starts, starts)[0], strict=True
        ):
            for key in instance.senses:
                uses[inventory.sense(key).synset].add(tokens.sentence[token])
    (models / "semcor").mkdir(exist_ok=True)
    np.savez_compressed(
        models / "semcor" / "sentences.npz",
        terms=np.frombuffer(" ".join(terms).encode(), np.uint8),
        sentence_sizes=np.array([len(bag) for bag in bags], np.uint16),
        sentence_terms=np.array([term for bag in bags for term in bag], np.uint16),
        synset_sizes=np.array([len(some) for some in uses], np.uint16),
        synset_sentences=np.array([s for some in uses for s in sorted(some)], np.uint16),
    )
