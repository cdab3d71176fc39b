"""Bytes to text."""

import codecs
import math
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from pathlib import Path
from typing import IO

from whichsense.errors import InputError

_BLOCK = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NotTextError(InputError):
    def __init__(self, source: str) -> None:
        super().__init__(
            f"{source} is not text in UTF-8, UTF-16 or Windows-1252. "
            "If it is text, name its encoding with --encoding."
        )


def _encoding(sample: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    # The library's score for mess refuses short texts and can rank Windows-1252 above valid UTF-8.
    fitting = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not fitting:
        raise NotTextError(source)
    return min((found.encoding for found in fitting), key=_ENCODINGS.index)


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    """A file's bytes, cut only between characters."""
    while block := bytearray(file.read(_BLOCK)):
        while block[-1] >= 0x80 and len(block) < 16 * _BLOCK and (more := file.read(2)):
            block += more
        yield bytes(block)


def stream(data: Iterator[bytes], source: str, encoding: str | None = None) -> Iterator[str]:
    """The text of `blocks`, with line ends as they are and no byte-order mark."""
    decoder, line, started = None, 1, False
    whole_line_ends = IncrementalNewlineDecoder(None, translate=False)
    try:
        for block in data:
            # ASCII says nothing about the encoding, so the first other block settles it.
            if decoder is None and (encoding or not block.isascii()):
                encoding = encoding or _encoding(block, source)
                decoder = codecs.getincrementaldecoder(encoding)()
            text = decoder.decode(block) if decoder else block.decode("ascii")
            if not started and text.count("\0") > max(1, len(text) // 50):
                raise NotTextError(source)
            yield whole_line_ends.decode(text if started else text.removeprefix("\ufeff"))
            line, started = line + text.count("\n"), True
        yield whole_line_ends.decode(decoder.decode(b"", True) if decoder else "", True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        raise InputError(
            f"{source}, line {line}: not valid {encoding}. Name the encoding with --encoding."
        ) from None


def decode(data: bytes, source: str) -> str:
    return "".join(stream(iter([data]), source))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
