"""Records: a batch's choices as an Arrow table, one row for each occurrence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from whichsense.arrays import Ints, bounds_of, ranges
from whichsense.choices import Choices
from whichsense.fields import OF_SENSE
from whichsense.inventory import Inventory
from whichsense.pos import LETTERS
from whichsense.words import encodable

_SENSE = [(name, pa.string()) for name in OF_SENSE]
_ALTERNATIVE = pa.struct([*_SENSE, ("confidence", pa.float64())])


@dataclass(frozen=True)
class Columns:
    """The columns that a record has on request. `top` counts the choice and its runners-up."""

    context: bool = False
    top: int = 0
    group: bool = False

    @property
    def schema(self) -> pa.Schema:
        fields = [(name, pa.int64()) for name in ("doc", "start", "end")]
        fields += [
            ("word", pa.string()),
            *_SENSE,
            ("confidence", pa.float64()),
            ("fallback", pa.bool_()),
        ]
        fields += [("context", pa.string())] * self.context
        fields += [("alternatives", pa.list_(_ALTERNATIVE))] * bool(self.top)
        return pa.schema(fields + [("group", pa.int64())] * self.group)


def table(results: Sequence[Choices], columns: Columns = Columns()) -> pa.Table:
    """The records of one `Tagger.tag_batch`, in the order of the text."""
    joined = pa.concat_tables([_table(choices, columns) for choices in results])
    return (
        joined.sort_by([("doc", "ascending"), ("start", "ascending")])
        if len(results) > 1
        else joined
    )


def _table(choices: Choices, columns: Columns) -> pa.Table:
    candidates = choices.candidates
    arrays = [
        *choices.places(),
        list(map(encodable, choices.words())),
        *_senses(candidates.inventory, candidates.rows[choices.best]),
        choices.confidence,
        choices.fallback,
    ]
    if columns.context:
        arrays.append(list(map(encodable, choices.sentences())))
    if columns.top:
        arrays.append(_alternatives(choices, columns.top))
    if columns.group:
        arrays.append(choices.groups[choices.best])
    return pa.table(arrays, schema=columns.schema)


def _strings(inventory: Inventory, name: str, at: Ints) -> pa.Array:
    """Cells of a string column; the empty ones are null."""
    column = inventory.tables.strings(name)
    whole = pa.StringArray.from_buffers(
        len(column), pa.py_buffer(column.bounds), pa.py_buffer(column.data)
    )
    return whole.take(pa.array(at, mask=column.bounds[at] == column.bounds[at + 1]))


def _senses(inventory: Inventory, rows: Ints) -> list[pa.Array]:
    entries, synsets = inventory.tables["row.entry"][rows], inventory.tables["row.synset"][rows]
    return [
        _strings(inventory, "lemma", entries // 4),
        pa.array(list(LETTERS)).take(entries % 4),
        _strings(inventory, "synset.id", synsets),
        _strings(inventory, "row.key", rows),
        *(
            _strings(inventory, f"synset.{name}", synsets)
            for name in ("name", "supersense", "gloss")
        ),
    ]


def _alternatives(choices: Choices, top: int) -> pa.Array:
    candidates = choices.candidates
    first, end = candidates.bounds[choices.kept], candidates.bounds[choices.kept + 1]
    places, bounds = ranges(first + 1, np.minimum(first + top, end))
    at = choices.order[places]
    bounds, at = bounds_of((at >= 0).astype(np.int64))[bounds], at[at >= 0]
    fields = [*_senses(candidates.inventory, candidates.rows[at]), choices.probability[at].round(4)]
    runners_up = pa.StructArray.from_arrays(fields, fields=list(_ALTERNATIVE))
    return pa.ListArray.from_arrays(bounds.astype(np.int32), runners_up)
