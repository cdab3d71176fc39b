"""One input file: its name, and its contents as bytes, text or lines."""

import gzip
import io
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, cast

from whichsense.documents import MOST_CHARACTERS
from whichsense.errors import InputError
from whichsense.formats import decoding


class Source:
    """A file that is read once, from start to end. Gzip is undone on the way."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None = None) -> None:
        self.name, self._raw, self._encoding = name, file, encoding
        packed = isinstance(file, io.BufferedReader) and file.peek(2)[:2] == b"\x1f\x8b"
        self._file = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file
        self._rest = self._blocks()
        self.head = next(self._rest, b"")
        # How far a reader that loads the file whole has come, from 0 to 1.
        self.share: float | None = None

    def _blocks(self) -> Iterator[bytes]:
        try:
            yield from decoding.blocks(self._file)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"Cannot read {self.name}: {error}.") from None

    def opening(self) -> str:
        """The first few thousand characters, from the first that is not white space."""
        return next(decoding.stream(iter([self.head]), self.name, self._encoding)).lstrip()[:4000]

    def chunks(self) -> Iterator[str]:
        return decoding.stream(chain([self.head], self._rest), self.name, self._encoding)

    def text(self) -> str:
        """All of it, with line ends as Python's `open` gives them."""
        hint = "Split it, or make each line a document with --lines."
        text = "".join(bounded(self.chunks(), self.name, hint))
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> Iterator[str]:
        """Each line with its own line end."""
        unfinished: list[str] = []
        number, size = 1, 0
        for chunk in self.chunks():
            lines = io.StringIO(chunk, newline="").readlines()
            last = lines.pop() if lines and lines[-1][-1] not in "\r\n" else ""
            if lines:
                lines[0] = "".join([*unfinished, lines[0]])
                unfinished, number, size = [], number + len(lines), 0
                yield from lines
            unfinished.append(last)
            if (size := size + len(last)) > MOST_CHARACTERS:
                raise too_long(f"{self.name}, line {number}")
        if size:
            yield "".join(unfinished)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes, for formats that keep their index at the end."""
        if self._file is self._raw and self._raw.seekable():
            self._raw.seek(0)
            yield self._raw
            return
        with tempfile.TemporaryFile() as copy:
            copy.writelines(chain([self.head], self._rest))
            copy.seek(0)
            yield copy


def too_long(place: str, hint: str = "Split it.") -> InputError:
    return InputError(
        f"{place} has more than {MOST_CHARACTERS:,} characters, the limit for one document. {hint}"
    )


def bounded(pieces: Iterable[str], place: str, hint: str = "Split it.") -> Iterator[str]:
    """The pieces of one document, refused as soon as they pass the limit."""
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > MOST_CHARACTERS:
            raise too_long(place, hint)
        yield piece
