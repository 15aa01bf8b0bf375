import json
import zipfile

import pytest

from flekta.plugin import FlektaError
from flekta_turkish.building.__main__ import main
from flekta_turkish.building.given import given_examples, without_slips
from flekta_turkish.building.lexicon import morphotactics
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.listing import list_readings
from flekta_turkish.building.sources.corpora import (
    BOUN,
    TRMOR,
    GoldSentence,
    GoldToken,
    amended,
    read_conllu,
    read_trmor,
    with_names_marked,
)
from flekta_turkish.building.sources.lookalikes import Lookalikes
from flekta_turkish.building.sources.root_lists import FILES, read_root_lists
from flekta_turkish.building.sources.zemberek import NAME_FILES, read_zemberek
from flekta_turkish.building.training import Sources, train
from flekta_turkish.morphology.backend import shipped_model
from flekta_turkish.morphology.model import SHIPPED, TurkishModel

DICTIONARY = (
    "kitap\nburun [A:LastVowelDrop]\nsaat [A:InverseHarmony, NoVoicing]\ntuz\nyazmak\nyaz\n"
)
TRMOR_FILE = """\
bu\tbu+Det
yaz\tyaz+Noun+A3sg+Pnon+Nom\tyaz+Verb+Pos+Imp+A2sg

sana\tsan+Noun+A3sg+Pnon+Dat\tsen+Pron+Pers+A2sg+Pnon+Dat
yaz\tyaz+Verb+Pos+Imp+A2sg\tyaz+Noun+A3sg+Pnon+Nom

"""
TREEBANK = ("tuzlu tuzlu ADJ", "yazıldı yaz VERB", "kitabı kitap X")


@pytest.fixture
def trmor(tmp_path):
    (tmp_path / "trmor.txt").write_text(TRMOR_FILE, encoding="utf-8")
    return read_trmor(tmp_path / "trmor.txt")


def test_the_shipped_model_is_small_credited_and_built_from_the_present_grammar():
    manifest = json.loads(zipfile.ZipFile(SHIPPED).read("manifest.json"))
    assert SHIPPED.stat().st_size < 3e6
    assert all(source["makers"] and source["licence"] for source in manifest["sources"])
    assert manifest["grammar"] == morphotactics.grammar_checksum(), (
        "Rebuild: see docs/guide/turkish.md"
    )


def test_a_model_is_built_from_a_dictionary_and_sentences(tmp_path, trmor):
    for name in ("non-tdk", "abbreviations", *NAME_FILES):
        (tmp_path / f"{name}.dict").touch()
    (tmp_path / "master-dictionary.dict").write_text(DICTIONARY, encoding="utf-8")
    tokens = tuple(GoldToken(form, (), *tags) for form, *tags in map(str.split, TREEBANK))
    sentences = trmor * 30 + [GoldSentence(tokens, BOUN)] * 80
    frequencies = {"kitaplar": 1e-3, "yazma": 1e-4, "yazmak": 1e-5, "yazdırmak": 1e-4}
    train(Sources(read_zemberek(tmp_path), frequencies, sentences)).save(tmp_path / "small", {})

    expected = {
        "burnum": {("burun", "NOUN")},
        "saatsiz": {("saatsiz", "ADJ")},
        "yazıldı": {("yaz", "VERB")},
        "yazdırdı": {("yazdır", "VERB")},
        "yazmalar": {("yazma", "NOUN")},
        "kitabı": {("kitap", "X")},
    }
    found = {form: set() for form in expected}
    for reading in list_readings(
        TurkishModel.load(tmp_path / "small").lexicon, list(expected)
    ).readings:
        found[reading.form].add((reading.lemma, reading.upos))
    assert all(expected[form] <= found[form] for form in expected), found


def test_statements_become_commands():
    tokens = (
        GoldToken("Evi", (), "ev", "NOUN", "Acc"),
        GoldToken("açtı", (), "aç", "VERB"),
        GoldToken("."),
    )
    lookalikes = Lookalikes(shipped_model().lexicon, [], {"koyun": 1e-4})
    commands = lookalikes.sentences([GoldSentence(tokens, BOUN)] * 200)
    typed = {" ".join(token.form for token in command.tokens) for command in commands}
    assert {"Evi açın .", "Aç evi !", '" Aç ! "', "Evi koyun ."} <= typed


def test_the_root_lists_give_compounds_and_marks(tmp_path):
    header = "tag\troot\tmorphophonemics\tfeatures\tis_compound\n"
    for name in FILES:
        (tmp_path / f"{name}.tsv").write_text(header)
    rows = "NN\tdilbalığı\tdilbalık\t~\tTRUE\nNN\tresim\tresi?m\t~\tFALSE\n"
    (tmp_path / "noun_nn.tsv").write_text(header + rows, encoding="utf-8")
    sources, compound = {"root-lists"}, frozenset(("softens", "compound"))
    assert read_root_lists(tmp_path) == [
        Root("dilbalık", "Noun", {compound}, sources=sources, headword="dilbalığı"),
        Root("resim", "Noun", {frozenset(["drops"])}, sources=sources),
    ]


def test_the_web_treebanks_groups_are_joined_into_words(tmp_path):
    rows = "1 gel gel VERB _ _ 2 ig _ _", "2 en _ ADJ _ Derivation=PresPart 0 root _ _"
    (tmp_path / "tr_twt-web.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n")
    (sentence,) = read_conllu(tmp_path / "tr_twt-web.conllu")
    assert sentence.tokens == (GoldToken("gelen", (), "gel", "VERB"),)


@pytest.mark.parametrize(
    ("text", "names"), [("Dün Kaya geldi . Sonra", ["Kaya"]), ("Dün Kaya Geldi", [])]
)
def test_a_capital_after_a_word_marks_a_name(text, names):
    sentence = with_names_marked(GoldSentence(tuple(map(GoldToken, text.split())), BOUN))
    assert [token.form for token in sentence.tokens if token.is_in_name] == names


def test_an_unlikely_choice_gives_way_unless_a_treebank_makes_it_too():
    noun, adverb = "as+Noun+A3sg+Pnon+Ins", "asla+Adverb"
    slip = GoldSentence((GoldToken("asla", (noun, adverb)),), TRMOR)
    backing = GoldSentence((GoldToken("asla", (), "as", "NOUN"),), BOUN)
    for sentences, chosen in ([slip], adverb), ([slip, backing], noun):
        assert without_slips(shipped_model().lexicon, sentences)[0].tokens[0].analyses[0] == chosen


def test_given_analyses_do_not_betray_the_right_one(trmor):
    examples = given_examples(shipped_model().lexicon, trmor)
    _, noun, _, verb = examples.lattice.form_ids
    assert noun == verb
    assert examples.right[1] != examples.right[3]


def test_a_pronoun_that_trmor_took_for_a_noun_is_amended(trmor):
    assert amended(trmor[1]).tokens[0].analyses[0].startswith("sen+Pron")


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("+Noun - nowhere", "nowhere"),
        ("+Noun lAr", "Noun lAr"),
        ("+Noun - end before=vowel", "before=vowel"),
    ],
)
def test_a_slip_in_the_morphotactics_is_named(tmp_path, monkeypatch, rule, complaint):
    (tmp_path / "morphotactics.txt").write_text(f"[Noun]\n{rule}\n")
    monkeypatch.setattr(morphotactics, "DATA", tmp_path)
    with pytest.raises(FlektaError, match=complaint):
        morphotactics.read_morphotactics()


def test_building_without_data_says_what_is_missing(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path)])
    assert "trmor2006-train.txt" in capsys.readouterr().err
