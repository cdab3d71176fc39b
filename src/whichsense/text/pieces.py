"""Word pieces, and the chunks of them that an encoder reads in one pass."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from whichsense.arrays import Floats, Ints, bounds_of, ints, ranges
from whichsense.runtime import MODELS
from whichsense.text.tokens import FormTable, Tokens

LOWER, CAPITALISED, UPPER, SENTENCE_INITIAL = range(4)
MOST_PIECES = 10  # of one token; only URLs and the like have more
CHUNK = 126  # pieces, besides the two that mark a chunk's ends
_PACKED = 100  # neighbouring sentences share a chunk up to this length
_OVERLAP = 24

_PLAIN = str.maketrans("“”„‘’ʼ_", "\"\"\"''' ")
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}


def case_of(form: str) -> int:
    return (
        UPPER if len(form) > 1 and form.isupper() else CAPITALISED if form[:1].isupper() else LOWER
    )


def form_cases(forms: list[str]) -> Ints:
    cases: Ints = shipped_vocabulary().table(forms)[:, 0].astype(np.int64)
    return cases


def mid_sentence_cases(tokens: Tokens) -> Ints:
    """Each token's letter case, or SENTENCE_INITIAL where a capital says nothing."""
    cases = form_cases(tokens.forms)[tokens.form]
    starts = tokens.sentence_bounds[:-1]
    cases[starts[cases[starts] == CAPITALISED]] = SENTENCE_INITIAL
    return cases


class Vocabulary:
    """BERT's uncased word pieces and their vectors, from an encoder's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        pieces = (folder / "vocab.txt").read_text("utf-8").split("\n")[:-1]
        self._numbers = dict(zip(pieces, count()))
        marks = [self._numbers.get(mark, 0) for mark in ("[CLS]", "[SEP]", "[UNK]")]
        self.opening, self.closing, self._unknown = marks
        # Columns: the form's letter case, its number of pieces, then the pieces.
        self.table = FormTable(self._split)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

        pieces = models.WordPiece(self._numbers, unk_token="[UNK]", max_input_chars_per_word=100)
        tokenizer: Any = Tokenizer(pieces)
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        # From 1.0 on, a compiled tokenizer encodes. transformers needs an earlier version.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def _pieces_of(self, form: str) -> list[int]:
        plain = form if form.isalpha() else _TREEBANK.get(form) or form[:200].translate(_PLAIN)
        if (whole := self._numbers.get(plain.lower())) is not None:
            return [whole]
        return self._tokenizer.encode(plain).ids[:MOST_PIECES] or [self._unknown]

    def _split(self, forms: list[str]) -> Ints:
        rows = np.zeros((len(forms), 2 + MOST_PIECES), np.uint16)
        rows[:, 0] = list(map(case_of, forms))
        found = list(map(self._pieces_of, forms))
        rows[:, 1] = list(map(len, found))
        rows[:, 2:][np.arange(MOST_PIECES) < rows[:, 1:2]] = list(chain.from_iterable(found))
        return rows

    @cached_property
    def _vectors(self) -> tuple[Ints, Floats]:
        values = np.asarray(np.load(self.folder / "pieces.npy", mmap_mode="r"))
        return values, np.load(self.folder / "piece_scales.npy")

    def vectors(self, ids: Ints) -> Floats:
        values, scales = self._vectors
        vectors: Floats = values[ids] * scales[ids, None]
        return vectors

    def form_vectors(self, forms: list[str]) -> Floats:
        """The mean of each form's pieces' vectors."""
        rows = self.table(forms)
        vectors = self.vectors(rows[:, 2])
        for place in range(1, int(rows[:, 1].max(initial=0))):
            longer = np.flatnonzero(rows[:, 1] > place)
            vectors[longer] += self.vectors(rows[longer, 2 + place])
        vectors /= rows[:, 1:2]
        return vectors

    def pieces(self, tokens: Tokens) -> "Pieces":
        rows = self.table(tokens.forms)[tokens.form].astype(np.int64)
        ids = rows[:, 2:][np.arange(MOST_PIECES) < rows[:, 1:2]]
        return Pieces(ids, np.repeat(rows[:, 0], rows[:, 1]), bounds_of(rows[:, 1]))


@cache
def shipped_vocabulary() -> Vocabulary:
    return Vocabulary(MODELS / "encoder")


@dataclass
class Pieces:
    """A batch's pieces, the letter case of each one's token, and each token's bounds."""

    ids: Ints
    cases: Ints
    bounds: Ints


@dataclass
class Chunks:
    """Ranges of pieces. A chunk answers for the pieces from `owned` up to the next one's."""

    start: Ints
    end: Ints
    owned: Ints

    def owner(self, pieces: Ints) -> Ints:
        return np.searchsorted(self.owned, pieces, side="right") - 1

    def spans(self, pieces: Pieces, first: Ints, last: Ints) -> tuple[Ints, Ints, Ints]:
        """For ranges of tokens: their chunks, and their pieces' places there with bounds."""
        start = pieces.bounds[first]
        chunk = self.owner(start)
        origin = self.start[chunk]
        end = np.minimum(pieces.bounds[last], self.end[chunk])
        return chunk, *ranges(start - origin, end - origin)


def _repeats(tokens: Tokens, pieces: Pieces, targets: Ints) -> list[int]:
    """For each sentence, the last piece before it that starts one of its own targets, or -1."""
    starts = np.unique(pieces.bounds[targets])
    starts = starts[np.argsort(pieces.ids[starts], kind="stable")]
    sentence = np.searchsorted(pieces.bounds[tokens.whole_sentence_bounds], starts, "right") - 1
    again = (np.diff(pieces.ids[starts]) == 0) & (np.diff(sentence) > 0)
    latest = np.full(len(tokens.whole_sentence_bounds) - 1, -1)
    np.maximum.at(latest, sentence[1:][again], starts[:-1][again])
    found: list[int] = latest.tolist()
    return found


def chunk(tokens: Tokens, pieces: Pieces, apart: Ints | None = None) -> Chunks:
    """Cut at sentence ends, and with overlap where a sentence is longer than a chunk.

    Two sentences share no chunk if they have one word among the tokens `apart`, because an encoder
    is apt to give all of a word's occurrences one sense.
    """
    repeats = _repeats(tokens, pieces, ints(()) if apart is None else apart)
    edges = pieces.bounds[tokens.whole_sentence_bounds].tolist()
    documents = tokens.document[tokens.whole_sentence_bounds[:-1]].tolist()
    found: list[tuple[int, int, int]] = []
    open_document = -1
    for start, end, document, repeat in zip(edges, edges[1:], documents, repeats, strict=False):
        if end - start > CHUNK:
            found.append((start, start + CHUNK, start))
            while found[-1][1] < end:
                owned = found[-1][1] - _OVERLAP
                stop = min(owned - _OVERLAP + CHUNK, end)
                found.append((stop - CHUNK, stop, owned))
        elif document == open_document and found[-1][0] >= max(end - _PACKED, repeat + 1):
            found[-1] = (found[-1][0], end, found[-1][2])
        else:
            found.append((start, end, start))
        open_document = document
    return Chunks(*np.array(found, np.int64).reshape(-1, 3).T)
