"""Getting a batch's analyses, from its file where that has them."""

from __future__ import annotations

from dataclasses import replace

from flekta.analysis.analyser import Analyser
from flekta.text.batch import Batch
from flekta.text.documents import Depth, Documents


def analysed(analyser: Analyser, batch: Batch, depth: Depth) -> Documents:
    """Another tool's CoNLL-U keeps its tokens, and its analyses unless chunks are needed."""
    stored = batch.stored
    if stored is None or stored.identity is not None:
        return analyser.analyze(batch, depth)
    stored = replace(stored, metadata=batch.metadata)
    has_lemmas = stored.analyses is not None and any(stored.layer("lemma").distinct().values)
    if has_lemmas and stored.depth >= depth:
        return stored
    return analyser.annotate(stored, depth)
