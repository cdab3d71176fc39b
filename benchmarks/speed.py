"""Every method's speed, start and memory beside its peers: ``python -m benchmarks.speed BOOK``.

BOOK is a long English text in UTF-8. Each figure comes from a fresh process on one core, so no
cache of words is warm. The peers need ``nltk==3.8.1`` with its data, and torch with transformers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

SENTENCE = "I went to the bank to deposit my money"
PEERS = ("NLTK recipe", "bert-base-uncased")
METHODS = ("neural", "fast", "extended-lesk", "corpus-lesk", "simplified-lesk", "original-lesk")
_SLOW = {"neural": 8, "NLTK recipe": 4, "bert-base-uncased": 64}  # these get a share of the input
Work = Callable[[list[str]], object]


def nltk_recipe() -> Work:
    import nltk
    from nltk.wsd import lesk

    letters = {"N": "n", "V": "v", "J": "a", "R": "r"}

    def work(texts: list[str]) -> None:
        for sentence in (sentence for text in texts for sentence in nltk.sent_tokenize(text)):
            words = nltk.word_tokenize(sentence, preserve_line=True)
            for word, tag in nltk.pos_tag(words):
                if tag[0] in letters:
                    lesk(words, word, letters[tag[0]])

    return work


def bert() -> Work:
    """A bare forward pass, in chunks of up to 64 words and so with no padding."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "google-bert/bert-base-uncased"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    @torch.inference_mode()
    def work(texts: list[str]) -> None:
        words = " ".join(texts).split()
        for at in range(0, len(words), 64):
            model(**tokenizer(" ".join(words[at : at + 64]), return_tensors="pt"))

    return work


def load(name: str) -> Work:
    if name in PEERS:
        return nltk_recipe() if name == PEERS[0] else bert()
    import whichsense

    tagger = whichsense.Tagger(name)
    return lambda texts: sum(map(len, tagger.tag_many(texts)))


def child(name: str, path: Path) -> None:
    """Print the processor time for a file of texts, then for one warm sentence."""
    work, texts = load(name), json.loads(path.read_bytes())
    work([SENTENCE])
    times = []
    for some in [texts] + [[SENTENCE]] * 15 if texts else ():
        started = time.process_time()
        work(some)
        times.append(time.process_time() - started)
    print(json.dumps([times[0], median(times[1:])] if texts else []))


class Run(NamedTuple):
    printed: str
    seconds: float
    processor_seconds: float
    megabytes: float


def run(*arguments: object) -> Run:
    one_core = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    command, started = [sys.executable, "-m", *map(str, arguments)], time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=os.environ | one_core
        )
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(printed, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def measure(name: str, book: str, folder: Path) -> list[str]:
    book, path = book[: len(book) // _SLOW.get(name, 1)], folder / "texts.json"
    words = book.split()
    rows = [" ".join(words[at : at + 15]) for at in range(0, len(words), 15)][:10_000]

    def library(texts: list[str]) -> Run:
        path.write_text(json.dumps(texts))
        return run("benchmarks.speed", path, "--child", name)

    long, short = library([book]), library(rows)
    (whole, sentence), (by_row, _) = json.loads(long.printed), json.loads(short.printed)
    cells = [f"{len(words) / whole:,.0f}", f"{min(len(words), 15 * len(rows)) / by_row:,.0f}"]
    if name in PEERS:
        cells.append("")
        cold = [library([]).seconds for _ in range(3)] if name == PEERS[0] else []
    else:
        (folder / "book.txt").write_text(book, "utf-8")
        tag = ["whichsense", "tag", "--method", name]
        long = run(*tag, "-i", folder / "book.txt", "-o", folder / "senses.jsonl")
        cells.append(f"{len(words) / long.processor_seconds:,.0f}")
        cold = [run(*tag, SENTENCE).seconds for _ in range(3)]
    return [
        *cells,
        f"{1000 * sentence:.1f}",
        f"{median(cold):.2f}" if cold else "",
        f"{long.megabytes:.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--only", action="append", choices=PEERS + METHODS)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.child:
        child(asked.child, asked.book)
        return
    book = asked.book.read_text("utf-8")
    print("Words per CPU second; the command line's includes its start.\n")
    print("| | Book | Short rows | Command line | One sentence, ms | Cold start, s | Peak MB |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in asked.only or PEERS + METHODS:
            print(f"| {name} | {' | '.join(measure(name, book, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
