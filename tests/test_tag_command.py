import csv
import gzip
import html
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from running import BANK, DATA, needs_data, records, tag

from whichsense import InputError, NotFoundError
from whichsense.formats.semeval import read_keys

FIELDS = "doc start end word lemma pos sense key name supersense gloss confidence fallback"
CONLLU = """\
# newdoc id = a
# text = It's taken  place at banks.
1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_
1\tIt\tit\tPRON\tPRP\t_\t3\tnsubj\t_\t_
2\t's\thave\tAUX\tVBZ\t_\t3\taux\t_\t_
3\ttaken\ttake\tVERB\tVBN\tTense=Past\t0\troot\t_\t_
4\tplace\tplace\tNOUN\tNN\t_\t3\tobj\t_\t_
4.1\tis\tbe\tVERB\t_\t_\t_\t_\t3:conj\t_
5\tat\tat\tADP\tIN\t_\t6\tcase\t_\t_
6\tbanks\tbank\tVERB\t_\t_\t3\tobl\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

"""


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def jsonl(*rows: dict, name: str = "in.jsonl") -> str:
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def test_a_record():
    [record] = records(BANK, "--word", "bank", "--method", "extended-lesk")
    assert list(record) == FIELDS.split()
    assert list(record.values())[:8] == [
        *(0, 14, 18, "bank", "bank", "n", "08420278-n", "bank%1:14:00::")
    ]
    assert 0 < record["confidence"] <= 1
    assert record["fallback"] is False


def test_the_terminal_view():
    shown = tag(BANK, "--method", "extended-lesk")
    assert shown.startswith(BANK + "\n")
    assert re.search(r"bank +depository_financial_institution.n.01 +0\.\d\d +a financial", shown)


def test_one_sentence_loads_nothing_heavy():
    code = f"""
import sys
from whichsense.cli import app
app(["tag", {BANK!r}, "--method", "first-sense"], standalone_mode=False)
sys.exit(str({{"pyarrow", "lxml", "rich", "sklearn", "charset_normalizer"}} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b"set()\n"


def test_explain_prints_the_textbook_table():
    shown = tag(BANK, "--word", "bank", "--pos", "n", "--method", "simplified-lesk", "--explain")
    assert "Context: {went, deposit, money}" in shown
    assert re.search(
        r"institution.n.01 +2 +[\d.]+ +a financial .*\n +shared: deposit, money", shown
    )
    assert re.search(r"\n  bank.n.01 +0 ", shown)
    assert "fell back" not in shown


def test_explain_gives_pairs_weights_and_fallback():
    def explained(text, word, method, *more):
        return tag(text, "--word", word, "--method", method, "--explain", *more)

    assert "paired with river" in explained("The mouth of the river", "mouth", "original-lesk")
    assert "fell back to the commonest" in explained("A bank", "bank", "simplified-lesk")
    Path("docs.txt").write_text("money\n" * 12 + "deposit\n" * 3)
    weighted = explained(BANK, "bank", "corpus-lesk", "--documents", "docs.txt")
    assert re.search(r"shared: .*money \d\.\d{4}", weighted)
    assert weighted != explained(BANK, "bank", "corpus-lesk")


def test_record_formats_agree():
    source = jsonl({"text": BANK, "id": "007"}, {"text": 'A "café",\n\\ took\tplace', "id": "a,b"})
    options = ("-i", source, "--top", 3, "--context", "--coarse", "--keep", "id")
    expected = records(*options)
    assert list(expected[0]) == [*FIELDS.split(), "context", "alternatives", "group", "id"]
    assert {record["id"] for record in expected} == {"007", "a,b"}
    assert max(len(record["alternatives"]) for record in expected) in (1, 2)
    for name in ("o.parquet", "o.jsonl.gz", "o.csv", "o.tsv"):
        assert tag(*options, "-o", name) == ""
    assert pq.read_table("o.parquet").to_pylist() == expected
    assert (
        list(map(json.loads, gzip.decompress(Path("o.jsonl.gz").read_bytes()).splitlines()))
        == expected
    )
    for name, delimiter in (("o.csv", ","), ("o.tsv", "\t")):
        rows = csv.DictReader(io.StringIO(Path(name).read_text("utf-8")), delimiter=delimiter)
        for row, record in zip(rows, expected, strict=True):
            assert {
                k: v if isinstance(record[k], str) else json.loads(v) for k, v in row.items()
            } == record


def test_empty_text_gives_no_records():
    assert tag("") == tag("", "--format", "jsonl") == tag("--format", "jsonl", stdin=b"") == ""
    assert tag(" ", "--format", "csv") == FIELDS.replace(" ", ",") + "\n"
    assert tag("the", "--format", "jsonl", "--top", 2, "--context") == ""
    tag("", "-o", "o.parquet")
    assert pq.read_table("o.parquet").column_names == FIELDS.split()


def test_standard_input():
    def words(content, *options):
        return [(r["doc"], r["word"]) for r in records(*options, stdin=content)]

    assert words(b"the dog\nthe cat") == [(0, "dog"), (0, "cat")]
    assert words(b"the dog\n\nthe cat", "-i", "-", "--lines") == [(0, "dog"), (2, "cat")]
    assert words(b'{"text": "the dog"}\n{"text": "the cat"}') == [(0, "dog"), (1, "cat")]
    assert words(b"id;body\n1;the dog\n", "--column", "body") == [(0, "dog")]


def test_several_files_are_named():
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("the dog")
    found = records("-i", "a.txt", "b.txt")
    assert [(r["doc"], r["source"]) for r in found] == [(0, "a.txt"), (1, "b.txt")]


def test_kept_columns_keep_their_values():
    rows = [{"text": "the dog", "n": None, "word": 1, "x": float("nan")}] * 1500
    source = jsonl(*rows, {"text": "the dog", "n": 2**60 + 1, "word": "one", "x": [1]})
    options = ("-i", source, "--keep", "n", "--keep", "word", "--keep", "x")
    first, *_, last = records(*options)
    assert (first["word"], first["input_word"], first["x"]) == ("dog", 1, None)
    assert (last["n"], last["x"]) == (2**60 + 1, [1])
    tag(*options, "-o", "o.parquet")
    table = pq.read_table("o.parquet")
    assert table.schema.field("n").type == pa.int64()
    assert table["n"][-1].as_py() == 2**60 + 1
    assert set(table["input_word"].to_pylist()) == {"1", "one"}


def test_word_column_reports_rows_without_an_answer(caplog):
    words = ["money", "zzyzxq", "river", "", "banks"]
    source = jsonl(*({"text": BANK, "w": word} for word in words))
    found = records("-i", source, "--word-column", "w")
    assert [(r["doc"], r["word"]) for r in found] == [(0, "money"), (4, "bank")]
    assert "line 2: 'zzyzxq' is not in" in caplog.text
    assert "line 3: 'river' does not occur" in caplog.text
    assert "line 4: the row names no word" in caplog.text


def test_sense_and_summary():
    river = "We fished from the sloping bank of the river, by the water"
    source = jsonl({"text": BANK}, {"text": river}, {"text": BANK})
    options = ("-i", source, "--word", "bank", "--method", "extended-lesk")
    assert [r["doc"] for r in records(*options, "--sense", "bank%1:14:00::")] == [0, 2]
    assert records(*options, "--sense", "bank.n.10") == []
    counts = [(r["sense"], r["count"], r["share"]) for r in records(*options, "--summary")]
    assert counts == [("08420278-n", 2, 0.6667), ("09213565-n", 1, 0.3333)]
    assert re.search(r"bank +1 +33% +bank.n.01", tag(*options, "--summary"))


def test_own_senses():
    Path("s.toml").write_text('[bank."a|b c"]\ncues = ["money"]\n[bank.river]\ncues = ["water"]\n')
    options = (BANK, "--senses", "s.toml", "--method", "extended-lesk")
    [record] = records(*options, "--with-wordnet", "--sense", "a|b c")
    assert (record["word"], record["key"], record["gloss"]) == ("bank", None, None)
    assert "\tSense=a%7Cb%20c|" in tag(*options, "--format", "conllu")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ([BANK, "--word", "river"], NotFoundError, "'river' does not occur in the input"),
        ([BANK, "--word", "bannk"], NotFoundError, "'bannk' is not in WordNet"),
        ([BANK, "--sense", "bank.n.99"], NotFoundError, "no sense 'bank.n.99'"),
        ([BANK, "-o", "o.dat"], InputError, "implies no format"),
        ([BANK, "-o", "o.xlsx", "--format", "csv"], InputError, "Name a .csv file"),
        ([BANK, "-o", "no/o.csv"], InputError, "folder does not exist"),
        ([BANK, "--explain", "--format", "csv"], InputError, "--explain works with"),
        ([BANK, "--workers", "0"], InputError, "from 1 up"),
        ([BANK, "-i", "in.jsonl"], InputError, "not both"),
        (["in.jsonl"], InputError, "put -i before it"),
        (["the", "bank"], InputError, "in quotes"),
        (["-i", "missing.txt"], InputError, "no file or folder missing.txt"),
        (["-i", "in.jsonl", "--format", "keys"], InputError, "lists no instances"),
    ],
)
def test_messages(arguments, error, message):
    jsonl({"text": BANK})
    with pytest.raises(error, match=message):
        tag(*arguments)


def test_a_word_that_is_only_too_weak_is_no_error():
    assert records(BANK, "--word", "bank", "--min-confidence", 1) == []


def test_text_stays_text():
    text = '=HYPERLINK("x") <script>[red]the dog\x1b[2J</script> & "cat"'
    source = jsonl({"text": text, "@id": "+cmd|x", "n": "-5", "t": " \t=1"})
    options = ("-i", source, "--keep", "@id", "--keep", "n", "--keep", "t", "--context")
    row = next(csv.DictReader(io.StringIO(tag(*options, "--format", "csv"))))
    assert (row["'@id"], row["n"], row["t"]) == ("'+cmd|x", "-5", "' \t=1")
    assert row["context"].startswith("'=HYPERLINK")
    shown = tag(*options)
    assert "[red]the dog\ufffd[2J" in shown
    assert "\x1b" not in shown
    page = tag(*options, "--format", "html")
    assert "<script" not in page
    assert "a member of the genus Canis" in page
    assert page_text(page) == text


def page_text(page: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", page.partition("<p>")[2].rpartition("</p>")[0]))


def test_a_page_has_a_long_text_once():
    text = "it took place by the river bank " * 4000
    page = tag("--format", "html", stdin=text.encode())
    assert page.count("<article>") == page.count("</article>") == 1
    assert page_text(page) == text


def without_senses(conllu: str) -> str:
    return re.sub(r"\|Sense.*", "", re.sub(r"\tSense=.*", "\t_", conllu))


def test_conllu_keeps_its_tokens_tags_and_lines():
    Path("a.conllu").write_text(CONLLU)
    found = [(r["start"], r["word"], r["lemma"], r["pos"]) for r in records("-i", "a.conllu")]
    assert found == [(5, "taken  place", "take_place", "v"), (21, "banks", "bank", "v")]
    tagged = tag("-i", "a.conllu", "--format", "conllu")
    assert without_senses(tagged) == CONLLU
    assert re.search(r"\n3\ttaken.*\tSense=\d{8}-v\|SenseKey=take_place%.*SenseWords=3-4\n", tagged)
    assert "\tSpaceAfter=No|Sense=" in tagged
    assert tag("--format", "conllu", stdin=tagged.encode()) == tagged


def test_a_very_long_conllu_sentence_comes_back_whole():
    lines = (f"{n}\tinstitution\t_\tNOUN\t_\t_\t_\t_\t_\t_\n" for n in range(1, 9000))
    given = "# sent_id = 1\n" + "".join(lines) + "\n"
    tagged = tag("--format", "conllu", stdin=given.encode())
    assert without_senses(tagged) == given
    assert tagged.count("Sense=") == 8999


def test_conllu_from_plain_text():
    tagged = tag("It took place. The dog ran.", "--format", "conllu")
    assert re.findall("# text = (.*)", tagged) == ["It took place.", "The dog ran."]
    assert re.search(r"\n2\tdog\tdog\tNOUN(\t_){5}\tSense=02084071-n", tagged)


def test_keys():
    Path("a.xml").write_text(
        '<corpus><text><sentence><wf pos="DET">the</wf>'
        '<instance id="t0" lemma="bank" pos="VERB">banks</instance>'
        '<instance id="t1" lemma="zzyzxq" pos="NOUN">zzyzxq</instance>'
        '<instance id="t2" lemma="hot_dog" pos="NOUN">hot dogs</instance>'
        "</sentence></text></corpus>"
    )
    assert tag("-i", "a.xml", "--format", "keys") == "t0 bank%2:38:00::\nt2 hot_dog%1:18:00::\n"


@needs_data
def test_first_sense_keys_score_as_published():
    folder = DATA / "raganato" / "ALL"
    gold = read_keys(folder / "ALL.gold.key.txt")
    answers = [line.split() for line in tag("-i", folder, "--format", "keys").splitlines()]
    assert [name for name, _ in answers] == list(gold)
    assert len(answers) == 7253
    assert round(100 * sum(key in gold[name] for name, key in answers) / 7253, 1) == 65.2
