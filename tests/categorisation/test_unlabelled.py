import csv
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from typer.testing import CliRunner

import flekta
from flekta.categorisation.semisupervised.gate import Evidence
from flekta.categorisation.semisupervised.pseudo_labels import PseudoLabeller
from flekta.categorisation.training.corpus import UnlabelledSample, duplicate_groups
from flekta.cli.app import app
from flekta.text.batch import Batch

NAMES = ["ekonomika", "kultura", "sport", "zdraví"]
OPTIONS = [word for name in NAMES for word in ("--label", name)]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def first_of_each(labels, count):
    return [own if labels[:n].count(own) < count else None for n, own in enumerate(labels)]


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def named(czech):
    return flekta.Categoriser("cs", descriptions=NAMES).fit(czech[0])


def test_names_alone_give_an_ordinary_model(named, czech, czech_test, tmp_path):
    named.save(tmp_path / "model")
    model = flekta.Categoriser.load(tmp_path / "model")
    assert model.score(*czech_test) > 0.75
    assert model.model_.expected is None and not any(model.model_.sizes)
    assert model.model_.unlabelled == len(czech[0])
    assert clone(pickle.loads(pickle.dumps(named))).descriptions == NAMES


def test_confidences_from_names_alone_set_doubtful_texts_apart(named, czech_test):
    texts, labels = czech_test
    confidences, right = named.predict_proba(texts).max(axis=1), named.predict(texts) == labels
    assert right[confidences > np.median(confidences)].mean() > 0.9
    assert confidences.mean() == pytest.approx(right.mean(), abs=0.2)
    assert named.predict_proba(["qxzv"]).max() < 0.3


def test_turkish_names_serve_too(turkish):
    texts, labels = turkish
    model = flekta.Categoriser("tr", descriptions=sorted(set(labels))).fit(texts)
    assert model.score(texts, labels) > 0.75  # It has seen the texts, but none of the labels.


def test_descriptions_keep_the_type_of_their_labels_and_need_no_texts():
    model = flekta.Categoriser("cs", descriptions={10: "fotbal, hokej", 9: "vlak, dálnice"}).fit([])
    assert model.predict(["Autobus má zpoždění.", "Brankář chytil míč."]).tolist() == [9, 10]


def test_a_description_without_a_known_word_is_named(czech):
    model = flekta.Categoriser("cs", descriptions={"sport": "sport", "odd": "qxzv"})
    with pytest.raises(flekta.FlektaError, match="'odd': 'qxzv'"):
        model.fit(czech[0])


def test_texts_without_known_words_are_refused():
    with pytest.raises(flekta.FlektaError, match="no known word"):
        flekta.Categoriser("cs", descriptions=NAMES).fit([f"qx{n}zv" for n in range(40)])


def test_a_described_label_must_be_spelt_as_the_documents_spell_it(czech):
    with pytest.raises(flekta.FlektaError, match=r"'Zdravi' is described, but .* have 'zdraví'"):
        flekta.Categoriser("cs", descriptions=["Zdravi"]).fit(*czech)


@pytest.mark.parametrize("descriptions", ["sport", {"sport": ["gól"], "a": "b"}, 7])
def test_descriptions_of_another_shape_are_refused(descriptions):
    with pytest.raises(flekta.FlektaError, match="descriptions must"):
        flekta.Categoriser("cs", descriptions=descriptions).fit(["Prší."])


def test_a_label_without_examples_is_learnt_from_its_name(czech, czech_test):
    texts, labels = czech
    others = [None if label == "sport" else label for label in labels]
    model = flekta.Categoriser("cs", descriptions=["sport"]).fit(texts, others)
    predicted = model.predict(czech_test[0])
    assert (predicted[np.array(czech_test[1]) == "sport"] == "sport").mean() > 0.6


def test_names_serve_a_chosen_method_too(czech, czech_test):
    model = flekta.Categoriser("cs", "meaning", learner="svm", descriptions=NAMES).fit(czech[0])
    assert model.model_.classifier.views == ["meaning"] and model.score(*czech_test) > 0.7


def test_unlabelled_texts_help_a_few_labels(czech, czech_test):
    few = first_of_each(czech[1], 3)
    texts = [
        f"{text} qx7z" if (label, given) == ("kultura", None) else text
        for text, label, given in zip(*czech, few, strict=True)
    ]
    helped = flekta.Categoriser("cs").fit(texts, pd.Series(few))
    alone = flekta.Categoriser("cs", use_unlabelled=False).fit(texts, few)
    assert (helped.model_.unlabelled, alone.model_.unlabelled) == (len(texts) - 12, 0)
    assert helped.score(*czech_test) >= alone.score(*czech_test)
    # This word is only in unlabelled texts, and has no vector.
    knowing = [own.model_.predict(Batch(["qx7z"])).has_known_terms[0] for own in (helped, alone)]
    assert knowing == [True, False]
    assert helped.model_.expected.documents == 12 == sum(helped.model_.sizes)


@pytest.mark.parametrize("examples", [0, 2])
def test_a_large_label_is_not_cut_down_to_the_size_of_a_small_one(czech, examples):
    sport, health = ([t for t, x in zip(*czech, strict=True) if x == own] for own in NAMES[2:])
    texts = [*health[:5], *(f"{one} {other}" for one in sport[:4] for other in sport[4:])]
    labels = ["zdraví"] * 5 + ["sport"] * (len(texts) - 5)
    model = flekta.Categoriser("cs", descriptions=NAMES[2:])
    assert model.fit(texts, first_of_each(labels, examples)).score(texts, labels) > 0.9


def test_a_few_gaps_in_a_labelled_corpus_are_left_out(czech):
    model = flekta.Categoriser("cs", "meaning", descriptions=NAMES)
    assert model.fit(czech[0], [*czech[1][:-6], *[None] * 6]).model_.unlabelled == 0


def test_a_held_out_label_is_hidden_from_the_guesses_of_its_fold(czech, monkeypatch):
    seen, guess = [], PseudoLabeller.probabilities
    monkeypatch.setattr(
        PseudoLabeller,
        "probabilities",
        lambda self, known, rest: seen.append(known[:12].any(axis=1)) or guess(self, known, rest),
    )
    flekta.Categoriser("cs").fit(czech[0], first_of_each(czech[1], 3))
    final, *folds = seen
    assert final.all() and (len(folds) - np.sum(folds, axis=0) == 1).all()


def test_unlabelled_texts_change_nothing_where_meaning_does_not_count(czech, tmp_path):
    """The two authors write about everything, and differ in their punctuation."""
    authors = np.random.default_rng(0).choice(["plain", "loud"], len(czech[0])).tolist()
    texts = [
        text.replace(" ", " ! ") if author == "loud" else text
        for text, author in zip(czech[0], authors, strict=True)
    ]
    flekta.Categoriser("cs").fit(texts[:20], authors[:20]).save(tmp_path / "alone")
    few = authors[:20] + [None] * (len(texts) - 20)
    flekta.Categoriser("cs").fit(texts, few).save(tmp_path / "with")
    assert (tmp_path / "alone").read_bytes() == (tmp_path / "with").read_bytes()


@pytest.mark.parametrize(
    ("evidence", "plain", "described"),
    [
        (Evidence(28, 7, merit=0.8, lead=0.6, style=0.1), True, True),  # Topics.
        (Evidence(8, 2, merit=0.55, lead=0.5, style=0.2), False, True),  # Perhaps by luck.
        (Evidence(30, 3, merit=0.95, lead=0.15, style=1.1), False, True),  # One novel an author.
        (Evidence(120, 30, merit=0.5, lead=-0.3, style=0.5), False, False),  # Columnists.
    ],
)
def test_guesses_need_evidence_unless_the_labels_are_described(evidence, plain, described):
    assert (evidence.favours_guesses(False), evidence.favours_guesses(True)) == (plain, described)


def test_a_rare_word_counts_in_a_labelled_text_but_not_in_a_guessed_one(czech):
    texts, few = list(czech[0]), first_of_each(czech[1], 4)
    texts[0] += " qx7z"
    texts[few.index(None)] += " jv9f"
    model = flekta.Categoriser("cs", descriptions=NAMES).fit(texts, few).model_
    assert model.unlabelled
    assert model.predict(Batch(["qx7z", "jv9f"])).has_known_terms.tolist() == [True, False]


def test_unlabelled_texts_help_several_labels_too(czech, czech_test):
    def lists(labels):
        return [x and [wanted for wanted in ("sport", "zdraví") if wanted == x] for x in labels]

    few = lists(first_of_each(czech[1], 4))
    model = flekta.Categoriser("cs").fit(czech[0], few)
    assert (model.model_.unlabelled, model.model_.expected.documents) == (len(few) - 16, 16)
    assert model.score(czech_test[0], lists(czech_test[1])) > 0.7


def test_with_several_labels_an_empty_list_is_a_label_and_none_is_not(czech):
    texts, labels = czech
    lists = [["sport"] if x == "sport" else ["kultura"] if x == "kultura" else [] for x in labels]
    model = flekta.Categoriser("cs", "prefix5").fit([*texts, "Prší."], [*lists, None])
    assert model.model_.expected.documents == len(texts)
    assert model.predict([texts[labels.index("zdraví")]]).tolist() == [[]]


def test_the_sample_does_not_depend_on_order_and_has_no_copies(monkeypatch):
    monkeypatch.setattr("flekta.categorisation.training.corpus.MOST_UNLABELLED", 10)
    texts = [f"text {number}" for number in range(100)]
    sample = UnlabelledSample(texts * 2).texts()
    assert len(set(sample)) == 10 and sample == UnlabelledSample(texts[::-1]).texts()
    assert UnlabelledSample(texts).texts([sample[0].upper()]) == sample[1:]


def test_duplicates_may_differ_in_capitals_and_spaces_but_not_at_the_end():
    opening = "slovo " * 20
    texts = [opening + "a", opening + "b", opening.upper().replace(" ", "\n ") + "A", "slovo"]
    assert duplicate_groups(texts).tolist() == [0, 1, 0, 2]


def test_train_shows_each_label_and_what_to_do_next(czech, tmp_path):
    rows = [(text, "ab"[number % 2]) for number, text in enumerate(czech[0])]
    corpus = write(tmp_path / "texts.csv", ("text", "pobočka"), rows)
    report = run("train", corpus, "-l", "cs", *OPTIONS, "-o", tmp_path / "m").stdout
    assert "no expected accuracy" in report and "--least-sure 50" in report
    assert report.count("Typical: ") == 8 and report.count(f" of {len(rows)} texts") == 4
    assert flekta.Categoriser.load(tmp_path / "m").classes_.tolist() == NAMES


def test_ignoring_unlabelled_rows_keeps_those_to_which_no_label_applies(czech, tmp_path):
    lists = [[label] if label in NAMES[2:] else [] for label in czech[1]]
    rows = [{"text": text, "labels": own} for text, own in zip(czech[0], lists, strict=True)]
    rows.append({"text": "Prší.", "labels": None})
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["-l", "cs", "--features", "prefix5", "--ignore-unlabelled", "--json"]
    done = run("train", tmp_path / "a.jsonl", *options, "-o", tmp_path / "m")
    assert json.loads(done.stdout)["expected"]["documents"] == len(lists)
    assert "left out: 1." in done.stderr


def test_train_uses_rows_without_labels_unless_told_not_to(czech, tmp_path):
    rows = zip(czech[0], first_of_each(czech[1], 3), strict=True)
    command = ["train", write(tmp_path / "few.csv", ("text", "label"), rows), "-l", "cs"]
    command += ["--json", "-o", tmp_path / "m"]
    done = run(*command)
    assert json.loads(done.stdout)["unlabelled_documents"] == len(czech[0]) - 12
    assert "--ignore-unlabelled" in done.stderr
    assert json.loads(run(*command, "--ignore-unlabelled").stdout)["unlabelled_documents"] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "=vlak"], "has no name"),
        (["--label", "sport"], "only the label 'sport'"),
        (["--label", "sport,kultura"], "Repeat --label"),
        (["--label", "a=sport", "--label", "b=Sport"], "same description"),
    ],
)
def test_labels_that_cannot_be_learnt_are_refused(czech, tmp_path, options, message):
    corpus = write(tmp_path / "texts.csv", ("text",), zip(czech[0]))
    with pytest.raises(flekta.FlektaError, match=message):
        run("train", corpus, "-l", "cs", *options, "-o", tmp_path / "m")
