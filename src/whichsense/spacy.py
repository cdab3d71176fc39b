"""A spaCy component: ``nlp.add_pipe("whichsense")``."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from whichsense import documents
from whichsense import pos as parts
from whichsense.choices import Choice
from whichsense.errors import InputError, MissingExtraError
from whichsense.formats import senses_file
from whichsense.inventory import Inventory, Sense, other_wordnets, wordnet
from whichsense.inventory.tables import Member, Synset, compile_tables
from whichsense.tagger import Tagger
from whichsense.text.tokens import sentence_starts

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup, Token
except ImportError as error:
    raise MissingExtraError("spacy") from error

__all__ = ["SPANS_KEY", "SenseTagger", "make_component", "set_extensions"]

SPANS_KEY = "whichsense"
_SENSES, _MODEL = "senses.toml", "model"  # in a saved pipeline


class _Stored(NamedTuple):
    """A sense as plain data, which is all that spaCy can save or send between processes."""

    inventory: str | None  # None for a user's own sense, which has to describe itself
    id: str
    lemma: str
    pos: str
    gloss: str = ""
    examples: tuple[str, ...] = ()

    @classmethod
    def of(cls, sense: Sense) -> Self:
        if sense.inventory.closed:
            return cls(
                None, sense.id, sense.lemma, sense.pos, sense.gloss or "", (*sense.examples,)
            )
        return cls(sense.inventory.name, sense.id, sense.lemma, sense.pos)


@lru_cache(maxsize=4096)
def _restore(stored: _Stored) -> Sense:
    if stored.inventory is None:
        synset = Synset(stored.id, parts.from_tag(stored.pos), [Member(stored.lemma, 1)])
        synset.gloss, synset.examples = stored.gloss, list(stored.examples)
        return Inventory("the senses given", compile_tables([synset], {}), closed=True).synset(0)
    shipped = stored.inventory == wordnet().name
    inventory = wordnet() if shipped else other_wordnets.load(stored.inventory)
    senses = inventory.senses(stored.lemma, stored.pos)
    return next((s for s in senses if s.id == stored.id), None) or inventory.sense(stored.id)


def _key(token: Token) -> Any:
    """Where spaCy keeps an extension's value, so that it moves when documents are cut or joined."""
    return "._.", "sense_data", token.idx, None


def _data(token: Token) -> Any:
    """The token's confidence and stored sense, if it has any.

    A default DocBin drops user data but keeps span groups, so the group holds a copy.
    """
    doc = token.doc
    copy = doc.spans[SPANS_KEY].attrs if SPANS_KEY in doc.spans else {}
    return doc.user_data.get(_key(token)) or copy.get(str(token.idx))


def _sense(token: Token) -> Sense | None:
    if not (data := _data(token)):
        return None
    stored = _Stored(*data[1])
    return _restore(stored._replace(examples=tuple(stored.examples)))


def _confidence(token: Token) -> float | None:
    return data[0] if (data := _data(token)) else None


def set_extensions() -> None:
    """Define ``token._.sense`` and ``token._.sense_confidence``, as adding the component does.

    Importing does not, because spaCy imports this module for pipelines that never use it.
    """
    Token.set_extension("sense", getter=_sense, force=True)
    Token.set_extension("sense_confidence", getter=_confidence, force=True)


@Language.factory(
    "whichsense",
    default_config={
        "method": None,
        "senses": None,
        "model": None,
        "with_wordnet": False,
        "lexicon": None,
        "coarse": False,
        "min_confidence": 0.0,
    },
    assigns=["token._.sense", "token._.sense_confidence", "doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    method: str | None,
    senses: str | None,
    model: str | None,
    with_wordnet: bool,
    lexicon: str | None,
    coarse: bool,
    min_confidence: float,
) -> "SenseTagger":
    """The settings are `Tagger`'s; `senses` and `model` are paths, `lexicon` names a wordnet."""
    if nlp.lang not in ("en", "xx"):
        raise InputError(f"whichsense reads English only, and this pipeline is for {nlp.lang!r}.")
    set_extensions()
    options = {"with_wordnet": with_wordnet, "coarse": coarse, "min_confidence": min_confidence}
    return SenseTagger(senses, model, lexicon, options | {"method": method})


class SenseTagger:
    """Gives tokens their senses, and lists multiword expressions in ``doc.spans["whichsense"]``."""

    def __init__(
        self, senses: str | None, model: str | None, lexicon: str | None, options: dict[str, Any]
    ) -> None:
        # No file is read yet: a saved pipeline is first built, then pointed at its own copies.
        self._senses_path = None if senses is None else Path(senses).absolute()
        self._model_path = None if model is None else Path(model).absolute()
        self._lexicon, self._options = lexicon, options

    @cached_property
    def tagger(self) -> Tagger:
        return self._build()

    def _build(self) -> Tagger:
        inventory = other_wordnets.load(self._lexicon) if self._lexicon else None
        paths: dict[str, Any] = {"senses": self._senses_path, "model": self._model_path}
        return Tagger(inventory=inventory, **paths, **self._options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        waiting = iter(stream)
        while docs := list(islice(waiting, batch_size)):
            for doc, choices in zip(docs, self.tagger.tag_many(map(_document, docs)), strict=True):
                _annotate(doc, choices)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy the user's senses and model into the pipeline, so that it needs no other file."""
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        settings: dict[str, Any] = self.tagger.settings
        if self._senses_path:
            (folder / _SENSES).write_text(senses_file.dumps(settings["senses"]), encoding="utf-8")
        if self._model_path:
            settings["model"].save(folder / _MODEL, force=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._senses_path = self._senses_path and Path(path, _SENSES)
        self._model_path = self._model_path and Path(path, _MODEL)
        self.tagger = self._build()
        return self


def _document(doc: Doc) -> documents.Document:
    text = doc.text
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = sentence_starts(text)
    tokens, sentence = [], 0
    for token in doc:
        if not token.is_space:
            before, sentence = sentence, bisect_right(starts, token.idx)
            tag = token.pos_ or token.tag_ or None
            tokens.append(
                documents.Token(
                    token.idx, token.idx + len(token), sentence > before, token.lemma_ or None, tag
                )
            )
    return documents.Document(text, tokens)


def _annotate(doc: Doc, choices: list[Choice]) -> None:
    if SPANS_KEY in doc.spans:  # from an earlier run
        for token in doc:
            doc.user_data.pop(_key(token), None)
    expressions, copy = [], {}
    for choice in choices:
        span = doc.char_span(choice.start, choice.end)
        assert span is not None  # a choice covers whole tokens, and these are the document's
        data = choice.confidence, tuple(_Stored.of(choice.sense))
        for token in span:
            doc.user_data[_key(token)] = copy[str(token.idx)] = data
        if len(span) > 1:
            sense = choice.sense
            expressions.append(
                Span(doc, span.start, span.end, sense.name or sense.id, kb_id=sense.id)
            )
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=copy, spans=expressions)
