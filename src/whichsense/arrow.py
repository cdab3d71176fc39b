"""Arrow in, Arrow out: the way to pandas, Polars, Hugging Face datasets and Spark."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from whichsense import records
from whichsense.documents import Document
from whichsense.errors import InputError
from whichsense.fields import kept_name
from whichsense.formats.layout import Layout
from whichsense.formats.rows import locate
from whichsense.text.passages import batches

if TYPE_CHECKING:
    from whichsense.tagger import Tagger


def tag(
    tagger: "Tagger",
    data: Any,
    column: str = "text",
    *,
    id: str | None = None,
    keep: Sequence[str] = (),
    word: str | None = None,
    pos: str | None = None,
    context: bool = False,
    top: int = 0,
    group: bool = False,
) -> Any:
    """The records for a column of texts: a RecordBatch for a RecordBatch, and otherwise a Table.

    Args:
        data: A RecordBatch, or anything that `pyarrow.table` takes, such as a DataFrame.
        id: The column that gives `doc` its values. Without it, `doc` counts the rows from 0.
        keep: Columns to carry through, with their types.
        context: Add each record's sentence.
        top: Add the runners-up among this many best senses, as `alternatives`.
        group: Add the sense's homonym group.
    """
    columns = records.Columns(context, top, group)
    found = pa.concat_tables(tables(tagger, data, column, id, keep, word, pos, columns))
    if not isinstance(data, pa.RecordBatch):
        return found
    return pa.record_batch([cells.combine_chunks() for cells in found.columns], found.schema)


def tables(
    tagger: "Tagger",
    data: Any,
    column: str,
    id: str | None,
    keep: Sequence[str],
    word: str | None,
    pos: str | None,
    columns: records.Columns,
) -> Iterator[pa.Table]:
    """The same records in pieces of bounded size. The first is empty, but has the schema."""
    tagger.check(word, pos)
    if columns.top < 0:
        raise InputError("`top` is a number of senses, 0 or more.")
    keep = [keep] if isinstance(keep, str) else keep
    table = pa.table(data)
    layout = Layout(column=column, keep=[*keep, *filter(None, [id])])
    places = locate(table.column_names, layout, "The table", option="column=")
    cells = {name: _plain(table.column(at)) for name, at in places.items()}

    def completed(found: pa.Table) -> pa.Table:
        rows = found["doc"]
        for name in keep:
            found = found.append_column(kept_name(name), cells[name].take(rows))
        return found.set_column(0, "doc", cells[id].take(rows)) if id else found

    yield completed(columns.schema.empty_table())
    for batch in batches(_documents(cells[column], column)):
        yield completed(records.table(tagger.tag_batch(batch, word=word, pos=pos), columns))


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Polars holds text as string views, from which Arrow cannot take."""
    return cells.cast(pa.large_string()) if pa.types.is_string_view(cells.type) else cells


def _documents(texts: pa.ChunkedArray, column: str) -> Iterator[Document]:
    for start in range(0, len(texts), 256):
        for text in texts.slice(start, 256).to_pylist():
            if not isinstance(text, str | None):
                raise InputError(f"The column {column!r} holds {texts.type}, not text.")
            yield Document(text or "")
