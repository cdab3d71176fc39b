"""Each learner's time and memory by number of contexts: ``python -m benchmarks.learning_scale``.

The contexts are WordNet's example sentences with a made-up word in a noun's or a verb's place,
each made distinct by a number.
"""

import argparse
import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

import whichsense as ws
from benchmarks.processes import run

SEEDS = """
[blick.n]
examples = ["the blick was on the table"]
[blick.v]
examples = ["they blick the house every day"]
"""


def write_rows(path: Path, count: int) -> None:
    senses = map(ws.wordnet().synset, range(len(ws.wordnet().tables["synset.pos"])))
    found = [
        (example.replace(f" {sense.lemma} ", " blick ", 1), sense.pos)
        for sense in senses
        if sense.pos in "nv"
        for example in sense.examples
        if f" {sense.lemma} " in example
    ]
    mixed = sorted(found, key=lambda pair: pair[0][::-1])
    with path.open("w") as file:
        for number, (text, label) in enumerate(islice(cycle(mixed), count)):
            print(
                json.dumps(
                    {"text": f"{text} {number // len(mixed)}", "word": "blick", "sense": label}
                ),
                file=file,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[1000, 100_000])
    print("| Learner | Contexts | CPU seconds | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        rows, seeds = Path(folder, "rows.jsonl"), Path(folder, "seeds.toml")
        seeds.write_text(SEEDS)
        learners = {
            "train, classic": ["train", "--features", "classic"],
            "bootstrap, Yarowsky": ["bootstrap", "--senses", seeds, "--algorithm", "yarowsky"],
            "bootstrap, encoder": ["bootstrap", "--senses", seeds],
            "induce": ["induce", "blick"],
            "train, encoder": ["train"],
        }
        for count in parser.parse_args().counts:
            write_rows(rows, count)
            for name, command in learners.items():
                done = run(
                    "whichsense", *command, "-i", rows, "-o", Path(folder, "model"), "--force"
                )
                print(
                    f"| {name} | {count:,} | {done.processor_seconds:.1f} | {done.megabytes:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
