"""The classic features of a use: the words around it, its collocations and parts of speech.

They are named so that people can read them, with "_" in the word's own place. They depend on no
shipped weights, so a stored model sees the same ones for good.
"""

from functools import lru_cache

from whichsense import pos as parts
from whichsense.inventory import wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.terms import STOP_WORDS
from whichsense.uses import Spans

_WINDOW = 25  # tokens on either side
_CLOSE = 4
_EDGE = ("|", "|")


@lru_cache(maxsize=100_000)
def lemma_and_tag(form: str) -> tuple[str, str]:
    """A word's commonest reading in WordNet. A function word is its own part of speech."""
    word, inventory = normalise(form)[:40], wordnet()
    if word in STOP_WORDS or not word[:1].isalnum():
        return word, word
    if not (entries := inventory.entries(word)) or word[0].isdigit():
        return word, "NUMBER" if word[0].isdigit() else "NAME"
    entry = max(entries, key=lambda entry: inventory.entry_counts[entry])
    return inventory.lemmas[entry // 4], parts.NAMES[entry % 4].upper()


def nearby(lemma: str) -> str:
    return f"{lemma} nearby"


def features(spans: Spans) -> list[list[str]]:
    tokens = spans.analysis.tokens
    readings = list(map(lemma_and_tag, tokens.forms))
    found = []
    for first, last in zip(spans.first.tolist(), spans.last.tolist(), strict=True):
        low, high = tokens.document_bounds[tokens.document[first] :][:2]
        left = [readings[f] for f in tokens.form[max(low, first - _WINDOW) : first][::-1].tolist()]
        right = [readings[f] for f in tokens.form[last : min(high, last + _WINDOW)].tolist()]
        (l1, l1_tag), (l2, l2_tag), *_ = [*left, _EDGE, _EDGE]
        (r1, r1_tag), (r2, r2_tag), *_ = [*right, _EDGE, _EDGE]
        names = [f"{l1} _", f"_ {r1}", f"{l2} {l1} _", f"{l1} _ {r1}", f"_ {r1} {r2}"]
        names += [f"{l1_tag} _", f"_ {r1_tag}", f"{l2_tag} {l1_tag} _", f"_ {r1_tag} {r2_tag}"]
        names.append(f"spelt {tokens.word(last - 1).lower()[:40]}")
        own = readings[tokens.form[first]][0]
        for side in (left, right):
            content = [(at, w) for at, (w, tag) in enumerate(side) if w != tag and w != own]
            names += [nearby(word) for _, word in content]
            names += [f"{word} close by" for at, word in content if at < _CLOSE]
        found.append(list(dict.fromkeys(names)))
    return found
