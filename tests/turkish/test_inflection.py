"""Inflect roots with a small grammar that shares nothing with the analyser's, and get them back."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flekta.plugin import strip_diacritics, text_of
from flekta_turkish.morphology import tagset
from flekta_turkish.morphology.backend import Builtin

VOWELS = "aeıioöuü"
# A root, its shape before a vowel, and a vowel that its endings harmonise with.
NOUNS = [
    entry.split()
    for entry in [
        "ev ev e",
        "okul okul u",
        "göz göz ö",
        "araba araba a",
        "kedi kedi i",
        "ütü ütü ü",
        "kitap kitab a",
        "ağaç ağac a",
        "kanat kanad a",
        "çocuk çocuğ u",
        "renk reng e",
        "top top o",
        "hak hakk a",
        "his hiss i",
        "burun burn u",
        "şehir şehr i",
        "saat saat e",
        "rol rol ö",
        "kalp kalb e",
        "devlet devlet e",
    ]
]
VERBS = [
    entry.split()
    for entry in [
        "gel gel e",
        "yap yap a",
        "gör gör ö",
        "otur otur u",
        "oku oku u",
        "bekle bekle e",
        "git gid i",
        "anla anla a",
        "yürü yürü ü",
        "kaybet kaybed e",
        "konuş konuş u",
        "sat sat a",
    ]
]
NUMBERS = [("A3sg", ""), ("A3pl", "lAr")]
OWNERS = [("Pnon", ""), ("P1sg", "(I)m"), ("P2sg", "(I)n"), ("P3sg", "(s)I"), ("P1pl", "(I)mIz")]
CASES = [("Nom", ""), ("Acc", "(y)I"), ("Dat", "(y)A"), ("Loc", "DA"), ("Abl", "DAn")]
POLARITIES = [("Pos", ""), ("Neg", "mA")]
ENDINGS = [
    ("Past+A1sg", "DIm"),
    ("Past+A2pl", "DInIz"),
    ("Narr+A3pl", "mIşlAr"),
    ("Fut+A3sg", "(y)AcAk"),
    ("Fut+A1pl", "(y)AcAğIz"),
    ("Neces+Past+A2sg", "mAlIydIn"),
    ("Desr+A1pl", "sAk"),
    ("Opt+A1pl", "(y)AlIm"),
]


def inflect(root, before_vowel, vowel, suffixes):
    word = root
    for optional, piece in re.findall(r"\((.)\)|(.)", "".join(suffixes)):
        letter = {
            "A": "a" if vowel in "aıou" else "e",
            "I": "ıiıiuüuü"[VOWELS.index(vowel)],
            "D": "t" if word[-1] in "çfhkpsşt" else "d",
        }.get(optional or piece, optional or piece)
        if optional and (letter in VOWELS) == (word[-1] in VOWELS):
            continue
        if letter in VOWELS:
            word, vowel = before_vowel if word == root else word, letter
        word += letter
    return word


def declined(noun, number, owner, case):
    buffer = "n" if owner[0] == "P3sg" and case[1] else ""
    form = inflect(*noun, [number[1], owner[1], buffer, case[1]])
    return form, "+".join([noun[0], "Noun", number[0], owner[0], case[0]])


def conjugated(verb, polarity, ending):
    form = inflect(*verb, [polarity[1], ending[1]])
    return form, "+".join([verb[0], "Verb", polarity[0], ending[0]])


def invented(onset, vowel, coda):
    root = f"{onset}{vowel}zg{vowel}{coda}"
    return root, root, vowel


one_of = st.sampled_from
nominal = one_of(NUMBERS), one_of(OWNERS), one_of(CASES)
words = st.builds(declined, one_of(NOUNS), *nominal) | st.builds(
    conjugated, one_of(VERBS), one_of(POLARITIES), one_of(ENDINGS)
)
unknown_nouns = st.builds(invented, one_of(["fl", "zr", "pn"]), one_of(VOWELS), one_of("lmnrsz"))


@settings(max_examples=400)
@given(word=words)
def test_an_inflected_root_comes_back(analyses_of, word):
    form, analysis = word
    assert analysis in analyses_of(form)


@given(word=words)
def test_capitals_hide_no_analysis(analyses_of, word):
    form, analysis = word
    assert analysis in analyses_of(form.replace("i", "İ").upper())


@given(word=st.builds(declined, one_of([noun for noun in NOUNS if len(noun[0]) > 3]), *nominal))
def test_a_word_without_diacritics_still_has_a_listed_root(analyses_of, word):
    assert {found.source for found in analyses_of(strip_diacritics(word[0])).values()} == {
        "lexicon"
    }


@given(word=st.builds(declined, unknown_nouns, *nominal))
def test_an_unknown_root_is_guessed(analyses_of, word):
    form, analysis = word
    assert analysis in analyses_of(form)


@pytest.fixture(scope="module")
def builtin():
    return Builtin()


def entries(readings):
    """All that `morph_analyse` says of each form, as plain values."""
    text = text_of(readings.codes)
    rows = [
        (text[a:b], text[c:d], readings.tagset[tag], numbers, prior)
        for (a, b, c, d), tag, numbers, prior in zip(
            readings.spans, readings.tags, readings.numbers.tolist(), readings.priors, strict=True
        )
    ]
    for numbers, (start, end) in zip(
        readings.form_numbers, pairwise(readings.offsets), strict=True
    ):
        yield numbers.tolist(), rows[start:end]


@given(st.lists(st.text("aeıilkmnrİI'.-1é\0", max_size=12), min_size=1, max_size=5))
def test_a_form_is_read_alike_in_any_batch(builtin, forms):
    together = list(entries(builtin.morph_analyse(forms)))
    assert together == [next(entries(builtin.morph_analyse([form]))) for form in forms]


def test_readings_outgrow_their_first_buffers_and_tagset(builtin, monkeypatch):
    monkeypatch.setattr(tagset, "_USUAL_CAPACITY", 4)
    forms = ["Yazarlarının", "Kaz'ın" + "l" * 300, "Alın"] * 40
    small = Builtin()
    small.morph_analyse(["ev"])
    alone = [next(entries(builtin.morph_analyse([form]))) for form in forms[:3]]
    assert list(entries(small.morph_analyse(forms))) == alone * 40


@pytest.mark.parametrize("form", ["so" * 40, "a" * 80, "çok" + "k" * 70, "yap" + "tırt" * 19])
def test_a_form_with_countless_ways_to_be_mistyped_is_read(turkish, form):
    assert turkish.analyze([form])[0][0].source in ("lexicon", "guesser")
