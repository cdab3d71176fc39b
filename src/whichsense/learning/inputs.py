"""What the learners take, and the arrays that they turn it into."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from whichsense import formats
from whichsense.arrays import Floats, bounds_of, ints
from whichsense.documents import Document, Text, as_document
from whichsense.errors import InputError
from whichsense.methods import classic
from whichsense.methods.encoder import shipped_encoder
from whichsense.methods.experts import embed
from whichsense.methods.signatures import incidence
from whichsense.uses import Use, spans_of

Corpus = str | os.PathLike[str] | Iterable[Text]
# Learning from raw text encodes a fair sample of this many of each word's uses.
MOST_USES = 10_000


class Progress(Protocol):
    """Told what a learner is at, and how far along if that can be said."""

    def __call__(self, message: str, done: int = 0, total: int = 0) -> None: ...


def silent(message: str, done: int = 0, total: int = 0) -> None:
    """The default `Progress`."""


def documents(corpus: Corpus) -> Iterator[Document]:
    if isinstance(corpus, str | os.PathLike):
        return formats.read(Path(corpus))
    return map(as_document, corpus)


def one_of(value: str, choices: Sequence[str], what: str) -> None:
    if value not in choices:
        raise InputError(f"There is no {what} {value!r}. Choose {' or '.join(choices)}.")


def vectors(uses: Sequence[Use], progress: Progress = silent) -> Floats:
    """The uses' vectors, at half precision to spare memory."""
    result, done = np.zeros((0, 0), np.float16), 0
    for spans in spans_of(uses):
        found = embed(shipped_encoder(), spans)
        if not done:
            result = np.empty((len(uses), found.shape[1]), np.float16)
        result[done : done + len(found)] = found
        done += len(found)
        progress("Encoding", done, len(uses))
    return result


def named_features(uses: Sequence[Use]) -> tuple[csr_array, list[str]]:
    """Uses by classic features, and the features' names."""
    numbers: dict[str, int] = {}
    columns = []
    sizes: list[int] = []
    for spans in spans_of(uses):
        found = classic.features(spans)
        columns.append(ints(numbers.setdefault(n, len(numbers)) for names in found for n in names))
        sizes += map(len, found)
    return incidence(np.concatenate(columns), bounds_of(ints(sizes)), len(numbers)), list(numbers)


def sample_size(asked: int | None, default: int | None) -> int | None:
    if asked is not None and asked < 1:
        raise InputError("The most uses to sample must be 1 or more.")
    return asked or default
