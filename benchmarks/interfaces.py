"""The default method through every interface: ``python -m benchmarks.interfaces BOOK``.

Each interface has a fresh process with one worker, and is timed by the clock after one sentence.
The command line's times include its start.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import sentencex

import whichsense as ws
from benchmarks import encoder_time, serving
from benchmarks.processes import run
from benchmarks.texts import SENTENCE, count_words, read_book, rows_of

# Given texts, it readies them untimed, and gives the work to time.
Interface = Callable[[list[str]], Callable[[], object]]
_inside: list[float] = []  # seconds in the encoder


@contextmanager
def python() -> Iterator[Interface]:
    tagger = ws.Tagger()
    yield lambda texts: lambda: sum(map(len, tagger.tag_many(texts)))


@contextmanager
def command_line() -> Iterator[Interface]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "texts.jsonl"), Path(folder, "senses.jsonl")

        def ready(texts: list[str]) -> Callable[[], object]:
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            command = "benchmarks.encoder_time", "tag", "-i", source, "-o", output
            return lambda: _inside.append(float(run(*command).printed))

        yield ready


@contextmanager
def http(together: int, clients: int) -> Iterator[Interface]:
    def post(texts: list[str]) -> None:
        requests = [texts[at : at + together] for at in range(0, len(texts), together)]
        if any(body is None for _, _, body in serving.post(url, requests, clients)):
            sys.exit("The server refused a request.")

    with serving.served("--threads", "1") as url:
        yield lambda texts: lambda: post(texts)


@contextmanager
def spacy_pipe() -> Iterator[Interface]:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("whichsense")
    yield lambda texts: lambda: sum(map(len, nlp.pipe(texts)))


@contextmanager
def nltk_drop_in() -> Iterator[Interface]:
    """A call for each content word of each tokenised sentence."""
    import nltk

    from whichsense import nltk as drop_in

    def ready(texts: list[str]) -> Callable[[], object]:
        drop_in._context.cache_clear()
        sentences = (s for text in texts for s in sentencex.segment("en", " ".join(text.split())))
        lists = [nltk.word_tokenize(sentence, preserve_line=True) for sentence in sentences]
        asked = [
            (tokens, choice.word, choice.pos)
            for tokens, choices in zip(lists, ws.Tagger("first-sense").tag_many(lists), strict=True)
            for choice in choices
            if choice.word in tokens
        ]
        return lambda: [drop_in.lesk(*question) for question in asked]

    yield ready


@contextmanager
def spark() -> Iterator[Interface]:
    from pyspark.sql import SparkSession

    import whichsense.spark

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:

        def ready(texts: list[str]) -> Callable[[], object]:
            frame = session.createDataFrame(list(enumerate(texts)), "id long, text string")
            return lambda: whichsense.spark.tag(frame, id="id").toArrow()

        yield ready


INTERFACES = {
    "Python": python,
    "Command line": command_line,
    "HTTP": partial(http, together=1000, clients=1),
    "HTTP, a request for each row": partial(http, together=1, clients=32),
    "spaCy": spacy_pipe,
    "NLTK drop-in": nltk_drop_in,
    "Spark": spark,
}


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def child(name: str, book: str) -> None:
    """Print one sentence's time, the rates on rows and on the book, and the encoder's share."""
    encoder_time.watch(_inside)
    with INTERFACES[name]() as ready:
        sentence = median([_seconds(ready([SENTENCE])) for _ in range(8)][1:])
        rates = []
        for texts in (rows_of(book), [book]):
            work = ready(texts)
            _inside.clear()
            rates.append(count_words(texts) / (seconds := _seconds(work)))
    print(json.dumps([sentence, *rates, sum(_inside) / seconds]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--share", type=float, default=0.5, help="of the book")
    parser.add_argument("--only", action="append", choices=INTERFACES, help="besides Python")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.child:
        child(asked.child, read_book(asked.book, asked.share))
        return
    print("| Words a second | One sentence, ms | Short rows | Book |\n|---|---|---|---|")
    results = {}
    for name in ["Python", *asked.only] if asked.only else INTERFACES:
        done = run("benchmarks.interfaces", asked.book, "--share", asked.share, "--child", name)
        results[name] = sentence, *rates, _ = json.loads(done.printed.splitlines()[-1])
        cells = (f"{r:,.0f} ({r / results['Python'][at]:.0%})" for at, r in enumerate(rates, 1))
        print(f"| {name} | {1000 * sentence:.1f} | {' | '.join(cells)} |", flush=True)
    for name, (*_, share) in results.items():
        if share:
            print(f"{name}: {share:.0%} of the book's time in the encoder")


if __name__ == "__main__":
    main()
