"""Every timing in docs/results.md: ``python -m benchmarks BOOK --peers PEERS``."""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("book", help="a long English text in UTF-8")
parser.add_argument("--peers", required=True, help="a folder with nltk==3.8.1 and pywsd")
asked = parser.parse_args()
for name, *arguments in [
    ["speed", asked.book, "--peers", asked.peers],
    ["interfaces", asked.book],
    ["serving", asked.book],
    ["streaming"],
    ["learning_scale"],
]:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
