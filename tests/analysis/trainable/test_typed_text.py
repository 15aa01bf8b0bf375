"""What word frequencies and respelling do for any language, shown on a toy like Czech."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.analysis.trainable.candidates import lexemes, output, readings
from flekta.analysis.trainable.lexicon.lexicon import FORMS
from flekta.analysis.trainable.lexicon.tables import find_run
from flekta.analysis.trainable.pack import KIND, Pack
from flekta.analysis.trainable.tagger import Tagger
from flekta.analysis.trainable.training import lexicon_learning
from flekta.analysis.trainable.training.compounds import without_compound_marks
from flekta.arrays.spans import key_of
from flekta.plugin import Analysis, read_archive, train_pack
from flekta.runtime.kernels import Kernel

# The pack that `toy_sources` gave when format 2 was new. It is never made again.
FORMAT_2 = Path(__file__).with_name("format-2.pack")

STEMS = ["".join(letters) for letters in itertools.product("bdklmprv", "aeio", "lnrs", "bkpt")]
random.Random(0).shuffle(STEMS)
# Each noun is `-o` or has no ending, which only its other forms can tell: both have `-u`.
NOUNS = [(stem, "o" * (number % 2)) for number, stem in enumerate(STEMS[:400])]
TAUGHT, UNSEEN, LISTED = NOUNS[:300], NOUNS[300:340], NOUNS[340:]
ADJECTIVES = ["dobr", "skvěl", "krásn", "nutn", "přesn", "špatn"]


def word(form, lemma, upos):
    return form, Analysis(lemma, upos)


def toy_sources():
    stop, to, goes = word(".", ".", "PUNCT"), word("k", "k", "ADP"), word("jde", "jít", "VERB")
    sentences = []
    for number, (stem, ending) in enumerate(TAUGHT):
        noun = word(stem + ("u", "u", "em")[number % 3], stem + ending, "NOUN")
        root = ADJECTIVES[number // 2 % len(ADJECTIVES)]
        sentences += [[goes, to, noun, stop]]
        if number % 2:
            sentences += [[word("má", "mít", "VERB"), word(root + "é", root + "ý", "ADJ"), noun]]
        else:
            sentences += [[goes, word(root + "ě", root + "ě", "ADV"), stop]]
    for name in "abcdef":
        code, sign = word(f"{name}4", f"{name}4", "NOUN"), word("§", "§", "NOUN")
        sentences += [[goes, to, code, word("†‡¤¦¬°"[ord(name) % 6], "x", "PUNCT"), sign]]
    frequencies = {form: 500 for sentence in sentences for form, _ in sentence}
    for stem, ending in NOUNS:
        frequencies |= {stem + ending: 300, stem + "u": 100, stem + "em": 50}
    listed = {word(stem + "em", stem + ending, "NOUN"): 1 for stem, ending in LISTED}
    listed |= {word(stem + ending, stem + ending, "NOUN"): 1 for stem, ending in TAUGHT[::5]}
    listed[word("psem", "pes", "NOUN")] = 1
    listed[word("kolem", "kolo", "NOUN")] = 9
    listed[word("stolem", "stůl", "NOUN")] = 5
    return {"sentences": sentences, "frequencies": frequencies, "listed": listed}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    path = tmp_path_factory.mktemp("typed") / "toy.pack"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lexicon_learning, "_COMMON_FORMS", 2)
        train_pack("xx", **toy_sources()).save(path)
    return path


@pytest.fixture(scope="module")
def analyser(pack):
    return flekta.load("xx", f"trained:{pack}")


def test_a_new_lemma_is_the_one_whose_paradigm_is_attested(analyser):
    lemmas = analyser.lemmatise([f"jde k {stem}u ." for stem, _ in UNSEEN])
    assert [found[2] for found in lemmas] == [stem + ending for stem, ending in UNSEEN]


def test_context_chooses_among_the_spellings_of_a_bare_word(analyser):
    assert analyser.lemmatise("jde krasne .")[1] == "krásně"
    assert analyser.lemmatise("ma krasne kolo")[1] == "krásný"


@pytest.mark.parametrize("typed", ["krááásně", "krásněěě", "kraaasne", "KRÁÁÁSNĚ"])
def test_drawn_out_letters_are_one(analyser, typed):
    assert analyser.lemmatise(f"jde {typed} .")[1] == "krásně"


def test_a_word_with_only_some_of_its_accents_gets_the_rest(analyser):
    assert analyser.lemmatise("jde špatne .")[1] == "špatně"


@pytest.mark.parametrize("code", ["A4", "PS5", "XVIII", "www"])
def test_a_code_stays_as_typed(analyser, code):
    assert analyser.lemmatise(f"jde k {code} .")[2] == code


def test_an_emoji_is_a_symbol(analyser):
    assert [token.upos for token in analyser.analyze(["jde 😀 :-)"])[0]] == ["VERB", "SYM", "SYM"]


def test_only_unpredictable_forms_are_stored_but_all_are_known(pack, analyser):
    tables = Pack.load(pack).lexicon.tables
    tables = tables._make(array.data for array in tables)

    def is_stored(form):
        return find_run(tables, FORMS, key_of(list(map(ord, form)), 0, len(form), 0)) >= 0

    assert is_stored("psem")
    assert sum(is_stored(stem + "em") for stem, _ in LISTED) < len(LISTED) / 2
    for form, analysis in toy_sources()["listed"]:
        token = analyser.analyze([f"jde k {form} ."])[0][2]
        assert (token.lemma, token.source) == (analysis.lemma, "lexicon")


def test_a_stage_that_runs_out_of_room_starts_again(pack, analyser, monkeypatch):
    text = "ma krasne " + " ".join(stem + "u" for stem, _ in UNSEEN)
    for module, name in (lexemes, "LEXEMES"), (readings, "READINGS"):
        monkeypatch.setattr(module, f"_USUAL_{name}", 0)
        monkeypatch.setattr(module, f"_SPARE_{name}", 1)
    monkeypatch.setattr(output, "_USUAL_LETTERS", 0)
    cramped = flekta.load("xx", f"trained:{pack.parent}/../{pack.parent.name}/{pack.name}")
    lemmas = cramped.lemmatise(text)
    monkeypatch.undo()
    assert cramped is not analyser
    assert lemmas == analyser.lemmatise(text)


def test_plain_and_compiled_kernels_give_the_same_readings(pack, monkeypatch):
    forms = ["krasne", "špatne", "KRÁÁÁSNĚ", "psem", "Rentu", "novemu", "iPhonu", "PS5", "3.", "😀"]

    def readings_by(way):
        monkeypatch.setattr(Kernel, "sized", lambda kernel, steps: getattr(kernel, way))
        found = Tagger(pack, str.lower).morph_analyse(forms)
        found = found._replace(codes=found.codes[: found.spans.max()], tagset=np.zeros(0))
        return [array.tolist() for array in found]

    assert readings_by("run_plain") == readings_by("run_compiled")


@given(st.text("aákKěß4İ-.😀 ", max_size=40))
def test_every_token_gets_a_lemma_and_a_tag(analyser, text):
    assert all(token.lemma and token.upos for token in analyser.analyze([text])[0])


def test_spoilt_tables_give_readings_that_exist(pack, tmp_path):
    spoilt = Pack.load(pack)
    bits, generator = spoilt.lexicon.tables.bits, np.random.default_rng(0)
    bits[::7] = generator.integers(-(2**31), 2**31, len(bits[::7]))
    spoilt.save(tmp_path / "spoilt.pack")
    text = " ".join(stem + "u" for stem in STEMS[:30])
    document = flekta.load("xx", f"trained:{tmp_path / 'spoilt.pack'}").analyze([text])[0]
    assert {token.upos for token in document} <= {"", *(upos for upos, _ in spoilt.tags)}


def test_a_pack_of_format_2_opens():
    assert read_archive(FORMAT_2, KIND, 2).manifest["format"] == 2
    analyser = flekta.load("xx", f"trained:{FORMAT_2}")
    assert analyser.lemmatise("ma krasne psem") == ["mít", "krásný", "pes"]
    lemmas = analyser.lemmatise([f"jde k {stem}u ." for stem, _ in UNSEEN])
    assert [found[2] for found in lemmas] == [stem + ending for stem, ending in UNSEEN]


@pytest.mark.parametrize(
    ("form", "marked", "lemma"),
    [
        ("yliopistossa", "yli#opisto", "yliopisto"),
        ("EU-maissa", "EU#maa", "EU-maa"),
        ("linja-autolla", "linja-#auto", "linja-auto"),
        ("raudteel", "raud_tee", "raudtee"),
        ("kiirelt", "kiire=lt", "kiirelt"),
        ("K+F-re", "K+F", "K+F"),
        ("C#", "C#", "C#"),
    ],
)
def test_compound_marks_leave_the_lemma(form, marked, lemma):
    assert without_compound_marks(marked, form) == lemma


def test_a_compound_has_one_lemma_whether_seen_or_guessed(tmp_path):
    sentences = [[word(f"yli{stem}ssa", f"yli#{stem}", "NOUN")] for stem in STEMS[:30]]
    train_pack("xx", sentences).save(tmp_path / "marked.pack")
    analyser = flekta.load("xx", f"trained:{tmp_path / 'marked.pack'}")
    seen, guessed = STEMS[0], STEMS[40]
    assert analyser.lemmatise(f"yli{seen}ssa yli{guessed}ssa") == [f"yli{seen}", f"yli{guessed}"]
