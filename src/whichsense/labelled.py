"""Finding the word that a labelled row speaks of."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from whichsense.documents import Document, Instance
from whichsense.errors import InputError
from whichsense.inventory.morphology import normalise
from whichsense.uses import uses_in

_BATCH = 500


def located(documents: Iterable[Document]) -> Iterator[Document]:
    """Give each labelled row's instance the whole span of its word.

    A row's instance starts at -1 if the row gives no offset, and otherwise is one character long.
    """
    documents = iter(documents)
    while batch := list(islice(documents, _BATCH)):
        rows: dict[str, list[int]] = {}
        for at, document in enumerate(batch):
            for instance in document.instances or ():
                if instance.end - instance.start <= 1 and document.tokens is None:
                    rows.setdefault(normalise(instance.lemma), []).append(at)
        for word, places in rows.items():
            for at, uses in zip(
                places, uses_in(word, [batch[at].text for at in places]), strict=True
            ):
                spans = [(use.start, use.end) for use in uses]
                instances = [_placed(batch[at], i, spans) for i in batch[at].instances or ()]
                batch[at] = replace(batch[at], instances=instances)
        yield from batch


def _placed(document: Document, instance: Instance, spans: list[tuple[int, int]]) -> Instance:
    word, starts = instance.lemma, ", ".join(str(start) for start, _ in spans[:20])
    if not spans:
        cause = f"{word!r} does not occur in the text"
    elif instance.start >= 0:
        # An offset from our own CSV does not count the apostrophe that defuses a formula.
        slack = document.text.startswith("'")
        spans = [(start, end) for start, end in spans if start - slack <= instance.start < end]
        cause = f"{word!r} does not occur at offset {instance.start}, only at {starts}"
    else:
        spelt = [(a, b) for a, b in spans if normalise(document.text[a:b]) == normalise(word)]
        spans = spelt or spans
        cause = f"{word!r} occurs more than once, so the row needs a `start`: one of {starts}"
    if len(spans) != 1:
        line = f", line {document.line}" if document.line else ""
        raise InputError(f"{document.source or 'A row'}{line}: {cause}.")
    return instance._replace(start=spans[0][0], end=spans[0][1])
