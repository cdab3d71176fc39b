"""Scoring a tagger against sense-tagged text."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from whichsense import pos as parts
from whichsense.arrays import Bools, Floats
from whichsense.choices import Choice
from whichsense.documents import Document, Instance
from whichsense.errors import InputError, NotFoundError
from whichsense.inventory import Sense, wordnet
from whichsense.runtime import MODELS
from whichsense.tagger import Tagger

_RESAMPLES = 1000
_BINS = 10


@dataclass(frozen=True)
class Score:
    """Percentages over some instances. An unanswered one lowers recall only."""

    instances: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Result:
    """`parts` has a score for each data set, part of speech and kind of rare sense."""

    overall: Score
    parts: dict[str, Score]
    interval: tuple[float, float]  # 95%, for the overall F1
    calibration_error: float | None
    words_per_second: float | None  # of processor time


class Gold:
    """Labelled documents, ready to score taggers against."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.instances = [i for d in documents for i in d.instances or () if i.senses]
        if not self.instances:
            raise InputError("The input has no instance with a right sense. Is --gold missing?")
        self._senses = [_in_wordnet(instance) for instance in self.instances]
        self.in_wordnet = any(self._senses)
        self.parts = self._parts()

    def _parts(self) -> dict[str, Bools]:
        # The unified format's ids are "set.document.sentence.token" where there are several sets.
        sets = np.array([i.id.split(".")[0] * (i.id.count(".") == 3) for i in self.instances])
        words = np.array([i.lemma.lower() for i in self.instances])
        pos = np.array([parts.from_tag(i.tag or "") for i in self.instances])
        found = {name: sets == name for name in dict.fromkeys(sets.tolist()) if name}
        found |= {name: pos == number for number, name in enumerate(parts.NAMES)}
        if self.in_wordnet:
            senses, sizes, seen = self._senses, wordnet().entry_sizes, _in_semcor()
            found["not the first sense"] = np.array([all(s.number > 1 for s in x) for x in senses])
            found["ambiguous, not in SemCor"] = np.array(
                [all(sizes[s.entry] > 1 and not seen[s.synset] for s in x) for x in senses]
            )
        else:
            found |= {word: words == word for word in dict.fromkeys(words.tolist())}
        return {name: among for name, among in found.items() if 0 < among.sum() < len(among)}

    def score(self, tagger: Tagger, *, raw: bool = False) -> Result:
        """With `raw`, the tagger gets only the text, so its tokens, lemmas and tags count too."""
        if not (self.in_wordnet or tagger.inventories[0].closed):
            raise InputError(
                f"Labels such as {self.instances[0].senses[0]!r} are not WordNet's senses. "
                "Give the --senses or the --model that they belong to."
            )
        texts = [Document(d.text) for d in self.documents] if raw else self.documents
        tagger.tag("Load the models before the clock starts.")
        started = time.process_time()
        tagged = list(tagger.tag_many(texts))
        speed = sum(len(d.text.split()) for d in texts) / max(time.process_time() - started, 1e-6)
        answers = [
            answer
            for document, choices in zip(self.documents, tagged, strict=True)
            for answer in _answers(document, choices)
        ]
        right = np.array(list(map(_is_right, answers, self.instances, self._senses)))
        answered = np.array([answer is not None for answer in answers])
        confidence = np.array([answer.confidence for answer in answers if answer])
        return self._result(right, answered, _calibration_error(confidence, right[answered]), speed)

    def commonest_labels(self) -> Result:
        """The baseline for a user's own labels: each word's commonest in these very instances."""
        counts = Counter((i.lemma.lower(), label) for i in self.instances for label in i.senses)
        commonest = {word: label for (word, label), _ in reversed(counts.most_common())}
        right = np.array([commonest[i.lemma.lower()] in i.senses for i in self.instances])
        return self._result(right, np.ones(len(right), bool), None, None)

    def _result(
        self, right: Bools, answered: Bools, error: float | None, speed: float | None
    ) -> Result:
        # Resampling instances is drawing anew how many are right, wrong and unanswered.
        shares = np.array([right.sum(), (answered & ~right).sum(), (~answered).sum()]) / len(right)
        hits, misses, _ = np.random.default_rng(0).multinomial(len(right), shares, _RESAMPLES).T
        low, high = np.percentile(200 * hits / (hits + misses + len(right)), [2.5, 97.5])
        by_part = {name: _score(right[at], answered[at]) for name, at in self.parts.items()}
        return Result(_score(right, answered), by_part, (float(low), float(high)), error, speed)


def _score(right: Bools, answered: Bools) -> Score:
    hits, tried, total = int(right.sum()), int(answered.sum()), len(right)
    return Score(
        total, 100 * hits / max(tried, 1), 100 * hits / total, 200 * hits / (tried + total)
    )


def _calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / max(len(right), 1))


def _answers(document: Document, choices: list[Choice]) -> list[Choice | None]:
    """For each labelled instance, the first choice that overlaps it."""
    instances = [instance for instance in document.instances or () if instance.senses]
    after = np.searchsorted([c.end for c in choices], [i.start for i in instances], side="right")
    return [
        choices[at] if at < len(choices) and choices[at].start < instance.end else None
        for at, instance in zip(after, instances, strict=True)
    ]


def _is_right(choice: Choice | None, instance: Instance, senses: list[Sense]) -> bool:
    if choice is None:
        return False
    same_meaning = choice.sense.ili is not None and choice.sense.ili in [s.ili for s in senses]
    return same_meaning or choice.sense.id in instance.senses


def _in_wordnet(instance: Instance) -> list[Sense]:
    try:
        return [wordnet().sense(label) for label in instance.senses]
    except NotFoundError:
        return []


@cache
def _in_semcor() -> Bools:
    with np.load(MODELS / "semcor" / "counts.npz") as saved:
        seen: Bools = saved["seen"]
        return seen
