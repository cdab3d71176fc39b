"""Word sense disambiguation: which meaning of a word does this text use?"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from whichsense.choices import Choice, Explanation
from whichsense.documents import Document, Text
from whichsense.errors import InputError, MissingExtraError, NotFoundError, WhichsenseError
from whichsense.inventory import Inventory, Sense, wordnet
from whichsense.methods import NAMES as METHODS
from whichsense.tagger import Tagger

if TYPE_CHECKING:
    from whichsense.arrow import tag as tag_arrow
    from whichsense.learning.bootstrapping import bootstrap
    from whichsense.learning.induction import induce
    from whichsense.learning.supervised import train
    from whichsense.model import Model

__version__ = "0.1.0"
__all__ = [
    "METHODS",
    "Choice",
    "Document",
    "Explanation",
    "InputError",
    "Inventory",
    "MissingExtraError",
    "Model",
    "NotFoundError",
    "Sense",
    "Tagger",
    "WhichsenseError",
    "bootstrap",
    "disambiguate",
    "induce",
    "sense",
    "senses",
    "tag",
    "tag_arrow",
    "train",
    "wordnet",
]

# Imported on first use, since they bring in libraries that tagging a sentence does not need.
_DEFERRED = {
    "Model": ("model", "Model"),
    "bootstrap": ("learning.bootstrapping", "bootstrap"),
    "induce": ("learning.induction", "induce"),
    "tag_arrow": ("arrow", "tag"),
    "train": ("learning.supervised", "train"),
}


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'whichsense' has no attribute {name!r}")
    module, attribute = _DEFERRED[name]
    return getattr(import_module(f"whichsense.{module}"), attribute)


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
