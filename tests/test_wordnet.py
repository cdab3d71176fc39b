import json
import pickle

import pytest

import whichsense as ws
from whichsense.inventory import homonyms, wordnet


@pytest.mark.parametrize(
    "identifier",
    [
        "dog.n.01",
        "Dog.N.1",
        "dog%1:05:00::",
        "02084071-n",
        "2084071n",
        "i46360",
        "domestic_dog.n.01",
    ],
)
def test_a_sense_is_found_by_any_identifier(identifier):
    assert ws.sense(identifier).id == "02084071-n"


@pytest.mark.parametrize("identifier", ["dog.n.99", "dog.n.00", "dog", "", "dog%9:00:00::", "i0"])
def test_an_unknown_identifier_says_how_senses_are_written(identifier):
    with pytest.raises(ws.NotFoundError, match=r"dog\.n\.01"):
        ws.sense(identifier)


def test_a_sense_has_its_facts():
    dog = ws.sense("dog.n.01")
    assert (dog.key, dog.pos, dog.supersense, dog.count) == (
        "dog%1:05:00::",
        "n",
        "noun.animal",
        42,
    )
    assert dog.synonyms == ["dog", "domestic dog", "Canis familiaris"]
    assert dog.examples == ["the dog barked all night"]
    assert [s.name for s in dog.hypernyms] == ["canine.n.02", "domestic_animal.n.01"]
    assert dog.hypernym_path[-1].name == "entity.n.01"
    assert ws.sense("puppy.n.01") in dog.hyponyms
    assert ws.sense("good.a.01").antonyms == [ws.sense("bad.a.01")]


def test_a_word_has_its_own_numbers_and_keys():
    river, money = ws.senses("bank", "n")[:2]
    assert river.name == "bank.n.01"
    assert (money.name, money.number) == ("depository_financial_institution.n.01", 2)
    assert money.key == "bank%1:14:00::"
    assert money == ws.sense("bank.n.02") == ws.sense(money.name)


def test_satellites_are_adjectives_under_wordnets_own_numbers():
    assert ws.sense("bright.s.03").id == "01335458-a"
    assert ws.sense("bright.s.03") in ws.senses("bright", "a")


@pytest.mark.parametrize(
    ("form", "pos", "lemmas"),
    [
        ("Geese", "n", {"goose"}),
        ("leaves", "NNS", {"leaf", "leave"}),
        ("took place", "VERB", {"take_place"}),
        ("attorneys general", None, {"attorney_general"}),
        ("mothers-in-law", None, {"mother-in-law"}),
        ("hoped", "v", {"hope"}),
        ("hopped", "v", {"hop"}),
        ("boss", "n", {"boss"}),
        ("cafés", None, {"cafe"}),
        ("zzyzx", None, set()),
    ],
)
def test_any_inflection_finds_its_lemmas(form, pos, lemmas):
    assert {sense.lemma for sense in ws.senses(form, pos)} == lemmas


def test_every_hypernym_path_ends():
    assert len(ws.sense("restrain.v.01").hypernym_path) < 20


def test_ili_ids_count_adjectives_adverbs_verbs_nouns():
    assert ws.sense("i1").name == "able.a.01"
    assert ws.sense("i117659").id == "15300051-n"


def test_a_pickled_sense_is_small_and_equal():
    packed = pickle.dumps(ws.sense("dog.n.01"))
    assert len(packed) < 500
    assert pickle.loads(packed) == ws.sense("dog.n.01")


def test_an_unknown_word_gets_near_spellings():
    with pytest.raises(ws.NotFoundError, match="Did you mean: bank"):
        wordnet().require("bnak")


def test_a_bad_part_of_speech_is_named():
    with pytest.raises(ws.InputError, match="'DT'"):
        ws.senses("bank", "DT")


def test_groups_part_homonyms_and_keep_metaphors():
    banks, mouths = (homonyms.numbered(ws.senses(word)) for word in ("bank", "mouth"))
    assert banks[ws.sense("bank.n.01")] != banks[ws.sense("bank.n.02")]
    assert banks[ws.sense("bank.n.02")] == banks[ws.sense("bank.n.09")]
    assert mouths[ws.sense("mouth.n.01")] == mouths[ws.sense("mouth.n.04")]


def test_the_commands(run):
    listed = json.loads(run("senses", "bank", "--pos", "n", "--grouped", "--format", "json"))
    assert len(listed) == 10
    assert {"sense", "key", "name", "pos", "gloss", "group"} <= listed[0].keys()
    assert "Group 2" in run("senses", "bank", "--grouped")
    assert "bank.n.02  a financial institution" in run("senses", "banks")
    assert "entity.n.01" in run("show", "dog.n.01")


def test_a_word_given_for_a_sense_gets_its_senses_named():
    with pytest.raises(ws.NotFoundError, match=r"'pine' is a word.*pine\.n\.01, pine\.n\.02"):
        ws.sense("pine")
