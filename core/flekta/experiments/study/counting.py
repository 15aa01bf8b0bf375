"""Analysing a study's corpus once per back end, and counting each view once."""

from __future__ import annotations

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from flekta.analysis.analyser import Analyser
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.export.inventory import ChunkOccurrences, Inventory
from flekta.categorisation.features.counts import Counts, count, join_batches
from flekta.categorisation.settings import Settings
from flekta.categorisation.views.registry import AnyView, parse_views
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.experiments.study.setups import Setup
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch
from flekta.text.documents import Depth

Analysers = Mapping[str | None, Analyser]  # By the `backend` of a set-up.
# From a description and a total to a context that yields a function to advance by.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True, eq=False)
class Counted:
    """What one back end made of the corpus."""

    counts: Mapping[str, Counts]  # By view.
    # For each view and layer of analysis. By the clock, as a back end may run in other processes.
    seconds: Mapping[str | Depth, float]
    inventory: Inventory | None

    def seconds_for(self, views: Sequence[AnyView]) -> float:
        deepest = max(view.depth for view in views)
        if deepest not in self.seconds:  # The lemmas came with the tags that another view needed.
            deepest = Depth.ANALYSES
        analysis = sum(self.seconds[depth] for depth in _steps_to(deepest))
        return analysis + sum(self.seconds[view.name] for view in views)


def usable_setups(
    setups: Sequence[Setup], analysers: Analysers, characters: int
) -> dict[Setup, tuple[AnyView, ...]]:
    """Each with its views. One that needs tags or chunks which its back end lacks is left out."""

    @cache
    def views_for(backend: str | None, settings: Settings) -> tuple[AnyView, ...]:
        return _views(settings, analysers[backend], characters)

    found = {setup: views_for(setup.backend, setup.settings) for setup in setups}
    usable = {setup: views for setup, views in found.items() if views}
    if lacking := sorted({setup.features for setup in setups if setup not in usable}):
        message = f"The back end gives no tags or no chunks for {', '.join(lacking)}."
        if not any(setup.share == 1 for setup in usable):
            raise FlektaError(f"{message} Choose another with --backend: flekta language list")
        logging.getLogger("flekta").warning("%s Those set-ups are left out.", message)
    return usable


def _views(settings: Settings, analyser: Analyser, characters: int) -> tuple[AnyView, ...]:
    # Unlike a view that this back end cannot serve, a misspelt one is an error.
    parse_views(settings.features.replace("auto", "word"), analyser.language)
    try:
        return views_of(settings, analyser, characters)
    except FlektaError:
        return ()


class _CountedBatch(NamedTuple):
    counts: list[Counts]
    seconds: dict[str | Depth, float]
    chunks: ChunkOccurrences | None


def count_views(
    analyser: Analyser,
    batches: Sequence[Batch],
    views: Sequence[AnyView],
    with_inventory: bool,
    jobs: int | None,
    progress: Progress,
) -> Counted:
    """Like `count_corpus`, and times each step."""
    seconds: defaultdict[str | Depth, float] = defaultdict(float)
    chunks: list[ChunkOccurrences] = []

    def counted_batches(advance: Callable[[int], None]) -> Iterator[list[Counts]]:
        work = partial(_count_batch, analyser, views, with_inventory)
        for done in ordered_map(work, batches, jobs):
            for step, taken in done.seconds.items():
                seconds[step] += taken
            if done.chunks is not None:
                chunks.append(done.chunks)
            advance(len(done.counts[0].rows))
            yield done.counts

    with progress("Analysing", sum(len(batch.texts) for batch in batches)) as advance:
        joined = join_batches(counted_batches(advance), jobs)
    inventory = Inventory.of(chunks) if chunks else None
    return Counted({counts.view: counts for counts in joined}, dict(seconds), inventory)


def _steps_to(deepest: Depth) -> list[Depth]:
    """Tags cannot be added to lemmas that were found alone, so that is no step towards them."""
    return [depth for depth in Depth if depth < deepest and depth is not Depth.LEMMAS] + [deepest]


def _count_batch(
    analyser: Analyser, views: Sequence[AnyView], with_inventory: bool, batch: Batch
) -> _CountedBatch:
    seconds: dict[str | Depth, float] = {}
    fold = analyser.language.orthography.fold
    for depth in _steps_to(max(view.depth for view in views)):
        start = time.perf_counter()
        documents = analyser.analyze(batch, depth)
        seconds[depth] = time.perf_counter() - start
        batch = replace(batch, stored=documents)
    counts = []
    for view in views:
        start = time.perf_counter()
        counts.append(count(view, PreparedBatch(documents, fold)))  # Each view pays its own way.
        seconds[view.name] = time.perf_counter() - start
    chunks = None
    if with_inventory and documents.chunks is not None:
        chunks = ChunkOccurrences.of(PreparedBatch(documents, fold))
    return _CountedBatch(counts, seconds, chunks)
