"""Which documents training learns from, with which labels, and which it holds out.

The rows of the counts are the labelled documents, then the descriptions, then unlabelled texts.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.predictions import Expectation
from flekta.categorisation.targets import Targets, indicators_of
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.categorisation.training.folds import FOLDS, Fold, held_out, make_folds
from flekta.errors import FlektaError, listed

# With more labelled documents for the average label, guessed labels add nothing to them.
_FEW_PER_LABEL = 30
# Fewer documents than this, labelled or not, show no groups. Nor do fewer for the average label.
_FEWEST_DOCUMENTS, _FEWEST_PER_LABEL = 20, 3
_GUESS_WEIGHT = 1 / 3  # Of a pseudo-label, beside the average label that a person gave.


class Plan(NamedTuple):
    targets: Targets  # Of the first so many rows. The others are not used.
    folds: list[Fold]


class PseudoLabelled(NamedTuple):
    plan: Plan
    # Per labelled document that the folds hold out: whether its label was guessed while hidden.
    guessed_right: Flags


def useful_unlabelled(corpus: TrainingCorpus) -> list[str]:
    """The unlabelled texts that are worth analysing: none, unless labels are few."""
    targets = corpus.targets
    if targets.multilabel or not corpus.unlabelled.total:
        return []
    if len(targets) > _FEW_PER_LABEL * len(targets.labels) and targets.sizes.all():
        return []
    texts = corpus.unlabelled.texts(corpus.texts)
    fewest = max(_FEWEST_DOCUMENTS, _FEWEST_PER_LABEL * len(targets.labels))
    is_enough = len(texts) >= FOLDS and len(targets) + len(texts) >= fewest
    return texts if is_enough else []


def labelled_plan(corpus: TrainingCorpus, blends: bool) -> Plan:
    """Each description is one more document, which is never held out."""
    folds = make_folds(corpus.targets, corpus.held_together, blends=blends)
    if not corpus.descriptions:
        return Plan(corpus.targets, folds)
    described = indicators_of([(label,) for label in corpus.descriptions], corpus.targets.labels)
    targets = _extended(corpus.targets, described, weight=1.0)
    rows = np.arange(len(corpus.targets), len(targets))
    return Plan(targets, [Fold(np.append(fold.trained, rows), fold.held) for fold in folds])


def check_descriptions(corpus: TrainingCorpus, meanings: Counts) -> None:
    is_known = meanings.rows.sizes[len(corpus.targets) :] > 0
    pairs = zip(corpus.descriptions.items(), is_known, strict=False)
    if unknown := {label: words for (label, words), known in pairs if not known}:
        label = next(iter(unknown))
        raise FlektaError(
            f"No word is known in the description of {listed(unknown)}: "
            f"{listed(unknown.values())}. Describe each label in common words of the texts' "
            f'language, as in --label "{label}=WORDS".'
        )


def have_known_words(meanings: Counts, unlabelled: int) -> bool:
    """Whether most of the last so many documents have a word with a vector."""
    return bool(np.count_nonzero(meanings.rows.sizes[-unlabelled:]) > unlabelled / 2)


def pseudo_labelled(
    corpus: TrainingCorpus, plan: Plan, meanings: Counts, lemmas: Counts
) -> PseudoLabelled:
    """Extend `plan` to all the rows. Each fold guesses anew, without its held-out labels."""
    from flekta.categorisation.semisupervised.pseudo_labels import PseudoLabeller

    labelled, labels = len(corpus.targets), len(plan.targets.labels)
    everything = np.arange(len(meanings.rows))
    vectors = meanings.rows.to_dense(everything, meanings.rows.width).astype(np.float32)
    unlabelled = everything[len(plan.targets) :]
    labeller = PseudoLabeller(vectors, lemmas, unlabelled)
    descriptions: Floats = np.zeros((labels, vectors.shape[1]), np.float32)
    descriptions[plan.targets.ids[labelled:]] = vectors[labelled : len(plan.targets)]

    def guess(hidden: Indices) -> Indices:
        known = np.zeros((len(everything), labels), np.bool_)
        known[:labelled] = corpus.targets.indicators
        known[hidden] = False
        return np.asarray(labeller.probabilities(known, descriptions).argmax(axis=1))

    def with_guesses(guesses: Indices) -> Targets:
        indicators = guesses[unlabelled, None] == np.arange(labels)
        return _extended(plan.targets, indicators, _GUESS_WEIGHT)

    targets = with_guesses(guess(everything[:0]))
    right = np.zeros(len(everything), np.bool_)
    folds = []
    # Unlabelled documents are held out too: people's labels are too few to weigh the learners by.
    for number in range(len(plan.folds) or FOLDS):
        held, fold_targets = unlabelled[number::FOLDS], targets
        if plan.folds:
            hidden = plan.folds[number].held
            guesses = guess(hidden)
            right[hidden] = guesses[hidden] == corpus.targets.ids[hidden]
            held, fold_targets = np.append(hidden, held), with_guesses(guesses)
        folds.append(Fold(np.setdiff1d(everything, held), held, fold_targets))
    return PseudoLabelled(Plan(targets, folds), right[held_out(plan.folds)])


def guesses_help(
    corpus: TrainingCorpus, guesses: PseudoLabelled, expected: Expectation | None
) -> bool:
    """Whether to learn from the guesses. `expected` is that of the model that does without."""
    if not corpus.targets.sizes.all():
        return True  # Some label has nothing but its description.
    if expected is None or not len(guesses.guessed_right):
        return bool(corpus.descriptions)
    accuracy = float(guesses.guessed_right.mean())
    if corpus.descriptions:
        # They say that the labels are about meaning, so the guesses get the benefit of the doubt:
        # the largest standard error that an accuracy can have on so many documents.
        return accuracy + 0.5 / math.sqrt(expected.documents) >= expected.accuracy
    beats_chance = accuracy > 1 / len(corpus.targets.labels)
    return beats_chance and accuracy >= expected.accuracy


def _extended(targets: Targets, indicators: Flags, weight: float) -> Targets:
    """With more rows, whose labels no person gave."""
    usual_weight = float(targets.weights.mean()) if len(targets) else 1.0
    weights = np.append(targets.weights, np.full(len(indicators), weight * usual_weight))
    return replace(
        targets,
        indicators=np.concatenate([targets.indicators, indicators]),
        sample_weights=weights / weights.mean() * usual_weight,
        guessed=np.append(targets.is_guessed, np.ones(len(indicators), np.bool_)),
    )
