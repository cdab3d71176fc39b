"""For any Unicode text: offsets hold, nothing raises, and batching changes no answer."""

import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st
from running import records, tag

from whichsense import Tagger

WORDS = ["bank", "Banks", "took", "place", "looked", "up", "the", "river", "’s", "n't", "e-mail"]
GAPS = [" ", " ", ". ", "\n", "\r\n", "\t", "-", '"', "\\", "\0", "\u2028", "\ud83d", "😀", "İ"]
pieces = st.sampled_from(WORDS) | st.sampled_from(GAPS) | st.text(st.characters(), max_size=4)
corpora = st.lists(st.lists(pieces, max_size=25).map("".join), min_size=1, max_size=5)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)
TAGGER = Tagger("extended-lesk")


def as_input(texts: list[str]) -> bytes:
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()


@seeded
@given(corpora)
def test_records_point_into_the_text(texts):
    found = records("--context", "--top", 2, stdin=as_input(texts))
    texts = json.loads(json.dumps(texts))  # JSON joins two neighbouring surrogates into one
    for record in found:
        assert texts[record["doc"]][record["start"] : record["end"]] == record["word"]
        assert record["word"] in record["context"]
    spans = [(record["doc"], record[edge]) for record in found for edge in ("start", "end")]
    assert spans == sorted(spans)


@seeded
@given(corpora)
def test_every_format_takes_any_text(texts):
    def written(name, *more):
        return tag("--format", name, *more, stdin=as_input(texts))

    count = written("jsonl").count("\n")
    assert len(list(csv.DictReader(io.StringIO(written("csv", "--keep", "text"), "")))) == count
    assert written("html").count("<mark") == count
    conllu = written("conllu")
    assert conllu.count("SenseConfidence=") == count
    assert all(line.count("\t") == 9 for line in conllu.splitlines() if line[:1].isdigit())
    assert written("text", "--explain").count("\nContext: {") == count


@seeded
@given(corpora)
def test_batching_changes_no_answer(texts):
    def answers(choices):
        return [(c.start, c.end, c.sense, c.confidence, c.fallback) for c in choices]

    together = [answers(choices) for choices in TAGGER.tag_many(texts)]
    assert together == [answers(TAGGER.tag(text)) for text in texts]
