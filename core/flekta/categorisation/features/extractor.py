"""From batches of text to the counts of some views."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.recipe import file_of, pack_of, recipe_of, restore
from flekta.categorisation.features.counts import Counts, count
from flekta.categorisation.views.registry import AnyView, view_named
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch

# A batch's counts keep its vocabulary, which is larger than they are. So many are joined at a time.
_BATCHES_AT_ONCE = 24


@dataclass(frozen=True, eq=False)
class Extractor:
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

    def passage(self, batch: Batch) -> PreparedBatch:
        """Analysed only as deeply as the views need."""
        documents = self.analyser.process(batch, max(view.depth for view in self.views))
        return PreparedBatch(documents, self.analyser.language.orthography.fold)

    def count(self, batch: Batch) -> list[Counts]:
        passage = self.passage(batch)
        return [count(view, passage) for view in self.views]


def _restored(
    recipe: Mapping[str, Any], pack: bytes | None, folders: Sequence[Path], names: Sequence[str]
) -> Extractor:
    return Extractor.of(restore(recipe, pack=pack, folders=folders), names)


def count_corpus(
    analyser: Analyser, batches: Iterable[Batch], views: Sequence[AnyView], jobs: int | None = None
) -> list[Counts]:
    """Each view's counts over one or more batches."""
    counted = ordered_map(Extractor(analyser, tuple(views)).count, batches, jobs)
    parts: list[list[Counts]] = []
    while group := list(islice(counted, _BATCHES_AT_ONCE)):
        if len(group) == _BATCHES_AT_ONCE:
            group = [[Counts.concatenate(view).spelt_out() for view in zip(*group, strict=True)]]
        parts += group
    by_view = list(zip(*parts, strict=True))
    del parts
    jobs = jobs if len(by_view[0]) > 1 else 1
    # Taken out one by one, so that a view's parts are freed once they are joined.
    return list(ordered_map(Counts.concatenate, (by_view.pop(0) for _ in views), jobs))
