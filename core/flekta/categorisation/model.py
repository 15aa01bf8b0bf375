"""A trained model: the analyser, the views and the classifier."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from flekta.analysis.analyser import Analyser
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.extractor import Extractor, request_machine_code
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.prediction.scoring import score_batch
from flekta.categorisation.predictions import Expectation, Predictions, Spread
from flekta.categorisation.settings import Settings
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` makes and a model file holds."""

    extractor: Extractor  # It has a view for each vocabulary of the classifier's space.
    classifier: Classifier
    settings: Settings
    sizes: tuple[int, ...]  # Per label: its training documents.
    names: Mapping[int, str]  # By column, `view:term` of those worth showing. The rest are hashes.
    strongest: tuple[tuple[int, ...], ...]  # Per label: the columns that speak most for it.
    text_columns: tuple[str, ...] = ()
    label_form: str = ""  # The type and shape in which Python gave the labels, if it did.
    label_column: str = ""  # The one that the training labels came from.
    unlabelled: int = 0  # How many unlabelled documents it learnt from.
    unknown_words: Spread | None = None  # Their share in a new document of the training kind.

    @property
    def analyser(self) -> Analyser:
        return self.extractor.analyser

    @property
    def labels(self) -> tuple[str, ...]:
        return self.classifier.labels

    @property
    def multilabel(self) -> bool:
        return self.classifier.calibration.multilabel

    @property
    def expected(self) -> Expectation | None:
        return self.classifier.expected

    def predict(self, batch: Batch) -> Predictions:
        """Safe to call from several threads."""
        extractor, classifier = self.extractor, self.classifier
        if not isinstance(classifier.predictor, Linear):
            return classifier.predict(extractor.count(batch))
        request_machine_code(self.predict, batch)
        prepared = extractor.prepare(batch)
        scored = score_batch(prepared, extractor.views, classifier.space, classifier.predictor)
        return classifier.decide(*scored)

    def stream(
        self, batches: Iterable[Batch], jobs: int | None = None
    ) -> Iterator[tuple[Batch, Predictions]]:
        return ordered_map(lambda batch: (batch, self.predict(batch)), batches, jobs)
