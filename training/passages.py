"""Documents turned into what a network trains on: chunks of pieces with labelled targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from whichsense.arrays import Floats, Ints, ints, ranges
from whichsense.documents import Document
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.terms import STOP_WORDS
from whichsense.pos import VERB
from whichsense.text import pieces as word_pieces
from whichsense.text.tokens import tokenise

SWAPPED = "swapped"  # the id of an instance whose word was put in another's place


@dataclass
class Target:
    places: Ints  # of its pieces in the passage
    case: int  # 0 lower, 1 capitalised, 2 upper, 3 first in its sentence
    right: list[int]  # rows
    own: range  # the rows of the right lemma and part of speech
    others: list[int]  # the rows of the spelling's other readings
    natural: bool  # drawn from running text, so that common senses are common
    taught: Floats | None = None  # the teacher's context vector


@dataclass
class Passage:
    ids: Ints
    cases: Ints
    token_bounds: Ints
    targets: list[Target]
    weight: float


@cache
def sense_of(key: str) -> Sense:
    return wordnet().sense(key)


@cache
def _reading_rows(form: str) -> list[int]:
    return [row for entry in wordnet().entries(normalise(form)) for row in wordnet().rows(entry)]


def passages(
    documents: Sequence[Document], *, natural: bool, weight: float = 1, unlabelled: bool = False
) -> list[Passage]:
    """With `unlabelled`, every other ambiguous word is a target too, with no right answer."""
    tokens = tokenise(documents)
    pieces = word_pieces.shipped_vocabulary().pieces(tokens)
    chunks = word_pieces.chunk(tokens, pieces)
    cases = word_pieces.mid_sentence_cases(tokens)
    first_tokens = np.searchsorted(pieces.bounds, chunks.start)
    last_tokens = np.searchsorted(pieces.bounds, chunks.end, side="right")
    found = [
        Passage(pieces.ids[a:b], pieces.cases[a:b], pieces.bounds[first:last] - a, [], weight)
        for a, b, first, last in zip(
            chunks.start, chunks.end, first_tokens, last_tokens, strict=True
        )
    ]
    labelled = [(at, i) for at, document in enumerate(documents) for i in document.instances or ()]
    origins = np.cumsum([0, *(len(document.text) for document in documents)])
    shift, own_shift = origins[tokens.document], origins[ints(at for at, _ in labelled)]
    first = np.searchsorted(tokens.start + shift, own_shift + ints(i.start for _, i in labelled))
    last = np.searchsorted(tokens.start + shift, own_shift + ints(i.end for _, i in labelled))
    verbs = np.array([instance.tag == "v" for _, instance in labelled])
    owner, places, bounds = chunks.spans(pieces, first, np.where(verbs, first + 1, last))
    for at, (document, instance) in enumerate(labelled):
        senses, token = [sense_of(key) for key in instance.senses], int(first[at])
        own = wordnet().rows(senses[0].entry)
        others = _reading_rows(documents[document].text[instance.start : instance.end])
        if verbs[at]:
            phrasal = _reading_rows(
                f"{tokens.word(token)} {tokens.word((token + 1) % len(tokens))}"
            )
            others = _reading_rows(tokens.word(token)) + [
                row for row in phrasal if wordnet().tables["row.entry"][row] % 4 == VERB
            ]
        found[owner[at]].targets.append(
            Target(
                places[bounds[at] : bounds[at + 1]],
                int(cases[token]),
                [sense.row for sense in senses],
                own,
                [row for row in others if row not in own],
                natural and instance.id != SWAPPED,
            )
        )
    if unlabelled:
        rows = [[] if form.lower() in STOP_WORDS else _reading_rows(form) for form in tokens.forms]
        free = np.array([len(some) > 1 for some in rows])[tokens.form]
        free[ranges(first, last)[0]] = False
        words = np.flatnonzero(free)
        owner, places, bounds = chunks.spans(pieces, words, words + 1)
        for at, token in enumerate(words.tolist()):
            spelling, own = rows[tokens.form[token]], places[bounds[at] : bounds[at + 1]]
            target = Target(own, int(cases[token]), [], range(0), spelling, natural)
            found[owner[at]].targets.append(target)
    return [passage for passage in found if passage.targets]
