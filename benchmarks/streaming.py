"""Whether memory stays flat and time linear as the input grows, and what workers gain.

Run as ``python -m benchmarks.streaming``, on a quiet machine with Linux or macOS.
"""

import argparse
import hashlib
import sys
import tempfile
from pathlib import Path

import whichsense
from benchmarks.processes import Run, run


def write_corpus(path: Path, megabytes: float, end: str = ".\n") -> int:
    """Fill a file with WordNet's example sentences, and count its words."""
    examples = whichsense.wordnet().tables.strings("synset.examples")
    size = words = 0
    with path.open("w", encoding="utf-8") as file:
        while True:
            for text in (text for at in range(len(examples)) for text in examples.items(at)):
                size += file.write(text + end)
                words += len(text.split())
                if size >= megabytes * 1e6:
                    return words


def tag(path: Path, method: str, workers: int) -> tuple[Run, str]:
    """Tag a file to JSON Lines, and give the output's digest too."""
    output = path.with_suffix(".jsonl")
    options = "--lines", "--method", method, "--workers", workers
    done = run("whichsense", "tag", "-i", path, "-o", output, *options)
    with output.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    output.unlink()
    return done, digest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="fast")
    parser.add_argument("--megabytes", type=float, default=10, help="the smaller corpus")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    size = options.megabytes
    cases = [
        (f"{size:g} MB", size, ".\n", 1),
        (f"{size / 10:g} MB, one line", size / 10, " ", 1),
        (f"{size:g} MB, one line", size, " ", 1),
        (f"{size * 10:g} MB", size * 10, ".\n", 1),
        (f"{size * 10:g} MB", size * 10, ".\n", options.workers),
    ]
    print("| Input | Workers | Seconds | Words per second | Peak MB |\n|---|---|---|---|---|")
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for name, megabytes, end, workers in cases:
            path = Path(folder, "corpus.txt")
            words = write_corpus(path, megabytes, end)
            runs.append(tag(path, options.method, workers))
            last = runs[-1][0]
            figures = f"{last.seconds:.1f} | {words / last.seconds:,.0f} | {last.megabytes:.0f}"
            print(f"| {name} | {workers} | {figures} |", flush=True)
    (one, digest), (several, other) = runs[-2:]
    if digest != other:
        sys.exit("The workers changed the output.")
    print(f"\n{options.workers} workers: {one.seconds / several.seconds:.2f} times the speed.")


if __name__ == "__main__":
    main()
