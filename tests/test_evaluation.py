import json

import pytest
from running import DATA, needs_data

import whichsense as ws
from whichsense import formats
from whichsense.evaluation import Gold

XML = """<corpus><text id="d"><sentence id="d.s">
<wf lemma="the" pos="DET">The</wf>
<instance id="d.s.0" lemma="dog" pos="NOUN">dog</instance>
<instance id="d.s.1" lemma="bark" pos="VERB">barked</instance>
<instance id="d.s.2" lemma="zzyzx" pos="ADV">zzyzx</instance>
</sentence></text></corpus>"""
KEY = "d.s.0 dog%1:05:00::\nd.s.1 bark%2:32:00::\nd.s.2 loudly%4:02:00::\n"


def test_precision_recall_and_f1(run, tmp_path):
    (tmp_path / "set.xml").write_text(XML)
    (tmp_path / "set.key").write_text(KEY)
    command = ["evaluate", tmp_path / "set.xml", "--gold", tmp_path / "set.key", "--method", "fast"]
    results = json.loads(run(*command, "--format", "json"))
    assert list(results) == ["fast", "first-sense"]
    assert results["first-sense"]["overall"] == pytest.approx(
        {"instances": 3, "precision": 50, "recall": 100 / 3, "f1": 40}
    )
    assert results["first-sense"]["parts"]["noun"]["f1"] == 100
    assert "95% interval" in run(*command, "--raw")


def test_labels_that_are_not_wordnets_need_their_senses(run, tmp_path):
    (tmp_path / "rows.csv").write_text("text,word,sense\nThe crane flew.,crane,bird\n")
    with pytest.raises(ws.InputError, match="--model"):
        run("evaluate", tmp_path / "rows.csv")


@needs_data
def test_semcor_has_its_known_size():
    assert sum(len(d.instances) for d in formats.read(DATA / "semcor", labelled=True)) == 226_036


@pytest.fixture(scope="module")
def gold():
    folder = DATA / "raganato" / "ALL"
    return Gold(
        list(formats.read(folder / "ALL.data.xml", labelled=True, gold=folder / "ALL.gold.key.txt"))
    )


@needs_data
def test_first_sense_has_its_known_score(gold):
    result = gold.score(ws.Tagger("first-sense"))
    assert round(result.overall.f1, 1) == 65.2
    assert result.parts["not the first sense"].instances == 2525
    assert result.interval[0] < 65.2 < result.interval[1]


@needs_data
@pytest.mark.parametrize(
    ("method", "least"),
    [
        ("original-lesk", 56),
        ("simplified-lesk", 61),
        ("extended-lesk", 67.5),
        ("corpus-lesk", 69),
        ("fast", 72),
        ("neural", 78),
    ],
)
def test_no_method_loses_accuracy(gold, method, least):
    result = gold.score(ws.Tagger(method))
    assert result.overall.f1 >= least
    assert result.calibration_error < 0.05
