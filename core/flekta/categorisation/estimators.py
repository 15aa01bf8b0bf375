"""`Categoriser` and `Vectoriser`: the same code as the commands, as scikit-learn estimators."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import vstack
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.exceptions import NotFittedError

from flekta.analysis.loading import load
from flekta.analysis.recipe import backend_option, recipe_of
from flekta.arrays.ragged import Array, objects
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.explanations import Reason, explain
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.labels import Labelling
from flekta.categorisation.model import Model
from flekta.categorisation.model_file import load_model, save_model
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training import space_for, train
from flekta.errors import FlektaError
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch, Metadata, batches_of, checked_texts

_GROUPS = "groups"


class _TextEstimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _fitted(self, attribute: str) -> Any:
        # `check_is_fitted` would take a tenth of the time in which a short text is classified.
        if attribute not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return vars(self)[attribute]


class Categoriser(ClassifierMixin, _TextEstimator):  # type: ignore[misc]
    """Learns labels from texts: `Categoriser("cs").fit(texts, labels).predict(["Padl gól."])`.

    The parameters are the options of `flekta train`. `learner` may also be any scikit-learn
    classifier. After `fit`, `model_.expected` holds the accuracy to expect.
    """

    def __init__(
        self,
        lang: str,
        features: str = "auto",
        select: str | None = None,
        weights: str = "tfidf",
        learner: Any = None,
        backend: str | None = None,
        dictionary: Any = None,
        jobs: int | None = None,
    ) -> None:
        self.lang = lang
        self.features = features
        self.select = select
        self.weights = weights
        self.learner = learner
        self.backend = backend
        self.dictionary = dictionary
        self.jobs = jobs

    def fit(self, X: Iterable[str], y: Any, groups: Iterable[object] | None = None) -> Self:
        """`y` has a label or a list of labels per text, or is a matrix of zeros and ones.

        Texts with the same value in `groups`, such as passages of one novel, are held out together.
        """
        settings = Settings(self.features, self.select, self.weights, self.learner)
        analyser = load(self.lang, self.backend, self.dictionary)
        labelling, labels = Labelling.of(y)
        batches = _labelled(checked_texts(X), labels, None if groups is None else list(groups))
        model = train(analyser, batches, settings, self.jobs, None if groups is None else _GROUPS)
        return self._adopt(model, labelling)

    def predict(self, X: Iterable[str]) -> Array:
        """Labels in the shape that `fit` got them in."""
        chosen = self._predicted(X, "chosen")
        return self._labelling.decode(chosen)

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Calibrated probabilities, with a column for each of `classes_`."""
        return self._predicted(X, "probabilities")

    def explain(self, X: Iterable[str]) -> list[list[Reason]]:
        """For each text, the words and chunks that spoke most for its labels."""
        model = self._model
        results = ordered_map(lambda batch: explain(model, batch)[1], _batches(X), self.jobs)
        return [reasons for result in results for reasons in result]

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """The share of texts that get exactly their labels."""
        pairs = zip(self._predicted(X, "chosen"), Labelling.of(y)[1], strict=True)
        right = [
            set(map(str, self.classes_[indicators])) == set(labels) for indicators, labels in pairs
        ]
        return float(np.average(right, weights=sample_weight))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `flekta classify` reads."""
        save_model(self._model, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str], backend: str | None = None) -> Self:
        """Read a model file. `backend` names the analyser's own model, if that has moved."""
        model = load_model(Path(path), backend)
        recipe = recipe_of(model.analyser)
        loaded = cls(
            model.analyser.language.code,
            **asdict(model.settings),
            backend=backend_option(model.analyser),
            dictionary=recipe["dictionary"],
        )
        return loaded._adopt(model, Labelling.of_model(model))

    @property
    def _model(self) -> Model:
        model: Model = self._fitted("model_")
        return model

    def _adopt(self, model: Model, labelling: Labelling) -> Self:
        self.model_ = replace(model, label_form=labelling.form)
        self.classes_ = labelling.classes
        self._labelling, self._columns = labelling, labelling.columns(model.labels)
        return self

    def _predicted(self, X: Iterable[str], field: str) -> Array:
        results = self._model.stream(_batches(X), self.jobs)
        return np.concatenate([getattr(result, field) for _, result in results])[:, self._columns]


class Vectoriser(TransformerMixin, _TextEstimator):  # type: ignore[misc]
    """Turns texts into a sparse matrix: `Vectoriser("tr", "lemma+prefix5").fit_transform(texts)`.

    With `select`, fitting needs labels.
    """

    def __init__(
        self,
        lang: str,
        features: str = "lemma+prefix5",
        select: str | None = None,
        weights: str = "tfidf",
        backend: str | None = None,
        dictionary: Any = None,
        jobs: int | None = None,
    ) -> None:
        self.lang = lang
        self.features = features
        self.select = select
        self.weights = weights
        self.backend = backend
        self.dictionary = dictionary
        self.jobs = jobs

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Any:
        settings = Settings(self.features, self.select, self.weights)
        analyser, texts = load(self.lang, self.backend, self.dictionary), checked_texts(X)
        targets = None
        if self.select is not None and y is not None:
            targets = Targets.of(_one_each(texts, Labelling.of(y)[1], "labels"))
        self.extractor_ = Extractor(analyser, views_of(settings, analyser))
        counts = count_corpus(analyser, _batches(texts), self.extractor_.views, self.jobs)
        self.space_ = space_for(counts, targets, settings)
        self._names = objects(self.space_.names(counts))
        return self.space_.weigh(counts).to_scipy()

    def transform(self, X: Iterable[str]) -> Any:
        space, extractor = self._fitted("space_"), self.extractor_
        parts = ordered_map(
            lambda batch: space.weigh(extractor.count(batch)).to_scipy(), _batches(X), self.jobs
        )
        return vstack(list(parts), format="csr")

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Each column's view and term: `lemma:kočka`."""
        return np.array(self._fitted("_names"))


def _batches(texts: Iterable[str]) -> list[Batch]:
    return list(batches_of(checked_texts(texts))) or [Batch([])]


def _labelled(
    texts: list[str], labels: list[tuple[str, ...]], groups: list[object] | None
) -> Iterator[Batch]:
    _one_each(texts, labels, "labels")
    columns = {} if groups is None else {_GROUPS: _one_each(texts, groups, "groups")}
    last = 0
    for batch in batches_of(texts):
        first, last = last, last + len(batch.texts)
        cells = {name: values[first:last] for name, values in columns.items()}
        yield Batch(batch.texts, Metadata(labels=labels[first:last], columns=cells))


def _one_each(texts: list[str], items: list[Any], what: str) -> list[Any]:
    if len(items) != len(texts):
        raise FlektaError(f"Got {len(texts)} texts and {len(items)} {what}. Give one for each.")
    return items
