import codecs
import gzip
import json
import re
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from running import DATA, needs_data

from whichsense import InputError
from whichsense.documents import Instance
from whichsense.formats import read, source

TEXTS = ["The café’s bank, by the river", 'He said "no"\nand left']
CSV = 'id,text\n007,"The café’s bank, by the river"\n8,"He said ""no""\nand left"\n'
SEMEVAL = """<?xml version="1.0" encoding="UTF-8"?>{doctype}
<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="the" pos="DET">{first}</wf>
<instance id="d0.s0.t0" lemma="bank" pos="NOUN">banks</instance>
</sentence></text></corpus>
"""
SENSEVAL = """<lexelt item="bank.n">
<instance id="bank.n.1" docsrc="BNC">
<answer instance="bank.n.1" senseid="money"/>
<context>
AT&T paid &frac12; &amp; < 3 to the <head>banks</head> .
</context>
</instance>
</lexelt>
"""


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name: str, content: str | bytes) -> Path:
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def texts(*arguments, **options) -> list[str]:
    return [document.text for document in read(*arguments, **options)]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.encode("utf-8-sig"),
        CSV.encode("utf-16"),
        codecs.BOM_UTF16_BE + CSV.encode("utf-16-be"),
        CSV.encode("cp1252"),
        gzip.compress(CSV.encode(), mtime=0),
        re.sub(r'(text|")\n(?!and)', "\\1\r\n", CSV),
        re.sub(r'(text|")\n(?!and)', "\\1\r", CSV),
        re.sub(r"(id|7|8),", r"\1;", CSV),
        re.sub(r"(id|7|8),", "\\1\t", CSV),
        re.sub(r"(id|7|8),", r"\1, ", CSV),
        "sep=;\n" + re.sub(r"(id|7|8),", r"\1;", CSV),
        CSV.replace("id,text", " ID ,Text\xa0"),
        CSV.replace("\n8", "\n\n,\n8") + ",\n\n",
        'Reviews, "spring" 2024\n\n' + CSV,
        CSV.rstrip(),
    ],
    ids=lambda content: repr(content[:14]),
)
def test_csv_as_people_save_it(content):
    documents = list(read(saved("a.csv", content), keep=["id"]))
    assert [(d.fields["id"], d.text) for d in documents] == [("007", TEXTS[0]), ("8", TEXTS[1])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["½", "“bank”", "the bank of the river\n€", "naïve — £5"])
def test_short_texts_are_decoded(text, encoding):
    assert texts(saved("a.txt", text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("length", [65_534, 65_535, 65_536, 200_000])
def test_the_first_accent_may_come_anywhere(length, encoding):
    content = ("a" * length + "’é\r\nb").encode(encoding)
    assert texts(saved("a.txt", content), lines=True) == ["a" * length + "’é", "b"]


def test_crlf_across_blocks_is_one_line_end():
    assert texts(saved("a.txt", "a" * 65_535 + "\r\nb"), lines=True) == ["a" * 65_535, "b"]


def test_other_encodings_are_named():
    path = saved("a.txt", "the bank".encode("utf-16-le"))
    with pytest.raises(InputError, match="--encoding"):
        texts(path)
    assert texts(path, encoding="utf-16-le") == ["the bank"]


def test_plain_text():
    path = saved("a.txt", "one\r\n\r\nthree\u2028four\r\n")
    assert texts(path) == ["one\n\nthree\u2028four\n"]
    assert texts(path, lines=True) == ["one", "", "three\u2028four"]


def test_one_column_needs_no_quotes_and_keeps_empty_texts():
    assert texts(saved("a.csv", 'text\nyes, a; b\n\n""\nlast\n')) == ["yes, a; b", "", "last"]


def test_a_cell_that_says_text_is_no_header():
    with pytest.raises(InputError, match=r"no column 'text', only: id, kind, body. .*--column"):
        texts(saved("a.csv", "id,kind,body\n1,text,hello\n2,text,there\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,fine\n2,one, two\n", "line 3: the header has 2 cells and this row 3"),
        ("a.csv", "id,text\n1,broken\nline\n", "line 3: the header has 2 cells and this row 1"),
        ("a.csv", 'Title\nid,text\n1,"open\n2,b\n3,c\n', "line 3: a quote is unclosed .* line 5"),
        ("a.csv", "Text,TEXT\na,b\n", "2 columns called 'text'"),
        ("a.tsv", 'id\ttext\n1\t"Hi," he said\n', "line 2: .*--no-quotes"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}\n', "line 2: the row has no column 'text'"),
        ("a.jsonl", '{"text": ["a"]}\n', "line 1: 'text' holds list"),
        ("a.json", '[{"text": "a"}]', "JSON array"),
        ("a.txt.gz", gzip.compress(b"some text" * 99, mtime=0)[:-9], "Cannot read a.txt.gz"),
        ("a.parquet", "text\n", "not a Parquet file"),
        ("a.xlsx", "text\n", "not a workbook"),
        ("a.pdf", "%PDF-1.7 text", "not text"),
        ("a.conllu", "# text = a\n1 a a X\n", "line 2: a line of CoNLL-U has ten cells"),
        ("a.xml", "<feed><item>a</item></feed>", "not Senseval's or SemEval's"),
        ("a.xml", "<corpus><text>\n</corpus>", "not well-formed XML.*line 2"),
        ("a.xml", SENSEVAL.replace("</instance>", ""), "line 2: the <instance> is never closed"),
        ("a.xml", SENSEVAL.replace("<head>", ""), "line 2: the <instance> has no <head>"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_faults_are_named(name, content, message):
    with pytest.raises(InputError, match=message):
        texts(saved(name, content))


def test_options_settle_ambiguous_tables():
    assert texts(saved("a.tsv", 'id\ttext\n1\t"Hi," he said\n'), quotes=False) == ['"Hi," he said']
    assert texts(saved("b.csv", "id^text\n1^a, b\n"), delimiter="^") == ["a, b"]


def test_skipped_rows_are_reported_and_keep_their_number(caplog):
    path = saved("a.csv", "id,text\n1,a,b\n2,c\n")
    assert texts(path, skip_bad_rows=True) == ["", "c"]
    assert "a.csv, line 2" in caplog.text


def test_json_lines():
    rows = [{"id": 1, "text": TEXTS[0]}, {" Text": TEXTS[1]}, {"id": 3, "text": None}]
    path = saved("a.jsonl", "\r\n\r\n".join(map(json.dumps, rows)).encode("utf-16"))
    found = [(d.line, d.fields["id"], d.text) for d in read(path, keep=["id"])]
    assert found == [(1, 1, TEXTS[0]), (3, None, TEXTS[1]), (5, 3, "")]
    with pytest.raises(InputError, match="no column 'idd'"):
        texts(path, keep=["idd"])


def test_parquet_plain_and_gzipped():
    pq.write_table(pa.table({"Body": [*TEXTS, None]}), "a.parquet")
    saved("b.parquet.gz", gzip.compress(Path("a.parquet").read_bytes()))
    assert texts(["a.parquet", "b.parquet.gz"], column="body") == [*TEXTS, ""] * 2


def test_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes on the export"])
    sheet = book.create_sheet("Data")
    for row in (["Reviews"], [], ["ID", "Text "], [7, TEXTS[0]], [], [8, TEXTS[1]]):
        sheet.append(row)
    book.save("a.xlsx")
    found = [(d.line, d.fields["id"], d.text) for d in read("a.xlsx", keep=["id"])]
    assert found == [(4, "7", TEXTS[0]), (6, "8", TEXTS[1])]
    book.copy_worksheet(sheet)
    book.save("a.xlsx")
    with pytest.raises(InputError, match=r"several sheets.*--sheet"):
        texts("a.xlsx")
    assert texts("a.xlsx", sheet="data") == TEXTS


def test_folders_are_read_in_order_without_clutter(caplog):
    for name in ("f/b.txt", "f/a/z.md", "f/.DS_Store", "f/~$b.xlsx"):
        saved(name, name)
    saved("f/c.png", b"\x89PNG\0\0\0\x81")
    assert texts("f") == ["f/a/z.md", "f/b.txt"]
    assert "c.png is not text" in caplog.text


@pytest.mark.parametrize("lines", [False, True])
def test_a_document_beyond_the_limit_is_refused(monkeypatch, lines):
    monkeypatch.setattr(source, "MOST_CHARACTERS", 100_000)
    with pytest.raises(InputError, match="more than 100,000 characters"):
        texts(saved("a.txt", "word " * 30_000), lines=lines)


def test_labelled_rows(caplog):
    path = saved("a.csv", "text;word;sense;start\na bank;bank;01;2.0\nbanks; bank ;1;\nx;bank;;\n")
    assert [(d.line, d.instances) for d in read(path, labelled=True)] == [
        (2, [Instance(2, 3, "bank", senses=("01",))]),
        (3, [Instance(-1, -1, "bank", senses=("1",))]),
    ]
    assert "line 4: the row has no sense" in caplog.text
    path = saved("b.jsonl", '{"text": "a bank", "word": "bank", "sense": 0, "start": 6}')
    with pytest.raises(InputError, match="line 1: start is '6'"):
        texts(path, labelled=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_semeval_with_its_key(encoding):
    path = saved("a.xml", SEMEVAL.format(doctype="", first="Café").encode(encoding))
    key = saved("a.key", "d0.s0.t0 bank%1:14:00:: bank%1:06:00::\n")
    [document] = read(path, labelled=True, gold=key)
    senses = ("bank%1:14:00::", "bank%1:06:00::")
    assert document.text == "Café banks"
    assert document.instances == [Instance(5, 10, "bank", "NOUN", "d0.s0.t0", senses)]
    with pytest.raises(InputError, match="--gold"):
        texts(path, labelled=True)


def test_entities_come_only_from_the_file_itself():
    inside = '<!DOCTYPE corpus [<!ENTITY e "Two">]>'
    assert texts(saved("a.xml", SEMEVAL.format(doctype=inside, first="&e;"))) == ["Two banks"]
    outside = f'<!DOCTYPE corpus [<!ENTITY e SYSTEM "{saved("other.txt", "Other").resolve()}">]>'
    with pytest.raises(InputError, match="not well-formed"):
        texts(saved("b.xml", SEMEVAL.format(doctype=outside, first="&e;")))


def test_senseval_need_not_be_well_formed():
    [document] = read(saved("bank.train", SENSEVAL), labelled=True)
    assert document.text == "AT&T paid ½ & < 3 to the banks ."
    assert document.instances == [Instance(25, 30, "bank", "n", "bank.n.1", ("money",))]
    [document] = read("bank.train", labelled=True, gold=saved("k", "bank.n bank.n.1 river/4 U\n"))
    assert document.instances[0].senses == ("river", "U")


@needs_data
@pytest.mark.parametrize(
    ("data", "key", "count"),
    [
        (
            "senseval/senseval3-test/EnglishLS.test",
            "senseval/senseval3-test/EnglishLS.test.key",
            3944,
        ),
        ("senseval/interest.pos", None, 2368),
        ("semeval2013-induction/contexts", "semeval2013-induction/single-sense.key", 2001),
    ],
)
def test_public_lexical_samples(data, key, count):
    assert len(texts(DATA / data, labelled=True, gold=key and DATA / key)) == count


@needs_data
def test_semcor_folder():
    first = next(read(DATA / "semcor", labelled=True))
    assert first.source.endswith("br-a01")
    assert len(first.instances) > 900
