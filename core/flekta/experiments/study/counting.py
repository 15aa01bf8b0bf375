"""Analysing a study's corpus once per back end, and counting each view once."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from flekta.analysis.analyser import Analyser
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.export.inventory import ChunkOccurrences, Inventory
from flekta.categorisation.features.counts import Counts, count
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
        analysis = sum(self.seconds[depth] for depth in Depth if depth <= deepest)
        return analysis + sum(self.seconds[view.name] for view in views)


def usable_setups(
    setups: Sequence[Setup], analysers: Analysers, characters: int
) -> dict[Setup, tuple[AnyView, ...]]:
    """Each with its views. One that needs tags or chunks which its back end lacks is left out."""
    found: dict[tuple[str | None, Settings], tuple[AnyView, ...]] = {}
    usable = {}
    for setup in setups:
        key = (setup.backend, setup.settings)
        if key not in found:
            found[key] = _views(setup.settings, analysers[setup.backend], characters)
        if found[key]:
            usable[setup] = found[key]
    if lacking := sorted({own.features for (_, own), views in found.items() if not views}):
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


def count_views(
    analyser: Analyser,
    batches: Sequence[Batch],
    views: Sequence[AnyView],
    with_inventory: bool,
    jobs: int | None,
    progress: Progress,
) -> Counted:
    deepest = max(view.depth for view in views)
    fold = analyser.language.orthography.fold

    def work(batch: Batch) -> tuple[list[Counts], dict[str | Depth, float], list[ChunkOccurrences]]:
        seconds: dict[str | Depth, float] = {}
        for depth in (depth for depth in Depth if depth <= deepest):
            start = time.perf_counter()
            documents = analyser.process(batch, depth)
            batch, seconds[depth] = replace(batch, stored=documents), time.perf_counter() - start
        counts = []
        for view in views:
            start = time.perf_counter()
            counts.append(
                count(view, PreparedBatch(documents, fold))
            )  # Each view pays its own way.
            seconds[view.name] = time.perf_counter() - start
        wanted = with_inventory and deepest is Depth.CHUNKS
        return (
            counts,
            seconds,
            [ChunkOccurrences.of(PreparedBatch(documents, fold))] if wanted else [],
        )

    parts, occurrences, total = [], [], Counter[str | Depth]()
    with progress("Analysing", sum(len(batch.texts) for batch in batches)) as advance:
        for counts, seconds, seen in ordered_map(work, batches, jobs):
            parts.append(counts)
            occurrences += seen
            total.update(seconds)
            advance(len(counts[0].rows))
    joined = map(Counts.concatenate, zip(*parts, strict=True))
    inventory = Inventory.of(occurrences) if occurrences else None
    return Counted({counts.view: counts for counts in joined}, total, inventory)
