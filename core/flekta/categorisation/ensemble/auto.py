"""`--features auto`: the views that it stands for, and the base learners of each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flekta.analysis.analyser import Analyser
from flekta.categorisation.ensemble.base_learners import (
    Method,
    bayes,
    bayes_svm,
    delta,
    discriminant,
    flat_svm,
    svm,
)
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Space, commonest_vocabulary, space_of
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.views.registry import AnyView, TermView, names_in, parse_views
from flekta.errors import FlektaError
from flekta.text.documents import Depth


class BaseLearner(NamedTuple):
    method: Method
    prior_weight: float  # Its weight in the blend, until held-out documents show a better one.


# `python -m benchmarks.tuning.prior_weights` chooses these weights, and the next two numbers.
BASE_LEARNERS = {
    "lemma:bare": (BaseLearner(bayes, 1.21), BaseLearner(bayes_svm, 1.11)),
    "word:bare": (BaseLearner(flat_svm, 1.05), BaseLearner(delta, 1.29)),
    "edges:bare": (BaseLearner(svm, 0.09),),
    "chars:bare": (BaseLearner(svm, 1.5), BaseLearner(bayes, 0.07)),
    "bigram:bare": (BaseLearner(bayes, 0.44),),
    "style": (BaseLearner(svm, 0.08), BaseLearner(bayes, 0.0)),
}
# The fewer the documents, the more a dense view's knowledge from outside them is worth. Its
# prior weight is the first number, plus the second divided by the number of documents.
DENSE_PRIOR_WEIGHT, DENSE_PRIOR_DOCUMENTS = 0.0, 134.0
_OF_ANY_OTHER_VIEW = (BaseLearner(svm, 0.5),)

# These have thousands of terms in an article. In a larger corpus they would fill the memory.
_BULKY_VIEWS = ("chars:bare", "bigram:bare", "style")
_MOST_CHARACTERS_WITH_BULKY_VIEWS = 100_000_000
_MOST_SVM_WORK = 3e9  # Values times labels. Beyond it, an SVM on a bulky view takes minutes.
# Each view needs a table of terms × labels. With more labels, only the best views are worth one.
_MOST_LABELS_WITH_ALL_VIEWS = 1_000
_VIEWS_FOR_MANY_LABELS = ("lemma:bare", "chars:bare")
# With several labels per document it adds a point of held-out micro-F1 on news.
_VIEW_FOR_MULTILABEL = "lead:bare"
_VIEWS_FOR_SELECTION = ("lemma", "prefix5")
# Of each view, for a single learner. Logistic regression keeps twenty copies of its weights.
_MOST_JOINT_TERMS = 30_000


def views_of(
    settings: Settings, analyser: Analyser, characters: int = 0, targets: Targets | None = None
) -> tuple[AnyView, ...]:
    """The views to count for a corpus of so many characters, with these labels."""
    names = []
    for name in names_in(settings.features):
        names += _auto_views(settings, analyser, characters, targets) if name == "auto" else [name]
    views = parse_views("+".join(names), analyser.language)
    for view in views:
        _check_is_served(view, analyser)
    return views


def base_learners_of(counts: Counts, targets: Targets) -> tuple[BaseLearner, ...]:
    if counts.dense:
        weight = DENSE_PRIOR_WEIGHT + DENSE_PRIOR_DOCUMENTS / len(counts.rows)
        return (BaseLearner(discriminant, weight),)
    learners = BASE_LEARNERS.get(counts.view, _OF_ANY_OTHER_VIEW)
    if counts.view in _BULKY_VIEWS and len(counts.rows.data) * len(targets.labels) > _MOST_SVM_WORK:
        return tuple(learner for learner in learners if learner.method is not svm)
    return learners


def joint_space(counts: Sequence[Counts]) -> Space:
    """The views side by side, each of the same length, for a single learner."""
    vocabularies = [commonest_vocabulary(counted, _MOST_JOINT_TERMS) for counted in counts]
    length = 1 / math.sqrt(len(counts))
    return space_of([replace(vocabulary, length=length) for vocabulary in vocabularies])


def _auto_views(
    settings: Settings, analyser: Analyser, characters: int, targets: Targets | None
) -> list[str]:
    if not settings.uses_auto_views:
        return list(_VIEWS_FOR_SELECTION)
    names = list(BASE_LEARNERS)
    if targets is not None and len(targets.labels) > _MOST_LABELS_WITH_ALL_VIEWS:
        names = list(_VIEWS_FOR_MANY_LABELS)
    elif targets is not None and targets.multilabel:
        names.append(_VIEW_FOR_MULTILABEL)
    if characters > _MOST_CHARACTERS_WITH_BULKY_VIEWS:
        names = [name for name in names if name not in _BULKY_VIEWS]
        names.append("prefix5:bare")
    if analyser.language.vectors and not settings.needs_counts:
        names.append("meaning")
    return names


def _check_is_served(view: AnyView, analyser: Analyser) -> None:
    if isinstance(view, TermView) and view.needs_tags and not analyser.gives_tags:
        raise FlektaError(
            f"The view '{view.name}' needs tags, and the back end '{analyser.backend.name}' gives "
            "none. Choose another with --backend; see: flekta language list"
        )
    if view.depth is Depth.CHUNKS and analyser.analyze(["a"]).chunks is None:
        raise FlektaError(
            f"The view '{view.name}' needs chunks, and '{analyser.language.code}' has no chunk "
            "grammar. Leave the view out."
        )
