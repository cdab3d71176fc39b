"""``bootstrap``: from a few seeds for each sense, and raw text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from whichsense.arrays import Ints, ints
from whichsense.errors import InputError, NotFoundError
from whichsense.formats import senses_file
from whichsense.inventory import own
from whichsense.inventory.terms import STOP_WORDS, words_of
from whichsense.learning import clustering, fitting, inputs, mixture, self_training, yarowsky
from whichsense.methods import classic
from whichsense.methods.encoder import shipped_encoder
from whichsense.methods.experts import (
    DecisionList,
    Expert,
    anchored,
    anchors_of,
    by_word,
    cue_terms,
)
from whichsense.methods.prototypes import descriptions
from whichsense.model import Model
from whichsense.uses import Use, gather, uses_in

ALGORITHMS = ("encoder", "yarowsky")
_FEWEST_USES = 5
_CUED_SEEDS = 5
_MOST_RULES = 20_000
Report = Callable[[Ints], None]


@dataclass
class Bootstrapping:
    """How one word's labels grew: for each round, how many uses each sense had.

    `rules` are Yarowsky's, strongest first: a feature, its sense and its log-likelihood ratio.
    """

    uses: int
    rounds: list[dict[str, int]] = field(default_factory=list)
    rules: list[tuple[str, str, float]] = field(default_factory=list)


def bootstrap(
    senses: senses_file.Senses,
    texts: inputs.Corpus,
    *,
    algorithm: str = "encoder",
    most_uses: int | None = None,
    seed: int = 0,
    progress: inputs.Progress = inputs.silent,
) -> Model:
    """Learn the words of a senses file, or of such a mapping, from texts or a corpus's path.

    `algorithm` is "encoder" (self-training) or "yarowsky". `most_uses` limits each word's sample;
    by default the encoder reads 10,000 and Yarowsky's all. Each report is a `Bootstrapping`.
    """
    inputs.one_of(algorithm, ALGORITHMS, "algorithm")
    seeds, encoded = senses_file.load(senses), algorithm == "encoder"
    most = inputs.sample_size(most_uses, inputs.MOST_USES if encoded else None)
    found, _ = gather(own.inventory(seeds), inputs.documents(texts), most, seed)
    for word, uses in found.items():
        if len(uses) < _FEWEST_USES:
            raise NotFoundError(
                f"The text has {len(uses)} uses of {word!r}, "
                f"and bootstrapping needs at least {_FEWEST_USES}."
            )
    learned, experts, reports = [], {}, {}
    for word, some in by_word(seeds).items():
        uses, names = found[word], [sense.label for sense in some]
        reports[word] = report = Bootstrapping(len(uses))

        def note(labels: Ints, word: str = word, names: list[str] = names) -> None:
            rounds, own_labels = reports[word].rounds, labels[: reports[word].uses]
            rounds.append({name: int((own_labels == at).sum()) for at, name in enumerate(names)})
            counts = ", ".join(f"{name} {count:,}" for name, count in rounds[-1].items())
            progress(
                f"{word}, round {len(rounds)}: {counts}, unlabelled {(own_labels < 0).sum():,}"
            )

        expert, labels = (
            _self_train(some, uses, note, progress, seed)
            if encoded
            else _grow_rules(some, uses, note)
        )
        if isinstance(expert, DecisionList):
            rules = zip(
                expert.features, expert.weights.argmax(1), expert.weights.max(1), strict=True
            )
            report.rules = [
                (feature, names[at], float(strength)) for feature, at, strength in rules
            ]
        experts[word] = expert
        for at, sense in enumerate(some):
            gloss = sense.gloss or "; ".join(other.gloss or "" for other in sense.linked)
            count = int((labels[: len(uses)] == at).sum())
            learned.append(own.OwnSense(sense.word, sense.label, gloss, pos=sense.pos, count=count))
    return Model(learned, experts, shipped_encoder() if encoded else None, reports)


def _self_train(
    senses: Sequence[own.OwnSense],
    uses: list[Use],
    report: Report,
    progress: inputs.Progress,
    seed: int,
) -> tuple[Expert, Ints]:
    contexts = [cue_terms(use.text) for use in uses] if any(s.cues for s in senses) else []
    cued = np.zeros((len(uses), len(senses)), bool)
    for at, sense in enumerate(senses):
        if cues := [terms for cue in sense.cues if (terms := cue_terms(cue)).strip()]:
            cued[:, at] = [any(cue in context for cue in cues) for context in contexts]
        if not (cued[:, at].any() or sense.examples or sense.gloss or sense.wordnet):
            raise _unmatched(sense)
    cued &= cued.sum(1, keepdims=True) == 1

    anchors = anchors_of(senses[0].word)
    vectors = anchored(inputs.vectors(uses, progress), anchors)
    described = [anchored(inputs.vectors(descriptions(sense)), anchors) for sense in senses]
    # However many uses a sense's cues match, together they count as a few seeds.
    shares = (cued / np.maximum(cued.sum(0) / _CUED_SEEDS, 1)).astype(np.float32)
    seeds = np.stack([some.sum(0) for some in described]) + shares.T @ vectors
    memberships = self_training.learn(vectors, seeds, clustering.threshold(anchors), seed, report)
    fitted = mixture.fit(vectors, memberships, self_training.SEED_WEIGHT * seeds)
    labels = np.concatenate(
        [memberships.argmax(1), *([at] * len(v) for at, v in enumerate(described))]
    )
    return fitting.vector_expert(np.vstack([vectors, *described]), labels, fitted, anchors), labels


def _grow_rules(
    senses: Sequence[own.OwnSense], uses: list[Use], report: Report
) -> tuple[Expert, Ints]:
    examples = [
        (at, use)
        for at, s in enumerate(senses)
        for found in uses_in(s.word, s.examples)
        for use in found
    ]
    matrix, names = inputs.named_features(uses + [use for _, use in examples])
    numbers = {name: number for number, name in enumerate(names)}
    seeds = np.append(np.full(len(uses), yarowsky.UNLABELLED), ints(at for at, _ in examples))
    wanted = [_seed_features(sense, at in seeds) for at, sense in enumerate(senses)]
    cues = [
        (numbers[name], at)
        for at, some in enumerate(wanted)
        for name in some
        if name in numbers and sum(name in other for other in wanted) == 1
    ]
    for at, sense in enumerate(senses):
        if at not in seeds and all(owner != at for _, owner in cues):
            raise _unmatched(sense)
    documents = ints([*(use.document for use in uses), *[-1] * len(examples)])
    rules, labels = yarowsky.learn(matrix, seeds, documents, cues, len(senses), report)
    kept = np.arange(min(len(rules.features), _MOST_RULES))
    weights = np.zeros((len(kept), len(senses)), np.float32)
    weights[kept, rules.senses[kept]] = rules.strengths[kept]
    return DecisionList(
        [names[n] for n in rules.features[kept]], weights, np.zeros(len(senses))
    ), labels


def _seed_features(sense: own.OwnSense, has_examples: bool) -> list[str]:
    """The cues; for a sense with neither those nor examples, the words that describe it."""
    described = [sense.gloss, *sense.examples, *(other.gloss or "" for other in sense.linked)]
    text = " ".join(sense.cues or ([] if has_examples else described))
    lemmas = (classic.lemma_and_tag(word)[0] for word in words_of(text) if word not in STOP_WORDS)
    return [classic.nearby(lemma) for lemma in dict.fromkeys(lemmas)]


def _unmatched(sense: own.OwnSense) -> InputError:
    return InputError(
        f"The seeds of [{sense.word}.{sense.label}] match no use of {sense.word!r} in the text. "
        "Give it an example sentence, or cues that occur near the word."
    )
