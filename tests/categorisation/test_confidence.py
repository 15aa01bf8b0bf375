import numpy as np
import pytest

import flekta
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.regression import probabilities_of
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import make_folds
from flekta.text.spelling import strip_diacritics

SYLLABLES = [consonant + vowel for consonant in "bdklmnprstvz" for vowel in "aeiou"]


def noisy(seed, size):
    """Three labels that favour different made-up words, so that a quarter of texts mislead."""
    random = np.random.default_rng(seed)
    words = np.array([a + b for a in SYLLABLES[:10] for b in SYLLABLES[10:19]])
    labels = random.choice(3, size)
    odds = np.where(np.arange(90) % 3 == np.arange(3)[:, None], 2 / 90, 0.5 / 90)
    return [" ".join(random.choice(words, 3, p=odds[label])) for label in labels], labels


@pytest.mark.parametrize("options", [{}, {"learner": "nb"}, {"features": "word"}])
def test_confidences_and_the_expected_accuracy_come_true(options):
    model = flekta.Categoriser("cs", backend="prefix", **options).fit(*noisy(0, 1500))
    texts, labels = noisy(1, 1500)
    confidences, right = model.predict_proba(texts).max(axis=1), model.predict(texts) == labels
    assert model.model_.expected.accuracy == pytest.approx(right.mean(), abs=0.04)
    for part in np.array_split(confidences.argsort(), 3):
        assert confidences[part].mean() == pytest.approx(right[part].mean(), abs=0.06)


@pytest.mark.parametrize("features", ["auto", "word", "chars", "lemma+style"])
def test_nothing_to_go_on_is_never_confident(czech, features):
    texts, labels = czech
    skewed = ["sport" if label == "sport" else "other" for label in labels]
    model = flekta.Categoriser("cs", features).fit(texts, skewed)
    empty, unknown, known = model.predict_proba(["", "qxzv wqpj", texts[0]]).max(axis=1)
    assert max(empty, unknown) < 0.53 < known


def test_capitals_and_missing_diacritics_do_no_harm(default_model, czech_test):
    texts, labels = czech_test
    for retyped in (strip_diacritics, str.upper):
        score = default_model.score(list(map(retyped, texts)), labels)
        assert score >= default_model.score(texts, labels) - 0.1


def test_rare_labels_are_named_and_learnt(czech, caplog):
    texts, labels = czech
    storm = "Bouřky a kroupy zasáhnou večer Moravu, varují meteorologové."
    model = flekta.Categoriser("cs").fit([*texts, storm], [*labels, "počasí"])
    assert "'počasí'" in caplog.text
    assert model.predict([storm]) == ["počasí"]


def test_one_document_per_label_is_enough():
    model = flekta.Categoriser("cs").fit(["Padl gól.", "Vzrostly daně."], ["sport", "peníze"])
    assert model.predict(["góly", "daně"]).tolist() == ["sport", "peníze"]
    assert model.model_.expected is None and model.predict_proba(["góly"]).max() < 0.9


def test_folds_keep_groups_whole_and_every_label_in_training():
    groups = np.arange(60) // 3
    targets = Targets.of([("lone" if group == 7 else "ab"[group % 2],) for group in groups])
    folds = make_folds(targets, groups)
    assert sorted(np.concatenate([fold.held for fold in folds])) == [*np.flatnonzero(groups != 7)]
    for fold in folds:
        assert not set(groups[fold.held]) & set(groups[fold.trained])
        assert targets.take(fold.trained).sizes.all()


def test_groups_and_duplicates_do_not_flatter_the_estimate():
    random = np.random.default_rng(0)
    names = ["".join(random.choice(SYLLABLES, 3)) for _ in range(60)]
    groups = np.arange(300) // 5
    labels = random.choice(2, 60)[groups]
    copies = [names[group] for group in groups]
    passages = [f"{name} {random.choice(SYLLABLES)}" for name in copies]
    model = flekta.Categoriser("cs", "word")
    assert model.fit(passages, labels).model_.expected.accuracy > 0.95
    assert model.fit(passages, labels, groups).model_.expected.accuracy < 0.7
    assert model.fit(copies, labels).model_.expected.accuracy < 0.7


def test_the_blend_finds_the_view_that_tells_the_labels():
    texts, _ = noisy(0, 120)
    labels = np.arange(120) % 2
    punctuated = [t.replace(" ", " , " if n else ", ") for t, n in zip(texts, labels, strict=True)]
    model = flekta.Categoriser("cs", backend="prefix").fit(punctuated, labels)
    blend = model.model_.classifier.blend
    assert max(blend, key=blend.get) == "style"
    assert model.predict(["pes, kočka, myš", "pes , kočka , myš"]).tolist() == [0, 1]


def test_a_label_that_is_never_held_out_is_not_held_against():
    (texts, labels), (unseen, truth) = noisy(0, 600), noisy(1, 600)
    groups = np.where(labels == 0, -1, np.arange(600) % 10)
    model = flekta.Categoriser("cs", backend="prefix").fit(texts, labels, groups)
    assert (model.predict(unseen)[truth == 0] == 0).mean() > 0.5


def test_reasons_are_the_words_as_they_stand(default_model):
    text = "Včera večer dali FOTBALISTÉ tři góly."
    reasons, nothing = default_model.explain([text, "qxzv"])
    assert {reason.text for reason in reasons[:2]} == {"FOTBALISTÉ", "góly"}
    assert all(text[r.start : r.end] == r.text and r.label == "sport" for r in reasons)
    assert nothing == []


def test_a_chunk_is_one_reason(czech):
    model = flekta.Categoriser("cs", "chunk+lemma").fit(*czech)
    (reasons,) = model.explain(["Zítra promluví centrální banka."])
    assert reasons[0].text == "centrální banka"


@pytest.mark.parametrize("multilabel", [False, True])
def test_calibration_applies_the_formula_that_it_was_fitted_with(multilabel):
    scores = np.random.default_rng(0).normal(size=(40, 3)).astype(np.float32, order="F")
    calibration = Calibration(multilabel, 2.0, -0.5, (0.1, 0.2, -3.0), 0.9, at_least_one=False)
    found = calibration.apply(("a", "b", "c"), scores, np.ones(40, np.bool_))
    best = scores.max(axis=1, keepdims=True)
    shifts = (calibration.biases - best / 2) * multilabel
    wanted = probabilities_of(2 * scores + shifts, multilabel)
    assert np.allclose(found.probabilities, wanted)
    assert np.allclose(found.confidences, wanted.max(axis=1))
    assert (found.chosen == (wanted >= 0.9 if multilabel else scores == best)).all()
