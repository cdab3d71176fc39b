"""The learners' accuracy on public sets: ``python -m benchmarks.learning DATA``.

Everything goes through the public functions. Only the encoder's results are remembered between
trials, which changes no answer.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

import whichsense as ws
from benchmarks import datasets
from benchmarks.datasets import Labelled
from whichsense.documents import Document, Instance
from whichsense.methods.encoder import Encoded, Encoder
from whichsense.uses import Use

TRIALS = 5


def remember_encodings() -> None:
    encode, known = Encoder.encode, {}

    def remembered(
        self: Encoder, tokens: Any, first: Any, last: Any, *, states: bool = False
    ) -> Encoded:
        texts = [tokens.documents[document].text for document in tokens.document[first]]
        keys = list(zip(texts, tokens.start[first].tolist(), (last - first).tolist(), strict=True))
        if new := [at for at, key in enumerate(keys) if key not in known]:
            found = encode(self, tokens, first[new], last[new], states=True)
            known.update({keys[at]: (found.senses[n], found.states[n]) for n, at in enumerate(new)})
        return Encoded(*map(np.array, zip(*(known[key] for key in keys), strict=True)))

    Encoder.encode = remembered


def documents(word: str, uses: Sequence[Use], labels: Sequence[str]) -> list[Document]:
    return [
        Document(use.text, instances=[Instance(use.start, use.end, word, senses=(label,))])
        for use, label in zip(uses, labels, strict=True)
    ]


def answers(tagger: ws.Tagger, word: str, labelled: Labelled) -> list[str]:
    return [choice.sense.id for (choice,) in tagger.tag_many(documents(word, *labelled))]


def accuracy(tagger: ws.Tagger, word: str, labelled: Labelled) -> float:
    return 100 * mean(
        a == b for a, b in zip(answers(tagger, word, labelled), labelled[1], strict=True)
    )


def examples(word: str, labelled: Labelled, count: int, trial: int) -> dict[str, Any]:
    """A senses file with `count` sentences for each sense, drawn by chance."""
    chance, pools = random.Random(trial), {}
    for use, label in zip(*labelled, strict=True):
        pools.setdefault(label, []).append(use.text)
    return {
        word: {label: {"examples": chance.sample(pool, count)} for label, pool in pools.items()}
    }


def glosses(data: Path, word: str) -> dict[str, Any]:
    """WordNet's gloss for each class; its Wikipedia title where WordNet lacks the sense."""
    lines = (data / "coarsewsd20" / "wn_mappings.tsv").read_text("utf-8").splitlines()
    rows = [row for line in lines if (row := line.split("\t"))[0] == word]
    texts = {r[1]: r[1].replace("_", " ") if r[2] == "UNK" else ws.sense(r[4]).gloss for r in rows}
    return {word: {label: {"gloss": text} for label, text in texts.items()}}


def induction_scores(word: str, labelled: Labelled) -> list[float]:
    """Adjusted Rand index x 100: induced; one cluster; one cluster for each instance."""
    uses, labels = labelled
    induced = answers(ws.Tagger(model=ws.induce(word, [use.text for use in uses])), word, labelled)
    return [
        100 * adjusted_rand_score(labels, found)
        for found in (induced, [0] * len(uses), range(len(uses)))
    ]


def coarse_row(data: Path, word: str) -> dict[str, float]:
    train, test = (datasets.coarse(data, word, split) for split in ("train", "test"))
    texts = [use.text for use in train[0]]

    def trials(make: Callable[[int], ws.Tagger]) -> float:
        return mean(accuracy(make(trial), word, test) for trial in range(TRIALS))

    def bootstrapped(algorithm: str) -> float:
        return trials(
            lambda t: ws.Tagger(
                model=ws.bootstrap(examples(word, train, 1, t), texts, algorithm=algorithm)
            )
        )

    def trained(features: str) -> float:
        return accuracy(
            ws.Tagger(model=ws.train(documents(word, *train), features=features)), word, test
        )

    commonest = max(set(train[1]), key=train[1].count)
    row = {
        "most frequent sense": 100 * test[1].count(commonest) / len(test[1]),
        "glosses alone": accuracy(ws.Tagger(senses=glosses(data, word)), word, test),
        "one example": trials(lambda t: ws.Tagger(senses=examples(word, train, 1, t))),
        "three examples": trials(lambda t: ws.Tagger(senses=examples(word, train, 3, t))),
        "three examples, fast": trials(
            lambda t: ws.Tagger("fast", senses=examples(word, train, 3, t))
        ),
        "bootstrapped, encoder": bootstrapped("encoder"),
        "bootstrapped, Yarowsky": bootstrapped("yarowsky"),
        "trained, encoder": trained("encoder"),
        "trained, classic": trained("classic"),
    }
    names = ("induction", "  one cluster", "  one for each")
    return row | dict(zip(names, induction_scores(word, test), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["coarse", "senseval", "semeval"])
    asked = parser.parse_args()
    remember_encodings()
    if asked.only in (None, "coarse"):
        rows = {word: coarse_row(asked.data, word) for word in datasets.coarse_words(asked.data)}
        print(f"{'CoarseWSD-20':24}{'mean':>7}", *(f"{word:>6}" for word in rows))
        for name in next(iter(rows.values())):
            scores = [row[name] for row in rows.values()]
            print(
                f"{name:24}{mean(scores):7.1f}", *(f"{score:6.1f}" for score in scores), flush=True
            )
    for word in ("line", "interest") if asked.only in (None, "senseval") else ():
        for features in ("encoder", "classic"):
            report = ws.train(
                documents(word, *datasets.senseval(asked.data, word)), features=features
            ).reports[word]
            print(
                f"{word}, {features}: {report.accuracy:.1%} "
                f"(most frequent {report.most_frequent:.1%})",
                flush=True,
            )
    if asked.only in (None, "semeval"):
        words = datasets.semeval2013(asked.data).items()
        scores = np.mean(
            [induction_scores(name.split(".")[0], labelled) for name, labelled in words], 0
        )
        print(
            "SemEval-2013: induction {:.1f}, one cluster {:.1f}, one for each {:.1f}".format(
                *scores
            )
        )


if __name__ == "__main__":
    main()
