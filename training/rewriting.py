"""More examples of rare senses and hard cases, made by rewriting the labelled text."""

import random
from dataclasses import replace
from functools import cache

from training.passages import SWAPPED, sense_of
from whichsense.documents import Document, DocumentBuilder
from whichsense.inventory import Sense, wordnet

_CONTRASTS, _JOINTS = 4500, (".", ".", ", and", ", but", ", then", ", while")


@cache
def _rare_synonyms(key: str) -> list[Sense]:
    """The synset's other words that are ambiguous, and seldom seen with this meaning."""
    sense = sense_of(key)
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
        ambiguous = wordnet().entry_sizes[sense_of(instance.senses[0]).entry] > 1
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
            moved = moved._replace(lemma=sense.lemma, senses=(sense.key or "",), id=SWAPPED)
        builder.instances.append(moved)
    return replace(builder.build(), source=document.source)


def contrasts(examples: list[Document], chance: random.Random) -> list[Document]:
    """Pairs of examples that use one word in two senses. Running text seldom does, so without
    them the encoder learns to give all of a word's occurrences one answer."""
    by_word: dict[str, list[Document]] = {}
    for example in chance.sample(examples, len(examples)):
        by_word.setdefault(example.instances[0].lemma, []).append(example)
    pairs = []
    for some in by_word.values():
        for pair in zip(some[::2], some[1::2], strict=False):
            if pair[0].instances[0].senses == pair[1].instances[0].senses:
                continue
            builder = DocumentBuilder()
            for example, joint in zip(pair, (chance.choice(_JOINTS), "."), strict=True):
                shift = builder.add_phrase(example.text.replace("_", "-"))[0]
                (old,) = example.instances
                builder.instances.append(old._replace(start=old.start + shift, end=old.end + shift))
                builder.add_phrase(joint)
            pairs.append(builder.build())
    return chance.sample(pairs, min(len(pairs), _CONTRASTS))
