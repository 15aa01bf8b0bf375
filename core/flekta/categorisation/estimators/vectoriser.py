"""`Vectoriser`: the feature views, as a scikit-learn transformer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy.sparse import vstack
from sklearn.base import TransformerMixin

from flekta.analysis.loading import load
from flekta.arrays.ragged import Array, objects
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.estimators.arguments import check_one_each
from flekta.categorisation.estimators.base import TextEstimator, checked_batches
from flekta.categorisation.estimators.labels import Labelling
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.training import space_for
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import checked_texts


class Vectoriser(TransformerMixin, TextEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from texts to a sparse matrix.

    Parameters
    ----------
    lang : str
        The language's code, such as `"cs"` or `"tr"`.
    features : str
        Views joined by `+`, or `"auto"`.
    select : str, optional
        Keep only the best terms by a metric, as in `"chi:500"`. Fitting then needs labels.
    weights : str
        `"tfidf"`, `"tfidf-raw"`, `"counts"`, `"presence"` or `"metric"`.
    backend : str, optional
        The analyser's back end. By default, the language's own.
    dictionary : path or mapping, optional
        Your own lemmas, as in `flekta.load`.
    jobs : int, optional
        How many cores to use. By default, all.

    Examples
    --------
    >>> vectoriser = flekta.Vectoriser("cs", "lemma")
    >>> vectoriser.fit_transform(["Kočka spí.", "Kočky spaly."]).shape
    (2, 2)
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.select is not None
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn the terms and their weights.

        Parameters
        ----------
        X : list, array or column of str
            The texts.
        y : list, array, column or matrix, optional
            Their labels. Only `select` uses them.

        Returns
        -------
        Vectoriser
            Itself.

        Examples
        --------
        >>> flekta.Vectoriser("cs", "lemma").fit(["Kočka spí."])
        Vectoriser(features='lemma', lang='cs')
        """
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Any:
        """Fit and transform, analysing the texts only once.

        Parameters
        ----------
        X : list, array or column of str
            The texts.
        y : list, array, column or matrix, optional
            Their labels. Only `select` uses them.

        Returns
        -------
        scipy.sparse.csr_matrix
            A row for each text, and a column for each term.

        Examples
        --------
        >>> flekta.Vectoriser("cs", "lemma", weights="counts").fit_transform(["Pes a psi."]).max()
        np.float32(2.0)
        """
        settings = Settings(self.features, self.select, self.weights)
        analyser, texts = load(self.lang, self.backend, self.dictionary), checked_texts(X)
        targets = None
        if self.select is not None and y is not None:
            _, labels = Labelling.of(y)
            check_one_each(texts, labels, "labels")
            targets = Targets.of(labels)
        self.extractor_ = Extractor(analyser, views_of(settings, analyser))
        counts = count_corpus(analyser, checked_batches(texts), self.extractor_.views, self.jobs)
        self.space_ = space_for(counts, targets, settings)
        self._names = objects(self.space_.names(counts))
        return self.space_.weigh(counts).to_scipy()

    def transform(self, X: Iterable[str]) -> Any:
        """Turn texts into rows. Terms that `fit` did not see are passed over.

        Parameters
        ----------
        X : list, array or column of str
            The texts.

        Returns
        -------
        scipy.sparse.csr_matrix
            A row for each text, and a column for each term.

        Examples
        --------
        >>> flekta.Vectoriser("cs", "lemma").fit(["Kočka spí."]).transform(["Pes spal."]).nnz
        1
        """
        space, extractor = self._fitted("space_"), self.extractor_
        parts = ordered_map(
            lambda batch: space.weigh(extractor.count(batch)).to_scipy(),
            checked_batches(X),
            self.jobs,
        )
        return vstack(list(parts), format="csr")

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Name the columns.

        Parameters
        ----------
        input_features : None
            Not used. scikit-learn passes it.

        Returns
        -------
        array of str
            Each column's view and term.

        Examples
        --------
        >>> sorted(flekta.Vectoriser("cs", "lemma").fit(["Kočky spaly."]).get_feature_names_out())
        ['lemma:kočka', 'lemma:spát']
        """
        return np.array(self._fitted("_names"))
