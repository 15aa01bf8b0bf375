"""What `flekta train` says about the model that it has written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from flekta.categorisation.model import Model
from flekta.categorisation.prediction.explanations import explain
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.cli import console
from flekta.cli.inspect import model_data, print_expectation, print_views
from flekta.cli.prediction_writers import excerpt
from flekta.errors import listed
from flekta.text.batch import batches_of

_WORDS, _TYPICAL_TEXTS, _EXCERPT = 8, 2, 90
_TEXTS_FOR_WORDS = 100
_LABELS_TO_START_WITH = 3


class LabelSummary(NamedTuple):
    """What a model makes of one label among the unlabelled texts."""

    label: str
    texts: int
    confidence: float  # The mean over those texts.
    words: list[str]
    typical_texts: list[str]


def summarise_labels(model: Model, corpus: TrainingCorpus, jobs: int | None) -> list[LabelSummary]:
    """Where no labelled document can show how good the model is, this must."""
    texts = corpus.unlabelled.texts()
    if model.expected is not None or not corpus.descriptions or not texts:
        return []
    parts = [predictions for _, predictions in model.stream(batches_of(texts), jobs)]
    best = np.concatenate([part.best for part in parts])
    confidences = np.concatenate([part.confidences for part in parts])
    surest_first = (-confidences).argsort(kind="stable")
    summaries = []
    for number, label in enumerate(model.labels):
        own = surest_first[best[surest_first] == number]
        confidence = float(confidences[own].mean()) if len(own) else 0.0
        typical = [excerpt(texts[text], _EXCERPT) for text in own[:_TYPICAL_TEXTS]]
        words = _telling_words(model, [texts[text] for text in own[:_TEXTS_FOR_WORDS]])
        summaries.append(LabelSummary(label, len(own), round(confidence, 3), words, typical))
    return summaries


def report_data(model: Model, summaries: Sequence[LabelSummary]) -> dict[str, Any]:
    return model_data(model) | {"label_summaries": [summary._asdict() for summary in summaries]}


def print_report(model: Model, summaries: Sequence[LabelSummary], next_command: str) -> None:
    _print_method(model)
    if any(model.sizes):
        print_expectation(model)
    else:
        print("No document has a label, so there is no expected accuracy.")
    if summaries:
        _print_summaries(summaries)
        least_sure = sorted(summaries, key=lambda summary: summary.confidence)
        labels = [summary.label for summary in least_sure[:_LABELS_TO_START_WITH]]
        advice = f"The model is least sure of {listed(labels)}. Label these texts first:"
        print(console.printable(f"\n{advice}\n  {next_command}"))


def unlabelled_message(model: Model, corpus: TrainingCorpus) -> str:
    """What became of the rows without a label."""
    total = corpus.unlabelled.total
    if model.unlabelled:
        return (
            f"Also learnt from {model.unlabelled:,} of {total:,} texts without a label. Their "
            "words are now in the model; --ignore-unlabelled keeps them out."
        )
    return (
        f"Texts without a label, left out: {total:,}. They are used only where labels are few, "
        "and held-out labels show that word meaning is what counts."
    )


def _telling_words(model: Model, texts: Sequence[str]) -> list[str]:
    """Those that spoke most for these texts' labels, in any view."""
    fold = model.analyser.language.orthography.fold
    weights: defaultdict[str, float] = defaultdict(float)
    for batch in batches_of(texts):
        for reason in chain.from_iterable(explain(model, batch)[1]):
            if any(map(str.isalpha, reason.text)):
                weights[fold(reason.text)] += reason.weight
    return sorted(weights, key=lambda word: -weights[word])[:_WORDS]


def _print_method(model: Model) -> None:
    settings = model.settings
    if settings.blends:
        print_views(model)
        return
    views = ", ".join(view.removesuffix(":bare") for view in model.classifier.views)
    print(console.printable(f"Trained one learner, {settings.learner_name}, on {views}."))
    if settings.uses_auto_views and settings.needs_counts and model.analyser.language.vectors:
        print("Naive Bayes cannot use word vectors, so the view meaning was left out.")


def _print_summaries(summaries: Sequence[LabelSummary]) -> None:
    total = sum(summary.texts for summary in summaries)
    for summary in summaries:
        lines = [f"\n{summary.label}: {summary.texts:,} of {total:,} texts"]
        if summary.words:
            lines.append(f"  Words: {', '.join(summary.words)}")
        lines += [f"  Typical: {text}" for text in summary.typical_texts]
        print(console.printable("\n".join(lines)))
