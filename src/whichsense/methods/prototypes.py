"""Experts from a senses file alone: each sense lies where its gloss, examples and cues do."""

from collections.abc import Sequence

import numpy as np

from whichsense.arrays import Floats, ints, unit
from whichsense.inventory import Inventory, wordnet
from whichsense.inventory.own import OwnSense
from whichsense.methods import experts, fast
from whichsense.methods.encoder import shipped_encoder
from whichsense.methods.experts import (
    Embed,
    Experts,
    VectorExpert,
    anchored,
    anchors_of,
    by_word,
    usual_floors,
)
from whichsense.methods.vectors import sense_vectors
from whichsense.uses import Spans, Use, definition, spans_of, uses_in

# For each method: the log odds that a unit of cosine is worth, and how much lower its floors lie.
_SCALES = {"neural": (16.0, 0.0), "fast": (8.0, 0.1)}
_CONTEXT_LENGTH = 12.0  # the usual length of a context's vector among the sense vectors


def descriptions(sense: OwnSense) -> list[Use]:
    """All that is said of a sense, as uses of its word."""
    word, found = sense.word, []
    for example, uses in zip(sense.examples, uses_in(word, sense.examples), strict=True):
        found += uses or [definition(word, example)]
    found += [definition(word, text) for text in (sense.gloss, ", ".join(sense.cues)) if text]
    for other in sense.linked:
        found.append(definition(word, other.gloss or ""))
        found += [use for uses in uses_in(word, other.examples) for use in uses]
    return found


def embed_all(embed: Embed, uses: Sequence[Use]) -> Floats:
    return np.concatenate([embed(spans) for spans in spans_of(uses)])


def method(name: str, inventory: Inventory, senses: Sequence[OwnSense]) -> Experts:
    """`neural` or `fast` over a user's own senses."""

    def embed(spans: Spans) -> Floats:
        return (
            unit(fast.contexts(spans))
            if name == "fast"
            else experts.embed(shipped_encoder(), spans)
        )

    made = {
        word: _coarsening(some, embed) or _nearest(some, embed, *_SCALES[name])
        for word, some in by_word(senses).items()
    }
    return Experts(inventory, senses, made, embed)


def _nearest(
    senses: Sequence[OwnSense], embed: Embed, sharpness: float, lowering: float
) -> VectorExpert:
    anchors, count = anchors_of(senses[0].word), len(senses)
    described = [anchored(embed_all(embed, descriptions(sense)), anchors) for sense in senses]
    centres = unit(np.stack([vectors.mean(0) for vectors in described]))
    floors = usual_floors(ints(map(len, described))) - lowering
    return VectorExpert(
        sharpness * centres, np.zeros(count), np.arange(count), centres, floors, anchors
    )


def _coarsening(senses: Sequence[OwnSense], embed: Embed) -> VectorExpert | None:
    """Where the senses only group WordNet's, its own vectors serve, and those left out stand for
    "none of these". A use's vector starts with its place among the sense vectors."""
    own = wordnet().senses(senses[0].word)
    if (
        not all(s.wordnet and not s.examples and set(s.linked) <= set(own) for s in senses)
        or len(own) < 2
    ):
        return None
    pairs = [(at, other) for at, sense in enumerate(senses) for other in sense.linked]
    pairs += [(-1, other) for other in own if all(other != linked for _, linked in pairs)]
    vectors = sense_vectors(wordnet())[ints(other.synset for _, other in pairs)]
    (sample,) = embed_all(embed, [definition(senses[0].word, "a")])
    weights = np.zeros((len(pairs), len(sample)), np.float32)
    weights[:, : vectors.shape[1]] = (
        _CONTEXT_LENGTH * vectors / np.linalg.norm(sample[: vectors.shape[1]])
    )
    return VectorExpert(
        weights,
        np.zeros(len(pairs)),
        ints(at for at, _ in pairs),
        weights[:0],
        np.zeros(0),
        vectors[:0],
    )
