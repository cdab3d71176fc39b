"""Fit each method's `Calibration` on text that the method was not trained on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from training import corpora
from whichsense import METHODS, Document, Tagger
from whichsense.arrays import Bools, Floats, Ints, group_argmax, group_softmax
from whichsense.formats import semeval
from whichsense.inventory import wordnet
from whichsense.methods import WEIGHTINGS
from whichsense.methods.base import Calibration
from whichsense.text.passages import Passage

# SemCor's held-out documents like a stronger prior, and SemEval-2007 and the rare senses a weaker
# one. The bonus for unseen senses offsets their only ever being wrong in training.
_NEURAL = Calibration(score=1, tagged=0.1, unseen=0.4, miscased=-4)
# Trusting extended-lesk's overlap this much more than is likeliest costs no accuracy on the
# held-out text, and finds a third more of the senses that are not the first.
_BOLDNESS = 1.4
_USUAL_IDF = 7
# Among senses that SemCor lacks, the earlier is the likelier. SemCor itself cannot show by how
# much; MASC shows about -1 with half the weight on counts, and this goes part of the way.
_NUMBER = -0.25


@dataclass
class Trials:
    """Ambiguous occurrences: each candidate's features, in `Calibration`'s order, and truth."""

    features: Floats
    right: Bools
    bounds: Ints

    def chances(self, weights: Floats) -> Floats:
        return group_softmax(self.features @ weights, self.bounds)

    def loss(self, weights: Floats) -> float:
        chances = np.add.reduceat(self.chances(weights) * self.right, self.bounds[:-1])
        # The penalty keeps a weight that few trials bear on from growing without limit.
        return (0.02 * weights @ weights - np.log(chances).sum()) / len(chances)

    def hits(self, weights: Floats) -> Bools:
        return self.right[group_argmax(self.features @ weights, self.bounds)]

    def scaled(self, weights: Floats) -> Floats:
        """The likeliest multiple of the weights."""
        return weights * minimize_scalar(lambda t: self.loss(t * weights), bounds=(0, 2)).x

    def fit(self, free: Sequence[int], start: Sequence[float]) -> Floats:
        """The likeliest weights, of which only the `free` ones may leave their start."""

        def filled(values: Floats) -> Floats:
            weights = np.array(start, float)
            weights[list(free)] = values
            return weights

        return filled(
            minimize(lambda v: self.loss(filled(v)), np.array(start, float)[list(free)]).x
        )


def tuning_documents(data: Path) -> list[Document]:
    """SemCor's held-out documents, and SemEval-2007."""
    stem = data / "raganato" / "semeval2007" / "semeval2007"
    keys = semeval.read_keys(stem.with_suffix(".gold.key.txt"))
    with stem.with_suffix(".data.xml").open("rb") as file:
        semeval2007 = [
            replace(d, instances=[i._replace(senses=keys[i.id]) for i in d.instances or ()])
            for d in semeval.read(file, stem.name)
        ]
    return [*corpora.semcor(data)[1], *semeval2007]


def trials(tagger: Tagger, documents: Sequence[Document], *, raw: bool = False) -> Trials:
    texts = [Document(d.text) for d in documents] if raw else documents
    (choices,) = tagger.tag_batch(
        [Passage(n, 0, d, range(len(d.text))) for n, d in enumerate(texts)]
    )
    c, tokens = choices.candidates, choices.candidates.analysis.tokens
    truth = {
        (number, i.start): [wordnet().sense(key).row for key in i.senses]
        for number, document in enumerate(documents)
        for i in document.instances or ()
    }
    places = list(zip(tokens.document[c.first], tokens.start[c.first], strict=True))
    right = np.array(
        [row in truth.get(places[o], ()) for o, row in zip(c.occurrence, c.rows, strict=True)]
    )
    some, at = c.select(np.flatnonzero(c.ambiguous & np.logical_or.reduceat(right, c.bounds[:-1])))
    leaked = [rows[0] for (n, _), rows in truth.items() if "brown" in (documents[n].source or "")]
    count, number = _frequencies_without(leaked)
    columns = [
        choices.scores[at],
        count[some.rows],
        number[some.rows],
        some.reading,
        some.miscased,
        count[some.rows] == 0,
    ]
    return Trials(np.column_stack(columns), right[at], some.bounds)


def _frequencies_without(tagged: list[int]) -> tuple[Floats, Floats]:
    """WordNet's counts and sense numbers come from all of SemCor, so they would flatter the prior
    on the held-out documents. Take their tags out, and let the ties fall by chance."""
    tables = wordnet().tables
    counts, entries = tables["row.count"].copy(), tables["row.entry"]
    np.subtract.at(counts, tagged, 1)
    first = tables["entry.bounds"][entries]
    place = (np.arange(len(counts)) - first).astype(float)
    place[tagged] = np.random.default_rng(0).uniform(-0.5, wordnet().entry_sizes[entries[tagged]])
    number = np.argsort(np.lexsort((place, -counts.clip(0), entries))) - first
    return np.log1p(counts.clip(0)), np.log1p(number)


def fit(name: str, tagger: Tagger, documents: Sequence[Document]) -> Calibration:
    given = trials(tagger, documents)
    if name == "neural":
        weights = given.scaled(np.array(_NEURAL))
    else:
        free = [1] if name == "first-sense" else [0, 1, 4]
        weights = given.fit(free, Calibration(0, number=_NUMBER))
    if name == "extended-lesk":
        weights[0] *= _BOLDNESS
        weights = given.scaled(weights)
    weights = trials(tagger, documents, raw=True).fit([3], weights)
    print(f"{name}: {given.hits(weights).mean():.4f} with {weights.round(3)}", flush=True)
    return Calibration(*weights.round(3).tolist())


def fit_all(documents: Sequence[Document], models: Path) -> None:
    taggers = {name: Tagger(name) for name in METHODS if name != "corpus-lesk"}
    taggers |= {f"corpus-lesk {w}": Tagger("corpus-lesk", weighting=w) for w in WEIGHTINGS}
    fitted = {name: fit(name, tagger, documents) for name, tagger in taggers.items()}
    # Over a user's own senses corpus-lesk is a plain sum of shared words, like simplified-lesk's.
    shared_word = fitted["simplified-lesk"].score
    fitted["corpus-lesk stopwords own"] = Calibration(shared_word)
    fitted["corpus-lesk idf own"] = Calibration(round(shared_word / _USUAL_IDF, 3))
    stored = {name: calibration._asdict() for name, calibration in fitted.items()}
    (models / "calibration.json").write_text(json.dumps(stored, indent=1) + "\n")
