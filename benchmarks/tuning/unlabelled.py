"""Check the settings with which unlabelled documents are given labels.

python -m benchmarks.tuning.unlabelled DATA

It prints two tables, both from the training files. The first has the macro-F1 of the guesses as
each setting is lowered and raised by half. The second has the calibration error of a model
trained from names alone, for several values of `TRUST_IN_GUESSES`.
"""

import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import numpy as np

import flekta
from benchmarks.peers.recipes import read
from benchmarks.suites.labels import DESCRIPTIONS, draw_examples
from benchmarks.tables import Table
from benchmarks.tuning.samples import Sample, counted, sample_of
from flekta.arrays.ragged import Floats
from flekta.categorisation.classifier import TRUST_IN_GUESSES
from flekta.categorisation.metrics import Measures, calibration_error
from flekta.categorisation.regression import probabilities_of
from flekta.categorisation.semisupervised.pseudo_labels import PseudoLabeller, Tuning

_SAMPLE, _DRAWS = 2_000, 3
_TRUSTS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


def variations() -> Iterator[tuple[str, Tuning]]:
    yield "As shipped", Tuning()
    for setting, value in asdict(Tuning()).items():
        for factor in (0.5, 1.5):
            changed = type(value)(factor * value)
            yield f"{setting} {changed:g}", replace(Tuning(), **{setting: changed})


def guessing_scores(sample: Sample, names: Floats, tuning: Tuning) -> list[float]:
    """From names, from names and examples, and from examples."""
    truth = sample.targets.indicators
    vectors = sample.counts[-1].rows.to_scipy().toarray()
    labeller = PseudoLabeller(vectors, sample.counts[0], np.arange(len(truth)), tuning)

    def score(examples: list[int], descriptions: Floats) -> float:
        known = np.zeros_like(truth)
        known[examples] = truth[examples]
        best = labeller.probabilities(known, descriptions).argmax(axis=1)
        hidden = ~known.any(axis=1)
        return (
            100 * Measures.of(truth[hidden], best[hidden, None] == np.arange(len(names))).macro_f1
        )

    draws = [draw_examples(sample.targets.ids.tolist(), seed) for seed in range(_DRAWS)]
    return [
        score([], names),
        fmean(score(examples, names) for examples in draws),
        fmean(score(examples, np.zeros_like(names)) for examples in draws),
    ]


def settings_table(data: Path) -> Table:
    corpora = []
    for name, descriptions in DESCRIPTIONS.items():
        sample = sample_of(data, name, _SAMPLE)
        words = [descriptions[label] for label in sample.targets.labels]
        corpora.append((sample, counted(name[:2], words, "meaning")[0].rows.to_scipy().toarray()))
    rows = [
        [title, *np.mean([guessing_scores(*corpus, tuning) for corpus in corpora], axis=0)]
        for title, tuning in variations()
    ]
    return Table("settings", ["Setting", "Names", "Names and examples", "Examples"], rows)


def trust_table(data: Path) -> Table:
    rows = []
    for name, descriptions in DESCRIPTIONS.items():
        texts, labels = read(data / "corpora" / f"{name}.train.jsonl.gz")
        unseen, truth = texts[::3], labels[::3]
        del texts[::3]
        model = flekta.Categoriser(name[:2], descriptions=descriptions).fit(texts)
        logits = np.log(model.predict_proba(unseen)) / TRUST_IN_GUESSES
        right = model.predict(unseen) == truth
        confidences = (probabilities_of(trust * logits, False).max(axis=1) for trust in _TRUSTS)
        rows.append([name, *(f"{calibration_error(own, right):.3f}" for own in confidences)])
    return Table("trust", ["Corpus", *map(str, _TRUSTS)], rows)


if __name__ == "__main__":
    for table in (settings_table, trust_table):
        print(table(Path(sys.argv[1])).markdown(), end="\n\n")
