"""Choices for a person to read in a terminal."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import typer

from whichsense.choices import Choice, Explanation, Reason
from whichsense.formats.writing import Extras, PassageWriter
from whichsense.inventory import Sense, homonyms
from whichsense.text.passages import Passage

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FELL_BACK = "The context gave no evidence, so this fell back to the commonest sense."
_NARROWEST = 24


def harmless(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return _UNSAFE.sub("\ufffd", text)


def _one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def aligned(rows: Sequence[Sequence[str]], width: int | None) -> Iterator[str]:
    """A table's rows, indented. Given a `width`, the last column is folded to fit."""
    cells = [list(map(_one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)][:-1]
    for *first, last in cells:
        start = (
            "".join(f"  {cell:<{size}}" for cell, size in zip(first, widths, strict=True)) + "  "
        )
        lines = textwrap.wrap(last, max(width - len(start), _NARROWEST)) if width else [last]
        yield (start + f"\n{' ' * len(start)}".join(lines)).rstrip() + "\n"


class Terminal(PassageWriter):
    """Each sentence above its words' senses. `width` is the terminal's, if there is one."""

    def __init__(self, extras: Extras, *, headings: bool, width: int | None, colour: bool) -> None:
        super().__init__(extras)
        self._headings, self._width, self._colour = headings, width, colour

    def _bold(self, line: str) -> str:
        return typer.style(line, bold=True) if self._colour else line

    def _dim(self, line: str) -> str:
        return typer.style(line, dim=True) if self._colour else line

    def passage(self, passage: Passage, choices: list[Choice]) -> Iterator[str]:
        if choices and self._headings:
            yield self._dim(f"{_one_line(self.heading(passage))}\n")
        for sentence, some in groupby(choices, lambda choice: choice.context):
            yield self._bold(f"{_one_line(sentence)}\n")
            if self.extras.explain:
                for choice in some:
                    yield from self._explanation(choice, choice.explain())
            else:
                rows = [row for choice in some for row in self._rows(choice)]
                for row, line in zip(rows, aligned(rows, self._width), strict=True):
                    yield line if row[0] else self._dim(line)
            yield "\n"

    def _rows(self, choice: Choice) -> Iterator[list[str]]:
        top = self.extras.top
        ranking = choice.ranking[:top] if top else [(choice.sense, choice.confidence)]
        for place, (sense, confidence) in enumerate(ranking):
            note = "[fell back to the commonest] " * (choice.fallback and not place)
            word = "" if place else choice.word
            yield [word, self._label(sense), f"{confidence:.2f}", note + (sense.gloss or "")]

    def _label(self, sense: Sense) -> str:
        group = f" (group {homonyms.group_of(sense)})" if self.extras.group else ""
        return (sense.name or sense.id) + group

    def _explanation(self, choice: Choice, explanation: Explanation) -> Iterator[str]:
        reasons = explanation.reasons[: self.extras.top or None]
        title = f"{choice.word} at {choice.start}: {self._label(choice.sense)}"
        yield self._bold(f"\n{_one_line(title)}, by {explanation.method}\n")
        yield f"Context: {{{_one_line(', '.join(explanation.context))}}}\n"
        if explanation.fallback:
            yield f"{_FELL_BACK}\n"
        weighted = any(weight != 1 for reason in reasons for weight in reason.words.values())
        whole = all(reason.score == round(reason.score) for reason in reasons)
        rows = [["sense", "score", "confidence", "gloss"]] + [
            [
                self._label(reason.sense),
                f"{reason.score:.{0 if whole else 4}f}",
                f"{reason.confidence:.2f}",
                reason.sense.gloss or "",
            ]
            for reason in reasons
        ]
        header, *lines = aligned(rows, self._width)
        yield self._dim(header)
        kind = "shared" if explanation.method.endswith("lesk") else "evidence"
        for reason, line in zip(reasons, lines, strict=True):
            yield line
            details = [[text] for text in _details(reason, kind, weighted)]
            for detail in aligned(details, self._width and self._width - 4):
                yield textwrap.indent(detail, "    ")


def _details(reason: Reason, kind: str, weighted: bool) -> Iterator[str]:
    if reason.words:
        words = (f"{w} {weight:.4f}" if weighted else w for w, weight in reason.words.items())
        yield f"{kind}: {', '.join(words)}"
    if reason.note:
        yield reason.note
