"""Check the test that decides whether unlabelled documents are learnt from.

python -m benchmarks.tuning.gate DATA CACHE

A *trial* takes some labels of a training file, keeps a few documents of each labelled, and sets
a third of the documents aside. On those it measures the macro-F1 that the guesses add. The trials
are kept in the folder CACHE. The first table has the gains by corpus, and the second shows what
other thresholds would do.
"""

import pickle
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.tables import Table, publish
from benchmarks.tuning.samples import Sample, sample_of
from flekta.arrays.ragged import Indices
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.metrics import Measures
from flekta.categorisation.semisupervised.gate import Evidence, Thresholds
from flekta.categorisation.semisupervised.mixing import Mixture
from flekta.categorisation.semisupervised.plans import Plan, guess_labels
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import make_folds
from flekta.categorisation.training.training import fit_on_folds

# By corpus: the numbers of labels to take.
_TOPICS = {
    "cs-ctdc": (3, 10),
    "cs-sib200": (3, 7),
    "tr-42bin": (3, 6),
    "tr-sib200": (2, 7),
    "tr-ttc3600": (2, 6),
}
_OTHERS = {
    "cs-eltec": (2, 5),
    "cs-facebook": (2, 3),
    "cs-pirati-author": (2, 3, 8),
    "tr-columnists": (2, 3, 8),
    "tr-offenseval": (2, 2),
}
_EXAMPLES = (4, 4, 4, 8, 8, 16, 30)  # For each label, in one trial after another.
_SAMPLE, _MOST_NGRAMS_IN_TRIAL = 2_000, 1_200_000
_FEWEST_UNLABELLED = 5  # Of each label.
_HARM = -0.5


class Trial(NamedTuple):
    evidence: Evidence
    gain: float  # Were the guesses used.


def trials_of(sample: Sample, label_counts: Sequence[int]) -> Iterator[Trial]:
    generator = np.random.default_rng(0)
    ids, ngrams = sample.targets.ids, sample.counts[3].rows.sizes
    for count in label_counts:
        for examples in _EXAMPLES:
            is_large = sample.targets.sizes * 2 // 3 >= examples + _FEWEST_UNLABELLED
            if is_large.sum() < count:
                continue
            labels = generator.choice(np.flatnonzero(is_large), count, replace=False)
            rows = generator.permutation(np.flatnonzero(np.isin(ids, labels)))
            rows = rows[ngrams[rows].cumsum() <= _MOST_NGRAMS_IN_TRIAL]
            by_label = [rows[ids[rows] == label] for label in labels]
            unseen = np.concatenate([own[-len(own) // 3 :] for own in by_label])
            labelled = np.setdiff1d(np.concatenate([own[:examples] for own in by_label]), unseen)
            yield _trial(sample, labelled, np.setdiff1d(rows, [*labelled, *unseen]), unseen)


def _trial(sample: Sample, labelled: Indices, unlabelled: Indices, unseen: Indices) -> Trial:
    def targets_of(rows: Indices) -> Targets:
        return Targets.of([(str(label),) for label in sample.targets.ids[rows]])

    def macro_f1(classifier: Classifier) -> float:
        predictions = classifier.predict([counts.take(unseen) for counts in sample.counts])
        return 100 * Measures.of(targets_of(unseen).indicators, predictions.chosen).macro_f1

    targets = targets_of(labelled)
    given = Plan(targets, make_folds(targets, sample.duplicates[labelled]))
    few = [counts.take(labelled) for counts in sample.counts]
    alone = fit_on_folds(few, targets, Settings(), given.folds, 1)
    everything = [counts.take(np.append(labelled, unlabelled)) for counts in sample.counts]
    guesses = guess_labels(given, everything[-1], everything[0])
    mixture = Mixture.of(everything, given, guesses.plan, 1)
    return Trial(Evidence.of(mixture, guesses), macro_f1(mixture.classifier()) - macro_f1(alone))


def cached_trials(data: Path, cache: Path, name: str) -> list[Trial]:
    path = cache / f"{name}.gate.pickle"
    if not path.exists():
        trials = trials_of(sample_of(data, name, _SAMPLE), (_TOPICS | _OTHERS)[name])
        path.write_bytes(pickle.dumps(list(map(tuple, trials))))
    return [Trial(*fields) for fields in pickle.loads(path.read_bytes())]


def _gains(trials: Sequence[Trial], thresholds: Thresholds) -> list[float]:
    return [gain if proof.favours_guesses(False, thresholds) else 0.0 for proof, gain in trials]


def gains_table(trials: dict[str, list[Trial]]) -> Table:
    rows = []
    for name, own in trials.items():
        used = sum(trial.evidence.favours_guesses(False) for trial in own)
        gains, always = _gains(own, Thresholds()), [trial.gain for trial in own]
        figures = fmean(gains), min(gains), fmean(always), min(always)
        rows.append([name, f"{used} of {len(own)}", *figures])
    header = ["Corpus", "Used in", "Mean gain", "Worst", "If always used: mean", "Worst"]
    return Table("gate", header, rows)


def thresholds_table(trials: dict[str, list[Trial]]) -> Table:
    variations = {"As shipped": Thresholds()}
    for setting, value in asdict(Thresholds()).items():
        for changed in (value - 0.1, value + 0.1):
            variations[f"{setting} {changed:.2f}"] = replace(Thresholds(), **{setting: changed})
    topics, others = ([x for name in names for x in trials[name]] for names in (_TOPICS, _OTHERS))
    rows = []
    for title, thresholds in variations.items():
        harmed = sum(gain < _HARM for gain in _gains(others, thresholds))
        rows.append([title, fmean(_gains(topics, thresholds)), harmed])
    return Table("thresholds", ["Setting", "Mean gain on topics", "Other trials harmed"], rows)


def main(data: str, cache: str) -> None:
    Path(cache).mkdir(parents=True, exist_ok=True)
    trials = {name: cached_trials(Path(data), Path(cache), name) for name in _TOPICS | _OTHERS}
    print(gains_table(trials).markdown(), thresholds_table(trials).markdown(), sep="\n\n")
    publish(gains_table(trials))


if __name__ == "__main__":
    main(*sys.argv[1:])
