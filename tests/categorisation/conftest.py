import csv
from pathlib import Path

import pytest

import flekta

CORPORA = Path(__file__).parents[2] / "corpora"


def _sample(name):
    with (CORPORA / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


@pytest.fixture(scope="session")
def czech():
    return _sample("cs-sample.train.csv")


@pytest.fixture(scope="session")
def czech_test():
    return _sample("cs-sample.test.csv")


@pytest.fixture(scope="session")
def turkish():
    return _sample("tr-sample.train.csv")


@pytest.fixture(scope="session")
def default_model(czech):
    return flekta.Categoriser("cs").fit(*czech)


@pytest.fixture(scope="session")
def terms():
    """The terms of one text in one view, with their counts."""

    def count(lang, view, text, **options):
        vectoriser = flekta.Vectoriser(lang, view, weights="counts", **options)
        values = vectoriser.fit_transform([text]).toarray()[0]
        names = (name.partition(":")[2] for name in vectoriser.get_feature_names_out())
        return dict(zip(names, values.tolist(), strict=True))

    return count
