"""`Categoriser`: the training and classifying of the commands, as a scikit-learn classifier."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from flekta.analysis.loading import load
from flekta.analysis.recipe import backend_option, recipe_of
from flekta.arrays.ragged import Array, Flags, Floats
from flekta.categorisation.estimators.arguments import check_one_each, checked_weights, corpus_of
from flekta.categorisation.estimators.base import TextEstimator, checked_batches
from flekta.categorisation.estimators.labels import GivenLabels, Labelling
from flekta.categorisation.model import Model
from flekta.categorisation.model_file import load_model, save_model
from flekta.categorisation.prediction.explanations import Reason, explain
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.settings import Settings
from flekta.categorisation.training.corpus import UnlabelledSample
from flekta.categorisation.training.training import train
from flekta.errors import FlektaError
from flekta.runtime.parallel import ordered_map


class Categoriser(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    """A scikit-learn classifier of texts. It trains the same models as `flekta train`.

    Parameters
    ----------
    lang : str
        The language's code, such as `"cs"` or `"tr"`.
    features : str
        `"auto"`, or views joined by `+`, such as `"lemma+prefix5"`.
    select : str, optional
        Keep only the best terms by a metric, as in `"chi:500"`.
    weights : str
        `"tfidf"`, `"tfidf-raw"`, `"counts"`, `"presence"` or `"metric"`.
    learner : str or scikit-learn classifier, optional
        `"svm"`, `"nb"`, `"bernoulli"`, `"logistic"`, `"tree"`, `"1nn"`, `"25nn"` or `"blend"`.
        By default, the blend for `auto` and the SVM for other features.
    backend : str, optional
        The analyser's back end. By default, the language's own.
    dictionary : path or mapping, optional
        Your own lemmas, as in `flekta.load`.
    jobs : int, optional
        How many cores to use. By default, all.
    descriptions : mapping or list, optional
        For each label, a few words that say what it means. In a list, the labels describe
        themselves. With descriptions, `fit` needs no labelled text.
    use_unlabelled : bool
        Whether to learn from texts whose label is None, where that helps. Their words then enter
        the model.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    model_ : Model
        What was learnt. `model_.expected` holds the accuracy to expect.

    Examples
    --------
    >>> texts = ["Padl gól.", "Brankář chytil penaltu.", "Vzrostly daně.", "Banka snížila úroky."]
    >>> model = flekta.Categoriser("cs").fit(texts, ["sport", "sport", "peníze", "peníze"])
    >>> model.predict(["Hokejisté vyhráli zápas."]).tolist()
    ['sport']
    >>> topics = {"sport": "sport", "doprava": "vlak, dálnice"}
    >>> model = flekta.Categoriser("cs", descriptions=topics).fit(texts)
    >>> model.predict(["Autobus měl zpoždění."]).tolist()
    ['doprava']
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
        descriptions: Any = None,
        use_unlabelled: bool = True,
    ) -> None:
        self.lang = lang
        self.features = features
        self.select = select
        self.weights = weights
        self.learner = learner
        self.backend = backend
        self.dictionary = dictionary
        self.jobs = jobs
        self.descriptions = descriptions
        self.use_unlabelled = use_unlabelled

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.target_tags.required = self.descriptions is None
        return tags

    def fit(
        self,
        X: Iterable[str],
        y: Any = None,
        groups: Iterable[object] | None = None,
        sample_weight: Any = None,
    ) -> Self:
        """Learn the labels of texts.

        Parameters
        ----------
        X : list, array or column of str
            The texts.
        y : list, array, column or matrix
            For each text a label, a list of labels, or a row of zeros and ones. None means that a
            text is not labelled, and `[]` that no label applies to it.
        groups : list, optional
            Texts with the same value, such as passages of one novel, are held out together when
            accuracy is estimated.
        sample_weight : list of float, optional
            How much each text counts. One with the weight 0 is left out.

        Returns
        -------
        Categoriser
            Itself.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.classes_.tolist()
        ['peníze', 'sport']
        """
        settings = Settings(self.features, self.select, self.weights, self.learner)
        analyser = load(self.lang, self.backend, self.dictionary)
        labelling, corpus = corpus_of(X, y, groups, sample_weight, self.descriptions)
        if not self.use_unlabelled:
            corpus = replace(corpus, unlabelled=UnlabelledSample())
        return self._set_model(train(analyser, corpus, settings, self.jobs), labelling)

    def predict(self, X: Iterable[str]) -> Array:
        """Label texts.

        Parameters
        ----------
        X : list, array or column of str
            The texts.

        Returns
        -------
        array
            Their labels, of the type and shape that `fit` got.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.predict(["Dali dva góly."]).tolist()
        ['sport']
        """
        chosen = self._chosen(X)
        return self._labelling.decode(chosen)

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Give each label's calibrated probability.

        Parameters
        ----------
        X : list, array or column of str
            The texts.

        Returns
        -------
        array
            A row for each text, and a column for each of `classes_`.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.predict_proba(["Dali dva góly."]).shape
        (1, 2)
        """
        parts = [predictions.probabilities for predictions in self._predictions(X)]
        return np.concatenate(parts).take(self._columns, axis=1)

    def explain(self, X: Iterable[str]) -> list[list[Reason]]:
        """Find the words and chunks that spoke most for each text's labels.

        Parameters
        ----------
        X : list, array or column of str
            The texts.

        Returns
        -------
        list of list of Reason
            Up to five for each label of each text, the strongest first. A reason has a `label`,
            a `text`, its `start` and `end`, and a `weight`.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.explain(["Dali dva góly."])[0][0].text
        'góly'
        """
        model = self._model
        results = ordered_map(lambda batch: explain(model, batch)[1], checked_batches(X), self.jobs)
        return [reasons for result in results for reasons in result]

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """Measure accuracy, as scikit-learn's `accuracy_score` does.

        Parameters
        ----------
        X : list, array or column of str
            The texts.
        y : list, array, column or matrix
            Their true labels, in any shape that `fit` takes.
        sample_weight : list of float, optional
            How much each text counts.

        Returns
        -------
        float
            The share of texts that get all their labels and no other.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.score(["Dali dva góly.", "Daň klesla."], ["sport", "peníze"])
        1.0
        """
        chosen, truth = self._chosen(X), GivenLabels.of(y).rows
        check_one_each(chosen, truth, "labels")
        weights = checked_weights(chosen, sample_weight)
        weights[[row is None for row in truth]] = 0
        if not weights.any():
            raise FlektaError("There is no labelled text to score.")
        names = np.array(self._labelling.names)
        true_names = self._labelling.encode(row or () for row in truth)
        right = [set(names[own]) == set(true) for own, true in zip(chosen, true_names, strict=True)]
        return float(np.average(right, weights=weights))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `flekta classify` and `Categoriser.load` read.

        Parameters
        ----------
        path : path
            The file to write.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.save("small.flekta")
        """
        save_model(self._model, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str], backend: str | None = None) -> Self:
        """Read a model file.

        Parameters
        ----------
        path : path
            A file from `flekta train` or `Categoriser.save`.
        backend : str, optional
            Where the back end's own model is now, if it has moved.

        Returns
        -------
        Categoriser
            Fitted, with the parameters that it was trained with.

        Examples
        --------
        >>> model = flekta.Categoriser("cs").fit(["Padl gól.", "Rostou daně."], ["sport", "peníze"])
        >>> model.save("small.flekta")
        >>> flekta.Categoriser.load("small.flekta").predict(["Dali dva góly."]).tolist()
        ['sport']
        """
        model = load_model(Path(path), backend)
        loaded = cls(
            model.analyser.language.code,
            features=model.settings.features,
            select=model.settings.select,
            weights=model.settings.weights,
            learner=model.settings.learner,
            backend=backend_option(model.analyser),
            dictionary=recipe_of(model.analyser)["dictionary"],
        )
        return loaded._set_model(model, Labelling.of_model(model))

    @property
    def _model(self) -> Model:
        model: Model = self._fitted("model_")
        return model

    def _set_model(self, model: Model, labelling: Labelling) -> Self:
        self.model_ = replace(model, label_form=labelling.form)
        self.classes_ = labelling.classes
        self._labelling = labelling
        self._columns = labelling.columns(model.labels)
        return self

    def _predictions(self, X: Iterable[str]) -> list[Predictions]:
        return list(ordered_map(self._model.predict, checked_batches(X), self.jobs))

    def _chosen(self, X: Iterable[str]) -> Flags:
        """Text × `classes_`."""
        parts = [predictions.chosen for predictions in self._predictions(X)]
        return np.concatenate(parts).take(self._columns, axis=1)
