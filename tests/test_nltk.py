import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("nltk", reason="needs the nltk extra")

import nltk.wsd
from nltk.corpus import wordnet as wn

import whichsense as ws
from whichsense.nltk import lesk

try:
    wn.ensure_loaded()
except LookupError:
    pytest.skip("needs NLTK's WordNet: nltk.download('wordnet')", allow_module_level=True)

SENTENCE = "I went to the bank to deposit my money"
TOKENS = SENTENCE.split()
FINANCIAL = wn.synset("depository_financial_institution.n.01")


def test_it_has_nltks_signature():
    def shape(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    theirs = shape(nltk.wsd.lesk)  # older releases lack `lang`
    assert shape(lesk)[: len(theirs)] == theirs
    assert shape(lesk)[4:] == [("lang", "eng")]


@pytest.mark.parametrize("shape", [list, tuple, iter, " ".join])
@pytest.mark.parametrize("pos", [None, "", "n", "NN"])
def test_it_returns_nltks_synset(shape, pos):
    found = lesk(shape(TOKENS), "bank", pos)
    assert (type(found), found) == (type(FINANCIAL), FINANCIAL)


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("The banks raised their interest rates on loans", "banks"),
        ("The banks raised their interest rates on loans", "bank"),
        ("She saw a heron on the river", "saw"),
        ("Dry leaves fell from the tree", "leaves"),
        ("The meeting took place at noon", "take_place"),
        ("It was a hard and bitter winter", "bitter"),
    ],
)
def test_it_answers_as_the_default_method_does(sentence, word):
    found = lesk(sentence.split(), word)
    assert found.offset() == int(ws.disambiguate(sentence.split(), word).sense.id[:-2])


def test_satellites_are_matched_by_offset():
    for sense in ws.senses("light", "a"):
        given = wn.synset_from_pos_and_offset("a", int(sense.id[:-2]))
        assert lesk("a light meal", "light", synsets=[given, given]) is given
    assert lesk("an enormous house", "enormous", "a").pos() == "s"
    assert lesk("a hot stove", "hot", "s").pos() == "s"


def test_pos_overrules_our_tagger_and_picks_the_occurrence():
    assert lesk(TOKENS, "bank", "v").pos() == "v"
    text = "They will book a room at the hotel . I read a book by a famous author".split()  # noqa: SIM905
    assert lesk(text, "book", "n").name() == "book.n.01"


@pytest.mark.parametrize(
    ("word", "options"),
    [
        ("xyzzy", {}),
        ("the", {}),
        ("", {}),
        ("bank", {"pos": "r"}),
        ("bank", {"pos": "DT"}),
        ("bank", {"synsets": []}),
        ("bank", {"synsets": [FINANCIAL], "pos": "v"}),
    ],
)
def test_none_where_nltk_gives_none(word, options):
    assert lesk(TOKENS, word, **options) is nltk.wsd.lesk(TOKENS, word, **options) is None


def test_synsets_limit_the_choice():
    assert lesk(TOKENS, "bank", synsets=iter(wn.synsets("bank"))) == FINANCIAL
    rest = [synset for synset in wn.synsets("bank") if synset != FINANCIAL]
    assert lesk(TOKENS, "bank", synsets=rest) in rest
    verbs = wn.synsets("bank", "v")
    assert lesk(TOKENS, "bank", synsets=verbs) in verbs


def test_synsets_of_other_words_compete_by_their_definitions():
    given = [wn.synset("bank.n.01"), wn.synset("dog.n.01")]
    assert lesk("the bank barked all night at the wolf", "bank", synsets=given) in given
    given = [wn.synset("piano.n.01"), wn.synset("dog.n.01")]
    assert lesk("the zorb barked all night at the wolf", "zorb", synsets=given) == given[1]


@pytest.mark.parametrize("context", [[], "", ["deposit", "", "money"], {"deposit", "money"}])
def test_the_word_may_be_absent(context):
    assert lesk(context, "bank", "n") in wn.synsets("bank", "n")
    assert lesk(context, "hot dog") in wn.synsets("hot_dog")


def test_a_token_may_be_a_phrase():
    assert lesk(["He", "ate", "a", "hot_dog"], "hot_dog") in wn.synsets("hot_dog")


def test_what_it_cannot_do_is_said():
    with pytest.raises(ValueError, match="English only"):
        lesk(["la", "banque"], "banque", lang="fra")
    for context, word in ([("bank", "NN")], "bank"), (None, "bank"), (TOKENS, None):
        with pytest.raises(ws.InputError, match="string"):
            lesk(context, word)


def test_threads_agree():
    words = "mouse plant spring bark light match seal pitch".split() * 3  # noqa: SIM905

    def choose(word):
        return lesk(f"We talked about the {word} all day", word)

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(choose, words))
    assert found == list(map(choose, words))
    assert all(synset in wn.synsets(word) for word, synset in zip(words, found, strict=True))
