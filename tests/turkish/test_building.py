import json
import subprocess
import sys
import zipfile
from collections import Counter

import pytest

from flekta.plugin import FlektaError
from flekta_turkish.building.given import given_examples
from flekta_turkish.building.headwords.presumptions import presumed_headwords
from flekta_turkish.building.lexicon import morphotactics
from flekta_turkish.building.sources.commands import commands_from
from flekta_turkish.building.sources.corpora import BOUN, Sentence, Token, amended, read_trmor
from flekta_turkish.building.sources.zemberek import NAME_FILES, read_zemberek
from flekta_turkish.building.training import Sources, train
from flekta_turkish.morphology.backend import Builtin, shipped_model
from flekta_turkish.morphology.model import SHIPPED, Model

DICTIONARY = (
    "kitap\nburun [A:LastVowelDrop]\nsaat [A:InverseHarmony, NoVoicing]\ntuz\nyazmak\nyaz\n"
)
TRMOR = """\
bu\tbu+Det
yaz\tyaz+Noun+A3sg+Pnon+Nom\tyaz+Verb+Pos+Imp+A2sg

sana\tsan+Noun+A3sg+Pnon+Dat\tsen+Pron+Pers+A2sg+Pnon+Dat
yaz\tyaz+Verb+Pos+Imp+A2sg\tyaz+Noun+A3sg+Pnon+Nom

"""
TREEBANK = ("tuzlu tuzlu ADJ", "yazıldı yaz VERB", "kitabı kitap X")


@pytest.fixture
def trmor(tmp_path):
    (tmp_path / "trmor.txt").write_text(TRMOR, encoding="utf-8")
    return read_trmor(tmp_path / "trmor.txt")


def test_the_shipped_model_is_small_credited_and_built_from_the_present_grammar():
    manifest = json.loads(zipfile.ZipFile(SHIPPED).read("manifest.json"))
    assert SHIPPED.stat().st_size < 15e6
    assert all(source["makers"] and source["licence"] for source in manifest["sources"])
    assert manifest["grammar"] == morphotactics.grammar_checksum(), (
        "Rebuild: see docs/guide/turkish.md"
    )


def test_a_model_is_built_from_a_dictionary_and_sentences(tmp_path, trmor):
    for name in ("non-tdk", "abbreviations", *NAME_FILES):
        (tmp_path / f"{name}.dict").touch()
    (tmp_path / "master-dictionary.dict").write_text(DICTIONARY, encoding="utf-8")
    tokens = tuple(Token(form, (), *tags) for form, *tags in map(str.split, TREEBANK))
    treebank = [Sentence((*tokens, Token("yazıl", (), "yazıl", "VERB")), "gb")] * 60
    sentences = trmor * 30 + treebank + [Sentence(tokens, BOUN)] * 80
    sources = Sources(read_zemberek(tmp_path), {"kitaplar": 1e-3})
    train(sources, sentences).save(tmp_path / "small.model", {})

    builtin = Builtin(lambda: Model.load(tmp_path / "small.model"))
    found = builtin.morph_analyse(["burnum", "saatsiz", "tuzluydu", "yazıldı", "kitaplar"])
    best = [found[form][0] for form in range(len(found))]
    assert [analysis.lemma for analysis in best] == ["burun", "saatsiz", "tuzlu", "yaz", "kitap"]
    assert {analysis.source for analysis in best} == {"lexicon"}
    assert best[-1].upos == "X"


def test_statements_become_commands():
    tokens = Token("Evi", (), "ev", "NOUN"), Token("açtı", (), "aç", "VERB"), Token(".")
    commands = commands_from([Sentence(tokens, BOUN)] * 200)
    typed = {" ".join(token.form for token in command.tokens) for command in commands}
    assert {"Evi açın .", "Aç evi !", '" Aç ! "'} <= typed


def test_only_clear_evidence_overrules_the_dictionary():
    satis, cikis, yapma, dondurma = ((w, False) for w in ("satış", "çıkış", "yapma", "dondurma"))
    listed = {satis: "Noun+Inf3", cikis: "Noun+Inf3", yapma: "Noun+Inf2", dondurma: "Noun+Inf2"}
    frequencies = {"yapma": 1e-4, "yapması": 1e-4, "dondurma": 1e-5}
    objections = Counter({satis: 1, cikis: 9})
    assert presumed_headwords(listed, objections, frequencies) == {satis, dondurma}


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


def test_building_without_data_says_what_is_missing(tmp_path):
    command = [sys.executable, "-m", "flekta_turkish.building", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "trmor2006-train.txt" in done.stderr) == (2, True)
