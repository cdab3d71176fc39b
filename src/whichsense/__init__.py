"""Word sense disambiguation: which meaning of a word does this text use?"""

from functools import cache

from whichsense.choices import Choice, Explanation
from whichsense.documents import Document
from whichsense.errors import InputError, MissingExtraError, NotFoundError, WhichsenseError
from whichsense.inventory import Inventory, Sense, wordnet
from whichsense.methods import NAMES as METHODS
from whichsense.tagger import Tagger, Text

__version__ = "0.1.0"
__all__ = [
    "METHODS",
    "Choice",
    "Document",
    "Explanation",
    "InputError",
    "Inventory",
    "MissingExtraError",
    "NotFoundError",
    "Sense",
    "Tagger",
    "WhichsenseError",
    "disambiguate",
    "sense",
    "senses",
    "tag",
]


@cache
def _tagger(method: str | None) -> Tagger:
    return Tagger(method)


def disambiguate(
    text: Text,
    word: str,
    *,
    pos: str | None = None,
    start: int | None = None,
    method: str | None = None,
) -> Choice:
    """The sense of `word` in `text`; `start` picks one occurrence of several by its offset."""
    return _tagger(method).disambiguate(text, word, pos=pos, start=start)


def tag(
    text: Text, *, word: str | None = None, pos: str | None = None, method: str | None = None
) -> list[Choice]:
    """A choice for every content word of a string or a list of tokens."""
    return _tagger(method).tag(text, word=word, pos=pos)


def senses(word: str, pos: str | None = None) -> list[Sense]:
    """WordNet's senses of a word in any inflection; none if WordNet lacks the word."""
    return wordnet().senses(word, pos)


def sense(identifier: str) -> Sense:
    """One of WordNet's senses, by name, sense key, offset and part of speech, or ILI id."""
    return wordnet().sense(identifier)
