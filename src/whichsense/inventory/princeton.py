"""Read Princeton's WordNet 3.0 database files. Only the build does this."""

import hashlib
import re
from pathlib import Path

from whichsense import pos as parts
from whichsense.errors import InputError
from whichsense.inventory.tables import Exceptions, Link, Member, Synset

# ILI ids number the synsets in this order of files, each by offset.
_FILES = {"adj": parts.ADJECTIVE, "adv": parts.ADVERB, "verb": parts.VERB, "noun": parts.NOUN}
_SHA256 = "5f774c71c8feee1258ae9503bafa59e477ccdc70c7c9b694448d06700c8f5026"
_POINTERS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "member_holonym",
    "#s": "substance_holonym",
    "#p": "part_holonym",
    "%m": "member_meronym",
    "%s": "substance_meronym",
    "%p": "part_meronym",
    "=": "attribute",
    "+": "derivation",
    ";c": "topic_domain",
    "-c": "in_topic_domain",
    ";r": "region_domain",
    "-r": "in_region_domain",
    ";u": "usage_domain",
    "-u": "in_usage_domain",
    "*": "entailment",
    ">": "cause",
    "^": "also_see",
    "$": "verb_group",
    "&": "similar_to",
    "<": "participle",
    "\\": "pertainym",
}
_KEY_TYPES = dict(zip("12345", "nvara", strict=True))
_POSITION_MARKER = re.compile(r"\((a|p|ip)\)$")
# Examples follow the definition in quotes; a definition may itself quote a phrase in brackets.
_FIRST_EXAMPLE = re.compile(r'(?:[;:,.)]|e\.g\.,?)\s*"(?![^(]*\)[^"]*(?:;|$))|;\s*"')
_EXAMPLE = re.compile(r'"([^"]+)(?:"|$)')


def read(folder: Path) -> tuple[list[Synset], Exceptions]:
    names = ["index.sense", "lexnames", *(f"data.{f}" for f in _FILES)]
    files = {n: (folder / n).read_bytes() for n in sorted([*names, *(f"{f}.exc" for f in _FILES)])}
    if hashlib.sha256(b"".join(files.values())).hexdigest() != _SHA256:
        raise InputError(f"{folder} does not hold the expected WordNet 3.0 files.")
    lines = {
        name: [line for line in data.decode().splitlines() if not line.startswith(" ")]
        for name, data in files.items()
    }
    supersenses = [line.split()[1] for line in lines["lexnames"]]
    index = {}
    for key, offset, number, count in map(str.split, lines["index.sense"]):
        lemma, _, ending = key.partition("%")
        index[lemma, f"{offset}-{_KEY_TYPES[ending[0]]}"] = (int(number), key, int(count))

    synsets: list[Synset] = []
    pointers = []
    for name, pos in _FILES.items():
        for line in lines[f"data.{name}"]:
            head, _, text = line.partition("|")
            offset, lexfile, kind, size, *rest = head.split()
            synset = Synset(f"{offset}-{parts.LETTERS[pos]}", pos, [])
            end = 2 * int(size, 16)
            for written in rest[:end:2]:
                word = _POSITION_MARKER.sub("", written)
                synset.members.append(Member(word, *index[word.lower(), synset.id]))
            first = synset.members[0]
            synset.name = f"{first.word.lower()}.{kind}.{first.number:02d}"
            synset.supersense = supersenses[int(lexfile)]
            synset.ili = f"i{len(synsets) + 1}"
            synset.gloss, synset.examples = _split_gloss(text.strip())
            synsets.append(synset)
            pointers.append(rest[end + 1 : end + 1 + 4 * int(rest[end])])
    _link(synsets, pointers)

    exceptions: dict[tuple[int, str], list[str]] = {}
    for name, pos in _FILES.items():
        for form, *lemmas in map(str.split, lines[f"{name}.exc"]):
            exceptions.setdefault((pos, form), []).extend(lemmas)
    return synsets, exceptions


def _split_gloss(text: str) -> tuple[str, list[str]]:
    found = _FIRST_EXAMPLE.search(text)
    if not found:
        return text.rstrip("; "), []
    quote = found.end() - 1
    examples = [example.strip() for example in _EXAMPLE.findall(text, quote)]
    return text[:quote].rstrip(";:, "), [e for e in examples if e.strip(";")]


def _link(synsets: list[Synset], pointers: list[list[str]]) -> None:
    by_id = {synset.id: synset for synset in synsets}
    for synset, fields in zip(synsets, pointers, strict=True):
        for at in range(0, len(fields), 4):
            symbol, offset, kind, words = fields[at : at + 4]
            link = Link(_POINTERS[symbol], f"{offset}-{kind.replace('s', 'a')}")
            if words != "0000":
                link.source_word = synset.members[int(words[:2], 16) - 1].word
                link.target_word = by_id[link.target].members[int(words[2:], 16) - 1].word
            synset.links.append(link)
