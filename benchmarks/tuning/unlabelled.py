"""Check the settings with which unlabelled documents are given labels.

python -m benchmarks.tuning.unlabelled DATA

It prints two tables, both from the training files. The first has the macro-F1 of the guesses as
each setting is lowered and raised by half, also where one label has most documents. The second has
the calibration error of a model trained from names alone, on its own texts and on others, for
several values of `OPTIMISM`.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import numpy as np

import flekta
from benchmarks.peers.recipes import read
from benchmarks.suites.labels import DESCRIPTIONS, MORE_DESCRIPTIONS, draw_examples
from benchmarks.tables import Table
from benchmarks.tuning.samples import Sample, counted, sample_of
from flekta.arrays.ragged import Floats
from flekta.categorisation.metrics import Measures, calibration_error
from flekta.categorisation.regression import probabilities_of
from flekta.categorisation.semisupervised.confidence import OPTIMISM, scale_for
from flekta.categorisation.semisupervised.pseudo_labels import PseudoLabeller, Tuning

_SAMPLE, _DRAWS = 1_200, 2
_SKEW, _FEWEST_OF_LABEL = 6, 10
_LISTS = DESCRIPTIONS | MORE_DESCRIPTIONS
_OPTIMISMS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)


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


def skewed(sample: Sample) -> Sample:
    """The largest label keeps its documents, and each of the others a few of its own."""
    sizes = sample.targets.sizes
    kept = np.maximum(sizes // _SKEW, _FEWEST_OF_LABEL)
    kept[sizes.argmax()] = sizes.max()
    by_label = zip(sample.targets.indicators.T, kept, strict=True)
    rows = np.concatenate([np.flatnonzero(has_label)[:size] for has_label, size in by_label])
    counts = [counts.take(rows) for counts in sample.counts]
    return Sample(counts, sample.targets.take(rows), sample.duplicates[rows], None)


def settings_table(data: Path) -> Table:
    usual = []
    for name, descriptions in _LISTS.items():
        sample = sample_of(data, name, _SAMPLE, descriptions)
        words = [descriptions[label] for label in sample.targets.labels]
        usual.append((sample, counted(name[:2], words, "meaning")[0].rows.to_scipy().toarray()))
    uneven = [(skewed(sample), names) for sample, names in usual]
    rows = []
    for title, tuning in variations():
        scores = ([guessing_scores(*each, tuning) for each in kind] for kind in (usual, uneven))
        rows.append([title, *np.concatenate([np.mean(kind, axis=0) for kind in scores])])
    starts = ["Names", "Names and examples", "Examples"]
    return Table("settings", ["Setting", *starts, *(f"{x}, skewed" for x in starts)], rows)


def trust_table(data: Path) -> Table:
    errors = {}
    for name, descriptions in _LISTS.items():
        documents = zip(*read(data / "corpora" / f"{name}.train.jsonl.gz"), strict=True)
        described = [(text, label) for text, label in documents if label in descriptions]
        sample = random.Random(0).sample(described, min(_SAMPLE, len(described)))
        own, unseen = sample[len(sample) // 4 :], sample[: len(sample) // 4]
        model = flekta.Categoriser(name[:2], descriptions=descriptions)
        model.fit([text for text, _ in own])
        shown = model.predict_proba([text for text, _ in own])
        doubt = (1 - shown.max(axis=1).mean()) / (1 - OPTIMISM)
        scales = [scale_for(np.log(shown), 1 - doubt * (1 - value)) for value in _OPTIMISMS]
        for kind, part in (("own", own), ("unseen", unseen)):
            texts, truth = map(list, zip(*part, strict=True))
            logits, right = np.log(model.predict_proba(texts)), model.predict(texts) == truth
            confidences = (probabilities_of(scale * logits, False).max(axis=1) for scale in scales)
            errors[f"{name}, {kind}"] = [calibration_error(each, right) for each in confidences]
    errors["Mean"] = np.mean(list(errors.values()), axis=0).tolist()
    rows = [[title, *(f"{error:.3f}" for error in row)] for title, row in errors.items()]
    return Table("trust", ["Texts", *map(str, _OPTIMISMS)], rows)


if __name__ == "__main__":
    for table in (settings_table, trust_table):
        print(table(Path(sys.argv[1])).markdown(), end="\n\n")
