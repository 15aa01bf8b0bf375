from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import flekta
from flekta.analysis.declarations import View
from flekta.analysis.discovery import registry
from flekta.categorisation.features.extractor import count_corpus
from flekta.categorisation.features.space import fit_space
from flekta.categorisation.views.keys import paired
from flekta.categorisation.views.registry import parse_views
from flekta.categorisation.views.word_table import keys_of
from flekta.text.batch import Batch

EVERY_VIEW = (
    "word+lemma+stem+prefix4+prefix7:bare+stem-stemtag+prefix5-wordtag+bigram+lemma-bigram+chars"
    "+tags+lead+edges+style+chunk+chunk:NG"
)
TABLE_1 = "Česká republika byla zastoupena ministrem Stanislavem Grossem"


@pytest.mark.parametrize(
    ("lang", "view", "text", "expected"),
    [
        ("cs", "word", "Vitamin C, ne vitamin D!", "vitamin vitamin c ne d"),
        ("cs", "word:bare", "PŘÍLIŠ žluťoučký", "prilis zlutoucky"),
        ("tr", "word", "IŞIK İzmir", "ışık izmir"),
        ("tr", "word:bare", "IŞIK İzmir", "isik izmir"),
        ("tr", "prefix5", "Kitaplarımız ve kitapçı", "kitap ve kitap"),
        ("tr", "lemma", "Evlerden kitapları aldık.", "ev kitap al"),
        ("tr", "stem-stemtag", "Kitapları okuduk.", "kitap+Noun oku+Verb"),
        ("tr", "stem-wordtag", "tuzsuz çorba", "tuz+Adj çorba+Noun"),
        ("tr", "prefix5-stemtag", "tuzsuz çorba", "tuzsu+Noun çorba+Noun"),
        ("cs", "word", TABLE_1, "česká republika byla zastoupena ministrem stanislavem grossem"),
        ("cs", "stem", TABLE_1, "český republika být zastoupit ministr stanislav gross"),
        ("cs", "chunk", TABLE_1, "český_republika být_zastoupit ministr_stanislav_gross"),
        ("cs", "chunk:NG,PG", "Nový zákon bude platit.", "nový_zákon být platit"),
        ("cs", "chunk", "Nový zákon a staré zvyky.", "nový_zákon a starý_zvyk"),
    ],
)
def test_terms_of_a_view(terms, lang, view, text, expected):
    assert terms(lang, view, text) == Counter(expected.split())


def test_sequences_include_marks(terms):
    assert set(terms("cs", "bigram", "Prší, mrzne")) == {"prší ,", ", mrzne"}
    assert terms("tr", "tags", "Kitap okudum.")["NOUN VERB PUNCT"] == 1


def test_style_keeps_marks_and_layout_and_the_lead_is_short(terms):
    assert "^a ~, 0:0’a ¶a" in terms("tr", "style", "\nDün, 18:45’te\r\nGeldi\n")
    assert terms("cs", "style", "PRŠÍ A MRZNE.") == terms("cs", "style", "Prší a\nmrzne.\n")
    assert terms("cs", "lead", "Zákony, " * 29 + "vlády prezidenta") == {"zákon": 29, "vláda": 1}


def test_edges_are_the_first_and_last_tokens(terms):
    assert set(terms("cs", "edges", "Ano!")) == {
        *("^ano", "<ano", "<ano !", "<!"),
        *("ano>", "ano !>", "!>", "!$"),
    }
    found = terms("cs", "edges:bare", "Dobrý den " + "a " * 9 + "střed " + "a " * 15 + "Eva")
    assert {"<dobry den", "a eva>"} < set(found) and not any("stred" in term for term in found)


def test_character_ngrams_are_those_of_scikit_learn(terms):
    text = "příliš žluťoučký kůň úpěl ďábelské kůň"
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)).build_analyzer()(text)
    assert terms("cs", "chars", text) == Counter(theirs)


@pytest.mark.parametrize(
    ("lang", "features", "one", "other"),
    [
        ("tr", "word", "Işık™ geldi", "ışık™ geldi"),
        ("cs", EVERY_VIEW, "Ano, kočka spí\nTady", "<b>Ano</b>, ko&#269;ka&nbsp;spí<br>Tady"),
        ("cs", EVERY_VIEW, "Příliš dlouhý v Brně.", "Pr\u030cíliš dlou\u00adhý v\u00a0Brně.\n"),
    ],
)
def test_ways_of_typing_give_equal_vectors(lang, features, one, other):
    matrix = flekta.Vectoriser(lang, features).fit_transform([one, other]).toarray()
    assert matrix.any() and (matrix[0] == matrix[1]).all()


@given(st.lists(st.text("aáıIİ .,'@/:\n19#😀", max_size=25), min_size=1, max_size=5))
def test_counts_do_not_depend_on_the_batch(texts):
    analyser = flekta.load("tr")
    views = parse_views(EVERY_VIEW, analyser.language)
    together = count_corpus(analyser, [Batch(texts)], views)
    apart = count_corpus(analyser, [Batch([text]) for text in texts], views, jobs=1)
    space = fit_space(together, "counts")
    assert space.names(together) == fit_space(apart, "counts").names(apart)
    assert (space.weigh(together).to_scipy() != space.weigh(apart).to_scipy()).nnz == 0


@given(st.lists(st.text("ažİ .@19#😀", max_size=50), min_size=1, max_size=3))
def test_a_terms_key_is_that_of_its_name(texts):
    analyser = flekta.load("tr")
    views = parse_views("word+lemma:bare+prefix5+lead+chars", analyser.language)
    for counts in count_corpus(analyser, [Batch([text]) for text in texts], views, jobs=1):
        assert keys_of(counts.names(np.arange(len(counts.keys)))).tolist() == counts.keys.tolist()


@pytest.mark.parametrize("learner", ["svm", "bernoulli"])
def test_scoring_terms_directly_gives_what_the_matrix_gives(czech, learner):
    features = "lemma+chars+style+chunk" + ("+meaning" if learner == "svm" else "")
    model = flekta.Categoriser("cs", features, learner=learner).fit(*czech).model_
    batch = Batch([*czech[0][:5], "", "qxzv", "Gól, gól a gól! Pište na jana@example.org"])
    direct, by_matrix = model.predict(batch), model.classifier.predict(model.extractor.count(batch))
    assert np.allclose(direct.probabilities, by_matrix.probabilities, rtol=0, atol=1e-6)
    assert direct.has_known_terms.tolist() == by_matrix.has_known_terms.tolist()


def test_keys_are_those_that_stored_models_hold():
    assert keys_of(["kočka", "ev"]).tolist() == [3541619821268639858, 1231902145039737352]
    assert paired(3541619821268639858, 3541619821268639858) == 1096681270067807682


def test_a_plugin_adds_a_view(terms, monkeypatch):
    view = View("ending", lambda d: d.per_form(lambda form: form[-2:] if len(form) > 2 else None))
    monkeypatch.setattr(registry(), "views", lambda: {"ending": view})
    assert terms("cs", "ending", "kočky a myšky, jana@example.org") == {"ky": 2, "<email>": 1}


@pytest.mark.parametrize(
    ("features", "options", "message"),
    [
        ("lema", {}, "no view 'lema'.*lemma"),
        ("word+", {}, "no view ''"),
        ("word:short", {}, "word:bare"),
        ("chunk:NP", {}, "NG, PG, VG"),
        ("chunk", {"backend": "prefix"}, "needs tags"),
    ],
)
def test_an_impossible_view_is_refused(features, options, message):
    with pytest.raises(flekta.FlektaError, match=message):
        flekta.Vectoriser("cs", features, **options).fit(["Prší."])
