"""A user's own senses, and the inventory that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from whichsense import pos as parts
from whichsense.errors import InputError, WhichsenseError
from whichsense.inventory import Inventory, Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.inventory.tables import Member, Synset, compile_tables

_LISTS = ("examples", "cues", "wordnet")
_FIELDS = ("gloss", *_LISTS, "pos")


class SenseError(InputError):
    """A fault in the definition of a word's sense."""

    def __init__(self, word: str, label: str | None, cause: str) -> None:
        super().__init__(f"[{word}{'' if label is None else f'.{label}'}] {cause}")
        self.word, self.label = word, label


@dataclass
class OwnSense:
    word: str
    label: str
    gloss: str = ""
    examples: list[str] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)
    wordnet: list[str] = field(default_factory=list)
    pos: str | None = None
    count: int = 0  # of the uses that a model learned it from

    @property
    def linked(self) -> list[Sense]:
        return [wordnet().sense(name) for name in self.wordnet]


def parse(words: Mapping[str, Any]) -> list[OwnSense]:
    """Check ``{word: {label: {"gloss": ..., ...}}}``, the shape of a senses file."""
    senses: dict[tuple[str, str], OwnSense] = {}
    for word, labels in words.items():
        if not isinstance(labels, Mapping) or not labels or not normalise(word):
            raise SenseError(
                word, None, "is no word with senses. Start each sense with [word.label]."
            )
        for label, fields in labels.items():
            if not isinstance(fields, Mapping):
                raise SenseError(
                    word,
                    None,
                    f"has {label!r} outside a sense. Start each sense with [{word}.label].",
                )
            try:
                sense = _sense(word, str(label), fields)
            except WhichsenseError as error:
                raise SenseError(word, label, str(error)) from None
            if senses.setdefault((normalise(word), sense.label), sense) is not sense:
                raise SenseError(word, label, "is defined twice, in different spellings.")
    if not senses:
        raise InputError("No sense is defined. Start each with [word.label].")
    return list(senses.values())


def _sense(word: str, label: str, fields: Mapping[str, Any]) -> OwnSense:
    if not label.strip():
        raise InputError("needs a label.")
    sense = OwnSense(word.strip(), label)
    for written, value in fields.items():
        name = written.strip().lower()
        if name not in _FIELDS:
            dotted = ' A word with a full stop needs quotes: ["node.js".label].' * isinstance(
                value, Mapping
            )
            raise InputError(
                f"has an unknown field {written!r}; the fields are {', '.join(_FIELDS)}.{dotted}"
            )
        texts = value if name in _LISTS and isinstance(value, list | tuple) else [value]
        if not all(isinstance(text, str) for text in texts):
            raise InputError(f"needs text in quotes for {name!r}.")
        texts = [text.strip() for text in texts if text.strip()]
        if texts:
            setattr(sense, name, texts if name in _LISTS else texts[0])
    parts.parse(sense.pos)
    if not (sense.linked or sense.gloss or sense.examples or sense.cues):
        raise InputError("needs at least one of gloss, examples, cues and wordnet.")
    return sense


def inventory(senses: Sequence[OwnSense], name: str = "the senses given") -> Inventory:
    """Synset `i` of the result is ``senses[i]``."""
    synsets = []
    for number, sense in enumerate(senses):
        linked, pos = sense.linked, parts.parse(sense.pos)
        # Without a part of speech, a word inflects as a noun, as a verb, and as WordNet's does.
        known = {entry % 4 for entry in wordnet().entries(normalise(sense.word))}
        allowed = {parts.NOUN, parts.VERB, *known} if pos is None else {pos}
        described = [text for other in linked for text in (other.gloss or "", *other.synonyms)]
        synsets.append(
            Synset(
                sense.label,
                min(allowed),
                [Member(sense.word, number, count=sense.count)],
                gloss=sense.gloss or "; ".join(other.gloss or "" for other in linked),
                examples=sense.examples + [text for other in linked for text in other.examples],
                cues=sense.cues + described,
                other_pos=tuple(allowed),
            )
        )
    exceptions: dict[tuple[int, str], list[str]] = {}
    for form, bases in wordnet().exceptions.items():
        for pos, lemma in bases:
            exceptions.setdefault((pos, form), []).append(lemma)
    return Inventory(name, compile_tables(synsets, exceptions, wordnet().irregular), closed=True)
