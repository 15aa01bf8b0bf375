import re
from itertools import permutations
from pathlib import Path

import pytest

from flekta.testing import BackendContract


def sections(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^\[([^\]]+)\]$", text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [pytest.param(body.strip().splitlines(), id=title) for title, body in pairs]


@pytest.mark.parametrize("lines", sections("paradigms.txt"))
def test_paradigms(analyses_of, lines):
    for form, *wanted in map(str.split, lines):
        found = analyses_of(form)
        if wanted[0] == "!":
            assert wanted[1] not in {analysis.stem for analysis in found.values()}, form
        else:
            assert wanted[0] in list(found), form


@pytest.mark.parametrize("lines", sections("lemmas.txt"))
def test_lemmas_in_context(turkish, lines):
    wrong = []
    for text, lemma in (line.split(" | ") for line in lines):
        document = turkish.analyze([re.sub(r"[][]", "", text)])[0]
        (token,) = (token for token in document if token.start == text.index("["))
        if token.lemma != lemma:
            wrong.append((text, token.lemma))
    assert wrong == []


def test_table_1_of_the_paper(analyses_of):
    assert set(analyses_of("alın")) == {
        "alın+Noun+A3sg+Pnon+Nom",
        "al+Adj^DB+Noun+Zero+A3sg+P2sg+Nom",
        "al+Adj^DB+Noun+Zero+A3sg+Pnon+Gen",
        "al+Verb+Pos+Imp+A2pl",
        "al+Verb^DB+Verb+Pass+Pos+Imp+A2sg",
        "alın+Verb+Pos+Imp+A2sg",
    }


def test_table_4_of_the_paper(analyses_of):
    analysis = analyses_of("alın")["al+Adj^DB+Noun+Zero+A3sg+Pnon+Gen"]
    extras = dict(analysis.extras)
    assert (analysis.stem, extras["StemTag"], extras["WordTag"]) == ("al", "Adj", "Noun")


@pytest.mark.parametrize(
    ("text", "stem", "upos", "feats"),
    [
        ("Sakarya’da", "Sakarya", "PROPN", "Case=Loc|Number=Sing|Person=3"),
        (
            "Kitaplarımızdan",
            "kitap",
            "NOUN",
            "Case=Abl|Number=Plur|Number[psor]=Plur|Person=3|Person[psor]=1",
        ),
        (
            "güçlendirilmedi",
            "güç",
            "VERB",
            "Evident=Fh|Number=Sing|Person=3|Polarity=Neg|Tense=Past|Voice=CauPass",
        ),
        ("okuyarak", "oku", "VERB", "Polarity=Pos|VerbForm=Conv"),
    ],
)
def test_stems_and_ud_tags(turkish, text, stem, upos, feats):
    analysis = turkish.analyze([text])[0][0].analysis
    assert (analysis.stem, analysis.upos, analysis.feats) == (stem, upos, feats)


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("Gel buraya!", ["gel"]),
        ("Bakın, bu çok önemli.", ["bak"]),
        ('"Dur!" diye bağırdı.', ["dur"]),
        ("Beni dinle.", ["dinle"]),
        ("Sakın gitme!", ["git"]),
        ("Bu büyük bir sorun.", []),
        ("Bu bir kaz.", []),
        ("Yazın denize gideriz.", []),
    ],
)
def test_imperatives_are_told_from_names_and_nouns(turkish, text, commands):
    document = turkish.analyze([text])[0]
    assert [token.lemma for token in document if token.feats.get("Mood") == "Imp"] == commands


@pytest.mark.parametrize(
    ("text", "lemma", "upos"),
    [
        ("Uçuşları iptal edildi.", "uçuş", "NOUN"),
        ("Satışlar arttı.", "satış", "NOUN"),
        ("Satıştaki evler pahalı.", "satış", "NOUN"),
        ("Dondurma yedik.", "dondurma", "NOUN"),
        ("Yapması gerekiyor.", "yap", "VERB"),
    ],
)
def test_a_verbal_noun_that_names_a_thing_is_a_headword(turkish, text, lemma, upos):
    token = turkish.analyze([text])[0][0]
    assert (token.lemma, token.upos) == (lemma, upos)


def test_each_lemma_knows_its_source(turkish):
    sources = [token.source for token in turkish.analyze(["evler zırpatlar Zorvat'ın xkcdq"])[0]]
    assert sources == ["lexicon", "guesser", "guesser", "fallback"]


def test_earlier_words_leave_no_state(turkish):
    seen = set()
    for texts in permutations(["Yazacak.", "Yazabilir.", "Yazamadım."]):
        seen |= {document[0].analysis for document in turkish.analyze(texts)}
    assert [analysis.lemma for analysis in seen] == ["yaz"] * 3


def test_candidates_are_listed_with_the_chosen_one_starred(cli):
    table = cli("analyze", "--lang", "tr", "--text", "alın", "--candidates").stdout
    lines = [line for line in table.splitlines() if "+" in line]
    assert [line.count("*") for line in lines] == [1, 0, 0, 0, 0, 0]


class TestBuiltinTurkish(BackendContract):
    lang = "tr"
    texts = ("Çocuklar bahçede oynuyordu.", "İzmir'deki toplantı 14:30'da mı başlayacak?")
