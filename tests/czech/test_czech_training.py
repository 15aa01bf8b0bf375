import gzip

import pytest

from flekta.plugin import Analysis
from flekta_czech.training.colloquial import without_silent_j
from flekta_czech.training.conventions import Conventions
from flekta_czech.training.participles import participle_of
from flekta_czech.training.sources import read_sources
from flekta_czech.training.vocabulary.declensions import declensions_for
from flekta_czech.training.vocabulary.slovnik import read_slovnik

VERSE = """\
dobrý dobrý AAMS1----1A----- 60
zavřena zavřít VsQW---XX-AP---P 9
ti ty PH-S3--2-------- 80
ti ti X24------------- 2
"""
# In the dictionary's format: a name, a condition, changes, and the forms as base+suffix:tag.
PATTERNS = {
    "kniha": (
        '<condition charno="-2" type="equal" value="h,ch"/><basechange no="2" operation="chop"/>'
        '<basechange no="3" operation="chop"/><basechange no="3" operation="softenB"/>',
        "1+:k1gFnSc1 2+y:k1gFnSc2 3+e:k1gFnSc3-a 2+o,u:k1gFnSc7",
    ),
    "oheň": (
        '<condition charno="-1" type="class" value="měkká souhláska"/>'
        '<basechange no="2" operation="chop" charno="-2"/>',
        "1+:k1gInSc1 2+e:k1gInSc2 2+i:k1gInSc3",
    ),
    "mladý": ('<basechange no="2" operation="chop"/>', "1+:k2gMnSc1 2+á:k2gFnSc1"),
    "jarní": ("", "1+:k2gMnSc1 1+h,o:k2gMnSc2"),
    "otcův": ('<basechange no="2" operation="chop"/>' * 2, "1+:k2gMnSc1 2+o,v,a:k2gFnSc1"),
}
HEADWORDS = "moucha:kniha;\r\nstupeň:oheň;\r\nlevný:mladý;\r\nbenza:#NO_LEMMA;\r\nBouzov:\r\n"
# Occurrences in a million words.
CZECH = """
moucha:9 mouchy:8 mouše:1 levný:9 levná:9 nelevný:.1 levně:5 levnější:4 nejlevnějšího:.1 levnej:.3
torino:6 torina:3 torinu:4 torinem:1 torin:.02 scholz:9 scholze:4 scholzovi:.6 scholzem:1
scholzova:.3 dron:3 dronu:2 dronem:.5 drony:2 dronů:1 dronech:.2 gold:5 golde:2 rarest:.01
"""


@pytest.fixture(scope="module")
def lexicons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicons")
    lists = {"verse_form_lemma_tag_count": VERSE, "wiktionary_form_lemma_tag": "sami sám N\n"}
    for name, text in lists.items():
        (folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.replace(" ", "\t").encode()))
    patterns = ""
    for name, (branch, forms) in PATTERNS.items():
        patterns += f'<pattern id="{name}"><condition-list>{branch}</condition-list>'
        for form in forms.split():
            base, suffix, tag = form.replace("+", ":").split(":")
            patterns += f'<form base="{base}"><suffix>{suffix}</suffix><tag>{tag}</tag></form>'
        patterns += "</pattern>"
    (folder / "slovnik").mkdir()
    (folder / "slovnik" / "patterns-k12.xml").write_text(f"<list>{patterns}</list>", "utf-8")
    (folder / "slovnik" / "k12.txt").write_bytes(HEADWORDS.encode())
    return folder


@pytest.fixture(scope="module")
def sources(lexicons):
    treebank = lexicons / "old.conllu"
    treebank.write_text("1\tVše\tvšechen\tDET\t_\t_\t_\t_\t_\t_\n", encoding="utf-8")
    pairs = (item.split(":") for item in CZECH.split())
    czech = {word: float(count) / 1e6 for word, count in pairs}
    return read_sources([treebank], lexicons, czech, english={"gold": 1e-4, "golde": 1e-5})


def lemmas_of(sources, word):
    return {analysis.lemma for form, analysis in sources.listed if form.lower() == word}


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("všemi", ("všechen", "DET"), ("všechno", "PRON")),
        ("naši", ("náš", "DET"), ("můj", "DET")),
        ("realismu", ("realismus", "NOUN"), ("realizmus", "NOUN")),
        ("nerovnováze", ("rovnováha", "NOUN"), ("nerovnováha", "NOUN")),
        ("nezávislosti", ("závislost", "NOUN"), ("nezávislost", "NOUN")),
        ("nervy", ("nerv", "NOUN"), ("nerv", "NOUN")),
        ("byl", ("být", "VERB"), ("být", "AUX")),
        ("utekl", ("utéct", "VERB"), ("utéci", "VERB")),
    ],
)
def test_older_conventions_are_mapped(form, old, new):
    analysis = Conventions([], {}, {}).conform(form, Analysis(*old))
    assert (analysis.lemma, analysis.upos) == new


@pytest.mark.parametrize(
    ("form", "verb", "adjective"),
    [
        ("nedodána", "dodat", "dodaný"),
        ("zapomenuto", "zapomenout", "zapomenutý"),
        ("zapomeni", "zapomenout", ""),
        ("kontinenty", "kontinent", ""),
    ],
)
def test_untagged_participles(form, verb, adjective):
    assert participle_of(form, verb) == adjective


def test_the_dictionary_inflects_its_headwords(lexicons):
    slovnik = read_slovnik(lexicons / "slovnik")
    forms = {
        lemma: " ".join(form for form, _ in slovnik.patterns[name].inflect(lemma))
        for lemma, (name,) in slovnik.headwords.items()
    }
    assert forms == {
        "moucha": "moucha mouchy mouše mouchou",
        "stupeň": "stupeň stupně stupni",
        "levný": "levný levná",
    }
    assert slovnik.unclassified == ["Bouzov"]


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("vaněk", "vaňka vaňkovi vaňkem"),
        ("gamer", "gamera gameři gamerů"),
        ("fotka", "fotce fotek fotkami"),
        ("seattle", "seattlu seattlem"),
        ("andrea", "andrey andreu andreou"),
    ],
)
def test_one_declension_gives_all_these_forms(lemma, forms):
    paradigms = [{form for form, _ in found.decline(lemma)} for found in declensions_for(lemma)]
    assert any(paradigm.issuperset(forms.split()) for paradigm in paradigms)


@pytest.mark.parametrize(
    ("word", "lemmas"),
    [
        ("mouše", {"moucha"}),
        ("mouchou", set()),  # Nobody uses it here.
        ("nelevný", {"levný"}),
        ("nejlevnějšího", {"levný"}),
        ("levně", {"levně"}),
        ("levnej", {"levný"}),
        ("torinu", {"Torino"}),
        ("scholze", {"Scholz"}),
        ("scholzova", {"Scholzův"}),
        ("dronem", {"dron"}),
        ("golde", {"Golde", "golde"}),  # It is English, so it is no form of `gold`.
    ],
)
def test_words_in_use_are_listed_under_their_lemmas(sources, word, lemmas):
    assert lemmas_of(sources, word) == lemmas


def test_sources_are_read_in_one_convention(sources):
    listed = {(form, analysis.lemma, analysis.stem) for form, analysis in sources.listed}
    assert {("dobrej", "dobrý", ""), ("zavřena", "zavřený", "zavřít")} <= listed
    assert lemmas_of(sources, "ti") == {"ty"}
    assert ("sami", "samý") in zip(*sources.evidence, strict=True)
    old, *own = sources.sentences
    assert old[0][1].lemma == "všechno"
    assert any(form == "ti" and "Case=Dat" in found.feats for s in own for form, found in s)


def test_sentences_come_again_without_their_silent_j():
    verb = Analysis("být", "AUX")
    sentences = [[("Jsem", verb), ("jsme", verb)], [("je", verb)]]
    assert list(without_silent_j(sentences)) == [[("Sem", verb), ("sme", verb)]]
