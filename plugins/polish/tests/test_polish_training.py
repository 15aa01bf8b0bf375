"""The sources of the pack, with the real dictionary and a few words."""

import pytest

from flekta_polish.training.dictionary import conjugations, dictionary_credit, look_up
from flekta_polish.training.sentences import own_sentences
from flekta_polish.training.word_list import word_list

COUNTS = {
    "miał": 9000,
    "mieć": 9000,
    "mam": 9000,
    "ma": 30_000,
    "miała": 6000,
    "miału": 1,
    "się": 90_000,
    "sie": 900,
}
COUNTS |= {"żebyś": 50, "mogłem": 50, "zrobiłabym": 5, "r": 40, "panie": 500}


@pytest.fixture(scope="module")
def listed():
    return word_list(look_up(COUNTS), COUNTS)


def likeliest(listed, form):
    return next(analysis for (word, analysis), _ in listed.most_common() if word == form)


@pytest.mark.parametrize(
    ("form", "lemma"), [("miał", "mieć"), ("żebyś", "żeby"), ("mogł", "móc"), ("r", "rok")]
)
def test_a_form_is_mostly_of_its_usual_lemma(listed, form, lemma):
    assert likeliest(listed, form).lemma == lemma


def test_a_common_verb_gets_the_forms_that_no_list_has():
    assert "pomoglibyśmy" in conjugations(look_up(["kot", "pomóc"]), 1)


def test_tags_become_universal_features(listed):
    assert likeliest(listed, "zrobiłabym").feats == (
        "Aspect=Perf|Gender=Fem|Mood=Cnd|Number=Sing|Person=1|VerbForm=Fin|Voice=Act"
    )


def test_an_archaic_word_is_not_listed_where_it_is_a_common_one_typed_bare(listed):
    assert "sie" not in {form for form, _ in listed}


def test_labels_choose_among_a_words_readings(listed):
    tokens = [token for sentence in own_sentences(listed) for token in sentence]
    lemmas = {analysis.lemma for form, analysis in tokens if form == "panie"}
    assert lemmas == {"pan", "pani"}


def test_the_dictionary_is_still_under_the_bsd_licence():
    assert "Redistribution and use in source and binary forms" in dictionary_credit()
