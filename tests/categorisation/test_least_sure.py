import pytest
from typer.testing import CliRunner

import flekta
from flekta.categorisation.prediction.least_sure import least_sure
from flekta.categorisation.prediction.results import Prediction
from flekta.cli.app import app
from flekta.text.batch import Batch, Metadata


def results(texts, predicted, labels=None):
    """Each text is less doubtful than the one before."""
    margins = [0.3 + place / 100 for place in range(len(texts))]
    predictions = [
        Prediction([(label, margin)], margin, margin, (), ())
        for label, margin in zip(predicted, margins, strict=True)
    ]
    return Batch(texts, Metadata(labels=labels, label_column="label")), predictions


def chosen(parts, count):
    return "".join(batch.texts[0] for batch, _ in least_sure(parts, count))


def test_a_text_that_is_labelled_in_any_file_comes_last():
    book = results("abcd", "xxxx", [(), ("x",), (), ()])
    first_round = results("A", "x", [("y",)])
    assert chosen([book, first_round], 2) == "cd"
    assert chosen([book, first_round], 3) == "cda"


def test_one_label_does_not_take_every_place():
    parts = [results("abcdefghijkl", "xxxxxxxxyzyz")]
    assert chosen(parts, 7) == "abcdeij"
    assert chosen(parts, 10) == "abcdefijkl"


@pytest.mark.parametrize("name", ["to-label.xlsx", "to-label.csv"])
def test_a_second_round_leaves_the_labels_of_the_first_alone(name, tmp_path):
    model = flekta.Categoriser("cs", "word").fit(["Padl gól.", "Rostou daně."], ["sport", "daně"])
    model.save(tmp_path / "m")
    command = ["classify", str(tmp_path / "m"), "--text", "Prší.", "--least-sure", "1"]
    command += ["-o", str(tmp_path / name)]
    CliRunner().invoke(app, command, catch_exceptions=False)
    with pytest.raises(flekta.FlektaError, match="-o to-label-2"):
        CliRunner().invoke(app, command, catch_exceptions=False)
