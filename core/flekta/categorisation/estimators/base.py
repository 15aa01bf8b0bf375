"""What `Categoriser` and `Vectoriser` share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from flekta.text.batch import Batch, batches_of, checked_texts


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def _fitted(self, attribute: str) -> Any:
        # `check_is_fitted` would take a large part of the time in which a message is classified.
        if attribute not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return vars(self)[attribute]


def checked_batches(texts: Iterable[str]) -> list[Batch]:
    return list(batches_of(checked_texts(texts))) or [Batch([])]
