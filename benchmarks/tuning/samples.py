"""Counted samples of the training files."""

import gzip
import json
import random
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import flekta
from flekta.arrays.ragged import Indices
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.extractor import count_corpus
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.text.batch import batches_of


class Sample(NamedTuple):
    counts: list[Counts]
    targets: Targets
    duplicates: Indices
    groups: Indices | None  # Where the corpus has a column `group`: in `cs-eltec`, the novel.


def sample_of(data: Path, name: str, most: int, labels: Collection[str] = ()) -> Sample:
    """At most so many training documents: of all labels, or of those that are given."""
    with gzip.open(data / "corpora" / f"{name}.train.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if not labels or row["label"] in labels]
    rows = random.Random(0).sample(rows, min(most, len(rows)))
    corpus = TrainingCorpus.of(
        batches_of(row["text"] for row in rows),
        Targets.of([(row["label"],) for row in rows]),
        [row["group"] for row in rows] if "group" in rows[0] else None,
    )
    counts = counted(name[:2], [row["text"] for row in rows], "auto")
    return Sample(counts, corpus.targets, corpus.duplicates, corpus.groups)


def counted(lang: str, texts: list[str], features: str) -> list[Counts]:
    analyser = flekta.load(lang)
    return count_corpus(analyser, batches_of(texts), views_of(Settings(features), analyser))
