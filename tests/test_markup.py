from lxml import html

import whichsense as ws
from whichsense import markup

SENTENCE = "I went to the bank to deposit my money"


def cells(page: str) -> list[list[str]]:
    rows = html.fromstring(page).xpath("//tbody/tr")
    return [[cell.text_content() for cell in row] for row in rows]


def test_a_sense_shows_its_entry():
    text = html.fromstring(markup.sense_html(ws.sense("dog.n.01"))).text_content()
    for fact in ("dog.n.01", "02084071-n", "genus Canis", "barked", "domestic dog", "→ entity"):
        assert fact in text


def test_senses_are_a_row_each():
    senses = ws.senses("crane")
    assert [row[0] for row in cells(markup.senses_html(senses))] == [s.name for s in senses]
    assert "No senses" in markup.senses_html([])


def test_a_choice_shows_its_ranking():
    choice = ws.disambiguate(SENTENCE, "bank", method="simplified-lesk")
    rows = cells(markup.choice_html(choice))
    assert [row[0] for row in rows] == [sense.name for sense, _ in choice.ranking]
    assert rows[0][1].strip() == f"{choice.confidence:.0%}"


def test_an_explanation_is_the_textbook_table():
    page = markup.explanation_html(
        ws.disambiguate(SENTENCE, "bank", method="simplified-lesk").explain()
    )
    assert "went, deposit, money" in page
    assert cells(page)[0][2:4] == ["deposit money", "2"]


def test_a_fallback_is_said():
    choice = ws.disambiguate("The bank.", "bank", method="simplified-lesk")
    assert "no evidence" in markup.choice_html(choice)
    assert "no evidence" in markup.explanation_html(choice.explain())


def test_the_users_text_stays_text():
    text = '🏦 <b>The bank</b> & "its" $5 or $6 <script>loan</script>'
    sense = {"gloss": '"><img src=x> a loan', "examples": ["<hr>"]}
    choices = ws.Tagger("simplified-lesk", senses={"bank": {"<u>": sense}}).tag(text)
    whole = markup.choices_html(text, choices)
    assert html.fromstring(whole).find("p").text_content() == text
    for page in (
        whole,
        markup.choice_html(choices[0]),
        markup.explanation_html(choices[0].explain()),
        markup.sense_html(choices[0].sense),
        markup.senses_html([choices[0].sense]),
    ):
        tree = html.fromstring(page)
        assert not tree.xpath("//script | //img | //u | //hr")
        assert "<u>" in tree.text_content()
        assert "mathjax_ignore" in tree.classes


def test_a_lone_surrogate_can_be_stored():
    text = "A bank \ud800"
    assert b"bank" in markup.choices_html(text, ws.tag(text, method="first-sense")).encode()


def test_a_long_text_is_cut_short():
    text = "The dog barked. " * 300
    page = markup.choices_html(text, ws.tag(text, method="first-sense"))
    assert len(cells(page)) == 500
    assert "and 100 more" in page
