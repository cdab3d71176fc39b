from itertools import pairwise

import pytest

import whichsense as ws
from whichsense.documents import Document, Token
from whichsense.text import passages, pieces
from whichsense.text.tokens import sentence_starts, tokenise
from whichsense.words import words_in


def lemmas(text, **options):
    return {c.word: c.lemma for c in ws.tag(text, method="first-sense", **options)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("don’t can't", ["do", "n’t", "ca", "n't"]),
        ("the bank's o'clock", ["the", "bank", "'s", "o'clock"]),
        ("U.S. costs 1,000.50", ["U.S.", "costs", "1,000.50"]),
        ("(https://a.org/x?y=1).", ["(", "https://a.org/x?y=1", ")", "."]),
        ("cafe\u0301 fi\u00adnance", ["cafe\u0301", "fi\u00adnance"]),
        ("pen🖊 _bank_", ["pen", "🖊", "_", "bank", "_"]),
    ],
)
def test_tokens(text, words):
    assert words_in(text) == words


def test_marks_and_capitals_neither_shift_offsets_nor_hide_words():
    text = "😀 İstanbul’s “BANK” didn’t lend to a state-owned café\u00a0today."
    choices = ws.tag(text, method="first-sense")
    assert all(text[c.start : c.end] == c.word for c in choices)
    assert {"bank", "lend", "state", "cafe"} <= {c.lemma for c in choices}


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("The wedding took place in June.", "took place", "take_place"),
        ("Two attorneys general spoke.", "attorneys general", "attorney_general"),
        ("She looked the word up.", "looked", "look_up"),
        ("It is a well-known fact.", "well-known", "well-known"),
        ("They will re-elect her.", "re-elect", "reelect"),
        ("We sold the towel racks.", "towel racks", "towel_rack"),
        ("I saw a rainbow.", "saw", "see"),
        ("The leaves fell.", "leaves", "leaf"),
    ],
)
def test_lemmas_and_expressions(text, word, lemma):
    assert lemmas(text)[word] == lemma


def test_chance_neighbours_stay_apart():
    assert "came" in lemmas("They came in a car.")
    assert "went" in lemmas("I went to the bank.")
    assert "hot" in lemmas("The day was hot. Dog owners stayed in.")


def test_a_split_verbs_particle_gets_no_record():
    assert "up" not in lemmas("She looked the word up.")


def test_auxiliaries_addresses_and_unknown_people_get_no_sense():
    found = lemmas("Pearl Hartsfield has been writing to mail@bank.com and www.river.org today.")
    assert set(found) == {"writing", "today"}
    assert "has" in lemmas("She has a car.")
    assert "Albert Einstein" in lemmas("They met Albert Einstein there.")


def test_a_word_is_found_in_any_case_and_inflection_and_inside_expressions():
    text = "Banks fail. She banked it in a bank account, not an embankment."
    assert list(lemmas(text, word="bank")) == ["Banks", "banked", "bank"]
    assert ws.disambiguate("They can swim.", "can", method="first-sense").lemma == "can"


def test_a_phrasal_verb_competes_for_its_head():
    choice = ws.disambiguate("The plane took off.", "take", method="first-sense")
    assert choice.word == "took"
    assert {"take", "take_off"} <= {sense.lemma for sense, _ in choice.ranking}


@pytest.mark.parametrize("pos", ["v", "VB", "VERB"])
def test_a_given_part_of_speech_is_obeyed(pos):
    ranking = ws.disambiguate("I went to the bank", "bank", pos=pos, method="first-sense").ranking
    assert {sense.pos for sense, _ in ranking} == {"v"}


def test_given_tokens_lemmas_and_tags_are_obeyed():
    tokens = [Token(0, 3, True, "the", "DET"), Token(4, 10, False, "leave", "NOUN")]
    assert lemmas(Document("the leaves", tokens)) == {"leaves": "leave"}
    assert lemmas(["Dogs", "bark", "."]) == {"Dogs": "dog", "bark": "bark"}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_wrapped_line_continues_its_sentence_and_a_blank_one_ends_it(ending):
    text = ending.join(["A title", "", "The hot", "dog was tasty."])
    assert tokenise([Document(text)]).sentence_bounds.tolist() == [0, 2, 8]


def test_a_long_sentence_is_cut_into_overlapping_chunks():
    tokens = tokenise([Document("word " * 1000)])
    chunks = pieces.chunk(tokens, pieces.shipped_vocabulary().pieces(tokens))
    assert (chunks.end - chunks.start).max() == pieces.CHUNK
    assert (chunks.start[1:] < chunks.owned[1:]).all()
    assert (chunks.owned[1:] < chunks.end[:-1]).all()


@pytest.mark.parametrize("unit", ["The old bank closed. ", "the old bank and "])
def test_a_long_document_loses_and_doubles_nothing(unit):
    text = unit * (3 * passages.BATCH // len(unit))
    choices = ws.tag(text, word="bank", method="first-sense")
    assert [c.start for c in choices] == list(range(8, len(text), len(unit)))
    assert choices.text == text


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("Bank", ["bank"]),
        ("Naïve", ["naive"]),
        ("riverbanks", ["river", "##bank", "##s"]),
        ("o’clock", ["o", "'", "clock"]),
        ("\u200b", ["[UNK]"]),
        ("a" * 101, ["[UNK]"]),
    ],
)
def test_word_pieces_are_berts_with_any_version_of_tokenizers(form, expected):
    vocabulary = pieces.shipped_vocabulary()
    spelt = (vocabulary.folder / "vocab.txt").read_text("utf-8").split("\n")
    _, count, *numbers = vocabulary.table([form])[0]
    assert [spelt[number] for number in numbers[:count]] == expected


def test_a_long_speech_is_cut_into_its_sentences_and_a_short_one_is_not():
    body = "The road was long and the night was dark. " * 8
    text = f'She said, "{body}Stop!" and he did. "I left. It was late." "{body}Go."'
    found = [text[a:b].strip() for a, b in pairwise([*sentence_starts(text), len(text)])]
    road = body[:41]
    assert found[:9] == [f'She said, "{road}', *[road] * 7, 'Stop!" and he did.']
    assert found[9:] == ['"I left. It was late."', f'"{road}', *[road] * 7, 'Go."']
