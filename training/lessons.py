"""Which passages each network reads, and in what order."""

import random
from collections.abc import Iterable
from pathlib import Path

from training import corpora
from training.passages import Passage, passages
from training.rewriting import contrasts, swap_synonyms
from whichsense.documents import Document


def _ambiguous(passage: Passage) -> int:
    return sum(len(target.own) > len(target.right) for target in passage.targets)


class Lessons:
    def __init__(self, data: Path, seed: str) -> None:
        self._data, self._chance = data, random.Random(seed)
        self._semcor, self._examples = corpora.semcor(data)[0], list(corpora.examples())

    def _swapped(self, documents: list[Document], rate: float) -> list[Document]:
        return [swap_synonyms(document, rate, self._chance) for document in documents]

    def _mixed(self, *parts: Iterable[Passage]) -> list[Passage]:
        found = [passage for part in parts for passage in part]
        self._chance.shuffle(found)
        return found

    def _by_people(self, swaps: float, *, unlabelled: bool = False) -> list[Passage]:
        """SemCor, WordNet's examples and the tagged glosses."""
        semcor = self._swapped(self._semcor, swaps)
        examples = self._swapped(self._examples, 3 * swaps)
        glosses = list(corpora.tagged_glosses(self._data))
        return self._mixed(
            passages(semcor, natural=True, unlabelled=unlabelled),
            passages(examples, natural=False, unlabelled=unlabelled),
            passages(glosses, natural=False, weight=0.7, unlabelled=unlabelled),
        )

    def _noisy(self, *, unlabelled: bool = False) -> list[Passage]:
        """MASC and the linked glosses, where they have enough labels to be worth reading."""
        masc, linked = list(corpora.masc(self._data)), list(corpora.linked_glosses())
        # The crowd's conventions are not SemCor's, so in the end only MASC's text is used.
        crowd = passages(masc, natural=True, weight=0 if unlabelled else 0.5, unlabelled=unlabelled)
        links = passages(linked, natural=False, weight=0.7, unlabelled=unlabelled)
        return self._mixed(
            (p for p in crowd if unlabelled or _ambiguous(p) >= len(p.ids) / 8),
            (p for p in links if _ambiguous(p) >= 2 + len(p.ids) // 30),
        )

    def _revision(self, *, unlabelled: bool = False) -> list[Passage]:
        """SemCor's fully tagged documents, and contrasts."""
        tagged = [d for d in self._semcor if not (d.source or "").startswith("brownv")]
        return self._mixed(
            passages(self._swapped(tagged, 0.04), natural=True, unlabelled=unlabelled),
            passages(contrasts(self._examples, self._chance), natural=False, unlabelled=unlabelled),
        )

    def student(self) -> list[Passage]:
        return list(filter(_ambiguous, self._mixed(self._by_people(0.15), self._noisy())))

    def teacher(self) -> list[Passage]:
        first = self._by_people(0.08)
        cut = len(first) * 3 // 4
        return list(filter(_ambiguous, first[:cut] + self._mixed(first[cut:], self._revision())))

    def distillation(self) -> list[Passage]:
        first = self._mixed(self._by_people(0.1, unlabelled=True), self._noisy(unlabelled=True))
        cut = len(first) * 7 // 8
        return first[:cut] + self._mixed(first[cut:], self._revision(unlabelled=True))
