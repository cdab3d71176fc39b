"""Parts of speech, from a small convolutional network."""

import re
from functools import cache
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from whichsense import pos as parts
from whichsense.arrays import Floats, Ints, with_blank
from whichsense.inventory import wordnet
from whichsense.inventory.morphology import normalise
from whichsense.runtime import MODELS, Network
from whichsense.text.lemmas import lemmatiser
from whichsense.text.tokens import FormTable, Tokens

# The first four are WordNet's. The others tell names, auxiliaries and phrasal verbs apart.
CLASSES = "NOUN VERB ADJ ADV PROPN PERSON COPULA AUX PARTICLE ADP DET PRON NUM PUNCT X".split()  # noqa: SIM905
PROPER, PERSON, COPULA, AUXILIARY, PARTICLE, PREPOSITION, DETERMINER, PRONOUN, NUMBER = range(4, 13)
OTHER = len(CLASSES) - 1
BUCKETS = 16384
_SLICE = 2000  # tokens run at once, which keeps their states in the processor's cache
OFFSETS = (-2, -1, 1, 2)

_SHAPE = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "x" * 26 + "X" * 26 + "0" * 10
)
_REPEATS = re.compile(r"(.)\1\1+")


@cache
def _shape_bucket(shape: str) -> int:
    return crc32(_REPEATS.sub(r"\1\1", shape).encode(), 3)


def _hashes(forms: list[str]) -> Ints:
    """Buckets for each form's spelling, two endings and shape."""
    rows = []
    for form in forms:
        word = normalise(form).encode()
        shape = _shape_bucket(
            form[:8].translate(_SHAPE) if form.isascii() else form[:1].isupper() * "X"
        )
        rows.append((crc32(word), crc32(word[-3:], 1), crc32(word[-2:], 2), shape))
    buckets: Ints = np.array(rows) % BUCKETS
    return buckets


_HASHES = FormTable(_hashes)


def inputs(tokens: Tokens, vectors: Floats) -> dict[str, NDArray[Any]]:
    """What the network reads. `vectors` are the forms'. A blank form and token come last."""
    inventory = wordnet()
    readings = lemmatiser(inventory).readings(tokens.forms)
    known = readings.entries[:, :, 0] >= 0
    counts = np.log1p(inventory.entry_counts[readings.entries[:, :, 0]]) * known
    near = tokens.neighbours(np.arange(len(tokens)), OFFSETS)
    facts = np.hstack([known, counts / 4, readings.inflected], dtype=np.float32)
    return {
        "vectors": with_blank(vectors),
        "hashes": _HASHES([*tokens.forms, ""]),
        "wordnet": with_blank(facts),
        "form": np.append(tokens.form, len(tokens.forms)),
        "near": np.vstack([near, np.full((1, len(OFFSETS)), len(tokens))]),
    }


def _part(whole: dict[str, NDArray[Any]], start: int, end: int) -> dict[str, NDArray[Any]]:
    """The inputs for some whole sentences, and the blank token."""
    at = np.append(np.arange(start, end), -1)
    forms, form = np.unique(whole["form"][at], return_inverse=True)
    by_form = {name: whole[name][forms] for name in ("vectors", "hashes", "wordnet")}
    return by_form | {"form": form, "near": np.minimum(whole["near"][at], end) - start}


@cache
def _network() -> Network:
    return Network(MODELS / "tags" / "tags.onnx")


def class_probabilities(tokens: Tokens, vectors: Floats) -> Floats:
    """Each token's probability for each of CLASSES. Tags that the input gives are obeyed."""
    whole, edges = inputs(tokens, vectors), tokens.sentence_bounds
    cuts = np.unique(
        [*edges[np.searchsorted(edges, np.arange(0, len(tokens), _SLICE))], len(tokens)]
    )
    probabilities = np.zeros((len(tokens), len(CLASSES)), np.float32)
    for start, end in pairwise(cuts):
        probabilities[start:end] = _network()(**_part(whole, start, end))[0][:-1]
    for document, first in zip(tokens.documents, tokens.document_bounds, strict=False):
        tagged = [(first + at, t.tag) for at, t in enumerate(document.tokens or ()) if t.tag]
        if tagged:
            rows = [row for row, _ in tagged]
            allowed = _GIVEN[[parts.from_tag(tag) for _, tag in tagged]]
            # spaCy's and Universal Dependencies' AUX includes the copula, which has senses.
            allowed[[tag == "AUX" for _, tag in tagged], COPULA] = 1
            # Penn's verb tags include the auxiliaries, which have none.
            allowed[[tag.startswith("VB") for _, tag in tagged], AUXILIARY] = 1
            weights = (probabilities[rows] + 1e-6) * allowed
            probabilities[rows] = weights / weights.sum(1, keepdims=True)
    return probabilities


def wordnet_probabilities(classes: Floats) -> Floats:
    """Class probabilities summed into noun, verb, adjective and adverb."""
    summed = classes[:, :4].copy()
    summed[:, parts.NOUN] += classes[:, PROPER] + classes[:, PERSON]
    summed[:, parts.VERB] += classes[:, COPULA]
    return summed


# The classes that each of WordNet's parts of speech, and OTHER, allows.
_CONTENT = wordnet_probabilities(np.eye(len(CLASSES))).T
_GIVEN = np.vstack([_CONTENT, 1 - _CONTENT.sum(0)])
