"""Which documents training learns from, with which labels, and which it holds out.

The rows of the counts are the labelled documents, then the descriptions, then unlabelled texts.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.targets import Targets, indicators_of
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.categorisation.training.folds import FOLDS, Fold, make_folds
from flekta.errors import FlektaError, listed
from flekta.text.batch import duplicate_key

# With more labelled documents for the average label, guessed labels add nothing to them.
_FEW_PER_LABEL = 30
_MOST_LABELS = 200  # With more, the sample has too few texts of each, and guessing takes minutes.
# Fewer documents than this, labelled or not, show no groups. Nor do fewer for the average label.
_FEWEST_DOCUMENTS, _FEWEST_PER_LABEL = 20, 3
_GUESS_WEIGHT = 1 / 3  # Of a pseudo-label, beside the average label that a person gave.


class Plan(NamedTuple):
    targets: Targets  # Of the first so many rows. The others are not used.
    folds: list[Fold]


class Guesses(NamedTuple):
    plan: Plan  # Of all the rows.
    probabilities: Floats  # Row × label.
    # Of the labelled documents that the folds hold out, each while its label was hidden.
    held_probabilities: Floats
    agreement: float  # See `PseudoLabeller.agreement`.


def useful_unlabelled(corpus: TrainingCorpus) -> list[str]:
    """The unlabelled texts that are worth analysing: none, unless labels are few."""
    targets = corpus.targets
    if not corpus.unlabelled.total:
        return []
    can_do_without = bool(targets.sizes.all())
    is_too_large = targets.sizes.mean() > _FEW_PER_LABEL or len(targets.labels) > _MOST_LABELS
    if can_do_without and is_too_large:
        return []
    texts = corpus.unlabelled.texts(corpus.texts)
    if can_do_without and len(texts) < len(targets):
        return []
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
    first_with: dict[bytes, str] = {}
    for label, words in corpus.descriptions.items():
        twin = first_with.setdefault(duplicate_key(words), label)
        if twin != label and not len(corpus.targets):
            raise FlektaError(
                f"The labels {twin!r} and {label!r} have the same description, {words!r}. "
                "Give each some words of its own."
            )


def have_known_words(meanings: Counts, unlabelled: int) -> bool:
    """Whether most of the last so many documents have a word with a vector."""
    return bool(np.count_nonzero(meanings.rows.sizes[-unlabelled:]) > unlabelled / 2)


def guess_labels(given: Plan, meanings: Counts, lemmas: Counts) -> Guesses:
    """Extend a plan to all the rows. Each fold guesses anew, without its held-out labels.

    A document gets one label or, if people have found that none applies to some, perhaps none.
    """
    from flekta.categorisation.semisupervised.pseudo_labels import PseudoLabeller

    everything, labels = np.arange(len(meanings.rows)), len(given.targets.labels)
    labelled, described = (np.flatnonzero(given.targets.is_guessed == is_) for is_ in (False, True))
    unlabelled = everything[len(given.targets) :]
    vectors = meanings.rows.to_dense(everything, meanings.rows.width).astype(np.float32)
    labeller = PseudoLabeller(vectors, lemmas, unlabelled)

    examples = given.targets.indicators[labelled]
    if (has_none := ~examples.any(axis=1, keepdims=True)).any():
        examples = np.hstack([examples, has_none])
    descriptions: Floats = np.zeros((examples.shape[1], vectors.shape[1]), np.float32)
    descriptions[given.targets.ids[described]] = vectors[described]

    known = np.zeros((len(everything), examples.shape[1]), np.bool_)
    known[labelled] = examples

    def guess(hidden: Indices) -> tuple[Floats, Targets]:
        shown = known.copy()
        shown[hidden] = False
        probabilities = labeller.probabilities(shown, descriptions)
        indicators = probabilities[unlabelled].argmax(axis=1)[:, None] == np.arange(labels)
        return probabilities, _extended(given.targets, indicators, _GUESS_WEIGHT)

    probabilities, targets = guess(everything[:0])
    held_probabilities, folds = [probabilities[:0]], []
    # Unlabelled documents are held out too: people's labels are too few to weigh the learners by.
    for number in range(len(given.folds) or FOLDS):
        held, fold_targets = unlabelled[number::FOLDS], targets
        if given.folds:
            hidden = given.folds[number].held
            fold_probabilities, fold_targets = guess(hidden)
            held_probabilities.append(fold_probabilities[hidden])
            held = np.append(hidden, held)
        folds.append(Fold(np.setdiff1d(everything, held), held, fold_targets))
    return Guesses(
        Plan(targets, folds),
        probabilities[:, :labels],
        np.concatenate(held_probabilities)[:, :labels],
        labeller.agreement(known, descriptions, probabilities),
    )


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
