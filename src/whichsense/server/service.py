"""The server's work, apart from HTTP. Everything here may run in any thread."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from whichsense import methods, records
from whichsense import pos as parts
from whichsense.choices import Choice, Reason
from whichsense.errors import NotFoundError
from whichsense.inventory import Inventory, Sense, homonyms, wordnet
from whichsense.inventory.terms import words_of
from whichsense.server.schemas import ExplainRequest, Options, Question
from whichsense.tagger import Tagger, in_order
from whichsense.text.passages import Passage, batches


class Service:
    """Answers with the server's tagger, changed by each request's options."""

    def __init__(self, tagger: Tagger) -> None:
        self.default = tagger
        self._settings: dict[str, Any] = tagger.settings
        # A model by itself has one method, its own.
        self.methods = list(methods.NAMES) if tagger.method in methods.NAMES else [tagger.method]
        self.inventory: Inventory = self._settings["inventory"] or wordnet()
        self._build = lru_cache(maxsize=16)(self._build_tagger)
        # The page asks about one word of a text after another, with each method.
        self._choices = lru_cache(maxsize=len(methods.NAMES) + 1)(self._tag_passage)
        self.answers(Question.model_validate({}), [["Load the models before the first request."]])

    def _tagger(self, options: Options) -> Tagger:
        given = options.model_dump(include=set(Options.model_fields), exclude_none=True)
        if options.method == self.default.method:
            del given["method"]
        return self._build(json.dumps(given)) if given else self.default

    def _build_tagger(self, options: str) -> Tagger:
        given, settings = json.loads(options), self._settings
        replaced: set[str] = set()
        if "senses" in given:
            replaced |= {"model", "with_wordnet"}
        if "method" in given:
            replaced |= {"window", "weighting", "documents"}  # they suit the server's method only
        return Tagger(**{name: settings[name] for name in settings.keys() - replaced} | given)

    def records(self, question: Question, texts: Sequence[str]) -> Iterator[list[dict[str, Any]]]:
        """The records of one batch after another. A bad question raises at once."""
        tagger, word, pos = self._tagger(question), question.word, question.pos
        tagger.check(word, pos)
        coarse = self._settings["coarse"] if question.coarse is None else question.coarse
        columns = records.Columns(context=question.context, top=question.top, group=bool(coarse))
        return (
            records.table(tagger.tag_batch(batch, word=word, pos=pos), columns).to_pylist()
            for batch in batches(texts)
        )

    def answers(self, question: Question, requests: Sequence[Sequence[str]]) -> list[bytes]:
        """Each request's records as JSON, from tagging all their texts together."""
        places = [(at, doc) for at, texts in enumerate(requests) for doc in range(len(texts))]
        found: list[list[dict[str, Any]]] = [[] for _ in requests]
        for batch in self.records(question, [text for texts in requests for text in texts]):
            for record in batch:
                at, record["doc"] = places[record["doc"]]
                found[at].append(record)
        return list(map(to_json, found))

    def explain(self, request: ExplainRequest) -> dict[str, Any]:
        tagger, text, start = self._tagger(request), request.text, request.start
        tagger.check(request.word, request.pos)
        owners = [at for at, p in enumerate(_passages(text)) if start - p.offset in p.owned]
        choices = self._choices(tagger, text, *owners, request.word, request.pos) if owners else []
        choice = next((c for c in choices if c.start <= start < c.end), None)
        if choice is None:
            raise NotFoundError(f"No word with a sense stands at offset {start}.")
        explanation = choice.explain()
        return {
            "start": choice.start,
            "end": choice.end,
            "word": choice.word,
            "method": explanation.method,
            "fallback": choice.fallback,
            "sentence": choice.context,
            "context": explanation.context,
            "reasons": [_reason(reason, explanation.method) for reason in explanation.reasons],
        }

    @staticmethod
    def _tag_passage(
        tagger: Tagger, text: str, number: int, word: str | None, pos: str | None
    ) -> list[Choice]:
        return in_order(tagger.tag_batch([_passages(text)[number]], word=word, pos=pos))

    def senses(self, word: str, pos: str | None) -> list[dict[str, Any]]:
        self.inventory.require(word, parts.parse(pos))
        groups = homonyms.numbered(self.inventory.senses(word, pos))
        return [sense.to_dict() | {"group": group} for sense, group in groups.items()]

    def sense(self, identifier: str) -> dict[str, Any]:
        sense = self.inventory.sense(identifier)
        relations = {name: list(map(Sense.to_dict, s)) for name, s in sense.relations.items()}
        path = list(map(Sense.to_dict, sense.hypernym_path))
        return sense.to_dict() | {"hypernym_path": path, "relations": relations}


def _passages(text: str) -> list[Passage]:
    return [passage for batch in batches([text]) for passage in batch]


def _reason(reason: Reason, method: str) -> dict[str, Any]:
    sense, fold = reason.sense, reason.sense.inventory.fold
    written = sorted({*words_of(" ".join([sense.gloss or "", *sense.examples, reason.note]))})
    # Only a Lesk method's evidence is an overlap with these texts.
    shared = set(fold(words_of(" ".join(reason.words)))) if method in methods.LESK else set()
    matches = [word for word, term in zip(written, fold(written), strict=True) if term in shared]
    return sense.to_dict() | reason._asdict() | {"sense": sense.id, "matches": matches}
