"""The tagger's accuracy on a CoNLL-U file: ``python -m benchmarks.parts_of_speech FILE``.

The classes are noun, verb, adjective, adverb and other, over the file's own tokens. As in
Universal Dependencies, proper nouns are nouns, and auxiliaries and the copula are "other".
"""

import sys

import numpy as np

from whichsense import Document, formats, pos
from whichsense.text import tags
from whichsense.text.analysis import Analysis


def main() -> None:
    documents = list(formats.read(sys.argv[1]))
    truth = [pos.from_tag(token.tag or "") for d in documents for token in d.tokens or ()]
    bare = [
        Document(d.text, [t._replace(lemma=None, tag=None) for t in d.tokens or ()])
        for d in documents
    ]
    as_pos = np.array([pos.from_tag("NOUN" if name == "PERSON" else name) for name in tags.CLASSES])
    print(f"{np.mean(as_pos[Analysis(bare).classes] == truth):.2%} of {len(truth):,} tokens")


if __name__ == "__main__":
    main()
