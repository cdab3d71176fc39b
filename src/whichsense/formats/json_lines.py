"""Records as JSON Lines. Loading Arrow for them would cost a sixth of a job's memory."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from whichsense.choices import Choices
from whichsense.documents import Document
from whichsense.fields import OF_SENSE, kept_name
from whichsense.formats.rows import as_text
from whichsense.formats.writing import Extras, write_bytes
from whichsense.inventory import Inventory, Sense
from whichsense.words import encodable

# JSON allows these in a string, but many readers end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=as_text)


def as_json(value: object) -> str:
    try:
        text = _ENCODER.encode(value)
    except ValueError:  # JSON has no NaN or infinity
        return as_json(
            json.loads(json.dumps(value, default=as_text), parse_constant=lambda _: None)
        )
    return text if text.isascii() else encodable(text).translate(_LINE_BREAKS)


def _members(fields: Mapping[str, object]) -> str:
    """Members to go after others in an object."""
    return f", {as_json(fields)[1:-1]}" if fields else ""


@lru_cache(maxsize=16_384)
def _sense(inventory: Inventory, row: int) -> str:
    sense = Sense(inventory, row)
    return _members({name: getattr(sense, held) for name, held in OF_SENSE.items()})


@cache
def _decimals() -> NDArray[np.object_]:
    """Every confidence, which has four digits, as text. Spelling a float is slow."""
    return np.array([str(number / 10_000) for number in range(10_001)], object)


class JsonLines:
    def __init__(self, extras: Extras) -> None:
        self._extras = extras

    def render(self, results: Sequence[Choices]) -> bytes:
        lines = [line for choices in results for line in self._lines(choices)]
        if len(results) > 1:
            places = np.hstack([(choices.start, choices.passage) for choices in results])
            lines = [lines[at] for at in np.lexsort(places)]
        return "".join(lines).encode()

    def _lines(self, choices: Choices) -> list[str]:
        inventory, rows = choices.candidates.inventory, choices.candidates.rows[choices.best]
        numbers = (*choices.places(), choices.passage, choices.fallback)
        ends = [f"{self._carried(passage.document)}}}\n" for passage in choices.passages]
        return [
            f'{{"doc": {doc}, "start": {start}, "end": {end}, "word": '
            f'{word}{sense}, "confidence": {confidence}, '
            f'"fallback": {"true" if fallback else "false"}{more}{ends[at]}'
            for doc, start, end, at, fallback, word, sense, confidence, more in zip(
                *(column.tolist() for column in numbers),
                [f'"{word}"' if word.isalpha() else as_json(word) for word in choices.words()],
                map(_sense, repeat(inventory), rows.tolist()),
                _decimals()[np.rint(choices.confidence * 10_000).astype(int)].tolist(),
                self._requested(choices),
                strict=True,
            )
        ]

    def _requested(self, choices: Choices) -> list[str]:
        extras, columns = self._extras, [[""] * len(choices)]
        if extras.context:
            columns.append([f', "context": {as_json(text)}' for text in choices.sentences()])
        if extras.top:
            columns.append([_alternatives(choices, at, extras.top) for at in range(len(choices))])
        if extras.group:
            columns.append([f', "group": {group}' for group in choices.groups[choices.best]])
        return list(map("".join, zip(*columns, strict=True))) if len(columns) > 1 else columns[0]

    def _carried(self, document: Document) -> str:
        source = {"source": document.source} if self._extras.source else {}
        return _members(source | {kept_name(n): document.fields[n] for n in self._extras.keep})

    def write(self, pieces: Iterable[bytes], file: IO[bytes]) -> None:
        write_bytes(b"", pieces, file)

    def write_table(self, table: Any, file: IO[bytes]) -> None:
        """Write any Arrow table, in place of records."""
        self.write((f"{as_json(row)}\n".encode() for row in table.to_pylist()), file)


def _alternatives(choices: Choices, at: int, top: int) -> str:
    objects = (
        f'{{{_sense(sense.inventory, sense.row)[2:]}, "confidence": {confidence}}}'
        for sense, confidence in choices.ranking(at, top)[1:]
    )
    return f', "alternatives": [{", ".join(objects)}]'
