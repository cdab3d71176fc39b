"""What every method promises."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import pytest

import whichsense as ws
from whichsense.methods import discourse
from whichsense.text.passages import batches

# Model-labelled sentences of the kinds that trip other tools.
LINES = (Path(__file__).parent / "data" / "sentences.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
TEXTS = [case["text"] for case in CASES]


@pytest.fixture(scope="module", params=ws.METHODS)
def tagger(request):
    return ws.Tagger(request.param)


def test_each_case_has_its_span_and_an_accepted_candidate(tagger):
    for case in CASES:
        choice = tagger.disambiguate(case["text"], case["word"], start=case["start"])
        assert (choice.start, choice.word) == (case["start"], case["word"])
        assert {sense.id for sense, _ in choice.ranking} & set(case["accept"]), case


def test_the_default_gets_most_cases_right():
    choices = [ws.disambiguate(c["text"], c["word"], start=c["start"]) for c in CASES]
    assert sum(a.sense.id in c["accept"] for a, c in zip(choices, CASES, strict=True)) >= 27


def test_rankings_are_probabilities_and_records_never_overlap(tagger):
    for choices in tagger.tag_many(TEXTS):
        assert all(a.end <= b.start for a, b in pairwise(choices))
        for choice in choices:
            assert choice.ranking[0] == (choice.sense, choice.confidence)
            assert len({sense for sense, _ in choice.ranking}) == len(choice.ranking)
            assert sum(p for _, p in choice.ranking) == pytest.approx(1, abs=0.01)


def test_company_threads_and_pickling_change_no_bit(tagger):
    def plain(choices):
        return [(c.start, c.end, c.ranking) for c in choices]

    together = list(map(plain, tagger.tag_many(TEXTS)))
    with ThreadPoolExecutor(4) as pool:
        assert list(map(plain, pool.map(tagger.tag, TEXTS))) == together
    again = pickle.loads(pickle.dumps(tagger))
    assert list(map(plain, again.tag_many(TEXTS[::-1]))) == together[::-1]
    assert plain(pickle.loads(pickle.dumps(tagger.tag(TEXTS[0])))) == together[0]


@pytest.mark.parametrize("text", ["", " \n", "!?", "the of", "\ud800", []])
def test_a_text_without_content_words_gives_no_choices(tagger, text):
    assert tagger.tag(text) == []


def test_a_word_alone_falls_back_to_its_commonest_sense(tagger):
    choice = tagger.disambiguate("bank", "bank", pos="n")
    assert (choice.sense.name, choice.fallback) == ("bank.n.01", True)


def test_every_choice_can_be_explained(tagger):
    for choice in tagger.tag("The bank’s well-known manager looked the word up."):
        reasons = choice.explain().reasons
        assert [(r.sense, r.confidence) for r in reasons] == choice.ranking


def test_messages_say_what_is_absent(tagger):
    with pytest.raises(ws.NotFoundError, match="does not occur in the text"):
        tagger.disambiguate("The river is wide.", "bank")
    with pytest.raises(ws.NotFoundError, match="not in WordNet"):
        tagger.disambiguate("A zzyzx is here.", "zzyzx")
    with pytest.raises(ws.NotFoundError, match="only at 4"):
        tagger.disambiguate("The bank is here.", "bank", start=12)
    with pytest.raises(ws.InputError, match="string"):
        tagger.tag(None)


def test_tag_many_is_lazy():
    endless = (f"The dog barked {n} times." for n in count())
    assert next(ws.Tagger("first-sense").tag_many(endless))[0].word == "dog"


@pytest.mark.parametrize(("word", "country"), [("turkey", "turkey.n.02"), ("china", "china.n.01")])
def test_the_default_reads_letter_case(word, country):
    def name(written):
        return ws.disambiguate(f"She really loves {written}.", word).sense.name

    assert name(word.title()) == country != name(word)


def test_the_default_names_the_words_that_mattered():
    best = (
        ws.disambiguate("We fished from the muddy bank of the river.", "bank").explain().reasons[0]
    )
    assert best.sense.name == "bank.n.01"
    assert best.words.keys() <= {"fished", "muddy", "of", "river"}
    assert ws.disambiguate("The crane laid eggs.", "crane").explain().reasons[0].words


@pytest.mark.parametrize(
    ("word", "text", "numbers"),
    [
        ("bank", "I paid it into my bank. We sat on the grassy bank of the river.", [2, 1]),
        ("bat", "He swung the bat and hit a home run. At dusk a bat flew out of the cave.", [5, 1]),
        ("plant", "The plant employs 300 workers. She watered the plant on the sill.", [1, 2]),
    ],
)
def test_neighbouring_sentences_keep_their_own_senses(word, text, numbers):
    assert [choice.sense.number for choice in ws.tag(text, word=word)] == numbers


def test_only_other_sentences_support_a_sense():
    text = "The crane lifted a crane. A crane flew."
    (choices,) = ws.Tagger("first-sense").tag_batch(next(batches([text])), word="crane", pos="n")
    candidates = choices.candidates
    last_senses = 50.0 * np.isin(np.arange(len(candidates.rows)), candidates.bounds[1:] - 1)
    support = discourse.support(candidates, last_senses)
    assert support[last_senses > 0] == pytest.approx([1 / 2, 1 / 2, 2 / 3])
    assert support[last_senses == 0] == pytest.approx(0)


def test_weak_choices_can_be_dropped():
    everything, sure = (ws.Tagger(min_confidence=p).tag(" ".join(TEXTS[:5])) for p in (0, 0.8))
    assert sure == [choice for choice in everything if choice.confidence >= 0.8] != everything


def test_coarse_choices_add_up_their_groups():
    fine, coarse = (
        ws.Tagger(coarse=c).disambiguate(TEXTS[0], "bank", pos="n") for c in (False, True)
    )
    assert coarse.sense == fine.sense
    assert coarse.confidence > fine.confidence
    assert len(coarse.ranking) < len(fine.ranking)
    assert sum(p for _, p in coarse.ranking) == pytest.approx(1, abs=0.01)
