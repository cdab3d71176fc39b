"""``induce``: a word's senses from raw text alone."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from whichsense.arrays import Floats, Ints, ints, unit
from whichsense.errors import InputError, NotFoundError
from whichsense.formats import senses_file
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.own import OwnSense
from whichsense.inventory.terms import words_of
from whichsense.learning import clustering, fitting, inputs, mixture, report
from whichsense.methods.classic import lemma_and_tag
from whichsense.methods.encoder import shipped_encoder
from whichsense.methods.experts import anchored, anchors_of
from whichsense.methods.vectors import sense_vectors
from whichsense.model import Model
from whichsense.uses import Use, gather, lone_word

_FEWEST_USES = 10
_WORDS, _EXAMPLES = 8, 5
_NEAR = 0.45  # the least cosine of a WordNet sense that is called near


def induce(
    word: str,
    texts: inputs.Corpus,
    *,
    senses: int | None = None,
    most_uses: int | None = None,
    seed: int = 0,
    progress: inputs.Progress = inputs.silent,
) -> Model:
    """Cluster a word's uses in texts, or at a corpus's path, into as many `senses` as it finds.

    At most `most_uses` are sampled, by default 10,000. The word's report is a list of
    `InducedSense`, commonest first. The saved folder also holds senses.toml and report.html.
    """
    if not (lemma := normalise(word)):
        raise InputError("Name a word to induce senses for.")
    if senses is not None and senses < 1:
        raise InputError("The number of senses must be 1 or more.")
    most = inputs.sample_size(most_uses, inputs.MOST_USES)
    found, totals = gather(lone_word(word), inputs.documents(texts), most, seed)
    uses, fewest = found[lemma], max(_FEWEST_USES, senses or 0)
    if len(uses) < fewest:
        raise NotFoundError(
            f"The text has {len(uses)} uses of {word!r}, and induction needs at least {fewest}."
        )
    anchors = anchors_of(word)
    vectors = anchored(inputs.vectors(uses, progress), anchors)
    labels = clustering.cluster(vectors, senses, clustering.threshold(anchors), seed)
    centres = fitting.centres(vectors, labels, labels.max() + 1)
    typical = np.argsort(-np.einsum("ij,ij->i", vectors, centres[labels]), kind="stable")
    uses, vectors, labels = [uses[at] for at in typical], vectors[typical], labels[typical]

    induced: list[report.InducedSense] = []
    for number, words in enumerate(_distinguishing(word, uses, labels)):
        members = np.flatnonzero(labels == number)
        share, nearest = len(members) / len(uses), _nearest(word, centres[number])
        synonyms = [s for s in map(normalise, nearest.synonyms if nearest else ()) if s != lemma]
        spare = (f"sense{n}" for n in range(number + 1, 2 * len(centres) + 2))
        names = (*synonyms[:1], *words, *spare)
        label = next(name for name in names if all(name != sense.label for sense in induced))
        examples = list(dict.fromkeys(" ".join(uses[at].text.split()) for at in members[:50]))
        induced.append(report.InducedSense(label, share, words, examples[:_EXAMPLES], nearest))

    editable = [OwnSense(word, s.label, examples=s.examples, cues=s.words[:4]) for s in induced]
    page = report.html(
        word, totals[lemma], induced, uses, labels, clustering.flatten(vectors, labels)
    )
    expert = fitting.vector_expert(
        vectors, labels, mixture.fit(vectors, np.eye(len(induced))[labels]), anchors
    )
    stored = [OwnSense(word, s.label, count=round(s.share * len(uses))) for s in induced]
    documents = {"senses.toml": senses_file.dumps(editable), "report.html": page}
    return Model(stored, {lemma: expert}, shipped_encoder(), {lemma: induced}, documents)


def _distinguishing(word: str, uses: Sequence[Use], labels: Ints) -> list[list[str]]:
    """For each sense, the content words that are both common in it and rare in the others.

    Words that are common in any English text, such as "say", count less.
    """
    own = {lemma_and_tag(part)[0] for part in words_of(word)}
    counts: list[Counter[str]] = [Counter() for _ in range(labels.max() + 1)]
    for use, label in zip(uses, labels, strict=True):
        readings = (lemma_and_tag(w) for w in words_of(use.text) if len(w) > 2 and w.isalpha())
        counts[label].update({lemma for lemma, tag in readings if lemma != tag} - own)
    everywhere, sizes = sum(counts, Counter()), np.bincount(labels)
    found = []
    for inside, size in zip(counts, sizes, strict=True):
        merit, rest = {}, len(uses) - size
        for lemma, seen in inside.items():
            if seen > 1:
                elsewhere = (everywhere[lemma] - seen + 1) / (rest + 1) if rest else 1e-9
                usual = wordnet().entry_counts[wordnet().entries(lemma)].sum()
                merit[lemma] = seen * np.log(seen / size / elsewhere) / np.log(20 + usual) ** 2
        best = sorted(merit, key=lambda lemma: (-merit[lemma], lemma))[:_WORDS]
        found.append([lemma for lemma in best if merit[lemma] > 0])
    return found


def _nearest(word: str, centre: Floats) -> Sense | None:
    """A use's vector starts with its place among the sense vectors."""
    if not (senses := wordnet().senses(word)):
        return None
    vectors = sense_vectors(wordnet())[ints(sense.synset for sense in senses)]
    likeness = vectors @ unit(centre[: vectors.shape[1]])
    return senses[int(likeness.argmax())] if likeness.max() >= _NEAR else None
