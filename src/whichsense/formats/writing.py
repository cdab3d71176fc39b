"""What every output format has in common."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, Protocol

from whichsense.choices import Choice, Choices
from whichsense.formats.rows import as_text
from whichsense.tagger import in_order
from whichsense.text.passages import Passage
from whichsense.words import encodable


@dataclass(frozen=True)
class Extras:
    """What is written only on request. `top` counts the choice and its runners-up."""

    source: bool = False
    keep: Sequence[str] = ()
    context: bool = False
    top: int = 0
    group: bool = False
    explain: bool = False


class Writer(Protocol):
    """Writes in two steps, so that workers can do the costly one."""

    def render(self, results: Sequence[Choices]) -> Any:
        """The piece of output for one `Tagger.tag_batch`."""

    def write(self, pieces: Iterable[Any], file: IO[bytes]) -> None:
        """Make a whole file of the pieces."""


class PassageWriter(ABC):
    """A format that follows the text, passage by passage."""

    opening = closing = ""

    def __init__(self, extras: Extras) -> None:
        self.extras = extras

    @abstractmethod
    def passage(self, passage: Passage, choices: list[Choice]) -> Iterator[str]: ...

    def render(self, results: Sequence[Choices]) -> bytes:
        pieces = (piece for pair in by_passage(results) for piece in self.passage(*pair))
        return encodable("".join(pieces)).encode()

    def write(self, pieces: Iterable[bytes], file: IO[bytes]) -> None:
        write_bytes(self.opening.encode(), pieces, file)
        file.write(self.closing.encode())

    def heading(self, passage: Passage) -> str:
        """Names a document for a person."""
        document = passage.document
        facts = [f"Document {passage.number}", *[document.source or ""] * self.extras.source]
        facts += [f"{name}: {as_text(document.fields[name])}" for name in self.extras.keep]
        return ", ".join(facts)


def write_bytes(opening: bytes, pieces: Iterable[bytes], file: IO[bytes]) -> None:
    """The opening waits for the first piece, so that input which is refused prints nothing."""
    for piece in pieces:
        file.write(opening + piece)
        file.flush()
        opening = b""
    file.write(opening)


def by_passage(results: Sequence[Choices]) -> Iterator[tuple[Passage, list[Choice]]]:
    of_document = defaultdict(list)
    for choice in in_order(results):
        of_document[choice.doc].append(choice)
    for passage in results[0].passages:
        choices = of_document[passage.number]
        yield passage, [c for c in choices if c.start - passage.offset in passage.owned]
