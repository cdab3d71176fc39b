"""A drop-in for `nltk.wsd.lesk`, answered by the default method."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from whichsense import pos as parts
from whichsense.choices import Choice
from whichsense.documents import Document, DocumentBuilder, Instance
from whichsense.errors import InputError, MissingExtraError
from whichsense.inventory import Sense, wordnet
from whichsense.inventory.morphology import normalise
from whichsense.tagger import Tagger
from whichsense.text.lemmas import lemmatiser
from whichsense.text.tokens import tokenise

try:
    from nltk.corpus import wordnet as nltk_wordnet
except ImportError as error:
    raise MissingExtraError("nltk") from error

__all__ = ["lesk"]

Synset = Any  # NLTK has no type annotations
Span = tuple[int, int]

_READER = threading.Lock()  # NLTK's reader seeks in files that all threads share


def lesk(
    context_sentence: str | Iterable[str],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Synset] | None = None,
    lang: str = "eng",
) -> Synset | None:
    """NLTK's synset for a word in a sentence, or None if it has none that fits.

    Args:
        context_sentence: The sentence's tokens in order, or the sentence as a string.
        ambiguous_word: The word as it stands in the sentence, or its lemma.
        pos: A WordNet, Penn or Universal tag. "a" includes satellites; "s" is only those.
        synsets: The synsets to choose among, in place of all the word's.
        lang: Must be "eng".
    """
    if lang != "eng":
        raise InputError(
            f"whichsense reads English only, so lang must be 'eng', not {lang!r}. "
            "Keep nltk.wsd.lesk for other languages."
        )
    context = _context(_hashable(context_sentence, ambiguous_word))
    if synsets is not None:
        return _among(context, ambiguous_word, [s for s in synsets if _fits(s.pos(), pos)])
    senses = _senses(ambiguous_word, pos)
    return _synset(context.choose(ambiguous_word, senses)) if senses else None


def _hashable(sentence: str | Iterable[str], word: str) -> str | tuple[str, ...]:
    if not isinstance(word, str):
        raise InputError(f"The ambiguous word is a string, not {word!r:.60}.")
    if isinstance(sentence, str):
        return sentence
    if isinstance(sentence, Iterable):
        # A set's order differs from run to run, and the answer must not.
        unordered = isinstance(sentence, set | frozenset)
        tokens = tuple(sorted(sentence, key=str) if unordered else sentence)
        if all(isinstance(token, str) for token in tokens):
            return tokens
    raise InputError(f"A context is a string or a list of strings, not {sentence!r:.60}.")


@lru_cache(maxsize=20_000)
def _senses(word: str, pos: str | None) -> list[Sense]:
    # A name has the part of speech as NLTK writes it, with "s" for a satellite.
    return [s for s in wordnet().senses(word) if _fits((s.name or "").split(".")[-2], pos)]


def _fits(letter: str, pos: str | None) -> bool:
    return not pos or (
        letter == "s" if pos == "s" else parts.from_tag(letter) == parts.from_tag(pos)
    )


def _synset(sense: Sense) -> Synset:
    with _READER:
        _require_wordnet30()
        return nltk_wordnet.synset_from_pos_and_offset(sense.pos, int(sense.id[:-2]))


@cache
def _require_wordnet30() -> None:
    if (version := nltk_wordnet.get_version()) != "3.0":
        raise InputError(
            f"NLTK's 'wordnet' corpus is version {version} here, whose offsets differ from 3.0's. "
            "Restore it with nltk.download('wordnet', force=True)."
        )


def _among(context: "_Context", word: str, synsets: list[Synset]) -> Synset | None:
    if len(synsets) < 2 or not normalise(word):
        return next(iter(synsets), None)
    given = {f"{s.offset():08d}-{s.pos().replace('s', 'a')}": s for s in synsets}
    senses = [sense for sense in _senses(word, None) if sense.id in given]
    if others := given.keys() - {sense.id for sense in senses}:
        # NLTK's morphology also offers some false lemmas, such as "hop" for "hoped".
        with _READER:
            listed = nltk_wordnet.synsets(word)
        if not senses or any(given[other] not in listed for other in others):
            return synsets[context.choose_by_definition(word, synsets)]
    return given[context.choose(word, senses).id]


@cache
def _tagger() -> Tagger:
    return Tagger()


@lru_cache(maxsize=16)
def _defined(word: str, definitions: tuple[tuple[str, tuple[str, ...]], ...]) -> Tagger:
    fields = ({"gloss": gloss, "examples": examples} for gloss, examples in definitions)
    return Tagger(senses={word: {str(number): sense for number, sense in enumerate(fields)}})


class _Context:
    """A sentence. Programs ask about one word after another, so all are scored in one pass."""

    def __init__(self, sentence: str | tuple[str, ...]) -> None:
        self._sentence = sentence
        if isinstance(sentence, str):
            self._document = Document(sentence)
            tokens = tokenise([self._document])
            spans = list(zip(tokens.start.tolist(), tokens.end.tolist(), strict=True))
        else:
            builder = DocumentBuilder()
            spans = [builder.add_phrase(token) for token in sentence]
            self._document = Document(builder.text, builder.tokens)
        forms, inventory = [self._document.text[start:end] for start, end in spans], wordnet()
        readings = lemmatiser(inventory).readings(forms)
        # How likely each span is to be a form of each entry: "saw" is mostly one of "see".
        self._shares: dict[Span, dict[int, float]] = {}
        self._spelt: dict[str, list[Span]] = {}
        self._inflected: dict[str, list[Span]] = {}
        instances = []
        for span, form, entries, shares in zip(
            spans, forms, readings.entries, readings.shares, strict=True
        ):
            known = entries >= 0
            self._shares[span] = dict(zip(entries[known].tolist(), shares[known], strict=True))
            self._spelt.setdefault(normalise(form), []).append(span)
            for lemma in sorted({inventory.lemmas[entry // 4] for entry in self._shares[span]}):
                self._inflected.setdefault(lemma, []).append(span)
                instances.append(Instance(*span, lemma))
        self._choices = {(c.start, c.end): c for c in self._ask(_tagger(), instances)}

    def _ask(self, tagger: Tagger, instances: Sequence[Instance]) -> list[Choice]:
        return tagger.tag(replace(self._document, instances=instances))

    def _find(self, word: str) -> tuple["_Context", list[Span]]:
        """Where the word stands. One that is absent, as NLTK allows, is put at the end."""
        form, sentence = normalise(word), self._sentence
        if spans := self._spelt.get(form) or self._inflected.get(form):
            return self, spans
        known = wordnet().entries(form)
        if choices := known and _tagger().tag(self._document, word=word):
            return self, [(choice.start, choice.end) for choice in choices]
        longer = _context(f"{sentence} {word}" if isinstance(sentence, str) else (*sentence, word))
        added = len(self._document.text), len(longer._document.text)
        return longer, longer._spelt.get(form, [added])

    def choose(self, word: str, senses: Sequence[Sense]) -> Sense:
        """The likeliest of some of a word's senses."""
        if len(senses) == 1:
            return senses[0]
        context, spans = self._find(word)
        rows, wanted = {sense.row for sense in senses}, {sense.pos for sense in senses}
        choices = [context._choices[span] for span in spans if span in context._choices]
        # Of several occurrences, the first that has the part of speech asked for.
        for choice in sorted(choices, key=lambda choice: choice.pos not in wanted):
            shares = context._shares[choice.start, choice.end]
            if ranked := [r for r in choice.ranking if r.sense.row in rows]:
                return max(ranked, key=lambda r: r.confidence * shares.get(r.sense.entry, 0)).sense
        readings = sorted({(sense.lemma, sense.pos) for sense in senses})
        (choice,) = context._ask(_tagger(), [Instance(*spans[0], *reading) for reading in readings])
        return next(sense for sense, _ in choice.ranking if sense in senses)

    def choose_by_definition(self, word: str, synsets: Sequence[Synset]) -> int:
        """The place of the likeliest synset, where some are not the word's in WordNet 3.0."""
        context, spans = self._find(word)
        tagger = _defined(word, tuple((s.definition(), tuple(s.examples())) for s in synsets))
        (choice,) = context._ask(tagger, [Instance(*spans[0], word)])
        return int(choice.sense.id)


_context = lru_cache(maxsize=32)(_Context)
