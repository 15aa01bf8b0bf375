"""`--features auto`: the views that it draws on, and the learners that vote on each."""

from __future__ import annotations

from typing import NamedTuple

from flekta.analysis.analyser import Analyser
from flekta.categorisation.ensemble import base_learners
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.settings import Settings
from flekta.categorisation.views.registry import AnyView, TermView, names_in, parse_views
from flekta.errors import FlektaError
from flekta.text.documents import Depth


class BaseLearner(NamedTuple):
    method: base_learners.Method
    prior_weight: float  # Its weight in the blend, until held-out documents show better.


# Where every voter is right on the training documents, the first guess stands. So it favours
# common words, which still serve for an author's next novel, over one edition's punctuation.
_VOTERS = {
    "lemma:bare": (
        BaseLearner(base_learners.bayes, 0.5),
        BaseLearner(base_learners.bayes_svm, 0.7),
    ),
    "word:bare": (BaseLearner(base_learners.flat_svm, 0.8), BaseLearner(base_learners.delta, 1.0)),
    "lead:bare": (BaseLearner(base_learners.svm, 0.15),),
    "chars:bare": (BaseLearner(base_learners.svm, 0.35), BaseLearner(base_learners.bayes, 0.2)),
    "bigram:bare": (BaseLearner(base_learners.bayes, 0.1),),
    "style": (BaseLearner(base_learners.svm, 0.05), BaseLearner(base_learners.bayes, 0.05)),
}
# These have thousands of terms in an article. In a larger corpus they would fill the memory.
_BULKY, _MOST_CHARACTERS = ("chars:bare", "bigram:bare", "style"), 100_000_000
_MOST_SVM_WORK = 3e9  # Values times labels. Beyond it, an SVM on a bulky view takes minutes.
_FEW_DOCUMENTS = 90
_UNBLENDED = ("lemma", "prefix5")


def views_of(settings: Settings, analyser: Analyser, characters: int = 0) -> tuple[AnyView, ...]:
    """The views to count for a corpus of so many characters."""
    standing_for = _candidates(analyser, characters) if settings.blends else _UNBLENDED
    asked = names_in(settings.features)
    names = [part for name in asked for part in (standing_for if name == "auto" else [name])]
    views = parse_views("+".join(names), analyser.language)
    for view in views:
        _check(view, analyser)
    return views


def voters_on(counts: Counts, labels: int) -> tuple[BaseLearner, ...]:
    """The fewer the documents, the more a view's knowledge from outside them is worth."""
    if counts.dense:
        return (BaseLearner(base_learners.discriminant, 0.4 + _FEW_DOCUMENTS / len(counts.rows)),)
    listed = _VOTERS.get(counts.view, (BaseLearner(base_learners.svm, 0.5),))
    if counts.view in _BULKY and len(counts.rows.data) * labels > _MOST_SVM_WORK:
        return tuple(voter for voter in listed if voter.method is not base_learners.svm)
    return listed


def _candidates(analyser: Analyser, characters: int) -> tuple[str, ...]:
    names = list(_VOTERS)
    if characters > _MOST_CHARACTERS:
        names = [name for name in names if name not in _BULKY] + ["prefix5:bare"]
    return (*names, "meaning") if analyser.language.vectors else tuple(names)


def _check(view: AnyView, analyser: Analyser) -> None:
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
