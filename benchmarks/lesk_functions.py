"""F1 of a function like NLTK's `lesk`: ``python -m benchmarks.lesk_functions FILE KEY FUNCTION``.

FUNCTION is such as ``nltk.wsd.lesk``, ``pywsd.lesk.adapted_lesk`` or ``whichsense.nltk.lesk``. It
is given each instance's sentence, lemma and part of speech, and a satellite counts as an adjective.
"""

import pkgutil
import sys
from pathlib import Path

from lxml import etree

import whichsense as ws
from whichsense import pos as parts
from whichsense.formats.semeval import read_keys


def main() -> None:
    path, key, name = sys.argv[1:]
    lesk, keys, results = pkgutil.resolve_name(name), read_keys(Path(key)), []
    for instance in etree.parse(path).iter("instance"):
        tokens = [token.text for token in instance.getparent()]
        context = " ".join(tokens) if name.startswith("pywsd") else tokens
        word, pos = instance.get("lemma"), parts.LETTERS[parts.from_tag(instance.get("pos"))]
        found = lesk(context, word, pos) or (pos == "a" and lesk(context, word, "s"))
        if found:
            right = {int(ws.sense(key).id[:8]) for key in keys[instance.get("id")]}
            results.append(found.offset() in right)
    print(f"{name}: F1 {200 * sum(results) / (len(results) + len(keys)):.1f}")


if __name__ == "__main__":
    main()
