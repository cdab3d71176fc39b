"""Reading CoNLL-U. Lines are kept as written, so that they can be written back untouched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from whichsense.documents import Document, Token
from whichsense.errors import InputError
from whichsense.formats.source import Source, bounded

_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass
class Sentence(Document):
    """`lines` are the file's own. Word `i` stands in line `words[i]` and starts at `starts[i]`."""

    lines: Sequence[str] = ()
    words: Sequence[int] = ()
    starts: Sequence[int] = ()


def documents(source: Source) -> Iterator[Document]:
    """A document for each sentence, with its own tokens, lemmas and tags."""
    numbered = enumerate(source.lines(), 1)
    for blank, block in groupby(numbered, lambda pair: not pair[1].strip()):
        if not blank:
            number, first = next(block)
            rest = bounded((line for _, line in block), f"{source.name}, line {number}")
            yield _sentence([line.rstrip("\r\n") for line in (first, *rest)], source.name, number)


def _sentence(lines: list[str], source: str, first: int) -> Sentence:
    text, words = "", {}
    for at, line in enumerate(lines):
        if line.startswith("#"):
            text = given[1] if (given := _TEXT.match(line)) else text
            continue
        cells = line.split("\t")
        if len(cells) != 10 or not _ID.fullmatch(cells[0]) or not cells[1]:
            raise InputError(
                f"{source}, line {first + at}: a line of CoNLL-U has ten cells with tabs between, "
                f"starting with a number and a word. This one has {len(cells)}."
            )
        if cells[0].isdigit():
            words[at] = cells
    forms = [cells[1] for cells in words.values()]
    if (starts := _starts(text, forms)) is None:
        text = " ".join(forms)
        starts = _starts(text, forms) or []
    tokens = [
        Token(start, start + len(form), start == starts[0], _given(lemma), _given(upos, xpos))
        for start, (_, form, lemma, upos, xpos, *_) in zip(starts, words.values(), strict=True)
    ]
    return Sentence(
        text, tokens, source=source, line=first, lines=lines, words=list(words), starts=starts
    )


def _given(*cells: str) -> str | None:
    return next((cell for cell in cells if cell != "_"), None)


def _starts(text: str, forms: list[str]) -> list[int] | None:
    """Where the words lie in a text, unless it has other words."""
    starts, at = [], 0
    for form in forms:
        start = text.find(form, at)
        if start < 0 or text[at:start].strip():
            return None
        starts.append(start)
        at = start + len(form)
    return starts
