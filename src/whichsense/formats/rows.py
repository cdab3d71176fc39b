"""From the rows of any table to documents: finding columns by name, and reading cells."""

import datetime
import json
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from whichsense.documents import MOST_CHARACTERS, Document, Instance
from whichsense.errors import InputError
from whichsense.formats.layout import Layout
from whichsense.formats.source import too_long

_log = logging.getLogger(__name__)

# A line number with the wanted cells by name, or with what is wrong there.
Row = tuple[int, Mapping[str, object] | str]


def _folded(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").split()).casefold()


def matching(header: Sequence[str], name: str) -> list[int]:
    """The columns called `name`: exactly so, or else but for case and spaces."""
    exact = [at for at, cell in enumerate(header) if cell == name]
    return exact or [at for at, cell in enumerate(header) if _folded(cell) == _folded(name)]


def no_column(
    place: str, name: str, header: Iterable[str], layout: Layout, option: str = "--column"
) -> str:
    names = ", ".join([f"{cell.strip():.40}" for cell in header if cell.strip()][:30])
    hint = f" Name the column of texts with {option}." * (name == layout.text_column)
    return f"{place} has no column {name!r}, only: {names or 'none'}.{hint}"


def locate(
    header: Sequence[str], layout: Layout, place: str, option: str = "--column"
) -> dict[str, int]:
    """Where each wanted column is."""
    columns = {}
    for name in layout.required + layout.optional:
        found = matching(header, name)
        if len(found) > 1:
            raise InputError(f"{place} has {len(found)} columns called {name!r}. Rename one.")
        if found:
            columns[name] = found[0]
        elif name in layout.required:
            raise InputError(no_column(place, name, header, layout, option))
    return columns


def as_text(value: object) -> str:
    """A cell as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def documents(rows: Iterable[Row], layout: Layout, source: str) -> Iterator[Document]:
    """A document for each row. A skipped row stays as an empty one, so that numbers hold."""
    for line, cells in rows:
        try:
            if isinstance(cells, str):
                raise InputError(cells)
            document = _document(cells, layout)
        except InputError as error:
            message = f"{source}, line {line}: {error}"
            if not layout.skip_bad_rows:
                raise InputError(f"{message} --skip-bad-rows goes on without such rows.") from None
            _log.warning("%s Skipped.", message)
            document = Document("", fields=dict.fromkeys(layout.keep))
        document.source, document.line = source, line
        if layout.labelled and not document.instances and document.text.strip():
            _log.warning("%s, line %d: the row has no sense. Skipped.", source, line)
        if document.instances or not layout.labelled:
            yield document


def _document(cells: Mapping[str, object], layout: Layout) -> Document:
    value = cells[layout.text_column]
    if isinstance(value, list | dict | bytes):
        raise InputError(f"{layout.text_column!r} holds {type(value).__name__}, not text.")
    document = Document(as_text(value), fields={name: cells.get(name) for name in layout.keep})
    if len(document.text) > MOST_CHARACTERS:
        raise too_long("the text")
    word = as_text(cells.get(layout.target_column)).strip() if layout.target_column else None
    if not layout.labelled:
        document.word = word
        document.instances = () if word == "" else None
    elif senses := _labels(cells.get("sense")):
        if not word or not document.text.strip():
            raise InputError(f"the row has a sense but no {'text' if word else 'word'}.")
        span = _span(as_text(cells.get("start")).strip(), len(document.text))
        document.instances = [Instance(*span, word, senses=senses)]
    return document


def _labels(value: object) -> tuple[str, ...]:
    labels = (as_text(label).strip() for label in (value if isinstance(value, list) else [value]))
    return tuple(filter(None, labels))


def _span(start: str, length: int) -> tuple[int, int]:
    if not start:
        return -1, -1
    number = re.fullmatch(r"([0-9]{1,9})([.,]0{1,2})?", start)
    if not number or int(number[1]) >= length:
        raise InputError(f"start is {start!r}, but must be an offset from 0 to {length - 1}.")
    return int(number[1]), int(number[1]) + 1
