"""The pipeline: documents, occurrences, candidate senses, scores, choices."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from whichsense import methods
from whichsense import pos as parts
from whichsense.arrays import Bools, ints, ranges
from whichsense.choices import Choice, Choices, Policy, Tagged
from whichsense.documents import Document, Text, as_document
from whichsense.errors import InputError, NotFoundError
from whichsense.formats import senses_file
from whichsense.inventory import Inventory, own, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.methods.base import Candidates, Method
from whichsense.text.analysis import Analysis
from whichsense.text.occurrences import Finder, Readings
from whichsense.text.passages import Passage, batches

if TYPE_CHECKING:
    from whichsense.model import Model

PathLike = str | os.PathLike[str]


class Tagger:
    """Chooses senses. It is safe to share between threads, and can be pickled.

    Args:
        method: One of `whichsense.METHODS`; by default the first.
        senses: Your own senses, as a senses file or a mapping of the same shape.
        model: What `train`, `bootstrap` or `induce` made, or its folder.
        with_wordnet: Tag the words that your own senses lack too.
        inventory: An inventory to use in WordNet 3.0's place.
        window: For the Lesk methods, how many sentences on either side are context.
        prior: How much a sense's frequency counts; 0 turns it off.
        weighting: For corpus-lesk, "idf" or "stopwords".
        documents: For corpus-lesk, texts to take the idf weights from.
        coarse: Choose among homonym groups, adding up their senses' probabilities.
        min_confidence: Drop the choices with less.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        senses: senses_file.Senses | None = None,
        model: "PathLike | Model | None" = None,
        with_wordnet: bool = False,
        inventory: Inventory | None = None,
        window: int | None = None,
        prior: float = 1.0,
        weighting: str | None = None,
        documents: Iterable[str] | None = None,
        coarse: bool = False,
        min_confidence: float = 0.0,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError("The least confidence must lie between 0 and 1.")
        if not 0 <= prior <= 100:
            raise InputError("The prior is a weight from 0 to 100.")
        if isinstance(documents, str | os.PathLike):
            raise InputError("`documents` takes the texts themselves, as a list of strings.")
        if model is not None and (senses is not None or (method and not with_wordnet)):
            raise InputError("A model has its own senses and its own method. Give it alone.")
        self.method = (
            "model" if model is not None and not with_wordnet else method or methods.DEFAULT
        )
        self._policy = Policy(self.method, prior, coarse, min_confidence)
        name = os.fspath(senses) if isinstance(senses, str | os.PathLike) else "the senses given"
        senses = None if senses is None else senses_file.load(senses)
        if isinstance(model, str | os.PathLike):
            from whichsense.model import Model

            model = Model.load(model)
        documents = None if documents is None else list(documents)
        options: dict[str, Any] = {"window": window, "weighting": weighting, "documents": documents}
        # Enough to build an equal tagger where the user's files are out of reach.
        self.settings: dict[str, Any] = options | {
            "method": method,
            "senses": senses,
            "model": model,
            "with_wordnet": with_wordnet,
            "inventory": inventory,
            "prior": prior,
            "coarse": coarse,
            "min_confidence": min_confidence,
        }
        # Each inventory with its method. The earlier has the first claim on a word.
        self._layers: list[tuple[Inventory, Method]] = []
        if senses is not None:
            mine = own.inventory(senses, name)
            self._layers.append((mine, methods.build(self.method, mine, senses, **options)))
        if model is not None:
            mine = own.inventory(model.senses, "the model")
            self._layers.append((mine, model.method(mine)))
        if with_wordnet or not self._layers:
            general = inventory or wordnet()
            self._layers.append((general, methods.build(self.method, general, **options)))

    def __repr__(self) -> str:
        return f"<Tagger {self.method} over {' and '.join(i.name for i in self.inventories)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Tagger, **self.settings), ()

    @property
    def inventories(self) -> list[Inventory]:
        return [inventory for inventory, _ in self._layers]

    def disambiguate(
        self, text: Text, word: str, *, pos: str | None = None, start: int | None = None
    ) -> Choice:
        """The sense of `word` in `text`: where it is first spelt so, or where it is at `start`."""
        choices = self.tag(text, word=word, pos=pos)
        if not choices:
            weak = " with enough confidence" if self._policy.min_confidence else ""
            raise NotFoundError(f"{word!r} does not occur in the text{weak}.")
        if start is None:
            return next((c for c in choices if normalise(c.word) == normalise(word)), choices[0])
        for choice in choices:
            if choice.start <= start < choice.end:
                return choice
        places = ", ".join(str(choice.start) for choice in choices[:20])
        raise NotFoundError(f"{word!r} does not occur at offset {start}, only at {places}.")

    def tag(self, text: Text, *, word: str | None = None, pos: str | None = None) -> Tagged:
        """A choice for every content word of a string or a list of tokens, or for `word` only."""
        return next(self.tag_many([text], word=word, pos=pos))

    def tag_many(
        self, texts: Iterable[Text], *, word: str | None = None, pos: str | None = None
    ) -> Iterator[Tagged]:
        """Each text's choices, in order. Texts are read a batch at a time."""
        if isinstance(texts, str):
            raise InputError("tag_many takes several texts. For one, use tag.")
        self.check(word, pos)
        return self._tag_many(map(as_document, texts), word, pos)

    def _tag_many(
        self, documents: Iterable[Document], word: str | None, pos: str | None
    ) -> Iterator[Tagged]:
        found: dict[int, list[Choice]] = defaultdict(list)
        text: list[str] = []
        for passages in batches(documents):
            for choice in in_order(self.tag_batch(passages, word=word, pos=pos)):
                found[choice.doc].append(choice)
            for passage in passages:
                text.append(passage.document.text[passage.owned.start : passage.owned.stop])
                if passage.final:
                    yield Tagged("".join(text), found.pop(passage.number, []))
                    text = []

    def check(self, word: str | None, pos: str | None) -> None:
        """Raise now if `word` or `pos` could match nothing in any text."""
        wanted = parts.parse(pos)
        if word is not None:
            self._home(word).require(word, wanted)

    def _home(self, word: str) -> Inventory:
        return next(
            (i for i in self.inventories if i.entries(normalise(word))), self.inventories[-1]
        )

    def tag_batch(
        self, passages: Sequence[Passage], *, word: str | None = None, pos: str | None = None
    ) -> list[Choices]:
        """Each inventory's choices in one of `passages.batches`, as arrays."""
        analysis = Analysis([passage.document for passage in passages])
        free = np.ones(len(analysis.tokens), bool)
        results = []
        for inventory, method in self._layers:
            readings = self._readings(inventory, analysis, free, word, parts.parse(pos))
            free[ranges(readings.first, readings.last)[0]] = False
            results.append(
                Choices(
                    passages, Candidates.of(inventory, analysis, readings), method, self._policy
                )
            )
        analysis.lighten()  # choices keep it for as long as the user keeps them
        return results

    def _readings(
        self,
        inventory: Inventory,
        analysis: Analysis,
        free: Bools,
        word: str | None,
        pos: int | None,
    ) -> Readings:
        """What each document asks for: its instances, one word, or everything."""
        tokens, finder = analysis.tokens, Finder(inventory, analysis)
        found = []
        asking: dict[str | None, list[int]] = defaultdict(list)
        for number, document in enumerate(tokens.documents):
            if document.instances is None:
                asking[document.word or word].append(number)
                continue
            listed = finder.instances(number)
            if word is not None:
                listed = listed[np.isin(listed.entry, inventory.entries(normalise(word)))]
            found.append(
                listed[free[listed.first] & (listed.entry % 4 == pos if pos is not None else True)]
            )
        for asked, numbers in asking.items():
            among = free & np.isin(tokens.document, numbers)
            if asked is None and inventory.closed:
                found.append(finder.asked(None, among, pos=pos))
            elif asked is None:
                found.append(finder.content_words(among, pos))
            elif self._home(asked) is inventory:
                found.append(
                    finder.asked(ints(inventory.meant(asked, pos)), among, normalise(asked), pos)
                )
        return Readings.join(*found)


def in_order(results: Sequence[Choices]) -> list[Choice]:
    """A batch's choices as objects, in the order of the text."""
    choices = [choice for result in results for choice in result.objects()]
    return sorted(choices, key=attrgetter("doc", "start")) if len(results) > 1 else choices
