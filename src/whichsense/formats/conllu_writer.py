"""CoNLL-U with senses in the MISC column."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from whichsense.choices import Choice
from whichsense.formats.conllu import Sentence
from whichsense.formats.writing import PassageWriter
from whichsense.inventory import homonyms
from whichsense.text.passages import Passage
from whichsense.text.tokens import tokenise

_OURS = re.compile(r"Sense(Key|Confidence|Group|Words)?=")
_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


class Conllu(PassageWriter):
    """A sense stands on the first of its words."""

    def passage(self, passage: Passage, choices: list[Choice]) -> Iterator[str]:
        if isinstance(passage.document, Sentence):
            return self._as_given(passage, passage.document, choices)
        return self._laid_out(passage, choices)

    def _as_given(
        self, passage: Passage, sentence: Sentence, choices: list[Choice]
    ) -> Iterator[str]:
        lines = list(sentence.lines)
        for choice in choices:
            words = _covered(sentence.starts, choice.start, choice.end)
            before, _, misc = lines[sentence.words[words[0]]].rpartition("\t")
            others = [
                item for item in misc.split("|") if item not in ("", "_") and not _OURS.match(item)
            ]
            misc = "|".join([*others, *self._attributes(choice, words)])
            lines[sentence.words[words[0]]] = f"{before}\t{misc}"
        # A sentence too long for one passage gives each the lines of its own words.
        low, high = passage.offset + passage.owned.start, passage.offset + passage.owned.stop
        own, edges = _covered(sentence.starts, low, high), [*sentence.words, len(lines)]
        first, last = edges[own.start] if low else 0, None if passage.final else edges[own.stop]
        yield from (f"{line}\n" for line in lines[first:last])
        yield "\n" * passage.final

    def _laid_out(self, passage: Passage, choices: list[Choice]) -> Iterator[str]:
        """For input that is not CoNLL-U: our own sentences and tokens."""
        tokens, text = tokenise([passage.document]), passage.document.text
        starts, ends = tokens.start.tolist(), tokens.end.tolist()
        own = _covered(starts, passage.owned.start, passage.owned.stop)
        chosen = {choice.start - passage.offset: choice for choice in choices}
        if passage.offset == 0 and own:
            yield f"# newdoc id = {passage.number}\n"
            yield f"# source = {_spaced(passage.document.source or '')}\n" * self.extras.source
        bounds = tokens.sentence_bounds.clip(own.start, own.stop).tolist()
        for words in filter(None, map(range, bounds, bounds[1:])):
            yield f"# sent_id = {passage.number}-{passage.offset + starts[words[0]]}\n"
            yield f"# text = {_spaced(text[starts[words[0]] : ends[words[-1]]])}\n"
            for number, at in enumerate(words, 1):
                lemma = tag = "_"
                misc = ["SpaceAfter=No"] * (at + 1 in words and starts[at + 1] == ends[at])
                if choice := chosen.get(starts[at]):
                    size = len(_covered(starts, starts[at], choice.end - passage.offset))
                    misc += self._attributes(choice, range(number - 1, number - 1 + size))
                    if size == 1:
                        lemma, tag = choice.lemma, _UNIVERSAL[choice.pos]
                cells = [str(number), tokens.word(at), lemma, tag, *"_____", "|".join(misc) or "_"]
                yield "\t".join(cells) + "\n"
            yield "\n"

    def _attributes(self, choice: Choice, words: range) -> list[str]:
        attributes = {
            "Sense": choice.sense.id,
            "SenseKey": choice.sense.key,
            "SenseConfidence": f"{choice.confidence:.4f}",
            "SenseGroup": self.extras.group and str(homonyms.group_of(choice.sense)),
            "SenseWords": len(words) > 1 and f"{words.start + 1}-{words.stop}",
        }
        return [
            f"{name}=" + re.sub(r"[\s|=]", lambda unsafe: quote(unsafe[0]), value)
            for name, value in attributes.items()
            if value
        ]


def _covered(starts: Sequence[int], start: int, end: int) -> range:
    return range(bisect_left(starts, start), bisect_left(starts, end))


def _spaced(text: str) -> str:
    return " ".join(text.split())
