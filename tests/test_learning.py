import csv
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from corpus import BIRD, FRESH, MACHINE, ROWS, SEEDS, TEXTS, labels

import whichsense as ws
from whichsense.learning import yarowsky

CUES = {"crane": {"bird": {"cues": ["marsh", "birds"]}, "machine": {"cues": ["steel", "load"]}}}
LEARNERS = {
    "train": lambda: ws.train(ROWS),
    "train, classic": lambda: ws.train(ROWS, features="classic"),
    "bootstrap": lambda: ws.bootstrap(SEEDS, TEXTS),
    "bootstrap from cues": lambda: ws.bootstrap(CUES, TEXTS),
    "yarowsky": lambda: ws.bootstrap(CUES, TEXTS, algorithm="yarowsky"),
    "induce": lambda: ws.induce("crane", TEXTS),
}


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_makes_a_model_that_can_be_shared(name, tmp_path):
    model = LEARNERS[name]()
    model.save(tmp_path / "model")
    tagger = ws.Tagger(model=tmp_path / "model")
    bird, machine = labels(tagger)
    assert bird != machine
    assert name == "induce" or (bird, machine) == ("bird", "machine")
    assert tagger.tag(FRESH[0])[0].explain().reasons[0].sense.id == bird

    answers = list(tagger.tag_many(TEXTS))
    assert list(ws.Tagger(model=model).tag_many(TEXTS)) == answers
    assert list(ws.Tagger(model=LEARNERS[name]()).tag_many(TEXTS)) == answers
    packed = pickle.dumps(tagger)
    stored = (tmp_path / "model" / "model.json").read_text()
    assert not any(text[:25] in stored for text in TEXTS)
    shutil.rmtree(tmp_path / "model")
    assert list(pickle.loads(packed).tag_many(TEXTS)) == answers


def test_training_reports_cross_validation_and_cues():
    report = ws.train(ROWS, features="classic").reports["crane"]
    assert (report.uses, report.most_frequent, np.sum(report.confusion)) == (24, 0.5, 24)
    assert report.accuracy == np.trace(report.confusion) / 24
    assert "steel nearby" in dict(report.cues["machine"])


@pytest.mark.parametrize("features", ["encoder", "classic"])
def test_one_example_or_one_sense_is_enough(features):
    rows = [*ROWS[:13], {"text": "Yeet the ball!", "word": "yeet", "sense": 7}]
    model = ws.train(rows, features=features)
    assert model.reports["yeet"].accuracy is None
    assert labels(ws.Tagger(model=model), [MACHINE[0], "He yeeted it."]) == ["machine", "7"]


def test_rows_may_name_a_word_as_it_is_inflected():
    rows = [ROWS[0], {"text": MACHINE[3], "word": "Cranes", "sense": "machine"}]
    assert list(ws.train(rows, features="classic").reports) == ["crane"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A heron flew.,crane,bird,", "line 2: 'crane' does not occur"),
        ("A crane saw a crane.,crane,bird,", "line 2.*more than once.*2, 14"),
        ("A crane flew.,crane,bird,9", "line 2.*offset 9, only at 2"),
    ],
)
def test_a_faulty_row_is_told_its_line_and_cause(row, message, tmp_path):
    (tmp_path / "rows.csv").write_text(f"text,word,sense,start\n{row}\n")
    with pytest.raises(ws.InputError, match=rf"rows\.csv, {message}"):
        ws.train(tmp_path / "rows.csv")


def test_a_rare_sense_is_not_swallowed():
    skewed = [f"{text} It was day {day}." for day in range(8) for text in MACHINE] + BIRD[1:5]
    model = ws.bootstrap(SEEDS, skewed)
    assert model.reports["crane"].rounds[-1] == {"bird": 4, "machine": 96}


def test_a_sense_that_the_text_lacks_claims_none_of_it():
    model = ws.bootstrap(SEEDS, MACHINE)
    assert set(labels(ws.Tagger(model=model), MACHINE)) == {"machine"}
    assert labels(ws.Tagger(model=model)) == ["bird", "machine"]


@pytest.mark.parametrize("algorithm", ["encoder", "yarowsky"])
def test_too_little_to_go_on_is_said_plainly(algorithm):
    with pytest.raises(ws.NotFoundError, match="2 uses of 'crane'"):
        ws.bootstrap(SEEDS, TEXTS[:2], algorithm=algorithm)
    seeds = {"crane": CUES["crane"] | {"paper": {"cues": ["origami"]}}}
    with pytest.raises(ws.InputError, match=r"\[crane\.paper\] match no use"):
        ws.bootstrap(seeds, TEXTS, algorithm=algorithm)


def test_yarowskys_rules_are_ranked_and_readable():
    rules = LEARNERS["yarowsky"]().reports["crane"].rules
    assert ("marsh nearby", "bird") in [rule[:2] for rule in rules]
    assert [rule[2] for rule in rules] == sorted((rule[2] for rule in rules), reverse=True)


def test_a_documents_majority_labels_and_corrects_the_rest():
    before, documents = np.array([0, 0, 0, 0, 1, -1, 1, -1]), np.array([5, 5, 5, 5, 5, 5, 6, 6])
    assert yarowsky._by_discourse(before, documents, 2).tolist() == [0, 0, 0, 0, 0, 0, 1, -1]


def test_induction_chooses_the_number_of_senses_unless_told():
    def found(texts, **options):
        return ws.induce("crane", texts, **options).reports["crane"]

    assert {sense.nearest.name for sense in found(TEXTS)} == {"crane.n.04", "crane.n.05"}
    assert [sense.share for sense in found(MACHINE)] == [1]
    assert len(found(TEXTS, senses=3)) == 3
    assert len(found([BIRD[0]] * 20)) == 1
    with pytest.raises(ws.NotFoundError, match="3 uses"):
        found(TEXTS[:3])


def test_induction_needs_no_inventory_and_escapes_its_report(tmp_path):
    texts = [text.lower().replace("crane", "blick") + " <script>" for text in TEXTS]
    model = ws.induce("blick", texts, senses=2)
    model.save(tmp_path / "model")
    assert [sense.nearest for sense in model.reports["blick"]] == [None, None]
    assert "<script" not in (tmp_path / "model" / "report.html").read_text("utf-8")
    found = labels(ws.Tagger(senses=tmp_path / "model" / "senses.toml"), texts)
    assert found[0] != found[12]


def test_nothing_is_replaced_without_force_or_lost_with_it(tmp_path):
    model, folder = LEARNERS["train, classic"](), tmp_path / "model"
    model.save(folder)
    (folder / "senses.toml").write_text("my edits")
    with pytest.raises(ws.InputError, match="--force"):
        model.save(folder)
    model.save(folder, force=True)
    assert (folder / "senses.toml").read_text() == "my edits"
    with pytest.raises(ws.InputError, match="not a model folder"):
        model.save(tmp_path, force=True)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


STORED = Path(__file__).parent / "data" / "models"


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("format-*/*/")), ids=lambda p: f"{p.parent.name}-{p.name}"
)
def test_stored_models_give_their_stored_answers(folder):
    """These folders are never rewritten. The encoder in them is a tiny one with random weights."""
    expected = json.loads((folder.parent / "answers.json").read_bytes())[folder.name]
    choices = [choice for some in ws.Tagger(model=folder).tag_many(FRESH) for choice in some]
    assert [choice.sense.id for choice in choices] == [label for label, _ in expected]
    assert [choice.confidence for choice in choices] == pytest.approx(
        [p for _, p in expected], abs=1e-3
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", '{"format": 99}', "Upgrade whichsense"),
        ("model.json", "{", "damaged"),
        ("weights.npz", "", "damaged"),
        ("encoder/encoder.onnx", "x", "damaged"),
    ],
)
def test_a_model_that_cannot_be_read_says_why(name, content, message, tmp_path):
    folder = shutil.copytree(STORED / "format-1" / "vectors", tmp_path / "model")
    (folder / name).write_text(content)
    with pytest.raises(ws.InputError, match=message):
        ws.Tagger(model=folder)


def test_the_commands(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([ROWS[0], *(row.values() for row in ROWS)])
    assert "cross-validated accuracy" in run("train", "-i", "rows.csv", "-o", "trained")
    scores = json.loads(run("evaluate", "rows.csv", "--model", "trained", "--format", "json"))
    assert [result["overall"]["f1"] for result in scores.values()] == [100, 50]
    assert "nearest in WordNet" in run("induce", "crane", "-i", "rows.csv", "-o", "induced")
    seeds = ["--senses", "induced/senses.toml", "--algorithm", "yarowsky"]
    assert " nearby -> " in run("bootstrap", *seeds, "-i", "rows.csv", "-o", "grown")
    record = json.loads(run("tag", FRESH[0], "--model", "trained", "--format", "jsonl"))
    assert (record["sense"], record["key"]) == ("bird", None)


def test_tagged_rows_can_be_trained_on_even_where_a_formula_was_defused(run, tmp_path):
    texts = ["- a crane flew past a crane", "@crane\r\nThe crane nests.", "'A crane', he said"]
    source, rows = tmp_path / "texts.jsonl", tmp_path / "rows.csv"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    run("tag", "-i", source, "--word", "crane", "--keep", "text", "-o", rows)
    assert "crane: 5 uses" in run("train", "-i", rows, "-o", tmp_path / "model")
