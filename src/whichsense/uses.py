"""Uses of a word: short excerpts with the word's place, which is all that learning needs."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from whichsense.arrays import Ints, ints
from whichsense.documents import Document
from whichsense.inventory import Inventory, own
from whichsense.text.analysis import Analysis
from whichsense.text.occurrences import Finder
from whichsense.text.passages import batches

_REACH = 60  # tokens kept on either side
_BATCH = 500


class Use(NamedTuple):
    """``text[start:end]`` is the word. `document` numbers the text that it was taken from."""

    text: str
    start: int
    end: int
    document: int = -1


class Spans(NamedTuple):
    """Ranges of tokens in a batch."""

    analysis: Analysis
    first: Ints
    last: Ints


@lru_cache(maxsize=256)
def lone_word(word: str, pos: str | None = None) -> Inventory:
    """An inventory of one word with one sense, for finding the word in any inflection."""
    return own.inventory([own.OwnSense(word, "any", pos=pos)])


def _occurrences(inventory: Inventory, analysis: Analysis) -> Iterator[tuple[int, int, str]]:
    found = Finder(inventory, analysis).asked(None, np.ones(len(analysis.tokens), bool))
    for at in found.bounds[:-1].tolist():
        yield int(found.first[at]), int(found.last[at]), inventory.lemmas[found.entry[at] // 4]


def uses_in(word: str, texts: Sequence[str]) -> list[list[Use]]:
    """Each whole text's uses of a word."""
    analysis = Analysis([Document(text) for text in texts])
    tokens = analysis.tokens
    found: list[list[Use]] = [[] for _ in texts]
    for first, last, _ in _occurrences(lone_word(word), analysis):
        at = tokens.document[first]
        found[at].append(Use(texts[at], int(tokens.start[first]), int(tokens.end[last - 1])))
    return found


def definition(word: str, gloss: str) -> Use:
    """The encoder is trained to read "word: gloss" as a use of the word in that sense."""
    return Use(f"{word.replace('_', ' ')}: {gloss[:1000]}", 0, len(word))


def gather(
    inventory: Inventory, documents: Iterable[Document], most: int | None, seed: int
) -> tuple[dict[str, list[Use]], dict[str, int]]:
    """Each word's uses in raw text, or a fair sample of the `most`; and how many there were."""
    kept: dict[str, list[Use]] = {lemma: [] for lemma in inventory.lemmas}
    totals, chance = dict.fromkeys(kept, 0), random.Random(seed)
    for passages in batches(Document(d.text, source=d.source) for d in documents):
        analysis = Analysis([passage.document for passage in passages])
        tokens = analysis.tokens
        for first, last, lemma in _occurrences(inventory, analysis):
            at = tokens.document[first]
            passage, start = passages[at], int(tokens.start[first])
            if start not in passage.owned:
                continue
            totals[lemma] += 1
            sample = kept[lemma]
            slot = len(sample) if len(sample) != most else chance.randrange(totals[lemma])
            if slot < (most or slot + 1):
                sentence, edges = tokens.sentence[first], tokens.sentence_bounds
                # Whole sentences where they are near enough; always the word's own, in part.
                low = max(tokens.document_bounds[at], first - _REACH)
                high = min(tokens.document_bounds[at + 1], last + _REACH)
                low = (
                    edges[sentence - 1]
                    if sentence and edges[sentence - 1] >= low
                    else max(low, edges[sentence])
                )
                high = (
                    edges[sentence + 2]
                    if sentence + 2 < len(edges) and edges[sentence + 2] <= high
                    else min(high, edges[sentence + 1])
                )
                origin, end = int(tokens.start[low]), int(tokens.end[last - 1])
                text = passage.document.text[origin : tokens.end[high - 1]]
                sample[slot : slot + 1] = [Use(text, start - origin, end - origin, passage.number)]
    return kept, totals


def spans_of(uses: Iterable[Use]) -> Iterator[Spans]:
    """The uses, analysed a batch at a time; uses in one text share its analysis."""
    uses = iter(uses)
    while batch := list(islice(uses, _BATCH)):
        texts = {text: at for at, text in enumerate(dict.fromkeys(use.text for use in batch))}
        analysis = Analysis([Document(text) for text in texts])
        covered = [
            analysis.tokens.covering(texts[u.text], ints([u.start]), ints([u.end])) for u in batch
        ]
        first, last = np.array(covered)[:, :, 0].T
        yield Spans(analysis, first, last)
