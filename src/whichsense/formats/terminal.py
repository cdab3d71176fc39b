"""Choices for a person to read in a terminal."""

from collections.abc import Iterator
from itertools import groupby

import typer

from whichsense.choices import Choice
from whichsense.formats.writing import Extras, PassageWriter
from whichsense.inventory import Sense, homonyms
from whichsense.plaintext import aligned, explanation_lines, label_of, one_line
from whichsense.text.passages import Passage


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
            yield self._dim(f"{one_line(self.heading(passage))}\n")
        for sentence, some in groupby(choices, lambda choice: choice.context):
            yield self._bold(f"{one_line(sentence)}\n")
            if self.extras.explain:
                for choice in some:
                    yield from self._explanation(choice)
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
        return label_of(sense) + group

    def _explanation(self, choice: Choice) -> Iterator[str]:
        explanation = choice.explain()
        title = f"{choice.word} at {choice.start}: {self._label(choice.sense)}"
        yield self._bold(f"\n{one_line(title)}, by {explanation.method}\n")
        yield from explanation_lines(
            explanation, top=self.extras.top, width=self._width, label=self._label, dim=self._dim
        )
