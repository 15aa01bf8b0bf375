import unicodedata
from functools import cache
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.text.conventions import Orthography
from flekta.text.shapes import Shape, shape_of
from flekta.text.tokeniser.patterns import token_pattern
from flekta.text.tokeniser.tokeniser import Tokeniser

AWKWARD = st.text("aŽİı1.,:/@#'’\"-!( \n\r\t\0\u00a0\u00ad\u0301\u200b\u200d\u2028😀") | st.text()


@cache
def analyser(lang):
    return flekta.load(lang, "prefix")


def tokenise(lang, *texts):
    return analyser(lang).analyze(texts, flekta.Depth.TOKENS)


def sentences(lang, text):
    return [text[s[0].start : s[-1].end] for s in tokenise(lang, text)[0].sentences]


def cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(" ", 1) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(("lang", "marked"), cases("tokens.txt"))
def test_token_boundaries(lang, marked):
    forms = [token.form for token in tokenise(lang, marked.replace("|", ""))[0]]
    assert forms == marked.replace("|", " ").split()


@pytest.mark.parametrize(("lang", "marked"), cases("sentences.txt"))
def test_sentence_breaks(lang, marked):
    assert sentences(lang, marked.replace(" ‖", "")) == marked.split(" ‖ ")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_title_ends_at_its_line_and_a_wrapped_sentence_does_not(line_end):
    text = "Zprávy dne\nVčera se\nsetkal s panem\nNovákem\n\nkonec".replace("\n", line_end)
    assert [s.split()[0] for s in sentences("cs", text)] == ["Zprávy", "Včera", "konec"]


def test_a_line_separator_ends_a_sentence():
    assert len(sentences("cs", "Sněží\u2028jedeme domů")) == 2


def test_the_way_of_typing_does_not_change_spellings():
    clean = "Např. Žluťoučký kůň, společnost O'Neill."
    typed = unicodedata.normalize(
        "NFD", "\ufeffNapř.\u00a0Žluťoučký\u2009kůň, spo\u00adlečnost O’Neill."
    )
    documents = tokenise("cs", clean, typed)
    spellings = list(documents.per_form(str))
    assert spellings[: len(documents[0])] == spellings[len(documents[0]) :]
    assert len(documents[1].sentences) == 1


@given(st.sampled_from(["cs", "tr"]), st.lists(AWKWARD, max_size=4))
def test_every_character_outside_white_space_is_in_one_token(lang, texts):
    documents = tokenise(lang, *texts)
    assert len(documents) == len(texts)
    for text, document in zip(texts, documents, strict=True):
        covered = [i for token in document for i in range(token.start, token.end)]
        assert covered == [i for i, character in enumerate(text) if not character.isspace()]
        assert all(text[token.start : token.end] == token.form for token in document)
        assert all(map(len, document.sentences))


@given(st.lists(AWKWARD, min_size=1, max_size=4))
def test_a_document_does_not_depend_on_its_batch(texts):
    def shown(document):
        return [[(token.form, token.start) for token in s] for s in document.sentences]

    assert shown(tokenise("tr", *texts)[-1]) == shown(tokenise("tr", texts[-1])[0])


@pytest.mark.parametrize("unit", ["ab.", "a@", "a-", "1.", "a'", "www.", "#", "\u200b", "🇨", "( "])
def test_long_runs_lose_nothing(unit):
    text = unit * 5000 + ":"
    assert "".join(tokenise("tr", text).forms) == text.replace(" ", "")


def test_pieces_that_are_all_different_still_fit():
    pieces = [chr(code) for code in range(0x4E00, 0x5E00)]
    assert list(tokenise("cs", " ".join(pieces)).forms) == pieces


def test_a_full_cache_is_emptied_without_harm(monkeypatch):
    monkeypatch.setattr("flekta.arrays.cache.CAPACITY_BYTES", 10)
    monkeypatch.setattr("flekta.arrays.cache._CHARACTERS_BETWEEN_CHECKS", 0)
    for text in ("Kočky spaly, psi ne.", "Psi spaly."):
        assert "".join(tokenise("cs", text).forms) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("spelling", "shape"),
    [
        ("Bursa'da", Shape.WORD),
        ("A4", Shape.WORD),
        ("18:45'te", Shape.NUMBER),
        ("...", Shape.PUNCTUATION),
        ("😀", Shape.SYMBOL),
        (":D", Shape.SYMBOL),
        ("example.org/a", Shape.URL),
        ("https://example.org/@jana.n", Shape.URL),
        ("bilgi@example.org'a", Shape.EMAIL),
        ("#volby", Shape.HASHTAG),
        ("@jana", Shape.MENTION),
    ],
)
def test_shapes(spelling, shape):
    assert shape_of(spelling) is shape


@pytest.mark.parametrize(
    ("orthography", "marked"),
    [
        (Orthography(elisions=("l", "qu")), "L’|homme qu'|il voit aujourd'hui|."),
        (Orthography(endings_after_colon=True), "EU:n osa|:|Yksi 2:ssa 18:45|."),
    ],
)
def test_other_languages_habits(orthography, marked):
    documents = Tokeniser(orthography).tokenise([marked.replace("|", "")])
    assert list(documents.forms) == marked.replace("|", " ").split()


@pytest.mark.parametrize("lang", ["cs", "tr"])
@given(st.text("ačD7,.!?()\"„“:;'-/@ \n", max_size=16))
def test_plain_pieces_are_cut_as_the_patterns_would_cut_them(lang, text):
    pattern = regex.compile(token_pattern(flekta.load(lang).language.orthography))
    wanted = [token for piece in text.split() for token in pattern.findall(piece)]
    assert list(tokenise(lang, text).forms) == wanted


def test_a_semicolon_can_be_a_question_mark():
    text = "Πού είσαι; Έρχομαι\u037e Ναι."
    assert len(Tokeniser(Orthography()).tokenise([text])[0].sentences) == 1
    assert len(Tokeniser(Orthography(semicolon_asks=True)).tokenise([text])[0].sentences) == 3


CUTTING = Orthography(clitics=("n't", "'s"), contractions=("can not", "do nt"), stops_join=True)


@pytest.mark.parametrize(
    "marked",
    [
        "I do|n't|, DO|N’T and Can|not (|do|nt|) x|-|y can|not|.",
        "O'Brien|'s dog|'s|' cannoted n't '|s|' it'sy",
        "The U.S|.|'s Ph.D|. e.g|.|, a|.|bc",
    ],
)
def test_clitics_contractions_and_dotted_words(marked):
    (document,) = Tokeniser(CUTTING).tokenise([marked.replace("|", "")])
    assert [token.form for token in document] == marked.replace("|", " ").split()


@given(st.lists(st.sampled_from([*"a.'’ -\n", "n't", "cannot", "do", "nt", "'s"])).map("".join))
def test_cutting_words_loses_nothing(text):
    for document in Tokeniser(CUTTING).tokenise([text, text]):
        check_document_offsets(document)


def check_document_offsets(document):
    assert all(document.text[token.start : token.end] == token.form for token in document)
    assert "".join(token.form for token in document) == "".join(document.text.split())


def test_a_number_keeps_its_ending_where_hyphens_join():
    forms = ["10%-kal", "3,5%-os", "2010/11-es", "§-a", "15.-én", "2,5-Zimmer-Haus", "4-a@b.hu"]
    (document,) = Tokeniser(Orthography(hyphens_join=True)).tokenise([" ".join([*forms, "1-2"])])
    assert [token.form for token in document] == [*forms, "1", "-", "2"]
