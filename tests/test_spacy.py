import shutil
import subprocess
import sys

import pytest

pytest.importorskip("spacy", reason="needs the spacy extra")

import spacy
from spacy.tokens import Doc, DocBin

import whichsense as ws

BANK = "I went to the bank to deposit my money"
TEXTS = [BANK, "", "🏦  The meeting took place\n\nin New York.", " \n", "The dog barked."]
SENSES = """
[bank."money $firm"]
gloss = "a business that keeps money"
examples = ["The bank refused the loan."]
[bank.shore]
cues = ["river"]
"""


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("whichsense", config={"method": "simplified-lesk"} | config)
    return nlp


def annotations(doc):
    spans = [(span.text, span.label_, span.kb_id_) for span in doc.spans["whichsense"]]
    return [(token._.sense, token._.sense_confidence) for token in doc], spans


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def own(tmp_path):
    (tmp_path / "mine.toml").write_text(SENSES)
    return pipeline(senses=str(tmp_path / "mine.toml"))


def test_spacy_finds_it_and_is_left_alone_until_then():
    code = """
import spacy
nlp = spacy.blank("en")
assert not spacy.tokens.Token.has_extension("sense")
nlp.add_pipe("whichsense")
print(nlp("A giraffe")[1]._.sense.name)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "giraffe.n.01\n"


def test_tokens_get_the_librarys_senses(nlp):
    doc = nlp(BANK)
    found = [(t.idx, t._.sense, t._.sense.key, t._.sense_confidence) for t in doc if t._.sense]
    choices = ws.tag(BANK, method="simplified-lesk")
    assert found == [(c.start, c.sense, c.sense.key, c.confidence) for c in choices]
    assert (doc[0]._.sense, doc[0]._.sense_confidence) == (None, None)


def test_expressions_are_spans(nlp):
    doc = nlp(TEXTS[2])
    took_place, new_york = doc.spans["whichsense"]
    assert (took_place.text, new_york.text) == ("took place", "New York")
    assert took_place.label_ == "happen.v.01"
    assert [token._.sense.id for token in took_place] == [took_place.kb_id_] * 2


@pytest.mark.parametrize(("field", "tags"), [("pos", ["NOUN", "VERB"]), ("tags", ["NN", "VB"])])
def test_spacys_tags_and_lemmas_are_obeyed(nlp, field, tags):
    for tag, pos in zip(tags, "nv", strict=True):
        assert nlp(Doc(nlp.vocab, ["bank"], **{field: [tag]}))[0]._.sense.pos == pos
    for lemma in ("leaf", "leave"):
        doc = nlp(Doc(nlp.vocab, ["leaves"], lemmas=[lemma], **{field: tags[:1]}))
        assert doc[0]._.sense.lemma == lemma


def test_sentences_are_spacys_or_else_ours(nlp):
    words = ["Deposit", "money", ".", "\n", "The", "bank", "shut"]
    whole = Doc(nlp.vocab, words, sent_starts=[True] + [False] * 6)
    split = Doc(nlp.vocab, words, sent_starts=[word in ("Deposit", "\n") for word in words])
    found = [nlp(doc)[5]._.sense.id for doc in (whole, split, "Deposit money.\n The bank shut")]
    assert found == ["08420278-n", "09213565-n", "09213565-n"]


@pytest.mark.parametrize("options", [{}, {"batch_size": 2}, {"batch_size": 2, "n_process": 2}])
def test_pipe_equals_one_call_each(nlp, options):
    assert list(map(annotations, nlp.pipe(TEXTS, **options))) == [
        annotations(nlp(t)) for t in TEXTS
    ]


@pytest.mark.parametrize("store_user_data", [False, True])
def test_it_survives_docbin(nlp, own, store_user_data):
    docs = [*nlp.pipe(TEXTS), own(BANK)]
    saved = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    loaded = list(DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab))
    assert list(map(annotations, loaded)) == list(map(annotations, docs))
    sense = loaded[-1][4]._.sense
    assert (sense.id, sense.gloss) == ("money $firm", "a business that keeps money")
    assert sense.examples == ["The bank refused the loan."]


def test_senses_follow_documents_that_are_joined_or_cut(nlp):
    joined = Doc.from_docs([nlp("The dog barked."), nlp(BANK)])
    assert joined[8]._.sense.id == "08420278-n"
    assert joined[6:].as_doc(copy_user_data=True)[2]._.sense.id == "08420278-n"


def test_a_second_run_replaces_the_first(nlp, own):
    assert [token.text for token in own(nlp(BANK)) if token._.sense] == ["bank"]


def test_a_saved_pipeline_needs_no_other_file(own, tmp_path):
    own.to_disk(tmp_path / "saved")
    (tmp_path / "mine.toml").unlink()
    loaded = spacy.load(tmp_path / "saved")
    loaded.to_disk(tmp_path / "saved")
    (doc,) = loaded.pipe([BANK], n_process=2)
    assert annotations(doc) == annotations(own(BANK))


def test_a_saved_pipeline_holds_its_model(tmp_path):
    uses = {"firm": BANK, "shore": "We sat on the bank of the river"}
    rows = [{"text": text, "word": "bank", "sense": sense} for sense, text in uses.items()]
    ws.train(rows).save(tmp_path / "model")
    pipeline(method=None, model=str(tmp_path / "model")).to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved")(BANK)[4]._.sense.id == "firm"


def test_other_languages_are_refused():
    with pytest.raises(ws.InputError, match="English only"):
        spacy.blank("de").add_pipe("whichsense")


def test_with_a_trained_pipeline():
    nlp = pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm").load()
    nlp.add_pipe("whichsense", config={"method": "simplified-lesk"})
    doc = nlp("She has deposited money in the bank, which is old.")
    senses = {token.text: token._.sense for token in doc}
    assert (senses["has"], senses["is"].lemma, senses["deposited"].pos) == (None, "be", "v")
    assert senses["bank"].id == "08420278-n"
