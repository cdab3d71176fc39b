"""The sense-tagged text that the models learn from, as documents."""

import gzip
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lxml import etree

from training.glosses import competing_synsets
from whichsense.documents import Document, DocumentBuilder, Instance
from whichsense.errors import NotFoundError
from whichsense.formats import semcor as semcor_format
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.words import words_in

# SemCor tags any proper name as one of these, which says nothing about the name's own senses.
_NAME_CLASSES = {"person", "group", "location"}


@cache
def semcor(data: Path) -> tuple[list[Document], list[Document]]:
    """SemCor's documents: those to train on, and ten fully tagged ones held out for tuning."""
    paths = sorted(data.glob("semcor/brown*/tagfiles/br-*"))
    held_out = set([path for path in paths if "brownv" not in path.parts][9::18])
    parts: tuple[list[Document], list[Document]] = ([], [])
    for path in paths:
        document = semcor_format.parse(path.read_text(), f"{path.parts[-3]}/{path.name}")
        document.instances = [
            instance
            for instance in document.instances or ()
            if instance.lemma not in _NAME_CLASSES
            or document.text[instance.start : instance.end].lower().startswith(instance.lemma)
        ]
        parts[path in held_out].append(document)
    return parts


def _known(keys: list[str]) -> list[Sense]:
    senses = []
    for key in keys:
        for spelling in (key, key.replace("%3", "%5")):  # the gloss corpus's satellites
            try:
                senses.append(wordnet().sense(spelling))
                break
            except NotFoundError:
                continue
    return senses


def _label(builder: DocumentBuilder, span: tuple[int, int], senses: list[Sense]) -> None:
    if senses:
        keys = tuple(sense.key or "" for sense in senses if sense.entry == senses[0].entry)
        builder.instances.append(Instance(*span, senses[0].lemma, senses[0].pos, senses=keys))


def masc(data: Path) -> Iterator[Document]:
    """MASC's crowd labels. An Oxford sense may stand for several of WordNet's."""
    lines = (data / "masc-senses/manual_map.txt").read_text().splitlines()
    mapping = {line.split("\t")[0]: _known(line.split("\t")[1].split(",")) for line in lines}
    for path in sorted(data.glob("masc-senses/masc/**/*.xml")):
        builder = DocumentBuilder()
        for word in etree.parse(path).iter("word"):
            if word.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
                builder.end_sentence()
            text = word.get("text", "")
            entries = wordnet().entries(normalise(text)) if word.get("sense") else []
            senses = [s for s in mapping.get(word.get("sense", ""), []) if s.entry in entries]
            _label(builder, builder.add_phrase(text), senses)
        yield builder.build(path.name)


def _headword(synset: Sense) -> DocumentBuilder:
    """Start "word: definition" with the synset's most ambiguous word."""
    inventory = synset.inventory
    senses = [s for w in synset.synonyms for s in inventory.senses(w, synset.pos) if s == synset]
    sense, word = max(
        zip(senses, synset.synonyms, strict=True),
        key=lambda pair: inventory.entry_sizes[pair[0].entry],
    )
    builder = DocumentBuilder()
    _label(builder, builder.add_phrase(word), [sense])
    builder.add(":")
    return builder


def tagged_glosses(data: Path) -> Iterator[Document]:
    """The definitions of verbs and adverbs, with Princeton's tags."""
    for path in sorted(data.glob("gloss-corpus/*.xml.gz")):
        with gzip.open(path) as file:
            tree = etree.parse(file)
        for synset in tree.iter("synset"):
            builder = _headword(wordnet().sense(f"{synset.get('ofs')}-{synset.get('pos')}"))
            for word in synset.xpath(".//def//wf|.//def//cf")[:-1]:
                span = builder.add_phrase("".join(word.itertext()))
                senses = _known([tag.get("sk", "") for tag in word.iter("id")])
                # A phrasal verb is read at its verb; other phrases are left unlabelled here.
                _label(builder, span, [s for s in senses if word.tag == "wf" or s.pos == "v"])
            yield builder.build()


def linked_glosses() -> Iterator[Document]:
    """The definitions of nouns and adjectives. A word in one is labelled where exactly one of its
    senses is linked to the defined synset, or is an ancestor of it."""
    inventory = wordnet()
    for synset in map(inventory.synset, competing_synsets()):
        if synset.pos not in "na":
            continue
        builder = _headword(synset)
        near = {s for senses in synset.relations.values() for s in senses}
        near.update(synset.hypernym_path[1:4])
        for word in words_in(synset.gloss or "")[:30]:
            senses = [sense for sense in inventory.senses(word) if sense in near]
            _label(builder, builder.add(word), senses if len(senses) == 1 else [])
        yield builder.build()


def examples() -> Iterator[Document]:
    """WordNet's example sentences, labelled at the word that each one illustrates."""
    inventory = wordnet()
    for synset in map(inventory.synset, competing_synsets()):
        for example in synset.examples:
            builder, words = DocumentBuilder(), words_in(example)
            spans = [builder.add(word) for word in words]
            matches = (
                (spans[at][0], spans[at + size - 1][1], sense)
                for size in (3, 2, 1)
                for at in range(len(words) - size + 1)
                for sense in inventory.senses(" ".join(words[at : at + size]).replace(" - ", "-"))
                if sense == synset
            )
            if found := next(matches, None):
                _label(builder, found[:2], [found[2]])
                yield builder.build()
