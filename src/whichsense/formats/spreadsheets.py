"""CSV, TSV and xlsx: tables whose header may stand below a title."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from whichsense.documents import MOST_CHARACTERS
from whichsense.errors import InputError
from whichsense.formats.layout import Layout
from whichsense.formats.rows import Row, as_text, locate, matching, no_column
from whichsense.formats.source import Source

_SEARCHED = 50  # lines, for the header
_NO_DELIMITER = "\uffff"


class _Line(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def _header(lines: Sequence[_Line], layout: Layout) -> _Line | None:
    """The first row that names the column of texts."""
    for above, line in zip([_Line(0, ()), *lines], lines, strict=False):
        # In a table with a column of kinds, a row of data may well say "text".
        is_data = above.filled >= line.filled and any(c.strip().isdigit() for c in line.cells)
        if matching(line.cells, layout.text_column) and not is_data:
            return line
    return None


def _no_header(place: str, tables: Iterable[Sequence[_Line]], layout: Layout) -> InputError:
    tops = (line for lines in tables for line in [line for line in lines if line.filled][:1])
    likeliest = max(tops, key=lambda line: line.filled)
    return InputError(no_column(place, layout.text_column, likeliest.cells, layout))


def _body(
    header: _Line, lines: Iterable[_Line | tuple[int, str]], layout: Layout, source: str
) -> Iterator[Row]:
    columns, width = locate(header.cells, layout, source), len(header.cells)
    needed = max(at for name, at in columns.items() if name in layout.required)
    for number, cells in lines:
        if isinstance(cells, str):
            yield number, cells
        # A lone "" is how a table of one column is written with an empty text.
        elif not "".join(cells).strip() and not (width == 1 and cells == [""]):
            continue
        elif len(cells) <= needed or "".join(cells[width:]).strip():
            hint = " A cell that holds the delimiter needs quotes." * (len(cells) > width)
            yield number, f"the header has {width} cells and this row {len(cells)}.{hint}"
        else:
            yield number, {name: cells[at] for name, at in columns.items() if at < len(cells)}


def _parse(lines: Iterable[str], first: int, **dialect: Any) -> Iterator[_Line | tuple[int, str]]:
    reader = csv.reader(lines, **dialect)
    while True:
        before = reader.line_num
        try:
            yield _Line(first + before, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            last = first + reader.line_num - 1
            reach = f", in a row that runs to line {last}" * (last > first + before)
            problem = f"a quote is unclosed or misplaced ({error}){reach}."
            yield first + before, f"{problem} If quotes are plain text here, use --no-quotes."


def delimited(source: Source, layout: Layout, usual: str) -> Iterator[Row]:
    """The rows of a CSV or TSV file. The delimiter is the one that makes sense of the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    lines = source.lines()
    top = list(islice(lines, _SEARCHED))
    quoting = csv.QUOTE_MINIMAL if layout.quotes else csv.QUOTE_NONE
    readings, headers = {}, []
    for delimiter in layout.delimiter or dict.fromkeys(usual + ",;\t|"):
        parsed = _parse(top, 1, delimiter=delimiter, quoting=quoting, skipinitialspace=True)
        readings[delimiter] = [line for line in parsed if isinstance(line, _Line)]
        if found := _header(readings[delimiter], layout):
            headers.append((found, delimiter))
    if not headers:
        if any(line.filled for line in readings[delimiter]):
            raise _no_header(source.name, readings.values(), layout)
        return
    header, delimiter = min(headers, key=lambda pair: (pair[0].number, -len(pair[0].cells)))
    written = top[header.number - 1]
    spaced = written.count(delimiter) == written.count(f"{delimiter} ") > 0
    if len(header.cells) == 1:
        delimiter = layout.delimiter or _NO_DELIMITER
    rest = _parse(
        chain(top[header.number - 1 :], lines),
        header.number,
        delimiter=delimiter,
        quoting=quoting,
        skipinitialspace=spaced,
        strict=True,
    )
    yield from _body(header, islice(rest, 1, None), layout, source.name)


def workbook(source: Source, layout: Layout) -> Iterator[Row]:
    """The rows of the one sheet that has the column of texts."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with source.seekable() as file:
            book = CalamineWorkbook.from_filelike(file)
        names = book.sheet_names
        if layout.sheet is not None:
            names = [names[at] for at in matching(names, layout.sheet)]
        sheets = {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(skip_empty_area=False)
            for n in names
        }
    except CalamineError as error:
        raise InputError(f"{source.name} is not a workbook that can be read: {error}.") from None
    if not sheets:
        listed = ", ".join(book.sheet_names)
        raise InputError(f"{source.name} has no sheet {layout.sheet!r}, only: {listed}.")

    def lines(name: str, first: int = 0) -> Iterator[_Line]:
        for number, cells in enumerate(sheets[name][first:], first + 1):
            source.share = number / len(sheets[name])
            yield _Line(number, tuple(map(as_text, cells)))

    tops = {name: list(islice(lines(name), _SEARCHED)) for name in sheets}
    headers = {name: found for name, top in tops.items() if (found := _header(top, layout))}
    if len(headers) > 1:
        raise InputError(
            f"{source.name} has a column {layout.text_column!r} in several sheets: "
            f"{', '.join(headers)}. Choose one with --sheet."
        )
    if not headers and any(line.filled for top in tops.values() for line in top):
        raise _no_header(source.name, tops.values(), layout)
    for name, header in headers.items():
        yield from _body(header, lines(name, header.number), layout, source.name)
