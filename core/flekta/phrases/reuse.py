"""Getting a batch's analyses, from its file where that has them."""

from __future__ import annotations

from dataclasses import replace

from flekta.analysis.analyser import Analyser
from flekta.text.batch import Batch
from flekta.text.documents import Depth, Documents


def analysed(analyser: Analyser, batch: Batch, depth: Depth) -> Documents:
    """Another tool's CoNLL-U keeps its tokens, and its lemmas and tags if it has those needed."""
    stored = batch.stored
    if stored is None or stored.identity is not None:
        return analyser.analyze(batch, depth)
    needs_tags = depth > Depth.LEMMAS and analyser.gives_tags
    if not has_layer(stored, "lemma") or (needs_tags and not has_layer(stored, "upos")):
        return analyser.annotate(replace(stored, metadata=batch.metadata), depth)
    # Taken for the analyser's own work, it gains only what it lacks: chunks.
    adopted = replace(stored, identity=analyser.identity)
    return analyser.analyze(replace(batch, stored=adopted), depth)


def has_layer(documents: Documents, layer: str) -> bool:
    """Whether any token has a string in it."""
    return any(documents.layer(layer).distinct().values)
