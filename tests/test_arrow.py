import pyarrow as pa
import pytest
from running import BANK, records

from whichsense import InputError, Tagger, arrow

TAGGER = Tagger("first-sense")
ROWS = {"id": ["a", "b", "c"], "Text": [BANK, None, "The dog"], "word": [1.5, 2.5, 3.5]}


def test_a_batch_gives_a_batch_of_the_command_line_s_records():
    found = arrow.tag(TAGGER, pa.record_batch({"text": [BANK]}), top=2, context=True)
    assert isinstance(found, pa.RecordBatch)
    assert found.to_pylist() == records(BANK, "--top", 2, "--context")


def test_ids_and_kept_columns():
    found = arrow.tag(TAGGER, pa.table(ROWS), id="id", keep=["word"], pos="n")
    assert found.select(["doc", "word", "input_word"]).to_pydict() == {
        "doc": ["a", "a", "c"],
        "word": ["bank", "money", "dog"],
        "input_word": [1.5, 1.5, 3.5],
    }


def test_no_rows_give_the_same_schema():
    batch = pa.record_batch(ROWS)
    full, empty = (arrow.tag(TAGGER, rows, id="id", top=2) for rows in (batch, batch.slice(0, 0)))
    assert (len(empty), empty.schema) == (0, full.schema)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames(library):
    frame = pytest.importorskip(library).DataFrame(ROWS)
    assert arrow.tag(TAGGER, frame, id="id", word="dog")["doc"].to_pylist() == ["c"]


def test_wrong_columns():
    with pytest.raises(InputError, match="no column 'body', only: id, Text, word"):
        arrow.tag(TAGGER, pa.table(ROWS), "body")
    with pytest.raises(InputError, match="holds double, not text"):
        arrow.tag(TAGGER, pa.table(ROWS), "word")
