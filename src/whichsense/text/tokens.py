"""Sentences and tokens, with offsets into the user's own strings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np
import sentencex
from numpy.typing import NDArray

from whichsense.arrays import Ints, bounds_of, ints, owners, sizes_of
from whichsense.documents import Document
from whichsense.words import TOKEN, encodable

# A "sentence" without punctuation may be any length, so contexts are cut to this many tokens.
LONGEST_SENTENCE = 400
_LONG_SPEECH = 300  # characters
_OPENING = "\"'`“‘(["
_ENCLOSING = re.compile(rf"[{re.escape(_OPENING)}”’)\]]")


@dataclass
class Tokens:
    """The tokens of a batch of documents. Token `i` is spelt ``forms[form[i]]``."""

    documents: Sequence[Document]
    forms: list[str]
    form: Ints
    start: Ints
    end: Ints
    document_bounds: Ints
    whole_sentence_bounds: Ints

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def document(self) -> Ints:
        return owners(self.document_bounds)

    @cached_property
    def sentence_bounds(self) -> Ints:
        """The bounds of sentences, none longer than LONGEST_SENTENCE."""
        bounds = self.whole_sentence_bounds
        long = np.flatnonzero(sizes_of(bounds) > LONGEST_SENTENCE)
        cuts = [np.arange(bounds[at], bounds[at + 1], LONGEST_SENTENCE) for at in long]
        return np.unique(np.concatenate([bounds, *cuts])) if cuts else bounds

    @cached_property
    def sentence(self) -> Ints:
        return owners(self.sentence_bounds)

    def word(self, token: int) -> str:
        return self.forms[int(self.form[token])]

    def covering(self, document: int, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The first token, and the one past the last, that each span of characters touches."""
        low, high = self.document_bounds[document : document + 2]
        first = np.searchsorted(self.end[low:high], starts, side="right")
        return low + first, low + np.searchsorted(self.start[low:high], ends)

    def neighbours(self, tokens: Ints, offsets: Sequence[int]) -> Ints:
        """For each token, those at the offsets from it; `len(self)` beyond its sentence."""
        at = tokens[:, None] + np.array(offsets)
        sentence = self.sentence[tokens, None]
        inside = (at >= self.sentence_bounds[sentence]) & (at < self.sentence_bounds[sentence + 1])
        return np.where(inside, at, len(self))


def _starts(text: str) -> list[int]:
    return [found["start_index"] for found in sentencex.get_sentence_boundaries("en", text)]


def sentence_starts(text: str) -> list[int]:
    """Where the sentences of an `encodable` text start.

    sentencex never cuts inside quotes or brackets, so a long speech is cut again without them.
    """
    starts = _starts(text)
    for start, end in pairwise([*starts, len(text)]) if len(text) > _LONG_SPEECH else ():
        if end - start > _LONG_SPEECH:
            speech = text[start:end]
            for at in _starts(_ENCLOSING.sub(" ", speech))[1:]:
                if not speech[at : at + 1].islower():  # as after "Stop!" in: "Stop!" he said
                    starts.append(start + len(speech[:at].rstrip(_OPENING)))
    return sorted(starts)


def tokenise(documents: Sequence[Document]) -> Tokens:
    words: list[str] = []
    # Alternately the characters before a token and the token's own, from the batch's start.
    steps: list[int] = []
    sentences: list[int] = []
    sizes, origins = [], []
    origin = pending = 0
    for document in documents:
        text, before = encodable(document.text), len(words)
        if document.tokens is None:
            parts = TOKEN.split(text)
            words += parts[1::2]
            lengths = list(map(len, parts))
            sentences += [origin + start for start in sentence_starts(text)]
        else:
            lengths, at = [], 0
            for token in document.tokens:
                words.append(text[token.start : token.end])
                lengths += [token.start - at, token.end - token.start]
                at = token.end
                if token.starts_sentence:
                    sentences.append(origin + token.start)
            lengths.append(len(text) - at)
        lengths[0] += pending
        pending = lengths.pop() + 1
        steps += lengths
        sizes.append(len(words) - before)
        origins.append(origin)
        origin += len(text) + 1

    edges = np.cumsum(np.array(steps, np.int64))
    document_bounds = bounds_of(ints(sizes))
    bounds = np.union1d(np.searchsorted(edges[::2], ints(sentences)), document_bounds)
    shift = np.repeat(ints(origins), sizes)
    numbers = dict(zip(dict.fromkeys(words), count()))
    return Tokens(
        documents,
        list(numbers),
        ints(map(numbers.__getitem__, words)),
        edges[::2] - shift,
        edges[1::2] - shift,
        document_bounds,
        bounds,
    )


class FormTable:
    """Remembers one row of numbers for each form, so that a form is analysed only once."""

    _MOST_FORMS = 40_000

    def __init__(self, analyse: Callable[[list[str]], NDArray[Any]]) -> None:
        self._analyse = analyse
        self._rows: dict[str, bytes] = {}
        self._template = analyse(["a"])
        self._latest = ["a"], self._template  # a batch's list of forms is asked about many times

    def __call__(self, forms: list[str]) -> NDArray[Any]:
        asked, table = self._latest
        if forms is not asked:
            table = self._gather(forms)
            self._latest = forms, table  # one assignment, since another thread may be reading it
        return table

    def _gather(self, forms: list[str]) -> NDArray[Any]:
        if len(self._rows) > self._MOST_FORMS:
            self._rows = {}  # replaced, not emptied: another thread may be reading it
        rows = self._rows
        if new := [form for form in forms if form not in rows]:
            data, width = self._analyse(new).tobytes(), self._template.nbytes
            rows.update(
                zip(new, [data[at : at + width] for at in range(0, len(data), width)], strict=True)
            )
        flat = np.frombuffer(b"".join(map(rows.__getitem__, forms)), self._template.dtype)
        return flat.reshape(len(forms), self._template.shape[1])
