"""The spaCy component and the NLTK drop-in, beside the library's batch rate, in CPU time.

python -m benchmarks.adapters TEXT_FILE [--sentences 1000]
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import spacy

import whichsense as ws
from benchmarks.serving import read_texts
from whichsense.nltk import lesk


def seconds(work: Callable[[], object]) -> float:
    """Of a second run: the first loads models and fills each side's caches of words."""
    work()
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="plain English text in UTF-8")
    parser.add_argument("--sentences", type=int, default=1000, help="at most")
    args = parser.parse_args()
    texts = read_texts(args.text, 1, args.sentences)
    if len(texts) < 50:
        parser.error("it needs 50 sentences or more, since the drop-in remembers the latest")

    tagger, nlp = ws.Tagger(), spacy.blank("en")
    tokens = [[token.text for token in doc] for doc in nlp.pipe(texts)]
    nlp.add_pipe("whichsense")
    asked = [
        (sentence, choice.word, choice.pos)
        for sentence, choices in zip(tokens, tagger.tag_many(tokens), strict=True)
        for choice in choices
        if choice.word in sentence
    ]
    times = {
        "Tagger.tag_many": seconds(lambda: list(tagger.tag_many(texts))),
        "nlp.pipe": seconds(lambda: list(nlp.pipe(texts))),
        "lesk on each content word": seconds(lambda: [lesk(*question) for question in asked]),
    }
    words = sum(len(text.split()) for text in texts)
    for name, taken in times.items():
        print(f"{name:<28}{words / taken:>10,.0f} words/s{times['Tagger.tag_many'] / taken:>7.0%}")


if __name__ == "__main__":
    main()
