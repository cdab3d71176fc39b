"""Records as CSV and Parquet, written a column at a time."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichsense import records
from whichsense.choices import Choices
from whichsense.documents import Document
from whichsense.fields import kept_name
from whichsense.formats.json_lines import as_json
from whichsense.formats.rows import as_text
from whichsense.formats.writing import Extras, write_bytes
from whichsense.words import encodable

_TEXT = pa.large_string()
_FORMULA = re.compile(r"(?![-+]?\d+([.,]\d+)?\Z)([\t\r]|\s*[-=+@＝＋－＠])")
_ROW_GROUP = 50_000


class RecordWriter(ABC):
    """Each subclass says how a record's own columns and the user's cells are encoded."""

    def __init__(self, extras: Extras) -> None:
        self._extras = extras
        self._columns = records.Columns(extras.context, extras.top, extras.group)

    @abstractmethod
    def _column(self, array: pa.Array) -> pa.Array: ...

    @abstractmethod
    def _cells(self, name: str | None, values: list[object]) -> pa.Array: ...

    @abstractmethod
    def _piece(self, columns: dict[str, pa.Array]) -> Any: ...

    @abstractmethod
    def _write(
        self, empty: dict[str, pa.Array], pieces: Iterable[Any], file: IO[bytes]
    ) -> None: ...

    def render(self, results: Sequence[Choices]) -> Any:
        table, passages = records.table(results, self._columns), results[0].passages
        owner = np.searchsorted([passage.number for passage in passages], table["doc"])
        carried = self._carried([passage.document for passage in passages])
        return self._piece(self._encoded(table) | {n: c.take(owner) for n, c in carried.items()})

    def write(self, pieces: Iterable[Any], file: IO[bytes]) -> None:
        empty = self._encoded(self._columns.schema.empty_table()) | self._carried([])
        self._write(empty, pieces, file)

    def write_table(self, table: pa.Table, file: IO[bytes]) -> None:
        """Write any table, in place of records."""
        self._write(self._encoded(table.slice(0, 0)), [self._piece(self._encoded(table))], file)

    def _encoded(self, table: pa.Table) -> dict[str, pa.Array]:
        return {name: self._column(table[name].combine_chunks()) for name in table.column_names}

    def _carried(self, documents: list[Document]) -> dict[str, pa.Array]:
        columns = {}
        if self._extras.source:
            columns["source"] = self._cells(None, [document.source for document in documents])
        for name in self._extras.keep:
            values = [document.fields[name] for document in documents]
            columns[kept_name(name)] = self._cells(name, values)
        return columns


def _joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    cells = (pa.scalar(p, _TEXT) if isinstance(p, str) else p for p in (*parts, between))
    return pc.binary_join_element_wise(*cells)


def _bytes(lines: pa.Array) -> bytes:
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    data: bytes = pc.binary_join(whole, pa.scalar("", _TEXT))[0].as_buffer().to_pybytes()
    return data


_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def _csv(value: object) -> str:
    """A cell. An apostrophe keeps a spreadsheet from running text that looks like a formula."""
    text = encodable(as_text(value))
    if isinstance(value, str) and _FORMULA.match(text):
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


class Csv(RecordWriter):
    def __init__(self, extras: Extras, delimiter: str = ",") -> None:
        super().__init__(extras)
        self._delimiter = delimiter

    def _column(self, array: pa.Array) -> pa.Array:
        """Each cell as text. `_csv` is slow, so it sees only the distinct values that need it."""
        if pa.types.is_integer(array.type):
            return array.cast(_TEXT)
        if pa.types.is_list(array.type):
            return self._cells(None, list(map(as_json, array.to_pylist())))
        coded = array.dictionary_encode(null_encoding="encode")
        values = coded.dictionary
        if pa.types.is_floating(array.type) or pa.types.is_boolean(array.type):
            return self._cells(None, values.to_pylist()).take(coded.indices)
        hard = pc.match_substring_regex(values, rf"^\W|{_NEEDS_QUOTES.pattern}").fill_null(True)
        spelt = self._cells(None, values.filter(hard).to_pylist())
        return pc.replace_with_mask(values.cast(_TEXT), hard, spelt).take(coded.indices)

    def _cells(self, name: str | None, values: list[object]) -> pa.Array:
        return pa.array(map(_csv, values), _TEXT)

    def _piece(self, columns: dict[str, pa.Array]) -> bytes:
        return _bytes(_joined(_joined(*columns.values(), between=self._delimiter), "\n"))

    def _write(self, empty: dict[str, pa.Array], pieces: Iterable[bytes], file: IO[bytes]) -> None:
        write_bytes(f"{self._delimiter.join(map(_csv, empty))}\n".encode(), pieces, file)


class Parquet(RecordWriter):
    """A file's types are fixed before its first row, so those of kept columns come from `survey`.

    A column that is nested, mixes types or is not surveyed is written as text.
    """

    def __init__(self, extras: Extras, survey: Iterable[Document] = ()) -> None:
        super().__init__(extras)
        self._types: dict[str | None, pa.DataType] = dict.fromkeys(extras.keep, pa.null())
        rows = (document.fields for document in (survey if extras.keep else ()))
        while some := list(islice(rows, 1000)):
            for name in extras.keep:
                self._types[name] = _widened(self._types[name], [row[name] for row in some])

    def _column(self, array: pa.Array) -> pa.Array:
        return array

    def _cells(self, name: str | None, values: list[object]) -> pa.Array:
        kind = self._types.get(name, pa.null())
        if kind not in (pa.null(), pa.string()):
            return pa.array(values, kind)
        return pa.array([v if v is None else encodable(as_text(v)) for v in values], pa.string())

    def _piece(self, columns: dict[str, pa.Array]) -> pa.Table:
        return pa.table(columns)

    def _write(self, empty: dict[str, pa.Array], pieces: Iterable[Any], file: IO[bytes]) -> None:
        import pyarrow.parquet as pq

        with pq.ParquetWriter(file, pa.table(empty).schema, compression="zstd") as writer:
            for group in _row_groups(pieces):
                writer.write_table(pa.concat_tables(group))


def _widened(kind: pa.DataType, values: list[object]) -> pa.DataType:
    """The type that holds both `kind` and the values unchanged."""
    try:
        found = pa.array(values).type
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.string()
    kinds = {kind, found} - {pa.null()}
    if kinds == {pa.int64(), pa.float64()}:
        return pa.float64()
    if len(kinds) > 1 or pa.types.is_nested(found):
        return pa.string()
    return kinds.pop() if kinds else pa.null()


def _row_groups(tables: Iterable[pa.Table]) -> Iterator[list[pa.Table]]:
    group, rows = [], 0
    for table in filter(len, tables):
        group.append(table)
        if (rows := rows + len(table)) >= _ROW_GROUP or len(group) >= 1000:
            yield group
            group, rows = [], 0
    if group:
        yield group
