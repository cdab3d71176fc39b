"""``train``: a classifier for each word, from the user's own labels."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from whichsense import formats
from whichsense import pos as parts
from whichsense.arrays import Floats, Ints, ints
from whichsense.documents import Document, Instance
from whichsense.errors import InputError, NotFoundError
from whichsense.inventory import morphology, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.own import OwnSense
from whichsense.labelled import located
from whichsense.learning import fitting, inputs
from whichsense.methods.encoder import shipped_encoder
from whichsense.methods.experts import ClassicExpert, Expert, anchored, anchors_of
from whichsense.model import Model
from whichsense.uses import Use

FEATURES = ("encoder", "classic")
Rows = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Document]
_FOLDS = 5
_MOST_CHECKED = 10_000  # uses of one word in cross-validation


@dataclass
class Training:
    """How one word's classifier did in cross-validation; accuracies are from 0 to 1.

    `confusion[right][chosen]` counts uses, in the order of `labels`. `accuracy` is None where
    there was nothing to hold out. `cues` are each sense's strongest classic features.
    """

    labels: list[str]
    uses: int
    accuracy: float | None
    most_frequent: float
    confusion: list[list[int]]
    cues: dict[str, list[tuple[str, float]]]


def train(
    rows: Rows,
    *,
    features: str = "encoder",
    seed: int = 0,
    progress: inputs.Progress = inputs.silent,
) -> Model:
    """Learn from a labelled file, or from mappings with text, word, sense and perhaps start.

    `features` is "encoder" or "classic". Each of the model's `reports` is a `Training`.
    """
    inputs.one_of(features, FEATURES, "feature set")
    found = [
        (Use(document.text, instance.start, instance.end), instance)
        for document in located(_documents(rows))
        for instance in document.instances or ()
    ]
    if not found:
        raise InputError("There are no labelled rows to train on.")
    uses = [use for use, _ in found]
    lemmas = _lemmas({normalise(instance.lemma) for _, instance in found})
    places: dict[str, list[int]] = defaultdict(list)
    for place, (_, instance) in enumerate(found):
        places[lemmas[normalise(instance.lemma)]].append(place)
    table, names = (
        (inputs.vectors(uses, progress), [])
        if features == "encoder"
        else inputs.named_features(uses)
    )

    senses: list[OwnSense] = []
    experts: dict[str, Expert] = {}
    reports = {}
    for word, at in places.items():
        own = _senses(word, [found[place][1] for place in at])
        numbers = {sense.label: number for number, sense in enumerate(own)}
        labels = ints(numbers[found[place][1].senses[0]] for place in at)
        cues = {}
        if isinstance(table, csr_array):
            # With many uses, a feature seen once is noise and bulk.
            used = np.flatnonzero(np.bincount(table[at].indices) > (len(at) > 1000))
            x = table[at][:, used]
            weights, biases = fitting.linear(x, labels, len(own))
            experts[word] = expert = ClassicExpert([names[n] for n in used], weights.T, biases)
            cues = {label: expert.cues(number, 20) for label, number in numbers.items()}
        else:
            anchors = anchors_of(word)
            x = np.concatenate(
                [anchored(table[at[n : n + 5000]], anchors) for n in range(0, len(at), 5000)]
            )
            experts[word] = fitting.vector_expert(
                x, labels, fitting.linear(x, labels, len(own)), anchors
            )
        confusion = cross_validate(x, labels, len(own), seed)
        accuracy = float(confusion.trace() / confusion.sum()) if confusion.any() else None
        reports[word] = Training(
            list(numbers), len(at), accuracy, own[0].count / len(at), confusion.tolist(), cues
        )
        senses += own
        progress("Fitting", len(experts), len(places))
    return Model(senses, experts, shipped_encoder() if features == "encoder" else None, reports)


def cross_validate(x: Floats | csr_array, labels: Ints, count: int, seed: int) -> Ints:
    """The confusion matrix over five folds, each with its share of every sense."""
    sample = np.random.default_rng(seed).permutation(len(labels))[:_MOST_CHECKED]
    sample = sample[np.argsort(labels[sample], kind="stable")]
    fold, confusion = np.arange(len(sample)) % _FOLDS, np.zeros((count, count), np.int64)
    for number in range(min(_FOLDS, len(sample)) if len(sample) > 1 else 0):
        taught, held = sample[fold != number], sample[fold == number]
        weights, biases = fitting.linear(x[taught], labels[taught], count)
        np.add.at(confusion, (labels[held], (x[held] @ weights.T + biases).argmax(1)), 1)
    return confusion


def _documents(rows: Rows) -> Iterator[Document]:
    if isinstance(rows, str | os.PathLike):
        yield from formats.read(Path(rows), labelled=True)
        return
    for number, row in enumerate(rows, 1):
        if isinstance(row, Document):
            yield row
            continue
        cells = {
            name: row.get(name) if isinstance(row, Mapping) else None
            for name in ("text", "word", "sense", "start")
        }
        # pandas fills empty cells with NaN, which is not equal to itself.
        cells = {name: None if cell != cell or cell == "" else cell for name, cell in cells.items()}
        text, word, label, start = cells.values()
        if not (isinstance(text, str) and isinstance(word, str) and word.strip()) or label is None:
            raise InputError(f"Row {number} needs a text, a word and a sense.")
        if start is not None and not str(start).removesuffix(".0").isdecimal():
            raise InputError(f"Row {number}: the start {start!r} is not an offset.")
        span = (-1, -1) if start is None else (int(float(start)), int(float(start)) + 1)
        instance = Instance(*span, word, senses=(str(label).strip(),))
        yield Document(text, instances=[instance], source=f"Row {number}")


def _lemmas(words: set[str]) -> dict[str, str]:
    """Rows may name a word as it is inflected; "cranes" then belongs with "crane"."""
    inventory, lemmas = wordnet(), {}
    for word in words:
        meant = inventory.meant(word) if inventory.entries(word) else []
        bases = [inventory.lemmas[entry // 4] for entry in meant]
        guesses = [base for _, base in morphology.bases(word, inventory.exceptions)]
        listed = [base for base in bases or guesses if base in words]
        lemmas[word] = (
            word if word in bases else (listed or (bases if len(set(bases)) == 1 else [word]))[0]
        )
    return lemmas


def _senses(word: str, instances: list[Instance]) -> list[OwnSense]:
    """A word's senses, commonest first."""
    senses = []
    for label, count in Counter(instance.senses[0] for instance in instances).most_common():
        tags = {parts.from_tag(i.tag or "") for i in instances if i.senses[0] == label}
        pos = parts.LETTERS[min(tags)] if len(tags) == 1 and parts.OTHER not in tags else None
        try:
            gloss = wordnet().sense(label).gloss or ""
        except NotFoundError:
            gloss = ""
        senses.append(OwnSense(word, label, gloss, pos=pos, count=count))
    return senses
