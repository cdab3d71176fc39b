import pytest

import whichsense as ws
from whichsense.formats import senses_file
from whichsense.inventory.own import OwnSense

SUIT = """
[suit.clothes]
gloss = "a jacket and trousers cut from one fabric"
examples = ["He wore a grey suit to the interview."]

[suit.lawsuit]
gloss = "a claim brought before a court"
cues = ["court", "filed"]

[suit.cards]
wordnet = ["suit.n.06"]
"""
USES = {
    "clothes": "She wore a suit with a blue jacket and trousers.",
    "lawsuit": "The plaintiff filed suits in a federal court.",
    "cards": "Hearts is the best suit among the playing cards in the pack.",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("method", [name for name in ws.METHODS if name != "first-sense"])
def test_every_method_reads_a_senses_file(method, path):
    path.write_text(SUIT)
    tagger = ws.Tagger(method, senses=path)
    for label, text in USES.items():
        (choice,) = tagger.tag(text)
        assert (choice.sense.id, choice.sense.key, choice.sense.name) == (label, None, None)
        assert choice.explain().reasons[0].sense == choice.sense


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_senses_file_as_windows_saves_it(encoding, path):
    path.write_text(
        '["café".place]\nGloss = "où l’on boit"\nexamples = "A café."\n', encoding, newline="\r\n"
    )
    assert senses_file.read(path) == [OwnSense("café", "place", "où l’on boit", ["A café."])]


def test_a_written_senses_file_reads_back(path):
    senses = [
        OwnSense("node.js", "a b", 'say "hi"\\\n\x7f😀', ["one", "two"], ["x"], ["dog.n.01"], "n")
    ]
    path.write_text(senses_file.dumps(senses), "utf-8")
    assert senses_file.read(path) == senses


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[a.b]\ngloss = "x"\n\n[a.c]\n', r"line 4.*needs at least one"),
        ('[a.b]\ngloss = "x"\n[a.c]\nglos = "y"', r"line 3.*unknown field 'glos'"),
        ('[a.b]\nwordnet = ["dog.n.99"]', r"line 1.*no sense 'dog.n.99'"),
        ('[a.b]\ngloss = "x"\npos = "q"', r"line 1.*not a part of speech"),
        ('[a]\ngloss = "x"', r"line 1.*\[a\.label\]"),
        ('[node.js.tool]\ngloss = "x"', r"line 1.*needs quotes"),
        ("[a.b]\ngloss = “x”", r"line 2.*straight quotes"),
        ("", "No sense"),
    ],
)
def test_a_faulty_file_is_told_its_line_and_cause(text, message, path):
    path.write_text(text, "utf-8")
    with pytest.raises(ws.InputError, match=rf"mine\.toml.*{message}"):
        ws.Tagger(senses=path)


def test_words_that_wordnet_lacks_are_found_in_any_inflection():
    words = ("yeet", "cold brew", "C++", "car")
    tagger = ws.Tagger(senses={word: {"mine": {"gloss": "something"}} for word in words})
    text = "She YEETED two cold brews, caring more for C++ than for yeeting."
    assert [choice.word for choice in tagger.tag(text)] == [
        "YEETED",
        "cold brews",
        "C++",
        "yeeting",
    ]


def test_wordnet_can_tag_the_rest(path):
    path.write_text(SUIT)
    choices = ws.Tagger(senses=path, with_wordnet=True).tag("He wore a business suit.")
    assert [(c.word, c.sense.name is None) for c in choices] == [
        ("wore", False),
        ("business", False),
        ("suit", True),
    ]


def test_a_use_that_fits_no_sense_gets_low_confidence(path):
    path.write_text(SUIT)
    fitting, strange = ws.Tagger(senses=path).tag_many(
        ["His suit was wrinkled.", "That time suits me."]
    )
    assert strange[0].confidence < 0.4 < 0.8 < fitting[0].confidence


def test_wordnets_senses_can_be_grouped():
    senses = {"land": {"wordnet": ["bank.n.01", "bank.n.03"]}, "firm": {"wordnet": ["bank.n.02"]}}
    tagger = ws.Tagger(senses={"bank": senses})
    (land,), (firm,), (neither,) = tagger.tag_many(
        ["We fished from the river bank.", "The bank lent us money.", "The pilot banked the plane."]
    )
    assert (land.sense.id, firm.sense.id) == ("land", "firm")
    assert neither.confidence < 0.3 < min(land.confidence, firm.confidence)
