"""The feature matrices of labelled corpora, with the same columns and the same labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flekta.analysis.analyser import Analyser
from flekta.arrays.csr import CsrMatrix
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.features.extractor import count_corpus
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets, indicators_of
from flekta.categorisation.training.training import space_for
from flekta.text.batch import Batch


def matrices_of(
    analyser: Analyser, corpora: Sequence[Iterable[Batch]], settings: Settings, jobs: int | None
) -> tuple[list[str], list[tuple[CsrMatrix, Targets]]]:
    """The columns' names, and each corpus's matrix. Only the first corpus selects and weighs."""
    views, held = views_of(settings, analyser), [list(batches) for batches in corpora]
    labels = [[own for batch in batches for own in batch.metadata.labels or ()] for batches in held]
    every = Targets.of([own for part in labels for own in part])
    targets = [
        Targets(every.labels, indicators_of(part, every.labels), every.multilabel)
        for part in labels
    ]
    counts = [count_corpus(analyser, batches, views, jobs) for batches in held]
    space = space_for(counts[0], targets[0], settings)
    return space.names(counts[0]), list(zip(map(space.weigh, counts), targets, strict=True))
