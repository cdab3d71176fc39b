"""Senses files: a user's own inventory, in TOML."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from whichsense.errors import InputError
from whichsense.formats.decoding import read_text
from whichsense.inventory import own
from whichsense.words import encodable

Senses = str | os.PathLike[str] | Mapping[str, Any] | Sequence[own.OwnSense]


def read(path: Path) -> list[own.OwnSense]:
    text = read_text(path)
    try:
        return own.parse(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        hint = 'Text goes in straight quotes, and so does a word with spaces: ["hot dog".food].'
        raise InputError(f"{path}: {error}. {hint}") from None
    except own.SenseError as error:
        names = [name for name in (error.word, error.label) if name is not None]
        header = r"""["'\s]*\.["'\s]*""".join(map(re.escape, names))
        found = re.search(rf"""^[ \t\["']*{header}(?!\w)""", text, re.MULTILINE)
        line = f", line {text.count(chr(10), 0, found.start()) + 1}" if found else ""
        raise InputError(f"{path}{line}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _quoted(text: str) -> str:
    return json.dumps(encodable(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def dumps(senses: Iterable[own.OwnSense]) -> str:
    lines = []
    for sense in senses:
        lines.append(f"[{_key(sense.word)}.{_key(sense.label)}]")
        lines += [f"{n} = {_quoted(text)}" for n in ("gloss", "pos") if (text := getattr(sense, n))]
        for name in ("cues", "wordnet"):
            if texts := getattr(sense, name):
                lines.append(f"{name} = [{', '.join(map(_quoted, texts))}]")
        if sense.examples:
            lines += ["examples = [", *(f"    {_quoted(text)}," for text in sense.examples), "]"]
        lines.append("")
    return "\n".join(lines)


def load(senses: Senses) -> Sequence[own.OwnSense]:
    """Senses from a file, from a mapping of the same shape, or as they are."""
    if isinstance(senses, str | os.PathLike):
        return read(Path(senses))
    return own.parse(senses) if isinstance(senses, Mapping) else senses
