"""From batches of text to the counts of some views."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.recipe import file_of, pack_of, recipe_of, restore
from flekta.categorisation.features.counts import Counts, count, join_batches
from flekta.categorisation.views.registry import AnyView, view_named
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.kernels import compiling_at_once
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch
from flekta.text.documents import Depth

_LARGE_BATCH, _FEW_WORDS = 100_000, 80  # In characters.


@dataclass(frozen=True, eq=False)
class Extractor:
    """An analyser, and the views to count in what it finds."""

    analyser: Analyser
    views: tuple[AnyView, ...]

    @staticmethod
    def of(analyser: Analyser, names: Sequence[str]) -> Extractor:
        return Extractor(analyser, tuple(view_named(name, analyser.language) for name in names))

    def __reduce__(self) -> tuple[Any, ...]:
        # Analysers hold locks, caches and outside libraries' models, none of which pickles.
        file = file_of(self.analyser)
        folders = [file.parent] if file else []
        names = [view.name for view in self.views]
        return _restored, (recipe_of(self.analyser), pack_of(self.analyser), folders, names)

    @cached_property
    def _depth(self) -> Depth:
        return max(view.depth for view in self.views)

    def prepare(self, batch: Batch) -> PreparedBatch:
        """Analysed only as deeply as the views need."""
        documents = self.analyser.analyze(batch, self._depth)
        return PreparedBatch(documents, self.analyser.language.orthography.fold)

    def count(self, batch: Batch) -> list[Counts]:
        """Each view of one batch. `join_batches` makes them fit for training."""
        request_machine_code(self.count, batch)
        prepared = self.prepare(batch)
        return [count(view, prepared) for view in self.views]


def request_machine_code(work: Callable[[Batch], object], batch: Batch) -> None:
    """Before a large batch, do the work on a few words, so its kernels compile side by side."""
    if batch.stored is None and sum(map(len, batch.texts)) > _LARGE_BATCH:
        with compiling_at_once(wait=False):
            work(Batch([max(batch.texts, key=len)[:_FEW_WORDS]]))


def _restored(
    recipe: Mapping[str, Any], pack: bytes | None, folders: Sequence[Path], names: Sequence[str]
) -> Extractor:
    return Extractor.of(restore(recipe, pack=pack, folders=folders), names)


def count_corpus(
    analyser: Analyser, batches: Iterable[Batch], views: Sequence[AnyView], jobs: int | None = None
) -> list[Counts]:
    """Each view's counts over one or more batches."""
    return join_batches(ordered_map(Extractor(analyser, tuple(views)).count, batches, jobs), jobs)
