"""Bytes to text."""

from pathlib import Path

from whichsense.errors import InputError


def decode(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None:
        raise InputError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(found)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
