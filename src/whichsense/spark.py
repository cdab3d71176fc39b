"""Tagging a Spark DataFrame. Every executor needs whichsense installed, and nothing else."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from whichsense import arrow, records
from whichsense.errors import InputError, MissingExtraError
from whichsense.fields import kept_name
from whichsense.formats.layout import Layout
from whichsense.formats.rows import locate
from whichsense.tagger import PathLike, Tagger

try:
    from pyspark.sql import DataFrame
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StringType, StructField, StructType
except ImportError as error:
    raise MissingExtraError("spark") from error

# The tagger that this Python worker last used, by its digest. Spark reuses its workers.
_loaded: dict[str, Tagger] = {}


def tag(
    dataframe: DataFrame,
    column: str = "text",
    *,
    id: str,
    method: str | None = None,
    senses: PathLike | None = None,
    model: PathLike | None = None,
    tagger: Tagger | None = None,
    keep: Sequence[str] = (),
    word: str | None = None,
    pos: str | None = None,
    context: bool = False,
    top: int = 0,
    group: bool = False,
) -> DataFrame:
    """A DataFrame of records, whose `doc` is the value of the column `id`.

    `senses` and `model` are read on the driver and sent to the executors. For any other setting,
    give a `tagger`. The remaining options are those of `whichsense.tag_arrow`.
    """
    if tagger is None:
        trained: dict[str, Any] = {} if model is None else {"model": model}
        tagger = Tagger(method, senses=senses, **trained)
    elif method or senses or model:
        raise InputError("Give either a tagger, or a method, senses and model to make one from.")
    tagger.check(word, pos)
    keep = [keep] if isinstance(keep, str) else list(keep)
    layout = Layout(column=column, keep=[id, *keep])
    places = locate(dataframe.columns, layout, "The DataFrame", option="column=")
    fields = {name: dataframe.schema[at] for name, at in places.items()}
    if not isinstance(fields[column].dataType, StringType):
        kind = fields[column].dataType.simpleString()
        raise InputError(f"The column {column!r} holds {kind}, not text.")

    columns = records.Columns(context, top, group)
    schema = [
        StructField("doc", fields[id].dataType),
        *from_arrow_schema(columns.schema).fields[1:],
        *(StructField(kept_name(name), fields[name].dataType) for name in keep),
    ]
    packed = pickle.dumps(tagger)
    digest = hashlib.sha256(packed).hexdigest()
    sent = dataframe.sparkSession.sparkContext.broadcast(packed)

    def tag_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        loaded = _load(digest, sent)
        for batch in batches:
            named = batch.rename_columns(list(places))
            for table in arrow.tables(loaded, named, column, id, keep, word, pos, columns):
                yield from table.to_batches()

    # By position and under plain names, because Spark takes a full stop in a name for a path.
    plain = dataframe.toDF(*(f"c{at}" for at in range(len(dataframe.columns))))
    wanted = plain.select(*(plain[f"c{at}"].alias(f"d{n}") for n, at in enumerate(places.values())))
    return wanted.mapInArrow(tag_batches, StructType(schema))


def _load(digest: str, sent: Any) -> Tagger:
    if digest not in _loaded:
        _loaded.clear()
        _loaded[digest] = pickle.loads(sent.value)
    return _loaded[digest]
