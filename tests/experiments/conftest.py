import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from flekta.cli.app import app

SYLLABLES = [consonant + vowel for consonant in "bdklmnprst" for vowel in "aeou"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "flekta.experiments.study.checkpoints.user_cache_path", lambda name: tmp_path / "cache"
    )
    return tmp_path / "cache" / "studies"


@pytest.fixture(scope="session")
def invent():
    """Makes texts whose label shows in some five-letter stems, hidden among many endings."""
    stems = [a + b + "v" for a in SYLLABLES for b in SYLLABLES[::8]]

    def make(size, labels=("a", "b", "c"), seed=0):
        random = np.random.default_rng(seed)
        texts = []
        for number in range(size):
            own = 10 * (number % len(labels)) + random.integers(10, size=3)
            words = [*own, *random.integers(len(stems), size=12)]
            texts.append(" ".join(stems[word] + random.choice(SYLLABLES) for word in words))
        return texts, [labels[number % len(labels)] for number in range(size)]

    return make


@pytest.fixture
def table(tmp_path):
    def write(name, texts, labels, **columns):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            rows = zip(texts, labels, *columns.values(), strict=True)
            csv.writer(file).writerows([("text", "label", *columns), *rows])
        return tmp_path / name

    return write


@pytest.fixture
def run():
    def invoke(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


@pytest.fixture
def small_study(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text(
        """
        protocol = { folds = 5 }

        [[grid]]
        features = ["word", "prefix5"]
        metric = ["chi"]
        size = [5, 60]
        learner = ["svm", "nb"]

        [[figure]]
        title = "Sizes"
        x = "size"
        """
    )
    return path
