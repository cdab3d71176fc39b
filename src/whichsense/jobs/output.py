"""Output files that appear whole or not at all, and never in an input's place."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from whichsense.errors import InputError
from whichsense.formats.corpus import STANDARD_INPUT

UNFINISHED = ".unfinished"


def protect(inputs: Iterable[Path], output: Path) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if not output.is_file():
        return
    for path in inputs:
        with suppress(OSError):  # standard input need not be a file at all
            found = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
            if os.path.samestat(found, output.stat()):
                raise InputError(f"{output} is also an input. Write the output somewhere else.")


@contextmanager
def whole(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes its name only when the block ends well; gzipped if that ends in .gz."""
    with _replacing(path) as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    # A device or a pipe; /dev/stdout is one even where it leads to a file.
    if path.exists() and (not path.is_file() or path.parent.as_posix() in ("/dev", "/dev/fd")):
        with path.open("ab") as file:
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name:.50}.{os.urandom(4).hex()}{UNFINISHED}")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    try:
        file = draft.open("xb")
    except OSError as error:
        cause = error.strerror if target.parent.exists() else "its folder does not exist"
        raise InputError(f"Cannot write {path}: {cause}.") from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
