"""What readers produce and the tagger takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from whichsense.errors import InputError

# About fifteen times the length of War and Peace.
MOST_CHARACTERS = 50_000_000


class Token(NamedTuple):
    """A token that the input marks itself. `tag` is a WordNet, Penn or Universal tag."""

    start: int
    end: int
    starts_sentence: bool = False
    lemma: str | None = None
    tag: str | None = None


class Instance(NamedTuple):
    """An occurrence that the input asks about, with its right `senses` where they are known."""

    start: int
    end: int
    lemma: str
    tag: str | None = None
    id: str = ""
    senses: tuple[str, ...] = ()


@dataclass
class Document:
    """A text, with whatever its file says about it.

    Given `tokens` replace our own. Given `instances`, only those are tagged; given `word`, only
    its occurrences. `fields` are the user's own columns.
    """

    text: str
    tokens: Sequence[Token] | None = None
    instances: Sequence[Instance] | None = None
    word: str | None = None
    source: str | None = None
    line: int | None = None
    fields: Mapping[str, object] = field(default_factory=dict)

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        """One sentence of ready-made tokens; its text is the words with a space between."""
        builder = DocumentBuilder()
        for word in words:
            builder.add(word)
        return cls(builder.text, builder.tokens)


class DocumentBuilder:
    """Lays a tokenised file's words out as a text."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.instances: list[Instance] = []
        self._words: list[str] = []
        self._new_sentence = True

    @property
    def text(self) -> str:
        return " ".join(self._words)

    def end_sentence(self) -> None:
        self._new_sentence = True

    def add(self, word: str, lemma: str | None = None, tag: str | None = None) -> tuple[int, int]:
        """Add one token and return its span."""
        start = self.tokens[-1].end + 1 if self.tokens else 0
        self.tokens.append(Token(start, start + len(word), self._new_sentence, lemma, tag))
        self._words.append(word)
        self._new_sentence = False
        return start, start + len(word)

    def add_phrase(self, phrase: str, tag: str | None = None) -> tuple[int, int]:
        """Add a token for each word of ``took_place`` or ``took place``; return the whole span."""
        spans = [self.add(word, tag=tag) for word in phrase.replace("_", " ").split() or ["_"]]
        return spans[0][0], spans[-1][1]

    def build(self, source: str | None = None) -> Document:
        return Document(self.text, self.tokens, self.instances, source=source)


Text = str | Sequence[str] | Document


def as_document(text: Text) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    if isinstance(text, Iterable) and not isinstance(text, bytes):
        words = list(text)
        if all(isinstance(word, str) for word in words):
            return Document.from_words(words)
    raise InputError(f"A text is a string or a list of strings, not {text!r:.60}.")
