"""Documents of any length and number, as batches of bounded size."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar

from whichsense.documents import MOST_CHARACTERS, Document, Instance, Token
from whichsense.errors import InputError
from whichsense.text.tokens import sentence_starts
from whichsense.words import encodable

Span = TypeVar("Span", Token, Instance)

BATCH = 34_000  # characters; a full passage is a batch by itself
_LONGEST = 40_000
_MARGIN = 2500  # longer than any token but a freak


@dataclass
class Passage:
    """Document `number`, or the part of it from `offset`.

    It answers for the occurrences that start in `owned`; any rest overlaps its neighbours.
    """

    number: int
    offset: int
    document: Document
    owned: range
    final: bool = True  # the document's last passage


def batches(documents: Iterable[Document | str], first_number: int = 0) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    size = 0
    for number, document in enumerate(documents, first_number):
        for passage in _passages(
            number, Document(document) if isinstance(document, str) else document
        ):
            batch.append(passage)
            size += len(passage.document.text) + 10
            if size >= BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _passages(number: int, document: Document) -> Iterator[Passage]:
    length = len(document.text)
    if length > MOST_CHARACTERS:
        raise InputError(
            f"{document.source or f'Document {number}'} has {length:,} characters, "
            f"and the limit is {MOST_CHARACTERS:,}. "
            "Split it, or make each line a document with --lines."
        )
    if length <= _LONGEST:
        yield Passage(number, 0, document, range(length))
        return
    start = before = 0
    while start < length:
        end, after = _cut(document, start) if length - start > _LONGEST else (length, 0)
        offset = start - before
        yield Passage(
            number,
            offset,
            _part(document, offset, end + after),
            range(before, end - offset),
            end == length,
        )
        start, before = end, after


def _cut(document: Document, start: int) -> tuple[int, int]:
    """Where a passage ends, and the overlap that it needs there: none between sentences."""
    low, high = start + _LONGEST - 2 * _MARGIN, start + _LONGEST
    if document.tokens is None:
        starts = [low + at for at in sentence_starts(encodable(document.text[low:high]))[1:-1]]
    else:
        starts = [
            t.start
            for t in document.tokens[_between(document.tokens, low, high)]
            if t.starts_sentence
        ]
    return (starts[-1], 0) if starts else (high, _MARGIN)


def _between(spans: Sequence[Span], start: int, end: int) -> slice:
    return slice(*(bisect_left(spans, at, key=attrgetter("start")) for at in (start, end)))


def _part(document: Document, start: int, end: int) -> Document:
    def moved(spans: Sequence[Span] | None) -> list[Span] | None:
        if spans is None:
            return None
        inside = spans[_between(spans, start, end)]
        return [s._replace(start=s.start - start, end=min(s.end, end) - start) for s in inside]

    text = document.text[start:end]
    return replace(
        document, text=text, tokens=moved(document.tokens), instances=moved(document.instances)
    )
