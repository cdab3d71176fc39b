import pickle

import pytest

pytest.importorskip("wn", reason="needs the wn extra")

import wn

import whichsense as ws
from whichsense.inventory import other_wordnets

ABOUT = 'label="Test" email="test@example.org" license="MIT"'
RIVER, FIRM = ws.senses("bank")[:2]
BIRD, NATION = ws.senses("turkey")[:2]
GEESE = ws.sense("goose.n.01")
TINY = f"""
<Lexicon id="t" version="1" language="en" {ABOUT}>
  <LexicalEntry id="t-bank-n"><Lemma writtenForm="bank" partOfSpeech="n"/>
    <Sense id="t-bank__1.17.01.." synset="t-1-n"/>
    <Sense id="t-bank__1.14.00.." synset="t-2-n"/>
    <Sense id="t-bank-new" synset="t-3-n"><Example>a bank of blinking servers</Example></Sense>
  </LexicalEntry>
  <LexicalEntry id="t-Turkey-n"><Lemma writtenForm="Turkey" partOfSpeech="n"/>
    <Sense id="t-Turkey-1" synset="t-5-n"/></LexicalEntry>
  <LexicalEntry id="t-turkey-n"><Lemma writtenForm="turkey" partOfSpeech="n"/>
    <Sense id="t-turkey-1" synset="t-4-n" dc:identifier="turkey%1:05:00::"/></LexicalEntry>
  <LexicalEntry id="t-goose-n"><Lemma writtenForm="goose" partOfSpeech="n"/>
    <Sense id="t-goose-1" synset="t-6-n"><Count>7</Count></Sense></LexicalEntry>
  <LexicalEntry id="t-rack-n"><Lemma writtenForm="server rack" partOfSpeech="n"/>
    <Sense id="t-rack-1" synset="t-3-n"/></LexicalEntry>
  <LexicalEntry id="t-yeet-v"><Lemma writtenForm="yeet" partOfSpeech="v"/><Form writtenForm="yote"/>
    <Sense id="t-yeet-1" synset="t-7-v"><SenseRelation relType="derivation" target="t-yeety-1"/>
    </Sense></LexicalEntry>
  <LexicalEntry id="t-yeety-a"><Lemma writtenForm="yeety" partOfSpeech="a"/>
    <Sense id="t-yeety-1" synset="t-8-s"/></LexicalEntry>
  <LexicalEntry id="t-and-c"><Lemma writtenForm="and" partOfSpeech="c"/>
    <Sense id="t-and-1" synset="t-9-c"/></LexicalEntry>
  <Synset id="t-1-n" ili="{RIVER.ili}" partOfSpeech="n" lexfile="noun.object">
    <Definition>sloping land beside a river</Definition></Synset>
  <Synset id="t-2-n" ili="{FIRM.ili}" partOfSpeech="n">
    <Definition>a firm that keeps deposits of money</Definition>
    <Example>"the bank lent it"</Example></Synset>
  <Synset id="t-3-n" ili="in" partOfSpeech="n" members="t-rack-1 t-bank-new">
    <Definition>a frame of computers in a data centre</Definition>
    <ILIDefinition>a frame of computers in a data centre</ILIDefinition>
    <SynsetRelation relType="holo_part" target="t-2-n"/>
    <SynsetRelation relType="hypernym" target="t-10-n"/></Synset>
  <Synset id="t-4-n" ili="{BIRD.ili}" partOfSpeech="n"><Definition>a bird</Definition></Synset>
  <Synset id="t-5-n" ili="{NATION.ili}" partOfSpeech="n"><Definition>a nation</Definition></Synset>
  <Synset id="t-6-n" ili="{GEESE.ili}" partOfSpeech="n"/>
  <Synset id="t-7-v" ili="" partOfSpeech="v"><Definition>throw hard</Definition></Synset>
  <Synset id="t-8-s" ili="" partOfSpeech="s"><Definition>easy to throw</Definition></Synset>
  <Synset id="t-9-c" ili="" partOfSpeech="c"/>
  <Synset id="t-10-n" ili="" partOfSpeech="n"><Definition>has no word</Definition></Synset>
</Lexicon>"""
EXTENSION = f"""
<LexiconExtension id="x" version="1" language="en" {ABOUT}><Extends id="t" version="1"/>
  <LexicalEntry id="x-shore-n"><Lemma writtenForm="shore" partOfSpeech="n"/>
    <Sense id="x-shore-1" synset="t-1-n"/></LexicalEntry>
  <ExternalSynset id="t-1-n"/>
</LexiconExtension>"""
SERVERS = "The data centre has a bank of computers"


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)

    def install(lexicon):
        (tmp_path / "lexicon.xml").write_text(
            '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
            '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n<LexicalResource '
            f'xmlns:dc="https://globalwordnet.github.io/schemas/dc/">{lexicon}</LexicalResource>'
        )
        wn.add(tmp_path / "lexicon.xml", progress_handler=None)

    install(TINY)
    return install


@pytest.fixture
def tiny(install):
    return other_wordnets.load("t:1")


def test_it_reads_what_wn_reads(tiny):
    synsets = [s for s in wn.synsets(lexicon="t:1") if s.lemmas() and s.pos != "c"]
    assert len(synsets) == len(tiny.tables["synset.pos"]) == 8
    for synset in synsets:
        sense = tiny.sense(synset.id)
        assert (sense.gloss, sense.synonyms) == (synset.definition(), synset.lemmas())
        assert (sense.ili, sense.supersense) == (synset.ili or None, synset.lexfile())


def test_names_keys_and_examples(tiny):
    river, firm, rack = tiny.senses("banks")
    assert [s.name for s in (river, firm, rack)] == ["bank.n.01", "bank.n.02", "server_rack.n.01"]
    assert (firm.key, rack.key) == ("bank%1:14:00::", "t-bank-new")
    assert tiny.sense("turkey%1:05:00::").id == "t-4-n"
    assert (firm.examples, rack.examples) == (["the bank lent it"], ["a bank of blinking servers"])
    assert rack.relations == {"part_holonym": [firm]}
    assert tiny.sense("yeet.v.01").relations["derivation"][0].name == "yeety.s.01"


def test_counts_and_irregular_forms_carry_over(tiny):
    assert [s.count for s in tiny.senses("bank")] == [RIVER.count, FIRM.count, 0]
    assert [s.ili for s in tiny.senses("turkey")] == [BIRD.ili, NATION.ili]
    assert [(s.lemma, s.count) for s in tiny.senses("geese")] == [("goose", 7)]
    assert [s.lemma for s in tiny.senses("yote")] == ["yeet"]


@pytest.mark.parametrize(
    "method", [m for m in ws.METHODS if m not in ("first-sense", "original-lesk")]
)
def test_old_and_new_senses_are_chosen(tiny, method):
    tagger = ws.Tagger(method, inventory=tiny)
    assert tagger.disambiguate("I deposit my money at the bank", "bank").sense.id == "t-2-n"
    assert tagger.disambiguate("We sat on the river bank", "bank").sense.id == "t-1-n"
    choice = tagger.disambiguate(SERVERS, "bank")
    assert {sense.id: score > 0 for sense, _, score, *_ in choice.explain().reasons}["t-3-n"]


def test_its_phrases_are_found(tiny):
    tagger = ws.Tagger("first-sense", inventory=tiny)
    (choice,) = tagger.tag("We filled two server racks.")
    assert (choice.word, choice.sense.id) == ("server racks", "t-3-n")


def test_an_extension_comes_with_its_base(install):
    install(EXTENSION)
    assert other_wordnets.load("x").sense("t-1-n").synonyms == ["bank", "shore"]
    assert other_wordnets.load("t").sense("t-1-n").synonyms == ["bank"]


def test_the_cache_is_used_and_mended(tiny, tmp_path, monkeypatch):
    (cache,) = (tmp_path / "whichsense").iterdir()
    for damaged in (b"", b"text", cache.read_bytes()[:-100]):
        cache.write_bytes(damaged)
        other_wordnets._load.cache_clear()
        assert other_wordnets.load("t").senses("bank") == tiny.senses("bank")
    other_wordnets._load.cache_clear()
    monkeypatch.delattr(other_wordnets, "compile_tables")
    tagger = ws.Tagger("simplified-lesk", inventory=other_wordnets.load("t"))
    cache.unlink()
    assert pickle.loads(pickle.dumps(tagger)).disambiguate(SERVERS, "bank").sense.id == "t-3-n"


def test_a_reinstalled_lexicon_is_read_again(tiny, install):
    wn.remove("t:1", progress_handler=None)
    install(TINY.replace("a bird", "a fowl"))
    assert other_wordnets.load("t:1").sense("t-4-n").gloss == "a fowl"


def test_it_works_where_no_cache_can_be_written(install, tmp_path):
    (tmp_path / "whichsense").touch()
    assert other_wordnets.load("t").sense("t-4-n").gloss == "a bird"


def test_bad_specs_are_explained(install):
    install(TINY.replace('version="1"', 'version="2"'))
    install(f'<Lexicon id="fr" version="1" language="fr" {ABOUT}/>')
    install(f'<Lexicon id="empty" version="1" language="en" {ABOUT}/>')
    causes = {"oewn": "only t:1, t:2", "": "No lexicon", "t:*": "one of: t:1, t:2"}
    for spec, cause in (causes | {"fr": "English only", "empty": "no nouns"}).items():
        with pytest.raises(ws.WhichsenseError, match=cause):
            other_wordnets.load(spec)


def test_spacy_tokens_carry_its_senses(tiny):
    nlp = pytest.importorskip("spacy", reason="needs the spacy extra").blank("en")
    nlp.add_pipe("whichsense", config={"lexicon": "t", "method": "simplified-lesk"})
    assert nlp(SERVERS)[5]._.sense == tiny.sense("t-3-n")
