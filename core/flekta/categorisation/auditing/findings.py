"""Suspect documents and confused labels, from held-out predictions and from duplicates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.auditing.judging import judge_labels, plausibility
from flekta.categorisation.model import Model
from flekta.categorisation.prediction.explanations import explain
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.errors import listed
from flekta.text.batch import batches_of

# Two labels are confused if at least this share of the documents of each looks more like the
# other, on average. A coin would give 0.5.
_CONFUSED_FROM = 0.25
_FEWEST_CONFUSED_DOCUMENTS = 10  # Of each label.


class Suspect(NamedTuple):
    """A document whose label is likely to be wrong."""

    id: Any  # From Python, its position among the texts.
    label: Any  # A list, where documents have several labels.
    suggested_label: Any
    reason: str
    words: list[str]  # Those of the text that speak most for the suggestion.
    probability: float  # That the label is right, by models that have not seen the document.
    text: str


class ConfusedLabels(NamedTuple):
    """Two labels that the texts hardly tell apart."""

    first: Any
    second: Any
    share: float  # Of each one's documents, those that look more like the other; the mean of both.


@dataclass(frozen=True)
class Audit(Sequence[Suspect]):
    """What an audit found. It is also the sequence of its `suspects`."""

    suspects: list[Suspect]  # The most suspect first.
    confused_labels: list[ConfusedLabels]  # The most confused first.

    def __getitem__(self, index: Any) -> Any:
        return self.suspects[index]

    def __len__(self) -> int:
        return len(self.suspects)


class Findings(NamedTuple):
    audit: Audit
    documents: list[int]  # Each suspect's place in the corpus.


def audit_corpus(
    analyser: Analyser, corpus: TrainingCorpus, ids: Sequence[Any], jobs: int | None
) -> Findings:
    targets, texts = corpus.targets, corpus.texts
    predictions, model = judge_labels(analyser, corpus, jobs)
    probabilities = plausibility(predictions, targets.indicators)
    suggested = np.where(
        predictions.has_known_terms[:, None], predictions.chosen, targets.indicators
    )
    rivals = dict(_conflicting_copies(corpus, probabilities))
    for document, copies in rivals.items():
        suggested[document] = targets.indicators[copies[0]]
        probabilities[document] = min(probabilities[document], 1 / (1 + len(copies)))

    differing = np.flatnonzero((suggested != targets.indicators).any(axis=1))
    documents = differing[probabilities[differing].argsort(kind="stable")].tolist()
    words = _words_for(model, [texts[document] for document in documents], suggested[documents])
    suspects = []
    for document, own_words in zip(documents, words, strict=True):
        if document in rivals:
            others = listed([str(ids[copy]) for copy in rivals[document]], 3)
            reason = f"the same text has another label in {others}"
        else:
            reason = f"the label's probability is {probabilities[document]:.1%}"
        suspects.append(
            Suspect(
                ids[document],
                _labels_in(targets.indicators[document], targets),
                _labels_in(suggested[document], targets),
                reason,
                own_words,
                float(probabilities[document]),
                texts[document],
            )
        )
    return Findings(Audit(suspects, _confused_labels(predictions, targets)), documents)


def _conflicting_copies(
    corpus: TrainingCorpus, probabilities: Floats
) -> Iterator[tuple[int, list[int]]]:
    """Each document that its copies outvote, and those copies. The likelier label wins a tie."""
    is_repeated = np.bincount(corpus.duplicates)[corpus.duplicates] > 1
    sides: dict[int, dict[bytes, list[int]]] = defaultdict(lambda: defaultdict(list))
    for document in np.flatnonzero(is_repeated).tolist():
        labels = np.flatnonzero(corpus.targets.indicators[document]).tobytes()
        sides[corpus.duplicates.item(document)][labels].append(document)
    for by_labels in sides.values():
        winners = max(by_labels.values(), key=lambda side: (len(side), probabilities[side[0]]))
        for side in by_labels.values():
            if side is not winners:
                yield from ((document, winners) for document in side)


def _words_for(model: Model, texts: list[str], suggested: Flags) -> list[list[str]]:
    words: list[list[str]] = []
    for batch in batches_of(texts):
        chosen = suggested[len(words) : len(words) + len(batch.texts)]
        for reasons in explain(model, batch, chosen)[1]:
            found = list(dict.fromkeys(" ".join(reason.text.split()) for reason in reasons))
            words.append([word for word in found if any(map(str.isalnum, word))] or found)
    return words


def _confused_labels(predictions: Predictions, targets: Targets) -> list[ConfusedLabels]:
    usable = targets.indicators & predictions.has_known_terms[:, None]
    labels = np.flatnonzero(usable.sum(axis=0) >= _FEWEST_CONFUSED_DOCUMENTS)
    # Of the documents with the row's label, the share that is given the column's instead.
    mistaken = np.zeros((len(labels), len(labels)))
    for row, label in enumerate(labels):
        documents = np.flatnonzero(usable[:, label])
        probabilities = predictions.probabilities[documents]
        looks_like = probabilities[:, labels] > probabilities[:, label, None]
        mistaken[row] = (looks_like & ~targets.indicators[documents][:, labels]).mean(axis=0)
    shares = np.triu(mistaken + mistaken.T) / 2
    names = _label_values(targets, labels)
    pairs = [
        ConfusedLabels(names[first], names[second], float(shares[first, second]))
        for first, second in np.argwhere(shares >= _CONFUSED_FROM)
    ]
    return sorted(pairs, key=lambda pair: -pair.share)


def _labels_in(indicators: Flags, targets: Targets) -> Any:
    labels = _label_values(targets, np.flatnonzero(indicators))
    return labels if targets.multilabel else labels[0]


def _label_values(targets: Targets, labels: Indices) -> list[Any]:
    if targets.values is None:
        return [targets.labels[label] for label in labels]
    return list(targets.values[labels].tolist())
