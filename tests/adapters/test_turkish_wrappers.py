import itertools
import subprocess

import pytest

import flekta
from flekta.testing import BackendContract
from flekta_turkish.wrappers.zeyrek import load

TEXTS = ("Çocuklar Bursa'da kitabı okudu.", "Yazacak, yazabilir, yazıldı.", "Evler 3 yıl bekledi.")

OFLAZER = """
define Noun [{ev} | {el} | {gül}] "+Noun":0 ["+A3sg":0 | "+A3pl":{ler}] "+Pnon":0
    ["+Nom":0 | "+Loc":{de}];
define Verb [{gel} | {gül}] "+Verb":0 "+Pos":0
    ["+Aor":{er} "+A3sg":0 | "+Imp":0 "+A2sg":0 | "^DB":0 "+Noun":0 "+Inf1":{mek} "+Nom":0];
regex Noun | Verb | {İzmir} "+Noun":0 "+Prop":0 "+A3sg":0 "+Pnon":0 "+Loc":{'de};
"""
TRMORPH = """
regex {ev} "<N>":0 ("<pl>":{ler}) ("<loc>":{de})
    | {oku} "<V>":0 ["<past>":{du} "<1s>":m | "<vn:past>":{duğ} "<N>":0 "<p3s>":u "<acc>":{nu}]
    | {için} "<Postp:adv:nomC>":0;
"""


def compiled(rules, folder):
    (folder / "rules.foma").write_text(f"{rules}\nsave stack rules.fst\n", encoding="utf-8")
    subprocess.run(["foma", "-q", "-f", "rules.foma"], cwd=folder, check=True, capture_output=True)
    return f"flookup:{folder / 'rules.fst'}"


class TestZeyrek(BackendContract):
    lang, backend, texts = "tr", "zeyrek", TEXTS

    def test_lemmas_tags_and_offsets(self, analyser):
        (document,) = analyser.analyze(["Çocuklar Bursa’da okuduğunu reddetti: qxzvlerden."])
        assert [(t.lemma, t.upos, t.start, t.source) for t in document] == [
            ("çocuk", "NOUN", 0, "adapter"),
            ("Bursa", "PROPN", 9, "adapter"),
            ("oku", "VERB", 18, "adapter"),
            ("reddet", "VERB", 28, "adapter"),
            (":", "PUNCT", 36, "adapter"),
            ("qxzvl", "", 38, "fallback"),
            (".", "PUNCT", 48, "adapter"),
        ]
        assert document[2].extras["Analysis"] == "oku+Verb+Pos^DB+Noun+PastPart+A3sg+P3sg+Acc"

    def test_earlier_words_change_nothing(self):
        (wrapper,) = load().plugins
        words = ["yazacak", "yazabilir", "yazıldı", "kitabı", "kitap"]
        orders = [
            dict(zip(o, wrapper.morph_analyse(o), strict=True))
            for o in itertools.permutations(words, 5)
        ]
        assert all(order == orders[0] for order in orders)
        assert all("yaz" in [a.lemma for a in orders[0][word]] for word in words[:3])

    @pytest.mark.parametrize(
        ("form", "lemma"), [("zeytinyağları", "zeytinyağı"), ("reddi", "ret"), ("IŞIKLAR", "ışık")]
    )
    def test_changed_roots(self, analyser, form, lemma):
        token = analyser.analyze([form], candidates=True)[0][0]
        assert lemma in [candidate.lemma for candidate in token.candidates]


@pytest.mark.outside
class TestFlookup(BackendContract):
    lang, texts = "tr", (*TEXTS, "Evlerde gülmek")

    @pytest.fixture
    def spec(self, tmp_path):
        return compiled(OFLAZER, tmp_path)

    def test_lemmas_tags_and_offsets(self, analyser):
        (document,) = analyser.analyze(["EVLERDE İzmir’de gülmek bilinmeyen"])
        assert [(t.lemma, t.upos, t.start, t.source) for t in document] == [
            ("ev", "NOUN", 0, "adapter"),
            ("İzmir", "PROPN", 8, "adapter"),
            ("gül", "VERB", 17, "adapter"),
            ("bilin", "", 24, "fallback"),
        ]
        assert document[0].extras["Analysis"] == "ev+Noun+A3pl+Pnon+Loc"
        assert document[0].feats == {"Case": "Loc", "Number": "Plur", "Person": "3"}

    def test_context_chooses_among_the_candidates(self, analyser):
        token = analyser.analyze(["Kırmızı bir gül aldım."], candidates=True)[0][2]
        assert (token.upos, len(token.candidates)) == ("NOUN", 2)

    def test_the_tags_of_trmorph(self, tmp_path):
        analyser = flekta.load("tr", compiled(TRMORPH, tmp_path))
        (document,) = analyser.analyze(["Evlerde okuduğunu okudum için"])
        assert [
            (t.lemma, t.upos, t.feats.get("Case"), t.feats.get("Person")) for t in document
        ] == [
            ("ev", "NOUN", "Loc", "3"),
            ("oku", "VERB", "Acc", "3"),
            ("oku", "VERB", None, "1"),
            ("için", "ADP", None, None),
        ]
        assert document[0].extras["Analysis"] == "ev<N><pl><loc>"

    def test_a_file_that_is_no_transducer(self, tmp_path):
        (tmp_path / "notes.txt").write_text("Not a transducer\n")
        with pytest.raises(flekta.FlektaError, match="Did foma save"):
            flekta.load("tr", f"flookup:{tmp_path / 'notes.txt'}").analyze(["ev"])


def test_without_flookup_the_error_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(flekta.FlektaError, match="install foma"):
        flekta.load("tr", "flookup:x.fst")
