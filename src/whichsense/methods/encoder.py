"""The context encoder: a vector for each occurrence, from one pass over its chunk."""

import shutil
import tempfile
import weakref
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from whichsense.arrays import Floats, Ints, ranges, runs, sizes_of
from whichsense.errors import InputError
from whichsense.runtime import MODELS, Network
from whichsense.text import pieces as word_pieces
from whichsense.text.tokens import Tokens
from whichsense.uses import Spans

FILES = ("vocab.txt", "pieces.npy", "piece_scales.npy", "encoder.onnx")
_PIECES_AT_ONCE = 384  # more would not fit the processor's cache


@dataclass
class Encoded:
    """`senses` lie in the space of the sense vectors. `states` are what they were made from: the
    word's middle and last layers and its chunk's last layer, side by side."""

    senses: Floats
    states: Floats


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __reduce__(self) -> tuple[Any, ...]:
        if self is shipped_encoder():
            return shipped_encoder, ()
        return _unpacked, ({name: (self.folder / name).read_bytes() for name in FILES},)

    def copy_to(self, folder: Path) -> None:
        folder.mkdir()
        for name in FILES:
            shutil.copyfile(self.folder / name, folder / name)

    def checked(self) -> Self:
        """Itself, once it has run."""
        try:
            _ = self._widths
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"The encoder in {self.folder} is damaged: {error}") from None
        return self

    @cached_property
    def vocabulary(self) -> word_pieces.Vocabulary:
        shipped = self is shipped_encoder()
        return word_pieces.shipped_vocabulary() if shipped else word_pieces.Vocabulary(self.folder)

    @cached_property
    def _network(self) -> Network:
        return Network(self.folder / "encoder.onnx")

    @cached_property
    def _widths(self) -> tuple[int, int]:
        """Of a sense vector and of a layer."""
        ids = np.zeros((1, 2), np.int64)
        senses, layers = self._network(vectors=self.vocabulary.vectors(ids), cases=ids)
        return senses.shape[2], layers.shape[2] // 2

    def encode(self, tokens: Tokens, first: Ints, last: Ints, *, states: bool = False) -> Encoded:
        """Encode ranges of tokens, reading only the chunks that hold them.

        Only chunks of one length run together, so there is no padding, and nothing in a batch
        can change a bit of another chunk's result.
        """
        vocabulary = self.vocabulary
        pieces = vocabulary.pieces(tokens)
        chunks = word_pieces.chunk(tokens, pieces, apart=first)
        chunk, places, bounds = chunks.spans(pieces, first, last)
        lengths = chunks.end - chunks.start
        needed = np.unique(chunk)
        needed = needed[np.argsort(lengths[needed], kind="stable")]
        rank = np.zeros(len(lengths), np.int64)
        rank[needed] = np.arange(len(needed))
        order = np.argsort(rank[chunk], kind="stable")
        ranks = rank[chunk][order]
        senses_width, layer = self._widths
        result = Encoded(
            *(np.zeros((len(first), w), np.float32) for w in (senses_width, states * 3 * layer))
        )

        same_length = runs(lengths[needed]).tolist()
        for low, high in pairwise(same_length):
            length = int(lengths[needed[low]])
            step = max(1, _PIECES_AT_ONCE // (length + 2))
            for start in range(low, high, step):
                group = needed[start : min(start + step, high)]
                inside = chunks.start[group, None] + np.arange(length)
                ids, cases = np.zeros((2, len(group), length + 2), np.int64)
                ids[:, 0], ids[:, 1:-1], ids[:, -1] = (
                    vocabulary.opening,
                    pieces.ids[inside],
                    vocabulary.closing,
                )
                cases[:, 1:-1] = pieces.cases[inside]
                senses, layers = self._network(vectors=vocabulary.vectors(ids), cases=cases)

                targets = order[slice(*np.searchsorted(ranks, [start, start + len(group)]))]
                at, own = ranges(bounds[targets], bounds[targets + 1])
                row = rank[chunk[targets]] - start
                cells = np.repeat(row, sizes_of(own)), places[at] + 1
                result.senses[targets] = _means(senses[cells], own)
                if states:
                    whole = layers[:, :, layer:].mean(1)
                    result.states[targets] = np.hstack([_means(layers[cells], own), whole[row]])
        return result


def _means(vectors: Floats, bounds: Ints) -> Floats:
    means: Floats = np.add.reduceat(vectors, bounds[:-1]) / sizes_of(bounds)[:, None]
    return means


def _unpacked(files: dict[str, bytes]) -> Encoder:
    """An encoder that was sent from a machine whose folder is out of reach."""
    encoder = Encoder(Path(tempfile.mkdtemp(prefix="whichsense-")))
    weakref.finalize(encoder, shutil.rmtree, encoder.folder, ignore_errors=True)
    for name, data in files.items():
        (encoder.folder / name).write_bytes(data)
    return encoder


_SHIPPED = Encoder(MODELS / "encoder")


def shipped_encoder() -> Encoder:
    return _SHIPPED


def encoder_contexts(spans: Spans) -> Floats:
    return _SHIPPED.encode(spans.analysis.tokens, spans.first, spans.last).senses
