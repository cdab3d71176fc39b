"""Documents turned into what a network trains on: chunks of pieces with labelled targets."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from training import corpora
from whichsense.arrays import Ints, ints
from whichsense.documents import Document, DocumentBuilder
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.pos import VERB
from whichsense.text import pieces as word_pieces
from whichsense.text.tokens import tokenise

_SWAPPED = "swapped"


@dataclass
class Target:
    token: int  # in the passage, like `places`
    places: Ints
    case: int  # 0 lower, 1 capitalised, 2 upper, 3 first in its sentence
    right: list[int]  # rows
    own: range  # the rows of the right lemma and part of speech
    others: list[int]  # the rows of the spelling's other readings
    natural: bool  # drawn from running text, so that common senses are common


@dataclass
class Passage:
    ids: Ints
    cases: Ints
    token_bounds: Ints
    targets: list[Target]
    weight: float


@cache
def _sense(key: str) -> Sense:
    return wordnet().sense(key)


@cache
def _reading_rows(form: str) -> list[int]:
    return [row for entry in wordnet().entries(normalise(form)) for row in wordnet().rows(entry)]


def passages(documents: Sequence[Document], *, natural: bool, weight: float = 1) -> list[Passage]:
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
        senses, token = [_sense(key) for key in instance.senses], int(first[at])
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
                token - int(first_tokens[owner[at]]),
                places[bounds[at] : bounds[at + 1]],
                int(cases[token]),
                [sense.row for sense in senses],
                own,
                [row for row in others if row not in own],
                natural and instance.id != _SWAPPED,
            )
        )
    return [passage for passage in found if passage.targets]


@cache
def _rare_synonyms(key: str) -> list[Sense]:
    """The synset's other words that are ambiguous, and seldom seen with this meaning."""
    sense = _sense(key)
    bounds = wordnet().tables["synset.rows.bounds"][sense.synset : sense.synset + 2]
    members = [
        Sense(wordnet(), int(row)) for row in wordnet().tables["synset.rows"][slice(*bounds)]
    ]
    return [
        member
        for member in members
        if member.row != sense.row
        and member.count <= 2
        and member.lemma.isalpha()
        and member.lemma in sense.synonyms
        and wordnet().entry_sizes[member.entry] > 1
    ]


def swap_synonyms(document: Document, rate: float, chance: random.Random) -> Document:
    """Put synonyms in some words' places, which makes examples of the synonyms' rare senses."""
    swaps = {}
    for instance in document.instances or ():
        word = document.text[instance.start : instance.end]
        ending = word.removeprefix(instance.lemma)
        options = _rare_synonyms(instance.senses[0])
        if ending == "s":
            options = [o for o in options if o.pos == "n" and o.lemma[-1] not in "sxzhyfo"]
        ambiguous = wordnet().entry_sizes[_sense(instance.senses[0]).entry] > 1
        if options and ending in ("", "s") and chance.random() < (rate if ambiguous else 0.7):
            swaps[instance.start] = chance.choice(options), ending
    if not swaps:
        return document
    builder, starts, ends = DocumentBuilder(), {}, {}
    for token in document.tokens or ():
        if token.starts_sentence:
            builder.end_sentence()
        word = document.text[token.start : token.end]
        if token.start in swaps:
            word = swaps[token.start][0].lemma + swaps[token.start][1]
        starts[token.start], ends[token.end] = builder.add(word)
    for instance in document.instances or ():
        moved = instance._replace(start=starts[instance.start], end=ends[instance.end])
        if instance.start in swaps:
            sense = swaps[instance.start][0]
            moved = moved._replace(lemma=sense.lemma, senses=(sense.key or "",), id=_SWAPPED)
        builder.instances.append(moved)
    return replace(builder.build(), source=document.source)


def _ambiguous(passage: Passage) -> int:
    return sum(len(target.own) > len(target.right) for target in passage.targets)


def _swapped(
    documents: Sequence[Document], rate: float, chance: random.Random, *, natural: bool
) -> list[Passage]:
    return passages([swap_synonyms(d, rate, chance) for d in documents], natural=natural)


def curriculum(data: Path, seed: int) -> list[Passage]:
    """Everything once, then SemCor's fully tagged documents and the examples again."""
    chance = random.Random(seed)
    semcor, examples = corpora.semcor(data)[0], list(corpora.examples())

    masc = passages(list(corpora.masc(data)), natural=True, weight=0.5)
    linked = passages(list(corpora.linked_glosses()), natural=False, weight=0.7)
    first = [
        *_swapped(semcor, 0.15, chance, natural=True),
        *_swapped(examples, 0.5, chance, natural=False),
        *(p for p in masc if _ambiguous(p) >= len(p.ids) / 8),
        *passages(list(corpora.tagged_glosses(data)), natural=False, weight=0.7),
        *(p for p in linked if _ambiguous(p) >= 2 + len(p.ids) // 30),
    ]
    fully_tagged = [d for d in semcor if not (d.source or "").startswith("brownv")]
    second = [
        *_swapped(fully_tagged, 0.04, chance, natural=True),
        *_swapped(examples, 0, chance, natural=False),
    ]
    chance.shuffle(first)
    chance.shuffle(second)
    return [passage for passage in first + second if _ambiguous(passage)]


def revision(data: Path, seed: int) -> list[Passage]:
    """The labels that people made, once more."""
    chance = random.Random(seed + 1)
    found = [
        *_swapped(corpora.semcor(data)[0], 0.06, chance, natural=True),
        *_swapped(list(corpora.examples()), 0.2, chance, natural=False),
        *passages(list(corpora.tagged_glosses(data)), natural=False, weight=0.7),
    ]
    chance.shuffle(found)
    return [passage for passage in found if _ambiguous(passage)]
