import math

import pytest

import whichsense as ws

BANK = "I went to the bank to deposit my money"
SUITS = {
    "suit": {
        "clothes": {"examples": ["He wore a grey suit and a tie."]},
        "lawsuit": {"examples": ["The court dismissed the suit.", "She filed a suit."]},
    }
}


def test_simplified_lesk_is_the_textbooks_count():
    explanation = ws.disambiguate(BANK, "bank", method="simplified-lesk").explain()
    reasons = {reason.sense.id: reason for reason in explanation.reasons}
    assert explanation.context == ["went", "deposit", "money"]
    assert explanation.reasons[0].sense.id == "08420278-n"
    assert (reasons["08420278-n"].score, list(reasons["08420278-n"].words)) == (
        2,
        ["deposit", "money"],
    )
    assert reasons["09213565-n"].score == 0


def test_ties_go_to_the_commoner_sense():
    choice = ws.disambiguate("The bank has money", "bank", method="simplified-lesk")
    first, second = choice.explain().reasons[:2]
    assert first.score == second.score == 1
    assert first.sense.number < second.sense.number


@pytest.mark.parametrize(
    ("text", "word", "name", "partner"),
    [
        ("The mouth of the river", "mouth", "mouth.n.04", "river.n.01"),
        ("a mouse and a keyboard", "mouse", "mouse.n.04", "keyboard.n.01"),
    ],
)
def test_original_lesk_names_the_winning_pair(text, word, name, partner):
    best = ws.disambiguate(text, word, method="original-lesk").explain().reasons[0]
    assert best.sense.name == name
    assert partner in best.note
    assert len(best.words) == best.score


@pytest.mark.parametrize("method", ["extended-lesk", "corpus-lesk"])
@pytest.mark.parametrize(
    "text",
    [
        "Mayor William B. Hartsfield filed suit for divorce from his wife, Pearl Williams "
        "Hartsfield, in Fulton Superior Court Friday",
        "The judge threw out the suit that the plaintiff had brought before the court.",
    ],
)
def test_wider_signatures_find_the_lawsuit(method, text):
    assert ws.disambiguate(text, "suit", method=method).sense.name == "lawsuit.n.01"


@pytest.mark.parametrize("method", [name for name in ws.METHODS if "lesk" in name])
def test_no_overlap_falls_back_and_says_so(method):
    choice = ws.disambiguate("zzyzx bank qwxz", "bank", pos="n", method=method)
    assert choice.fallback
    assert choice.sense.name == "bank.n.01"


def test_the_window_counts_sentences():
    text = "He deposits money there. The bank is near."
    fallbacks = [
        ws.Tagger("simplified-lesk", window=w).disambiguate(text, "bank").fallback for w in (0, 1)
    ]
    assert fallbacks == [True, False]


def test_without_the_prior_the_best_score_wins():
    choice = ws.Tagger("extended-lesk", prior=0).disambiguate(
        "The pilot made a steep bank", "bank", pos="n"
    )
    scores = [reason.score for reason in choice.explain().reasons]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("senses", [None, SUITS])
def test_idf_weights_come_from_the_users_documents(senses):
    documents = ["the court sat"] * 12 + ["a tie"] * 3
    tagger = ws.Tagger("corpus-lesk", senses=senses, documents=documents)
    reasons = tagger.disambiguate("A court heard one suit", "suit").explain().reasons
    weight = next(reason.words["court"] for reason in reasons if "court" in reason.words)
    assert weight == pytest.approx(math.log2(15 / 12)) == pytest.approx(0.3219, abs=1e-4)


def test_own_senses_count_shared_words_without_stop_words():
    tagger = ws.Tagger("corpus-lesk", senses=SUITS, weighting="stopwords")
    reasons = tagger.disambiguate("They filed the suit in a court", "suit").explain().reasons
    assert [(r.sense.id, r.score) for r in reasons] == [("lawsuit", 2), ("clothes", 0)]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "lesk"},
        {"method": "neural", "window": 1},
        {"method": "extended-lesk", "weighting": "idf"},
        {"method": "corpus-lesk", "weighting": "tf"},
        {"method": "corpus-lesk", "documents": []},
        {"prior": -1},
        {"min_confidence": 2},
    ],
)
def test_options_that_cannot_apply_are_refused(options):
    with pytest.raises(ws.InputError):
        ws.Tagger(**options)


def test_a_printed_explanation_is_a_table():
    choice = ws.disambiguate("I deposit money at the bank", "bank", method="simplified-lesk")
    title, context, header, best, shared, *_ = str(choice.explain()).splitlines()
    assert (title, context) == ("bank, by simplified-lesk", "Context: {deposit, money}")
    assert header.split() == ["sense", "score", "confidence", "gloss"]
    assert best.split()[:2] == ["depository_financial_institution.n.01", "2"]
    assert shared.strip() == "shared: deposit, money"
