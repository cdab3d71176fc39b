"""From a word as written to the lemmas that it could be a form of."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from whichsense.pos import ADJECTIVE, NOUN, VERB

# Endings to undo: (part of speech, ending, what replaces it).
_RULES = [
    (pos, rule.partition(">")[0], rule.partition(">")[2])
    for pos, rules in {
        NOUN: "s> ses>s xes>x zes>z ches>ch shes>sh oes>o men>man ies>y",
        VERB: "s> ies>y es> ied>y ed>e ed> ing>e ing>",
        ADJECTIVE: "er>e er> est>e est> ier>y iest>y",
    }.items()
    for rule in rules.split()
]
_RULES_BY_LAST_LETTER = {
    letter: [rule for rule in _RULES if rule[1][-1] == letter]
    for letter in {rule[1][-1] for rule in _RULES}
}
_DOUBLING = {"ed", "ing", "er", "est"}
_MUST_DOUBLE = re.compile("[^aeiouy]+[aeiou][^aeiouwxys]")  # "hoped" is no form of "hop"
_MARKS = str.maketrans("’‘ʼ‐‑", "'''--", "\u00ad\u200b\u200c\u200d\u2060\ufeff")


def normalise(word: str) -> str:
    """Spell a word as lemmas are spelt: lower case, no accents, underscores for spaces."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word.translate(_MARKS))
        word = "".join(c for c in letters if not unicodedata.combining(c))
    return "_".join(word.lower().split())


def bases(form: str, exceptions: Mapping[str, Sequence[tuple[int, str]]]) -> list[tuple[int, str]]:
    """The (part of speech, lemma) pairs that a normalised form might inflect, real or not."""
    listed = exceptions.get(form, ())
    found = list(listed)
    for pos, ending, replacement in _RULES_BY_LAST_LETTER.get(form[-1:], ()):
        if not form.endswith(ending) or (listed and any(pos == known for known, _ in listed)):
            continue
        stem = form[: -len(ending)]
        if len(stem + replacement) < 2 or (ending == "s" and stem[-1] == "s"):
            continue
        if ending == "es" and not stem.endswith(("s", "x", "z", "ch", "sh", "o")):
            continue
        may_double = not replacement and ending in _DOUBLING
        if not (may_double and _MUST_DOUBLE.fullmatch(stem)):
            found.append((pos, stem + replacement))
        if may_double and len(stem) > 3 and stem[-1] == stem[-2]:
            found.append((pos, stem[:-1]))
    return found
