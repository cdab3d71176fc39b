"""Every method's speed, start and memory beside its peers: ``python -m benchmarks.speed BOOK``.

BOOK is a long English text in UTF-8. Each figure comes from a fresh process on one core, so no
cache of words is warm. ``pip install --target PEERS nltk==3.8.1 pywsd`` makes the peers' folder.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.peers import PEERS, Work
from benchmarks.processes import Run, run
from benchmarks.texts import SENTENCE, count_words, read_book, rows_of

METHODS = ("neural", "fast", "extended-lesk", "corpus-lesk", "simplified-lesk", "original-lesk")
FEATURES = ("neural, one word", "neural, own senses", "look-up")
# The slow ones get a share of the book.
_SHARES = {"neural": 1 / 8, "NLTK recipe": 1 / 2, "pywsd": 1 / 32, "bert-base-uncased": 1 / 64}
_WORD = "bank"
_SENSES = """
[bank.money]
gloss = "a firm that keeps and lends money"
[bank.river]
gloss = "the land beside a river"
[make.create]
examples = ["She made a basket."]
[make.cause]
examples = ["It made him laugh."]
"""


def load(name: str, senses: Path) -> Work:
    if name in PEERS:
        return PEERS[name]()
    import whichsense as ws

    if name == "look-up":
        return lambda texts: [
            [sense.gloss for sense in ws.wordnet().senses(word)]
            for text in texts
            for word in text.split()
        ]
    tagger = ws.Tagger(name.split(",")[0], senses=senses if "own senses" in name else None)
    word = _WORD if "one word" in name else None
    return lambda texts: sum(map(len, tagger.tag_many(texts, word=word)))


def child(name: str, path: Path) -> None:
    """Print the processor time for a file of texts, then for one warm sentence."""
    work, texts = load(name, path.with_name("senses.toml")), json.loads(path.read_bytes())
    work([SENTENCE])
    times = []
    for some in [texts] + [[SENTENCE]] * 15 if texts else ():
        started = time.process_time()
        work(some)
        times.append(time.process_time() - started)
    print(json.dumps([times[0], median(times[1:])] if texts else []))


def measure(name: str, book: str, folder: Path, peers: Path | None, runs: int) -> list[str]:
    path, rows, words = folder / "texts.json", rows_of(book), count_words([book])
    (folder / "senses.toml").write_text(_SENSES)

    def library(texts: list[str]) -> Run:
        path.write_text(json.dumps(texts))
        packages = peers if name in PEERS else None
        return run("benchmarks.speed", path, "--child", name, packages=packages)

    def best(attempt: Callable[[], Run]) -> Run:
        return min((attempt() for _ in range(runs)), key=lambda done: done.processor_seconds)

    long, short = best(lambda: library([book])), best(lambda: library(rows))
    (whole, sentence), (by_row, _) = json.loads(long.printed), json.loads(short.printed)
    cells = [f"{words / whole:,.0f}", f"{count_words(rows) / by_row:,.0f}", ""]
    if name in PEERS:
        cold = [library([]).seconds for _ in range(3)]
    elif name == "look-up":
        cold = [run("whichsense", "senses", _WORD).seconds for _ in range(3)]
    else:
        (folder / "book.txt").write_text(book, "utf-8")
        tag = ["whichsense", "tag", "--method", name.split(",")[0]]
        tag += ["--senses", folder / "senses.toml"] * ("own senses" in name)
        tag += ["--word", _WORD] * ("one word" in name)
        long = best(lambda: run(*tag, "-i", folder / "book.txt", "-o", folder / "senses.jsonl"))
        cells[2] = f"{words / long.processor_seconds:,.0f}"
        cold = [run(*tag, SENTENCE).seconds for _ in range(3)]
    return [*cells, f"{1000 * sentence:.1f}", f"{median(cold):.2f}", f"{long.megabytes:.0f}"]


def main() -> None:
    names = [*PEERS, *METHODS, *FEATURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--peers", type=Path)
    parser.add_argument(
        "--runs", type=int, default=1, help="for each rate, of which the best counts"
    )
    parser.add_argument("--only", action="append", choices=names)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.child:
        child(asked.child, asked.book)
        return
    print("Words per CPU second; the command line's includes its start.\n")
    print("| | Book | Short rows | Command line | One sentence, ms | Cold start, s | Peak MB |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in asked.only or names:
            book = read_book(asked.book, _SHARES.get(name, 1))
            cells = measure(name, book, Path(folder), asked.peers, asked.runs)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
