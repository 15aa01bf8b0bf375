"""Choose the prior weights of the blend's base learners.

python -m benchmarks.tuning.prior_weights DATA CACHE [VIEW]

Each training file is split into *cases*: documents to train on, and validation documents of other
groups. A case is trained as `flekta train` would train it, knowing nothing of the groups. Its base
learners' scores are kept in the folder CACHE. The search then looks for the prior weights with
which the stack gives the validation documents the highest recall of the average label. Copy the
result into core/flekta/categorisation/ensemble/auto.py.

With VIEW, as for one that is new in the blend, the other views keep the weights that they have.
"""

import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from benchmarks.suites.accuracy import CORPORA
from benchmarks.tables import Table, publish
from benchmarks.tuning.samples import Sample, sample_of
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.ensemble import auto
from flekta.categorisation.ensemble.blending import Ensemble
from flekta.categorisation.ensemble.stacking import PENALTY, balanced, fit_stack
from flekta.categorisation.metrics import Measures
from flekta.categorisation.regression import Prior, probabilities_of, regress
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import held_out, make_folds

_SAMPLE, _MOST_TRAINED = 2_600, 1_000
_SPLITS = 2  # Of a corpus without groups. One with groups has fewer independent documents.
_FEW_PER_LABEL = 8
_START = 0.3
_ROUNDS = 4
_NUDGE = 0.2
_LONGEST_STEP = 0.3  # Of a parameter in one round.
_SHARPNESS = 8.0
_DOCUMENTS_UNIT = 100  # The last parameter is the dense view's extra weight at so many documents.


@dataclass(frozen=True)
class Case:
    corpus: str
    few: bool
    documents: int  # Trained on.
    learners: list[str]  # The dense view's comes last.
    held_scores: Floats  # Learner × document × label, of training documents while held out.
    held: Targets
    validation_scores: Floats
    validation: Targets

    def prior_weights(self, parameters: Floats) -> Floats:
        weights = parameters[:-1].copy()
        weights[-1] += parameters[-1] * _DOCUMENTS_UNIT / self.documents
        return weights

    def macro_f1(self, parameters: Floats) -> float:
        """Over the labels that validation has, with the whole of the real stacking."""
        stack = fit_stack(self.held_scores, self.held, self.prior_weights(parameters))
        best = stack.combine(self.validation_scores).argmax(axis=1)
        present = np.flatnonzero(self.validation.sizes)
        truth = self.validation.indicators[:, present]
        return 100 * Measures.of(truth, best[:, None] == present).macro_f1

    def logits(self, parameters: Floats) -> Floats:
        """Of validation, by a stack that drops no learner, and so follows its prior smoothly."""
        prior = Prior(PENALTY, PENALTY, self.prior_weights(parameters))
        stack = regress(self.held_scores.astype(float), balanced(self.held), prior)
        total = np.einsum("il,idl->dl", stack.weights, self.validation_scores)
        return np.asarray(total + stack.biases, np.float32)


def cases_of(name: str, sample: Sample) -> Iterator[Case]:
    groups = sample.duplicates if sample.groups is None else sample.groups
    folds = make_folds(sample.targets, groups, complete=True)
    for number, fold in enumerate(folds[: _SPLITS if sample.groups is None else None]):
        shuffled = np.random.default_rng(number).permutation(fold.trained)
        yield _case(name, False, sample, shuffled[:_MOST_TRAINED], fold.held)
        has_label = sample.targets.indicators[shuffled].T
        few = np.concatenate([shuffled[flags][:_FEW_PER_LABEL] for flags in has_label])
        yield _case(name, True, sample, few, fold.held)


def _case(name: str, few: bool, sample: Sample, trained: Indices, validation: Indices) -> Case:
    targets = sample.targets.take(trained)
    ensemble = Ensemble.of([counts.take(trained) for counts in sample.counts], targets, None)
    folds = make_folds(targets, sample.duplicates[trained])
    learners, scores = [], []
    for block, counts in zip(ensemble.blocks, sample.counts, strict=True):
        rows = block.vocabulary.weigh(counts.take(validation))
        for learner, alone in zip(block.learners, np.eye(len(block.learners)), strict=True):
            learners.append(f"{counts.view} {learner.method.__name__}")
            scores.append(block.weighted_sum(targets, alone[:, None]).scores(rows))
    return Case(
        name,
        few,
        len(trained),
        learners,
        ensemble.scores(folds),
        targets.take(held_out(folds)),
        np.array(scores, np.float32),
        sample.targets.take(validation),
    )


def cached_cases(data: Path, cache: Path, name: str) -> list[Case]:
    path = cache / f"{name}.pickle"
    if not path.exists():
        cases = cases_of(name, sample_of(data, name, _SAMPLE))
        path.write_bytes(pickle.dumps([vars(case) for case in cases]))
    return [Case(**fields) for fields in pickle.loads(path.read_bytes())]


def search(cases: list[Case], view: str) -> Floats:
    """From equal weights. Each round takes the logits for linear in the parameters."""
    shipped = [one.prior_weight for learners in auto.BASE_LEARNERS.values() for one in learners]
    shipped += [auto.DENSE_PRIOR_WEIGHT, auto.DENSE_PRIOR_DOCUMENTS / _DOCUMENTS_UNIT]
    is_free = np.array([name.startswith(view) for name in [*cases[0].learners, "meaning"]])
    parameters = np.where(is_free, _START, shipped)
    for _ in range(_ROUNDS):
        parameters = _improved(cases, parameters, is_free)
    return parameters.round(2)


def _improved(cases: list[Case], start: Floats, is_free: Flags) -> Floats:
    logits = [case.logits(start) for case in cases]
    nudged = start + _NUDGE * np.eye(len(start))
    slopes = [
        np.array([(case.logits(parameters) - base) / _NUDGE for parameters in nudged])
        for case, base in zip(cases, logits, strict=True)
    ]

    # Every corpus counts alike, however many cases it has.
    shares = [1 / sum(other.corpus == case.corpus for other in cases) for case in cases]

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        loss, gradient = 0.0, np.zeros(len(start))
        for case, share, base, slope in zip(cases, shares, logits, slopes, strict=True):
            moved = base + np.tensordot(parameters - start, slope, 1)
            recall, by_logit = _soft_recall(moved, case.validation)
            loss -= share * recall
            gradient -= share * np.tensordot(slope, by_logit)
        return loss, gradient

    steps = _LONGEST_STEP * is_free
    bounds = list(zip(np.maximum(start - steps, 0), start + steps, strict=True))
    return np.asarray(minimize(loss_and_gradient, start, jac=True, bounds=bounds).x)


def _soft_recall(logits: Floats, truth: Targets) -> tuple[float, Floats]:
    """A smooth stand-in for macro-F1, which also ignores the logits' scale. And its gradient."""
    centred = logits - logits.mean(axis=1, keepdims=True)
    standard = centred / centred.std()
    probabilities = probabilities_of(_SHARPNESS * standard, multilabel=False)
    importance = 1 / truth.sizes[truth.ids]
    recalls = probabilities[truth.indicators] * importance / importance.sum()
    by_standard = _SHARPNESS * recalls[:, None] * (truth.indicators - probabilities)
    by_standard -= standard * (by_standard * standard).mean()
    return float(recalls.sum()), by_standard / centred.std()


def report(cases: list[Case], chosen: Floats) -> Iterator[Table]:
    rows: list[list[object]] = []
    for learner, weight in zip(cases[0].learners, chosen, strict=False):
        view, method = learner.split()
        rows.append([f"`{view.removesuffix(':bare')}`", f"`{method}`", f"{weight:.2f}"])
    rows[-1][-1] = f"{chosen[-2]:.2f} + {chosen[-1] * _DOCUMENTS_UNIT:.0f} / documents"
    yield Table("prior-weights", ["View", "Base learner", "Prior weight"], rows)

    equal = np.append(np.full(len(chosen) - 1, _START), 0)
    scores = defaultdict(list)
    for case in cases:
        scores[case.corpus, case.few].append([case.macro_f1(equal), case.macro_f1(chosen)])
    table = {
        name: [*np.mean(scores[name, True], axis=0), *np.mean(scores[name, False], axis=0)]
        for name in dict.fromkeys(case.corpus for case in cases)
    }
    table["Mean"] = [fmean(column) for column in zip(*table.values(), strict=True)]
    sizes = f"{_FEW_PER_LABEL} a label", f"Up to {_MOST_TRAINED:,}"
    header = ["Corpus", *(f"{size}: {prior}" for size in sizes for prior in ("equal", "chosen"))]
    yield Table("prior-validation", header, [[name, *row] for name, row in table.items()])


def main(data: str, cache: str, view: str = "") -> None:
    Path(cache).mkdir(parents=True, exist_ok=True)
    cases = [case for name in CORPORA for case in cached_cases(Path(data), Path(cache), name)]
    for table in report(cases, search(cases, view)):
        print(table.markdown(), end="\n\n")
        publish(table)


if __name__ == "__main__":
    main(*sys.argv[1:])
