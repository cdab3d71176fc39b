"""JSON Lines and Parquet: tables whose rows name their own cells."""

import json
from collections.abc import Iterator

from whichsense.errors import InputError
from whichsense.formats.layout import Layout
from whichsense.formats.rows import Row, locate, matching, no_column
from whichsense.formats.source import Source


def json_lines(source: Source, layout: Layout) -> Iterator[Row]:
    """Each object must have the text; any other wanted name need only occur in one of them."""
    names, unseen = layout.required + layout.optional, set(layout.required)
    decoder, keys = json.JSONDecoder(strict=False), None
    for number, line in enumerate(source.lines(), 1):
        # Files joined with cat keep their byte-order marks.
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            row = decoder.decode(line)
        except (ValueError, RecursionError) as error:
            row = error
        if not isinstance(row, dict):
            if keys is None and (line[0] == "[" or line == "{"):
                raise InputError(
                    f"{source.name}, line {number}: JSON Lines has one whole object on each line. "
                    "Convert a JSON array with: jq -c '.[]'"
                )
            yield number, _fault(row)
            continue
        keys = list(row)
        cells = {name: row[name] for name in names if name in row}
        for name in names:
            if name not in cells and (found := matching(keys, name)):
                cells[name] = row[keys[found[0]]]
        unseen.difference_update(cells)
        has_text = layout.text_column in cells
        yield number, cells if has_text else no_column("the row", layout.text_column, keys, layout)
    if keys is not None and unseen:
        raise InputError(no_column(source.name, min(unseen), keys, layout))


def _fault(row: object) -> str:
    if isinstance(row, json.JSONDecodeError):
        return f"not valid JSON ({row.msg.removesuffix(' at')} at column {row.colno})."
    return "not a JSON object that can be read."


def parquet(source: Source, layout: Layout) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    number = 0
    try:
        with source.seekable() as file:
            table = pq.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
            header = table.schema_arrow.names
            columns = {name: header[at] for name, at in locate(header, layout, source.name).items()}
            wanted = list(dict.fromkeys(columns.values()))
            for batch in table.iter_batches(128, columns=wanted, use_threads=False):
                source.share = (number + len(batch)) / table.metadata.num_rows
                for row in batch.to_pylist():
                    number += 1
                    yield number, {name: row[column] for name, column in columns.items()}
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{source.name} is not a Parquet file that can be read: {error}") from None
